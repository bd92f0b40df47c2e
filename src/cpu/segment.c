/* Cuts a phase into segments, and lays out the spans between them. */
#include "cpu/segment.h"

#include "base/integer.h"
#include "cpu/arena.h"

#include <string.h>

/* Across lines, a span runs the way the caller's memory does, which is likely the way of the ops'
 * arrays too. But a span shorter than a vector is all overhead. */
static bool spans_follow_lines(const wf_segmenter *cutter, wefft_op_place place, int64_t points) {
    const wf_phase *whole = cutter->whole;
    const wf_arrangement *arranged = cutter->arrangement;
    if (arranged->width)
        return true;
    if (wf_min(points, cutter->lines) < arranged->kernels->lanes)
        return points > cutter->lines;
    const wf_view *view = place == WEFFT_AT_STORE ? &whole->destination : &whole->source;
    return wf_view_stride(view, whole->axis) < wf_view_stride(view, arranged->line_axis);
}

static wf_span_layout lay_out_spans(const wf_segmenter *cutter, wf_format format,
                                    wefft_op_place place, int64_t points) {
    int axis = cutter->whole->axis, line_axis = cutter->arrangement->line_axis;
    wf_span_layout layout = {format, line_axis, axis, cutter->lines, points, 0};
    if (!spans_follow_lines(cutter, place, points))
        layout = (wf_span_layout){format, axis, line_axis, points, cutter->lines, 0};
    /* An odd number of vectors, so that the rows spread over the cache's sets. */
    int lanes = cutter->arrangement->kernels->lanes;
    layout.pitch = (wf_ceil_div(layout.count, lanes) | 1) * lanes;
    return layout;
}

static wf_span_layout layout_for_op(const wf_segmenter *cutter, const wf_step *step,
                                    int64_t points) {
    wefft_op_place place = wf_op_of(cutter->pass, step)->place;
    return lay_out_spans(cutter, cutter->pass->sites[place].real ? WF_REAL : WF_SPLIT, place,
                         points);
}

static void rest_in_spans(wf_segmenter *cutter, wf_span_layout layout) {
    wf_segment *segment = &cutter->segment;
    segment->to_spans = true;
    segment->layout = layout;
    wf_view *view = &segment->phase.destination;
    *view = (wf_view){.format = layout.format, .storage = cutter->pass->precision};
    view->offset.weight[layout.row_axis] = layout.pitch;
    view->offset.weight[layout.point_axis] = 1;
}

void wf_start_segments(wf_segmenter *cutter, const wf_pass *pass, const wf_phase *whole,
                       const wf_arrangement *arrangement, int64_t lines) {
    cutter->pass = pass;
    cutter->whole = whole;
    cutter->arrangement = arrangement;
    cutter->lines = lines;
    cutter->next_step = 0;
    cutter->segment.phase = *whole;
    cutter->segment.phase.stored = whole->loaded;
    cutter->segment.to_spans = false;
    wf_format format = whole->source.format == WF_REAL ? WF_REAL : WF_SPLIT;
    if (whole->source.by_ops)
        rest_in_spans(cutter, lay_out_spans(cutter, format, WEFFT_AT_LOAD, whole->loaded));
}

static bool needs_spans(const wf_segmenter *cutter, int step) {
    const wf_phase *whole = cutter->whole;
    return step < whole->step_count &&
           wf_needs_spans(cutter->pass, whole, step, cutter->arrangement->width > 0);
}

/* Inside a line, a real DFT's spectrum is folded, and the codelets that unfold it need interleaved
 * memory. Tells whether the segment must end with such a spectrum, before this step. */
static bool ends_in_spectrum(const wf_segmenter *cutter, int step) {
    const wf_phase *whole = cutter->whole, *part = &cutter->segment.phase;
    if (!cutter->arrangement->width || step == whole->step_count)
        return false;
    if (part->kind == WF_FROM_REAL_PHASE)
        return step + 1 < whole->step_count || whole->steps[step].kind != WF_SCALE;
    return whole->steps[step].kind == WF_DFT_TO_REAL &&
           (part->step_count > 0 ||
            (cutter->segment.from_spans && part->source.format != WF_INTERLEAVED));
}

static void take_steps(wf_segmenter *cutter) {
    const wf_phase *whole = cutter->whole;
    wf_phase *part = &cutter->segment.phase;
    part->kind = WF_COMPLEX_PHASE;
    part->steps = whole->steps + cutter->next_step;
    part->step_count = part->dft_count = 0;
    part->length = part->loaded = part->stored;
    while (cutter->next_step < whole->step_count && !needs_spans(cutter, cutter->next_step) &&
           !ends_in_spectrum(cutter, cutter->next_step)) {
        const wf_step *step = &whole->steps[cutter->next_step++];
        part->step_count++;
        if (step->axis >= 0)
            wf_add_to_phase(part, step);
    }
    if (cutter->arrangement->width && part->dft_count == 0)
        part->length = wf_round_up(part->length, cutter->arrangement->width);
}

static bool same_layout(wf_span_layout a, wf_span_layout b) {
    return a.format == b.format && a.point_axis == b.point_axis;
}

bool wf_next_segment(wf_segmenter *cutter) {
    const wf_phase *whole = cutter->whole;
    wf_segment *segment = &cutter->segment;
    wf_phase *part = &segment->phase;
    if (cutter->next_step < 0)
        return false;
    segment->from_spans = segment->to_spans;
    if (segment->from_spans) {
        part->source = part->destination;
        part->source.window_count = 0;
    }
    take_steps(cutter);

    segment->ops = whole->steps + cutter->next_step;
    segment->op_count = 0;
    if (ends_in_spectrum(cutter, cutter->next_step)) {
        rest_in_spans(cutter,
                      lay_out_spans(cutter, WF_INTERLEAVED, WEFFT_AT_SPECTRUM, part->stored));
    } else if (cutter->next_step < whole->step_count) {
        rest_in_spans(cutter, layout_for_op(cutter, segment->ops, part->stored));
        while (needs_spans(cutter, cutter->next_step) &&
               same_layout(segment->layout,
                           layout_for_op(cutter, segment->ops + segment->op_count, part->stored))) {
            segment->op_count++;
            cutter->next_step++;
        }
    } else {
        segment->to_spans = false;
        part->destination = whole->destination;
        cutter->next_step = -1;
    }
    part->in_place =
        segment->from_spans ? segment->to_spans : !segment->to_spans && whole->in_place;
    wf_hide_padding(part);
    return true;
}

bool wf_segment_is_idle(const wf_segment *segment) {
    const wf_phase *part = &segment->phase;
    if (!segment->to_spans)
        return part->destination.by_ops;
    return segment->from_spans && part->step_count == 0 &&
           part->source.format == part->destination.format &&
           memcmp(&part->source.offset, &part->destination.offset, sizeof(wf_index)) == 0;
}
