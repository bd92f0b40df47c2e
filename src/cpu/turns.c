/* Writes the sweeps that exchange a sheet's rows and lanes between the two DFTs of a line. */
#include "cpu/builder.h"

/* The shape in which the rows have become lanes. */
static wf_holding turned(wf_builder *build, int64_t length) {
    int64_t rows = build->now.width;
    /* Not the number of rows, which may be only half a spectrum. */
    int64_t row_points = length / build->now.sheet.row_points;
    wf_holding to = wf_reshape(build, rows, build->now.sheet.rows, row_points, false);
    to.place = wf_free_buffer(build);
    return to;
}

static void store_lane(const wf_builder *build, char *cell, int lane, wf_root value) {
    const wf_kernels *kernels = build->kernels;
    int slot = kernels->slots[lane];
    if (build->shop->list->precision == WEFFT_F64) {
        ((double *)cell)[slot] = (double)value.re;
        ((double *)cell)[slot + kernels->lanes] = (double)value.im;
    } else {
        ((float *)cell)[slot] = (float)value.re;
        ((float *)cell)[slot + kernels->lanes] = (float)value.im;
    }
}

/* Writes the cell of twiddles for a row and the lanes from `first_lane` on. */
static void write_turn_twiddles(const wf_builder *build, const wf_root_source *roots, int64_t row,
                                int64_t first_lane, int sign, double gain, char *cell) {
    for (int lane = 0; lane < build->kernels->lanes; lane++)
        store_lane(build, cell, lane,
                   wf_scaled_root(roots, row * (first_lane + lane) % roots->order, sign, gain));
}

void wf_append_turn(wf_builder *build, int64_t length, int sign) {
    const wf_kernels *kernels = build->kernels;
    const wf_holding from = build->now, to = turned(build, length);
    wf_stage *stage = &wf_append_sweep(build, "turn", kernels->turn, to)->stage;
    int64_t across = from.sheet.column_count / build->lines,
            down = to.sheet.column_count / build->lines;
    ptrdiff_t cell_bytes = wf_row_bytes(build, &to), square_bytes = kernels->lanes * cell_bytes;
    wf_site *sites = wf_start_sites(build, stage, build->lines * across * down);
    wf_root_source roots;
    char *table =
        wf_start_twiddles(build, across * down * kernels->lanes * kernels->lanes, length, &roots);
    if (!table)
        return;
    stage->twiddles = table;
    for (int64_t square = 0; square < across * down; square++) {
        int64_t old_column = square % across, new_column = square / across;
        int64_t new_row = from.sheet.columns[old_column].point,
                old_row = to.sheet.columns[new_column].point;
        for (int i = 0; i < kernels->lanes; i++)
            write_turn_twiddles(build, &roots, new_row + i, old_row, sign, 1,
                                table + square * square_bytes + i * cell_bytes);
        for (int64_t line = 0; line < build->lines; line++)
            sites[line * across * down + square] =
                (wf_site){.from = wf_cell_offset(build, &from, line * across + old_column, old_row),
                          .to = wf_cell_offset(build, &to, line * down + new_column, new_row),
                          .twiddles = (int32_t)(square * square_bytes)};
    }
    wf_root_source_free(&roots);
}

/* Writes the cell that tells a DFT to reals which imaginary parts to read. */
static void write_mask(const wf_builder *build, int64_t length, int radix, int64_t first_lane,
                       char *cell) {
    for (int lane = 0; lane < build->kernels->lanes; lane++) {
        int64_t k = first_lane + lane, middle = k + length / radix * (radix / 2);
        store_lane(build, cell, lane, (wf_root){k != 0, 2 * middle != length});
    }
}

/* Appends a stage that turns between a buffer and memory, with one site for each column there. */
static void append_turning_stage(wf_builder *build, wf_codelet_form form, int64_t length, int sign,
                                 wf_holding to) {
    const wf_holding from = build->now;
    bool loads = from.place == WF_SOURCE;
    const wf_holding *memory = loads ? &from : &to, *buffer = loads ? &to : &from;
    int radix = (int)buffer->width, lanes = build->kernels->lanes;
    wf_stage *stage = wf_append_codelet(build, form, radix, to);
    stage->from_stride = loads ? wf_row_bytes(build, memory) : buffer->sheet.column_bytes;
    stage->to_stride = loads ? buffer->sheet.column_bytes : wf_row_bytes(build, memory);

    int64_t across = buffer->sheet.column_count / build->lines,
            down = memory->sheet.column_count / build->lines;
    int64_t site_cells = radix - 1 + loads;
    ptrdiff_t cell_bytes = wf_row_bytes(build, buffer);
    wf_site *sites = wf_start_sites(build, stage, memory->sheet.column_count);
    wf_root_source roots;
    char *table = wf_start_twiddles(build, down * site_cells * lanes, length, &roots);
    if (!table)
        return;
    stage->twiddles = table;
    for (int64_t i = 0; i < stage->site_count; i++) {
        wf_column first = memory->sheet.columns[i];
        ptrdiff_t in_memory = wf_cell_offset(build, memory, i, 0);
        ptrdiff_t in_buffer = wf_cell_offset(build, buffer, first.line * across, first.point);
        sites[i] = (wf_site){.from = loads ? in_memory : in_buffer,
                             .to = loads ? in_buffer : in_memory,
                             .mirror = in_memory - wf_view_bytes(build->views[memory->place],
                                                                 to.sheet.point_axis,
                                                                 2 * first.point + lanes - 1),
                             .twiddles = (int32_t)(i % down * site_cells * cell_bytes)};
        char *cell = table + sites[i].twiddles;
        for (int row = 1; row < radix && i < down; row++, cell += cell_bytes)
            write_turn_twiddles(build, &roots, row, first.point, sign, stage->gain, cell);
        if (loads && i < down)
            write_mask(build, length, radix, first.point, cell);
    }
    wf_root_source_free(&roots);
    if (form == WF_TURN_TO_MEMORY && sign > 0)
        wf_reverse_outputs(stage, radix);
}

bool wf_append_turned_dft(wf_builder *build, int64_t length, int sign, bool folds) {
    wf_holding to = turned(build, length);
    to.place = WF_DESTINATION;
    if (wf_radices_of(build, to.sheet.rows).count > 1 ||
        !wf_reaches_memory(build, WF_DESTINATION, &to.sheet))
        return false;
    append_turning_stage(build, folds ? WF_TURN_FOLD_TO_MEMORY : WF_TURN_TO_MEMORY, length, sign,
                         to);
    return true;
}

wf_sweep *wf_append_convolution(wf_builder *build, int64_t length, int sign,
                                const wf_index *entry) {
    const wf_holding from = build->now, spectrum = turned(build, length);
    wf_holding to = from;
    to.place = spectrum.place;
    int radix = (int)from.width, lanes = build->kernels->lanes;
    wf_stage *stage = wf_append_codelet(build, WF_CONVOLVE, radix, to);
    ptrdiff_t entry_bytes = wf_element_bytes(WF_INTERLEAVED, build->shop->list->precision);
    ptrdiff_t line_bytes = radix * spectrum.sheet.row_points * entry_bytes;
    stage->from_stride = stage->to_stride = from.sheet.column_bytes;
    /* Starting with a backward DFT is the same as reading the entries in reverse. */
    stage->entry_stride = -sign * spectrum.sheet.row_points * entry_bytes;
    stage->first_entry_shift = sign > 0 ? -line_bytes : 0;

    int64_t across = from.sheet.column_count / build->lines,
            down = spectrum.sheet.column_count / build->lines;
    ptrdiff_t cell_bytes = wf_row_bytes(build, &from);
    wf_site *sites = wf_start_sites(build, stage, spectrum.sheet.column_count);
    wf_root_source roots;
    char *table = wf_start_twiddles(build, down * (radix - 1) * lanes, length, &roots);
    stage->twiddles = table;
    for (int64_t i = 0; table && i < stage->site_count; i++) {
        wf_column first = spectrum.sheet.columns[i];
        ptrdiff_t place = wf_cell_offset(build, &from, first.line * across, first.point);
        int64_t first_entry = first.line * entry->weight[from.sheet.line_axis] + first.point;
        sites[i] = (wf_site){.from = place,
                             .to = place,
                             .mirror = first_entry * entry_bytes - stage->first_entry_shift,
                             .twiddles = (int32_t)(i % down * (radix - 1) * cell_bytes)};
        for (int row = 1; row < radix && i < down; row++)
            write_turn_twiddles(build, &roots, row, first.point, sign, 1,
                                table + sites[i].twiddles + (row - 1) * cell_bytes);
    }
    if (table)
        wf_root_source_free(&roots);
    return &build->sweeps[build->count - 1];
}

bool wf_append_unfolded_dft(wf_builder *build, int64_t length) {
    const wf_sheet *sheet = &build->now.sheet;
    if (wf_radices_of(build, sheet->rows).count > 1 || !wf_reaches_memory(build, WF_SOURCE, sheet))
        return false;
    append_turning_stage(build, WF_UNFOLD_TURN_FROM_MEMORY, length, +1, turned(build, length));
    return true;
}
