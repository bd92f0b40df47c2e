/* The parts that all sweeps are made of: shapes, addresses, sites and tables. */
#include "cpu/builder.h"

#include "base/integer.h"

/* ---- Shapes and sweeps ---- */

bool wf_is_inside(const wf_builder *build) {
    return build->now.sheet.lane_axis == build->now.sheet.point_axis;
}

/* A turn exchanges the two DFTs' roles, so the length tells which is meant. */
wf_radices wf_radices_of(const wf_builder *build, int64_t length) {
    return length == build->arrangement->width ? build->arrangement->along
                                               : build->arrangement->down;
}

wf_holding wf_reshape(wf_builder *build, int64_t rows, int64_t width, int64_t row_points,
                      bool real) {
    const wf_kernels *kernels = build->kernels;
    int64_t per_line = wf_ceil_div(width, kernels->lanes);
    wf_holding shaped = {.place = build->now.place, .sheet = build->now.sheet, .width = width};
    wf_sheet *sheet = &shaped.sheet;
    sheet->rows = rows;
    sheet->row_points = row_points;
    sheet->real = real;
    sheet->lane_count = (int)wf_min(width, kernels->lanes);
    /* A turn touches a vector's worth of rows, and an odd pitch keeps columns in different sets. */
    int64_t bytes = wf_max(rows, wf_is_inside(build) ? kernels->lanes : 1) * kernels->vector_bytes *
                    (real ? 1 : 2);
    sheet->column_bytes = (wf_ceil_div(bytes, WF_CACHE_LINE) | 1) * WF_CACHE_LINE;
    if (width == build->now.width)
        return shaped;

    int64_t count = per_line * (wf_is_inside(build) ? build->lines : 1);
    wf_column *columns = wf_arena_take(build->shop->arena, count, sizeof *columns);
    sheet->columns = columns;
    sheet->column_count = columns ? count : 0;
    for (int64_t i = 0; i < sheet->column_count; i++) {
        int64_t lane = wf_min(i % per_line * kernels->lanes, width - sheet->lane_count);
        columns[i] = wf_is_inside(build) ? (wf_column){i / per_line, lane} : (wf_column){lane, 0};
    }
    return shaped;
}

static wf_place true_place(const wf_builder *build, wf_place place) {
    return place <= WF_DESTINATION ? build->ends[place] : place;
}

wf_sweep *wf_append_sweep(wf_builder *build, const char *name, wf_sweep_kernel *kernel,
                          wf_holding to) {
    if (to.place >= WF_BUFFER_A) {
        int64_t *bytes = &build->shop->buffer_bytes[to.place - WF_BUFFER_A];
        *bytes = wf_max(*bytes, to.sheet.column_count * to.sheet.column_bytes);
    }
    wf_sweep *sweep = &build->sweeps[build->count++];
    *sweep = (wf_sweep){.kernel = kernel,
                        .name = name,
                        .from = true_place(build, build->now.place),
                        .to = true_place(build, to.place),
                        .sheet = to.sheet};
    build->now = to;
    return sweep;
}

wf_place wf_free_buffer(const wf_builder *build) {
    return build->now.place == WF_BUFFER_A ? WF_BUFFER_B : WF_BUFFER_A;
}

void wf_append_move(wf_builder *build, wf_place place) {
    const wf_kernels *kernels = build->kernels;
    bool stores = place == WF_DESTINATION;
    wf_holding to = build->now;
    to.place = place;
    wf_append_sweep(build, stores ? "store" : "load", stores ? kernels->store : kernels->load, to)
        ->view = build->views[stores];
}

void wf_bring_to_buffer(wf_builder *build) {
    if (build->now.place == WF_SOURCE)
        wf_append_move(build, WF_BUFFER_A);
}

/* ---- Addresses ---- */

ptrdiff_t wf_view_bytes(const wf_view *view, int axis, int64_t steps) {
    return steps * view->offset.weight[axis] * wf_element_bytes(view->format, view->storage);
}

ptrdiff_t wf_row_bytes(const wf_builder *build, const wf_holding *at) {
    if (at->place < WF_BUFFER_A)
        return wf_view_bytes(build->views[at->place], at->sheet.point_axis, at->sheet.row_points);
    return (ptrdiff_t)build->kernels->vector_bytes * (at->sheet.real ? 1 : 2);
}

ptrdiff_t wf_cell_offset(const wf_builder *build, const wf_holding *at, int64_t column,
                         int64_t row) {
    ptrdiff_t down = row * wf_row_bytes(build, at);
    if (at->place >= WF_BUFFER_A)
        return column * at->sheet.column_bytes + down;
    const wf_view *view = build->views[at->place];
    return wf_view_bytes(view, at->sheet.line_axis, at->sheet.columns[column].line) +
           wf_view_bytes(view, at->sheet.point_axis, at->sheet.columns[column].point) + down;
}

bool wf_reaches_memory(const wf_builder *build, wf_place side, const wf_sheet *sheet) {
    return sheet->lane_count == build->kernels->lanes &&
           wf_is_direct(build->views[side], sheet->lane_axis, sheet->real);
}

/* ---- Sites and twiddles ---- */

wf_root wf_scaled_root(const wf_root_source *roots, int64_t exponent, int sign, double gain) {
    wf_root root = wf_root_source_get(roots, exponent);
    return (wf_root){root.re * gain, root.im * gain * sign};
}

char *wf_start_twiddles(wf_builder *build, int64_t entries, int64_t order, wf_root_source *roots) {
    wf_arena *arena = build->shop->arena;
    char *table = wf_arena_take(
        arena, entries, (size_t)wf_element_bytes(WF_INTERLEAVED, build->shop->list->precision));
    arena->failed |= table && !wf_root_source_init(roots, order);
    return arena->failed ? NULL : table;
}

wf_site *wf_start_sites(wf_builder *build, wf_stage *stage, int64_t count) {
    wf_site *sites = wf_arena_take(build->shop->arena, count, sizeof *sites);
    stage->sites = sites;
    stage->site_count = sites ? count : 0;
    return sites;
}

void wf_reverse_outputs(wf_stage *stage, int radix) {
    stage->first_shift = -radix * stage->to_stride;
    stage->to_stride = -stage->to_stride;
    for (int64_t i = 0; i < stage->site_count; i++)
        stage->sites[i].to -= stage->first_shift;
}

wf_stage *wf_append_codelet(wf_builder *build, wf_codelet_form form, int radix, wf_holding to) {
    static const char *const names[WF_FORM_COUNT] = {
        [WF_FIRST] = "radix",
        [WF_FIRST_FROM_MEMORY] = "load+radix",
        [WF_NEXT] = "radix",
        [WF_NEXT_TO_MEMORY] = "store+radix",
        [WF_TURN_TO_MEMORY] = "turn+store+radix",
        [WF_WHOLE] = "load+store+radix",
        [WF_WHOLE_ROWS] = "load+turn+store+radix",
        [WF_UNFOLD_TURN_FROM_MEMORY] = "load+turn+folded radix",
        [WF_CONVOLVE] = "turn+multiply+turn back, radix",
        [WF_FIRST_REAL] = "real radix",
        [WF_FIRST_REAL_FROM_MEMORY] = "load+real radix",
        [WF_FOLD] = "folded radix",
        [WF_TURN_FOLD_TO_MEMORY] = "turn+store+folded radix",
        [WF_UNFOLD] = "folded radix",
        [WF_LAST_REAL] = "real radix",
        [WF_LAST_REAL_TO_MEMORY] = "store+real radix"};
    wf_sweep *sweep =
        wf_append_sweep(build, names[form], build->kernels->codelets[form][radix], to);
    sweep->radix = radix;
    sweep->stage.gain = 1;
    if (to.place == WF_DESTINATION || form == WF_UNFOLD_TURN_FROM_MEMORY) {
        sweep->stage.gain = build->gain;
        build->gain = 1;
    }
    return &sweep->stage;
}
