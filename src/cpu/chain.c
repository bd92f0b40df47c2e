/* Follows a phase's steps and appends the sweeps for each. */
#include "base/integer.h"
#include "cpu/builder.h"
#include "cpu/spans.h"

#include <stdlib.h>

/* ---- Pointwise steps ---- */

static wf_sweep *append_in_place(wf_builder *build, const char *name, wf_sweep_kernel *kernel) {
    wf_bring_to_buffer(build);
    return wf_append_sweep(build, name, kernel, build->now);
}

/* Applies what remains of the scale, and conjugates if asked. */
static void append_scale(wf_builder *build, bool conjugates) {
    if (build->gain == 1 && !conjugates)
        return;
    wf_sweep *sweep = append_in_place(build, "scale", build->kernels->scale);
    sweep->factors[0] = build->gain;
    sweep->factors[1] = conjugates ? -build->gain : build->gain;
    build->gain = 1;
}

static const double (*list_roots(wf_builder *build, const wf_root *roots, int64_t count,
                                 int sign))[2] {
    double(*list)[2] = wf_arena_take(build->shop->arena, count, sizeof *list);
    for (int64_t i = 0; list && i < count; i++) {
        list[i][0] = (double)roots[i].re;
        list[i][1] = (double)(sign * roots[i].im);
    }
    return (const double(*)[2])list;
}

static wf_root_table make_root_table(wf_builder *build, int64_t order, int sign) {
    wf_root_source source;
    if (!wf_root_source_init(&source, order)) {
        build->shop->arena->failed = true;
        return (wf_root_table){0};
    }
    int bits = source.fine_bits;
    wf_root_table table = {.fine_bits = bits,
                           .fine = list_roots(build, source.fine, INT64_C(1) << bits, sign),
                           .coarse = list_roots(build, source.coarse, (order >> bits) + 1, sign)};
    wf_root_source_free(&source);
    return table;
}

/* For a WF_MULTIPLY, or an op that multiplies by its array. Returns -1 if the entries are to be
 * conjugated, and otherwise 1. */
static double give_table(wf_builder *build, wf_sweep *sweep, const wf_step *step) {
    const wf_pass *pass = build->pass;
    wf_step bounded = *step;
    bool conjugated = step->sign > 0;
    if (step->kind == WF_MULTIPLY) {
        sweep->table = build->shop->tables[step->table];
        bounded.length = build->shop->list->tables[step->table].length;
    } else {
        int64_t extents[WF_MAX_AXES];
        wf_extents_at(pass, (int)(step - pass->steps), extents);
        bounded.length = wf_index_highest(pass, &step->index, extents) + 1;
        sweep->table_slot = wf_op_of(pass, step)->arrays[0];
        conjugated = wf_op_of(pass, step)->kind == WEFFT_MULTIPLY_CONJUGATE;
    }
    sweep->step = wf_arena_copy(build->shop->arena, &bounded, sizeof bounded);
    return conjugated ? -1 : 1;
}

static wf_sweep *append_multiply(wf_builder *build, const wf_step *step) {
    const wf_op *op = step->kind == WF_OP ? wf_op_of(build->pass, step) : NULL;
    bool real = op && op->kind == WEFFT_MULTIPLY_REAL;
    wf_sweep *sweep = append_in_place(
        build, "multiply", real ? build->kernels->multiply_real : build->kernels->multiply);
    bool scales = op && op->place != WEFFT_AT_LOAD;
    sweep->factors[0] = scales ? build->gain : 1;
    sweep->factors[1] = sweep->factors[0] * give_table(build, sweep, step);
    build->gain = scales ? 1 : build->gain;
    return sweep;
}

/* Only the first `points` of each line matter. */
static void append_pointwise(wf_builder *build, const wf_step *step, int64_t points) {
    wf_sweep *sweep;
    if (step->kind == WF_TWIDDLE) {
        sweep = append_in_place(build, "twiddle", build->kernels->twiddle);
        sweep->roots = make_root_table(build, step->length, step->sign);
    } else if (step->kind == WF_MIRROR) {
        sweep = append_in_place(build, "mirror", build->kernels->mirror);
    } else {
        sweep = append_multiply(build, step);
    }
    if (!sweep->step)
        sweep->step = wf_arena_copy(build->shop->arena, step, sizeof *step);
    sweep->sheet.rows = wf_min(sweep->sheet.rows, wf_ceil_div(points, sweep->sheet.row_points));
}

/* ---- Sweeps on the spans ---- */

static wf_span_task task_on(wf_builder *build, wf_span_layout layout) {
    return (wf_span_task){.layout = layout,
                          .axis_count = build->pass->axis_count,
                          .scalar_bytes = wf_scalar_bytes(build->pass->precision)};
}

static void reserve_spans(wf_builder *build, const wf_span_task *task) {
    build->shop->span_plane_bytes =
        wf_max(build->shop->span_plane_bytes, wf_span_plane_bytes(task));
}

static void append_task(wf_builder *build, const char *name, wf_sweep_kernel *kernel,
                        const wf_span_task *task) {
    reserve_spans(build, task);
    build->sweeps[build->count++] =
        (wf_sweep){.kernel = kernel,
                   .name = name,
                   .task = wf_arena_copy(build->shop->arena, task, sizeof *task)};
}

static void append_op(wf_builder *build, const wf_step *step, wf_span_layout layout) {
    const wf_pass *pass = build->pass;
    wf_span_task task = task_on(build, layout);
    task.op = *wf_op_of(pass, step);
    task.site = pass->sites[task.op.place];
    task.offset = step->index;
    task.loops =
        task.op.code.loops[build->shop->kernel_sets.wide_ops][pass->precision == WEFFT_F64];
    append_task(build, "op", wf_run_op, &task);
}

/* ---- DFTs ---- */

static void append_mirror(wf_builder *build, int64_t length) {
    wf_step mirror = {.kind = WF_MIRROR, .length = length};
    mirror.index.weight[build->now.sheet.point_axis] = 1;
    append_pointwise(build, &mirror, length);
}

/* Inside a line, half of the first DFT's spectrum makes points all over the whole one, and the
 * upper ones stand for their mirror images. Where a block holds both, either will do. */
static void fold_view(wf_builder *build, wf_place side, int64_t length) {
    int axis = build->now.sheet.point_axis;
    wf_view *folded = wf_arena_copy(build->shop->arena, build->views[side], sizeof *folded);
    if (!folded)
        return;
    folded->fold = (wf_fold){.length = length, .stride = folded->offset.weight[axis]};
    folded->fold.index.weight[axis] = 1;
    folded->offset.weight[axis] = 0;
    build->views[side] = folded;
}

static void append_complex(wf_builder *build, const wf_step *step, bool last) {
    wf_append_dft(build, step->sign, last && !wf_is_inside(build));
    if (!wf_is_inside(build) ||
        (last && wf_append_turned_dft(build, step->length, step->sign, false)))
        return;
    wf_append_turn(build, step->length, step->sign);
    wf_append_dft(build, step->sign, last);
}

/* Whether one codelet can take the middle of this DFT, the multiplication and the DFT back. */
static bool can_convolve(const wf_builder *build, const wf_phase *phase, int step) {
    return wf_is_inside(build) && wf_starts_convolution(build->pass, phase, step) &&
           wf_has_codelets(build->now.width) && build->now.sheet.rows >= build->kernels->lanes;
}

static void append_convolution(wf_builder *build, const wf_step *steps, bool last) {
    wf_append_dft(build, steps[0].sign, false);
    wf_sweep *sweep = wf_append_convolution(build, steps[0].length, steps[0].sign, &steps[1].index);
    sweep->stage.conjugation = give_table(build, sweep, &steps[1]);
    wf_append_dft(build, steps[2].sign, last);
}

/* The backward DFT of reals is the conjugate of the forward one. */
static void append_from_real(wf_builder *build, const wf_step *step, bool last) {
    wf_append_dft_from_real(build);
    if (wf_is_inside(build)) {
        if (last && step->sign < 0 && wf_append_turned_dft(build, step->length, -1, true))
            return;
        wf_append_turn(build, step->length, -1);
        wf_append_dft(build, -1, false);
        append_mirror(build, step->length);
        fold_view(build, WF_DESTINATION, step->length);
    }
    if (step->sign > 0)
        append_scale(build, true);
}

static void append_to_real(wf_builder *build, const wf_step *step) {
    bool inside = wf_is_inside(build);
    int64_t height = inside ? build->now.sheet.row_points : step->length;
    if (!inside || step->sign < 0 || !wf_append_unfolded_dft(build, step->length)) {
        if (inside)
            fold_view(build, WF_SOURCE, step->length);
        append_mirror(build, step->length);
        append_scale(build, step->sign < 0);
        if (inside) {
            wf_append_dft(build, +1, false);
            wf_append_turn(build, step->length, +1);
        }
    }
    wf_append_dft_to_real(build, height);
}

/* ---- The whole chain ---- */

static wf_holding first_shape(wf_builder *build, const wf_phase *phase, int64_t width) {
    bool copies_reals = phase->step_count == 0 && phase->source.format == WF_REAL &&
                        phase->destination.format == WF_REAL;
    bool real = copies_reals || phase->kind == WF_FROM_REAL_PHASE ||
                phase->kind == WF_REAL_ROUND_TRIP_PHASE;
    if (width == 0)
        return wf_reshape(build, phase->kind == WF_TO_REAL_PHASE ? phase->loaded : phase->length,
                          build->lines, 1, real);
    int64_t height = phase->length / width;
    if (phase->kind == WF_TO_REAL_PHASE)
        return wf_reshape(build, width, height / 2 + 1, height, false);
    return wf_reshape(build, height, width, width, real);
}

static void append_steps(wf_builder *build, const wf_phase *phase) {
    /* All that a segment does is linear, so the scale goes wherever it is cheapest. */
    int last = -1;
    for (int i = 0; i < phase->step_count; i++) {
        if (phase->steps[i].kind == WF_SCALE)
            build->gain = build->shop->list->scale;
        else
            last = i;
    }
    int64_t points = phase->loaded;
    for (int i = 0; i <= last; i++) {
        const wf_step *step = &phase->steps[i];
        if (can_convolve(build, phase, i)) {
            append_convolution(build, step, i + 2 == last);
            i += 2;
        } else if (step->kind == WF_DFT && wf_needs_rader(phase))
            wf_append_rader(build, step->length, step->sign);
        else if (step->kind == WF_DFT)
            append_complex(build, step, i == last);
        else if (step->kind == WF_DFT_FROM_REAL)
            append_from_real(build, step, i == last);
        else if (step->kind == WF_DFT_TO_REAL)
            append_to_real(build, step);
        else if (step->kind != WF_RESIZE && step->kind != WF_SCALE)
            append_pointwise(build, step, points);
        if (step->axis >= 0)
            points = wf_extent_after(step);
    }
    if (build->now.place != WF_DESTINATION) {
        wf_bring_to_buffer(build);
        append_scale(build, false);
        wf_append_move(build, WF_DESTINATION);
    }
}

static void append_segment(wf_builder *build, const wf_segment *segment) {
    const wf_phase *phase = &segment->phase;
    const wf_arrangement *arranged = build->arrangement;
    build->views[WF_SOURCE] = wf_arena_copy(build->shop->arena, &phase->source, sizeof(wf_view));
    build->views[WF_DESTINATION] =
        wf_arena_copy(build->shop->arena, &phase->destination, sizeof(wf_view));
    if (build->shop->arena->failed)
        return;
    build->ends[WF_SOURCE] = segment->from_spans ? WF_SPANS : WF_SOURCE;
    build->ends[WF_DESTINATION] = segment->to_spans ? WF_SPANS : WF_DESTINATION;
    build->in_place = phase->in_place;
    build->now =
        (wf_holding){.sheet = {.axis_count = build->pass->axis_count,
                               .point_axis = phase->axis,
                               .line_axis = arranged->line_axis,
                               .lane_axis = arranged->width ? phase->axis : arranged->line_axis}};
    build->now = first_shape(build, phase, arranged->width);
    append_steps(build, phase);
}

static void append_segments(wf_builder *build, const wf_phase *phase) {
    wf_segmenter cutter;
    const wf_segment *segment = &cutter.segment;
    wf_start_segments(&cutter, build->pass, phase, build->arrangement, build->lines);
    if (segment->to_spans) {
        wf_span_task task = task_on(build, segment->layout);
        append_task(build, "clear", wf_clear_spans, &task);
    }
    while (wf_next_segment(&cutter)) {
        if (!wf_segment_is_idle(segment))
            append_segment(build, segment);
        if (segment->to_spans) {
            wf_span_task task = task_on(build, segment->layout);
            reserve_spans(build, &task);
        }
        for (int i = 0; i < segment->op_count; i++)
            append_op(build, &segment->ops[i], segment->layout);
    }
}

wf_chain wf_build_chain(wf_workshop *shop, const wf_pass *pass, const wf_phase *phase,
                        const wf_arrangement *arrangement, int64_t lines) {
    wf_builder build = {
        .shop = shop,
        .pass = pass,
        .arrangement = arrangement,
        .kernels = arrangement->kernels,
        .lines = lines,
        .gain = 1,
        /* A step takes at most a stage for each bit of the length, and eight other sweeps. */
        .sweeps = calloc((size_t)(phase->step_count + 1) * (WF_MAX_STAGES + 8), sizeof(wf_sweep))};
    wf_chain chain = {0};
    shop->arena->failed |= !build.sweeps;
    if (!shop->arena->failed) {
        append_segments(&build, phase);
        chain.sweeps =
            wf_arena_copy(shop->arena, build.sweeps, (size_t)build.count * sizeof(wf_sweep));
        chain.count = build.count;
    }
    free(build.sweeps);
    return chain;
}
