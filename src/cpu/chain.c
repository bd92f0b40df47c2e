/* Follows a phase's steps and appends the sweeps for each. */
#include "base/integer.h"
#include "cpu/builder.h"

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

/* Only the first `points` of each line matter. */
static void append_pointwise(wf_builder *build, wf_step step, int64_t points) {
    const wf_workshop *shop = build->shop;
    wf_sweep *sweep;
    if (step.kind == WF_TWIDDLE) {
        sweep = append_in_place(build, "twiddle", build->kernels->twiddle);
        sweep->roots = make_root_table(build, step.length, step.sign);
    } else if (step.kind == WF_MULTIPLY) {
        sweep = append_in_place(build, "multiply", build->kernels->multiply);
        sweep->table = shop->tables[step.table];
        step.length = shop->list->tables[step.table].length;
    } else {
        sweep = append_in_place(build, "mirror", build->kernels->mirror);
    }
    sweep->step = wf_arena_copy(shop->arena, &step, sizeof step);
    sweep->sheet.rows = wf_min(sweep->sheet.rows, wf_ceil_div(points, sweep->sheet.row_points));
}

/* ---- DFTs ---- */

static void append_mirror(wf_builder *build, int64_t length) {
    wf_step mirror = {.kind = WF_MIRROR, .length = length};
    mirror.index.weight[build->now.sheet.point_axis] = 1;
    append_pointwise(build, mirror, length);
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
    append_scale(build, step->sign > 0);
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
    bool real = phase->kind == WF_FROM_REAL_PHASE;
    if (width == 0)
        return wf_reshape(build, phase->kind == WF_TO_REAL_PHASE ? phase->loaded : phase->length,
                          build->lines, 1, real);
    int64_t height = phase->length / width;
    if (phase->kind == WF_TO_REAL_PHASE)
        return wf_reshape(build, width, height / 2 + 1, height, false);
    return wf_reshape(build, height, width, width, real);
}

static void append_steps(wf_builder *build, const wf_phase *phase) {
    int count = phase->step_count, dfts_done = 0;
    if (count > 0 && phase->steps[count - 1].kind == WF_SCALE) {
        build->gain = build->shop->list->scale;
        count--;
    }
    for (int i = 0; i < count; i++) {
        const wf_step *step = &phase->steps[i];
        int64_t points = dfts_done == 0 ? phase->loaded : phase->length;
        if (step->kind == WF_DFT)
            append_complex(build, step, i == count - 1);
        else if (step->kind == WF_DFT_FROM_REAL)
            append_from_real(build, step, i == count - 1);
        else if (step->kind == WF_DFT_TO_REAL)
            append_to_real(build, step);
        else if (step->kind != WF_RESIZE)
            append_pointwise(build, *step, dfts_done == phase->dft_count ? phase->stored : points);
        dfts_done += wf_is_dft(step->kind);
    }
    if (build->now.place != WF_DESTINATION) {
        wf_bring_to_buffer(build);
        append_scale(build, false);
        wf_append_move(build, WF_DESTINATION);
    }
}

wf_chain wf_build_chain(wf_workshop *shop, const wf_phase *phase, int axis_count,
                        const wf_arrangement *arrangement, int64_t lines) {
    wf_builder build = {
        .shop = shop,
        .views = {wf_arena_copy(shop->arena, &phase->source, sizeof(wf_view)),
                  wf_arena_copy(shop->arena, &phase->destination, sizeof(wf_view))},
        .arrangement = arrangement,
        .kernels = arrangement->kernels,
        .lines = lines,
        .in_place = phase->in_place,
        .now.sheet = {.axis_count = axis_count,
                      .point_axis = phase->axis,
                      .line_axis = arrangement->line_axis,
                      .lane_axis = arrangement->width ? phase->axis : arrangement->line_axis},
        .gain = 1,
        /* A step takes at most a stage for each bit of the length, and five other sweeps. */
        .sweeps = calloc((size_t)(phase->step_count + 1) * (WF_MAX_STAGES + 5), sizeof(wf_sweep))};
    wf_chain chain = {0};
    shop->arena->failed |= !build.sweeps;
    if (!shop->arena->failed) {
        build.now = first_shape(&build, phase, arrangement->width);
        append_steps(&build, phase);
        chain.sweeps =
            wf_arena_copy(shop->arena, build.sweeps, (size_t)build.count * sizeof(wf_sweep));
        chain.count = build.count;
    }
    free(build.sweeps);
    return chain;
}
