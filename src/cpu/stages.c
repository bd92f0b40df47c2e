/* Writes the stages of a DFT over a sheet's rows: each one's codelet, sites and twiddles.
 *
 * This is decimation in time. The first stage puts its butterflies in digit-reversed order, and
 * each later one joins `radix` neighbouring spectra of `done` points into one. Of real data only
 * the lower half of each spectrum is kept, and a DFT to reals runs the same stages backwards. */
#include "base/integer.h"
#include "base/roots.h"
#include "cpu/builder.h"
#include "plan/tables.h"

/* ---- Addresses ---- */

static ptrdiff_t view_bytes(const wf_view *view, int axis, int64_t steps) {
    return steps * view->offset.weight[axis] * wf_element_bytes(view->format, view->storage);
}

static ptrdiff_t row_bytes(const wf_builder *build, const wf_holding *at) {
    if (at->place < WF_BUFFER_A)
        return view_bytes(build->views[at->place], at->sheet.point_axis, at->sheet.row_points);
    return (ptrdiff_t)build->kernels->vector_bytes * (at->sheet.real ? 1 : 2);
}

static ptrdiff_t cell_offset(const wf_builder *build, const wf_holding *at, int64_t column,
                             int64_t row) {
    ptrdiff_t down = row * row_bytes(build, at);
    if (at->place >= WF_BUFFER_A)
        return column * at->sheet.column_bytes + down;
    const wf_view *view = build->views[at->place];
    return view_bytes(view, at->sheet.line_axis, at->sheet.columns[column].line) +
           view_bytes(view, at->sheet.point_axis, at->sheet.columns[column].point) + down;
}

static bool is_direct(const wf_builder *build, wf_place side, const wf_sheet *sheet) {
    return sheet->lane_count == build->kernels->lanes &&
           wf_is_direct(build->views[side], sheet->lane_axis, sheet->real);
}

/* ---- One stage ---- */

typedef struct stage_plan {
    wf_codelet_form form;
    int radix, sign;
    int64_t length; /* of the whole DFT */
    int64_t done;   /* the product of the earlier radices */
    bool halved, backwards;
    const wf_radices *radices;
} stage_plan;

/* One butterfly's rows, as the forward direction reads and writes them. */
typedef struct butterfly_rows {
    int64_t input, input_step, output, mirror;
    int64_t k; /* its place in the input spectra, which picks the twiddles */
} butterfly_rows;

static int64_t kept_points(const stage_plan *plan, int64_t points) {
    return plan->halved ? points / 2 + 1 : points;
}

static int64_t reverse_digits(const wf_radices *radices, int64_t number) {
    int64_t reversed = 0;
    for (int i = radices->count - 1; i > 0; i--) {
        reversed = reversed * radices->radices[i] + number % radices->radices[i];
        number /= radices->radices[i];
    }
    return reversed;
}

static butterfly_rows rows_of(const stage_plan *plan, int64_t butterfly) {
    int64_t before = kept_points(plan, plan->done),
            after = kept_points(plan, plan->done * plan->radix);
    if (plan->done == 1)
        return (butterfly_rows){.input = butterfly,
                                .input_step = plan->length / plan->radix,
                                .output = reverse_digits(plan->radices, butterfly) * after};
    int64_t spectrum = butterfly / before, k = butterfly % before;
    return (butterfly_rows){.input = spectrum * plan->radix * before + k,
                            .input_step = before,
                            .output = spectrum * after + k,
                            .mirror = spectrum * after - k,
                            .k = k};
}

static wf_root scaled_root(const wf_root_source *roots, int64_t exponent, int sign, double gain) {
    wf_root root = wf_root_source_get(roots, exponent);
    return (wf_root){root.re * gain, root.im * gain * sign};
}

/* Room for a table, and the roots to fill it from; the caller frees those unless this is NULL. */
static char *start_twiddles(wf_builder *build, int64_t entries, int64_t order,
                            wf_root_source *roots) {
    wf_arena *arena = build->shop->arena;
    char *table = wf_arena_take(
        arena, entries, (size_t)wf_element_bytes(WF_INTERLEAVED, build->shop->list->precision));
    arena->failed |= table && !wf_root_source_init(roots, order);
    return arena->failed ? NULL : table;
}

static const char *stage_twiddles(wf_builder *build, const stage_plan *plan, double gain) {
    int64_t count = kept_points(plan, plan->done), entry = 0;
    wf_root_source roots;
    char *table =
        start_twiddles(build, count * (plan->radix - 1), plan->done * plan->radix, &roots);
    if (!table)
        return NULL;
    for (int64_t k = 0; k < count; k++)
        for (int i = 1; i < plan->radix; i++)
            wf_store_entry(table, build->shop->list->precision, entry++,
                           scaled_root(&roots, i * k, plan->sign, gain));
    wf_root_source_free(&roots);
    return table;
}

static wf_site *start_sites(wf_builder *build, wf_stage *stage, int64_t count) {
    wf_site *sites = wf_arena_take(build->shop->arena, count, sizeof *sites);
    stage->sites = sites;
    stage->site_count = sites ? count : 0;
    return sites;
}

static void reverse_outputs(wf_stage *stage, wf_site *sites, int radix) {
    stage->first_shift = -radix * stage->to_stride;
    stage->to_stride = -stage->to_stride;
    for (int64_t i = 0; i < stage->site_count; i++)
        sites[i].to -= stage->first_shift;
}

static wf_stage *append_codelet(wf_builder *build, wf_codelet_form form, int radix, wf_holding to) {
    static const char *const names[WF_FORM_COUNT] = {
        [WF_FIRST] = "radix",
        [WF_FIRST_FROM_MEMORY] = "load+radix",
        [WF_NEXT] = "radix",
        [WF_NEXT_TO_MEMORY] = "store+radix",
        [WF_TURN_TO_MEMORY] = "turn+store+radix",
        [WF_WHOLE] = "load+store+radix",
        [WF_WHOLE_ROWS] = "load+turn+store+radix",
        [WF_UNFOLD_TURN_FROM_MEMORY] = "load+turn+folded radix",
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

static void append_stage(wf_builder *build, const stage_plan *plan, wf_holding to) {
    const wf_holding from = build->now;
    const wf_holding *inputs = plan->backwards ? &to : &from,
                     *outputs = plan->backwards ? &from : &to;
    wf_stage *stage = append_codelet(build, plan->form, plan->radix, to);
    ptrdiff_t input_stride = rows_of(plan, 0).input_step * row_bytes(build, inputs);
    ptrdiff_t output_stride = plan->done * row_bytes(build, outputs);
    stage->from_stride = plan->backwards ? output_stride : input_stride;
    stage->to_stride = plan->backwards ? input_stride : output_stride;
    if (plan->done > 1)
        stage->twiddles = stage_twiddles(build, plan, stage->gain);
    ptrdiff_t twiddle_bytes = (ptrdiff_t)(plan->radix - 1) *
                              wf_element_bytes(WF_INTERLEAVED, build->shop->list->precision);

    /* Memory is visited in its own order, and a buffer column by column. */
    const wf_holding *memory = from.place == WF_SOURCE      ? &from
                               : to.place == WF_DESTINATION ? &to
                                                            : NULL;
    int64_t columns = wf_min(from.sheet.column_count, to.sheet.column_count);
    bool inside = to.sheet.lane_axis == to.sheet.point_axis;
    int64_t together = !memory || columns == 0 ? 1 : inside ? columns / build->lines : columns;
    int64_t butterflies = plan->length / (plan->done * plan->radix) * kept_points(plan, plan->done);
    wf_site *sites = start_sites(build, stage, columns * butterflies);
    for (int64_t butterfly = 0; sites && butterfly < butterflies; butterfly++) {
        butterfly_rows rows = rows_of(plan, butterfly);
        for (int64_t column = 0; column < columns; column++) {
            ptrdiff_t input = cell_offset(build, inputs, column, rows.input);
            ptrdiff_t output = cell_offset(build, outputs, column, rows.output);
            sites[(column / together * butterflies + butterfly) * together + column % together] =
                (wf_site){.from = plan->backwards ? output : input,
                          .to = plan->backwards ? input : output,
                          .mirror = cell_offset(build, outputs, column, rows.mirror),
                          .twiddles = (int32_t)(rows.k * twiddle_bytes)};
        }
    }
    if (plan->sign > 0 && !plan->halved)
        reverse_outputs(stage, sites, plan->radix);
}

/* ---- DFTs over the rows ---- */

/* A turn exchanges the two DFTs' roles, so the length tells which is meant. */
static wf_radices radices_of(const wf_builder *build, int64_t length) {
    return length == build->arrangement->width ? build->arrangement->along
                                               : build->arrangement->down;
}

static stage_plan first_stage(wf_builder *build, const wf_radices *radices, int sign) {
    bool real = build->now.sheet.real;
    if (!is_direct(build, WF_SOURCE, &build->now.sheet))
        wf_bring_to_buffer(build);
    wf_codelet_form form = real ? WF_FIRST_REAL : WF_FIRST;
    if (build->now.place == WF_SOURCE)
        form = real ? WF_FIRST_REAL_FROM_MEMORY : WF_FIRST_FROM_MEMORY;
    return (stage_plan){.form = form,
                        .radix = radices->radices[0],
                        .sign = sign,
                        .length = build->now.sheet.rows,
                        .done = 1,
                        .halved = real,
                        .radices = radices};
}

/* Does a DFT of one stage straight from the source to the destination, if a codelet can. */
static bool append_whole_dft(wf_builder *build, int radix, int sign) {
    const wf_holding from = build->now;
    const wf_sheet *sheet = &from.sheet;
    wf_holding to = from;
    to.place = WF_DESTINATION;
    bool columns = is_direct(build, WF_SOURCE, sheet) && is_direct(build, WF_DESTINATION, sheet);
    bool rows = wf_is_direct(build->views[WF_SOURCE], sheet->point_axis, false) &&
                wf_is_direct(build->views[WF_DESTINATION], sheet->point_axis, false);
    /* In place, a column that overlaps its neighbour would read that one's results. */
    int64_t lanes = build->kernels->lanes;
    bool safe = from.width % lanes == 0 || (!build->may_be_in_place && from.width > lanes);
    if (from.place != WF_SOURCE || !safe || !(columns || rows))
        return false;

    wf_stage *stage = append_codelet(build, columns ? WF_WHOLE : WF_WHOLE_ROWS, radix, to);
    int axis = columns ? sheet->point_axis : sheet->lane_axis;
    stage->from_stride = view_bytes(build->views[WF_SOURCE], axis, 1);
    stage->to_stride = view_bytes(build->views[WF_DESTINATION], axis, 1);
    stage->conjugation = -sign;
    wf_site *sites = start_sites(build, stage, sheet->column_count);
    for (int64_t i = 0; i < stage->site_count; i++)
        sites[i] =
            (wf_site){.from = cell_offset(build, &from, i, 0), .to = cell_offset(build, &to, i, 0)};
    if (columns && sign > 0)
        reverse_outputs(stage, sites, radix);
    return true;
}

void wf_append_dft(wf_builder *build, int sign, bool last) {
    wf_radices radices = radices_of(build, build->now.sheet.rows);
    if (last && radices.count == 1 && append_whole_dft(build, radices.radices[0], sign))
        return;
    stage_plan plan = first_stage(build, &radices, sign);
    wf_holding to = build->now;
    to.place = wf_free_buffer(build);
    append_stage(build, &plan, to);
    for (int i = 1; i < radices.count; i++) {
        bool stores = last && i == radices.count - 1 && is_direct(build, WF_DESTINATION, &to.sheet);
        plan.form = stores ? WF_NEXT_TO_MEMORY : WF_NEXT;
        plan.done *= plan.radix;
        plan.radix = radices.radices[i];
        to.place = stores ? WF_DESTINATION : to.place;
        append_stage(build, &plan, to);
    }
}

/* The other buffer, shaped for the lower halves of spectra of `points` points each. */
static wf_holding half_spectra(wf_builder *build, int64_t length, int64_t points) {
    wf_holding to = wf_reshape(build, length / points * (points / 2 + 1), build->now.width,
                               build->now.sheet.row_points, points == 1);
    to.place = wf_free_buffer(build);
    return to;
}

void wf_append_dft_from_real(wf_builder *build) {
    wf_radices radices = radices_of(build, build->now.sheet.rows);
    stage_plan plan = first_stage(build, &radices, -1);
    for (int i = 0; i < radices.count; i++) {
        plan.radix = radices.radices[i];
        append_stage(build, &plan, half_spectra(build, plan.length, plan.done * plan.radix));
        plan.form = WF_FOLD;
        plan.done *= plan.radix;
    }
}

void wf_append_dft_to_real(wf_builder *build, int64_t length, bool last) {
    wf_radices radices = radices_of(build, length);
    stage_plan plan = {.sign = +1,
                       .length = length,
                       .done = length,
                       .halved = true,
                       .backwards = true,
                       .radices = &radices};
    for (int i = radices.count - 1; i >= 0; i--) {
        plan.radix = radices.radices[i];
        plan.done /= plan.radix;
        plan.form = i > 0 ? WF_UNFOLD : WF_LAST_REAL;
        wf_holding to = half_spectra(build, length, plan.done);
        if (i == 0 && last && is_direct(build, WF_DESTINATION, &to.sheet)) {
            plan.form = WF_LAST_REAL_TO_MEMORY;
            to.place = WF_DESTINATION;
        }
        append_stage(build, &plan, to);
    }
}

/* ---- Turns ---- */

/* The shape in which the rows have become lanes. */
static wf_holding turned(wf_builder *build, int64_t length) {
    int64_t rows = build->now.width;
    /* If the lanes were half a spectrum, each new row holds all of a DFT's results. */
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
                   scaled_root(roots, row * (first_lane + lane) % roots->order, sign, gain));
}

void wf_append_turn(wf_builder *build, int64_t length, int sign) {
    const wf_kernels *kernels = build->kernels;
    const wf_holding from = build->now, to = turned(build, length);
    wf_stage *stage = &wf_append_sweep(build, "turn", kernels->turn, to)->stage;
    int64_t across = from.sheet.column_count / build->lines,
            down = to.sheet.column_count / build->lines;
    ptrdiff_t cell_bytes = row_bytes(build, &to), square_bytes = kernels->lanes * cell_bytes;
    wf_site *sites = start_sites(build, stage, build->lines * across * down);
    wf_root_source roots;
    char *table =
        start_twiddles(build, across * down * kernels->lanes * kernels->lanes, length, &roots);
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
                (wf_site){.from = cell_offset(build, &from, line * across + old_column, old_row),
                          .to = cell_offset(build, &to, line * down + new_column, new_row),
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
    wf_stage *stage = append_codelet(build, form, radix, to);
    stage->from_stride = loads ? row_bytes(build, memory) : buffer->sheet.column_bytes;
    stage->to_stride = loads ? buffer->sheet.column_bytes : row_bytes(build, memory);

    int64_t across = buffer->sheet.column_count / build->lines,
            down = memory->sheet.column_count / build->lines;
    int64_t site_cells = radix - 1 + loads;
    ptrdiff_t cell_bytes = row_bytes(build, buffer);
    wf_site *sites = start_sites(build, stage, memory->sheet.column_count);
    wf_root_source roots;
    char *table = start_twiddles(build, down * site_cells * lanes, length, &roots);
    if (!table)
        return;
    stage->twiddles = table;
    for (int64_t i = 0; i < stage->site_count; i++) {
        wf_column first = memory->sheet.columns[i];
        ptrdiff_t in_memory = cell_offset(build, memory, i, 0);
        ptrdiff_t in_buffer = cell_offset(build, buffer, first.line * across, first.point);
        sites[i] = (wf_site){.from = loads ? in_memory : in_buffer,
                             .to = loads ? in_buffer : in_memory,
                             .mirror = in_memory - view_bytes(build->views[memory->place],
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
        reverse_outputs(stage, sites, radix);
}

static bool is_one_stage(const wf_builder *build, int64_t length) {
    return radices_of(build, length).count == 1;
}

bool wf_append_turned_dft(wf_builder *build, int64_t length, int sign, bool folds) {
    wf_holding to = turned(build, length);
    to.place = WF_DESTINATION;
    if (!is_one_stage(build, to.sheet.rows) || !is_direct(build, WF_DESTINATION, &to.sheet))
        return false;
    append_turning_stage(build, folds ? WF_TURN_FOLD_TO_MEMORY : WF_TURN_TO_MEMORY, length, sign,
                         to);
    return true;
}

bool wf_append_unfolded_dft(wf_builder *build, int64_t length) {
    const wf_sheet *sheet = &build->now.sheet;
    if (!is_one_stage(build, sheet->rows) || !is_direct(build, WF_SOURCE, sheet))
        return false;
    append_turning_stage(build, WF_UNFOLD_TURN_FROM_MEMORY, length, +1, turned(build, length));
    return true;
}
