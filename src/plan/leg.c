/* Writes the pass for a leg: its axes, views and steps. */
#include "base/integer.h"
#include "plan/line.h"

#include <stddef.h>
#include <string.h>

/* One axis of the problem, with its strides on the two sides of the pass. */
typedef struct leg_axis {
    const wf_problem_axis *axis;
    int64_t source_stride, destination_stride;
} leg_axis;

/* Between pieces an axis is stored as [rest][done], Stockham's order: `done` has been transformed
 * and is in natural order, and `rest` is still to do. A piece takes its length from the top of
 * `rest` and puts it on top of `done`, so the last piece finds and leaves its values in the same
 * places. Of a real axis, only done/2+1 are stored. */
static void write_piece(wf_pass_builder *builder, const wf_part *part, const leg_axis *on) {
    wf_pass *pass = builder->pass;
    bool real = on->axis->halved;
    int64_t done_after = part->done * part->length;
    int64_t pitch_before = real ? wf_real_pitch(part->done, part->length * part->rest) : part->done;
    int64_t pitch_after = real ? wf_real_pitch(done_after, part->rest) : done_after;

    int done_axis = pass->axis_count;
    wf_index done = wf_add_axis(pass, real ? part->done / 2 + 1 : part->done);
    wf_index rest = wf_add_axis(pass, part->rest);
    wf_step *twiddle = NULL;
    if (part->done > 1)
        twiddle = wf_append_step(pass, WF_TWIDDLE, -1, done_after, builder->job->problem.sign);
    wf_line_map line = wf_write_line(builder, part->length, real && part->done == 1);
    if (twiddle) {
        twiddle->index = done;
        twiddle->other = line.before;
    }

    wf_index *source = &pass->source.offset;
    wf_index_add(source, &done, on->source_stride);
    wf_index_add(source, &rest, on->source_stride * pitch_before);
    wf_index_add(source, &line.before, on->source_stride * pitch_before * part->rest);

    wf_index frequency = done;
    wf_index_add(&frequency, &line.after, part->done);
    wf_index_add(&pass->destination.offset, &rest, on->destination_stride * pitch_after);
    if (real && part->done > 1) {
        line.half_axis = done_axis;
        line.half_length = part->done;
    }
    if (line.half_length == 0) {
        wf_index_add(&pass->destination.offset, &frequency, on->destination_stride);
        return;
    }
    wf_append_step(pass, WF_MIRROR, -1, done_after, 0)->index = frequency;
    pass->destination.fold = (wf_fold){.length = done_after,
                                       .index = frequency,
                                       .stride = on->destination_stride,
                                       .half_axis = line.half_axis,
                                       .half_length = line.half_length};
}

/* A convolution needs no order in its spectrum, so its pieces leave every value where it is: the
 * padded axis is stored as [done][length][rest]. The zeros of the padding are never stored. */
static void write_convolution_piece(wf_pass_builder *builder, const wf_part *part,
                                    const leg_axis *on) {
    wf_pass *pass = builder->pass;
    int sign = builder->job->problem.sign;
    wf_chirp chirp = {.n = on->axis->length,
                      .outputs = wf_output_length(on->axis),
                      .padded = part->done * part->length * part->rest};
    bool outermost = part->done == 1;
    bool outward = part->kind == WF_OUTWARD_PIECE;

    wf_index done = wf_add_axis(pass, part->done);
    wf_index rest = wf_add_axis(pass, part->rest);
    int axis = pass->axis_count;
    wf_index digit = wf_add_axis(pass, part->length);
    wf_index position = rest;
    wf_index_add(&position, &digit, part->rest);
    wf_index_add(&position, &done, part->rest * part->length);
    wf_index_add(&pass->source.offset, &position, on->source_stride);
    wf_index_add(&pass->destination.offset, &position, on->destination_stride);

    if (part->kind == WF_TURNING_PIECE) {
        wf_write_convolution(builder, &chirp, axis, part->length, &position);
        return;
    }
    if (outermost && outward) {
        pass->extents[axis] = wf_ceil_div(chirp.n, part->rest);
        pass->source.windows[pass->source.window_count++] = (wf_window){position, chirp.n};
        wf_write_chirp(builder, &chirp, &position, false);
        wf_append_step(pass, WF_RESIZE, axis, part->length, 0);
    }
    if (outward)
        wf_append_step(pass, WF_DFT, axis, part->length, sign);
    wf_step *twiddle =
        wf_append_step(pass, WF_TWIDDLE, -1, part->length * part->rest, outward ? sign : -sign);
    twiddle->index = digit;
    twiddle->other = rest;
    if (!outward)
        wf_append_step(pass, WF_DFT, axis, part->length, -sign);
    if (outermost && !outward) {
        wf_append_step(pass, WF_RESIZE, axis, wf_ceil_div(chirp.outputs, part->rest), 0);
        wf_write_chirp(builder, &chirp, &position, true);
        pass->destination.windows[pass->destination.window_count++] =
            (wf_window){position, chirp.outputs};
    }
}

static void start_view(wf_view *view, const wf_layout *layout) {
    view->slot = layout->slot;
    view->format = layout->format;
    view->storage = layout->storage;
    view->cached = layout->cached;
}

int wf_write_leg(const wf_job *job, const wf_leg *leg, const wf_layout *from, const wf_layout *to,
                 wf_pass_list *list, wf_pass *pass) {
    memset(pass, 0, offsetof(wf_pass, steps));
    pass->precision = wf_arithmetic(job->problem.storage);
    pass->in_place = wf_slots_alias(from->slot, to->slot, job->problem.in_place);
    start_view(&pass->source, from);
    start_view(&pass->destination, to);

    wf_pass_builder builder = {
        .job = job, .list = list, .pass = pass, .variant = leg->variant, .variant_count = 1};
    for (int i = 0; i < job->problem.rank; i++) {
        leg_axis on = {&job->problem.axes[i], from->strides[i], to->strides[i]};
        int part = i - leg->first_axis;
        if (part < 0 || part >= leg->part_count) {
            wf_index coordinate = wf_add_axis(pass, wf_output_length(on.axis));
            wf_index_add(&pass->source.offset, &coordinate, on.source_stride);
            wf_index_add(&pass->destination.offset, &coordinate, on.destination_stride);
        } else if (leg->parts[part].kind == WF_PIECE) {
            write_piece(&builder, &leg->parts[part], &on);
        } else {
            write_convolution_piece(&builder, &leg->parts[part], &on);
        }
    }
    wf_merge_loop_axes(pass);
    if (job->mirrored)
        wf_reverse_pass(pass);
    return builder.variant_count;
}
