/* Writes the stages of a DFT over a sheet's rows: each one's codelet, sites and twiddles.
 *
 * This is decimation in time. The first stage puts its butterflies in digit-reversed order, and
 * each later one joins `radix` neighbouring spectra of `done` points into one. Of real data only
 * the lower half of each spectrum is kept, and a DFT to reals runs the same stages backwards. */
#include "base/integer.h"
#include "cpu/builder.h"
#include "plan/tables.h"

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

static const char *stage_twiddles(wf_builder *build, const stage_plan *plan, double gain) {
    int64_t count = kept_points(plan, plan->done), entry = 0;
    wf_root_source roots;
    char *table =
        wf_start_twiddles(build, count * (plan->radix - 1), plan->done * plan->radix, &roots);
    if (!table)
        return NULL;
    for (int64_t k = 0; k < count; k++)
        for (int i = 1; i < plan->radix; i++)
            wf_store_entry(table, build->shop->list->precision, entry++,
                           wf_scaled_root(&roots, i * k, plan->sign, gain));
    wf_root_source_free(&roots);
    return table;
}

/* How many columns a stage takes side by side. Memory is visited in its own order, and a buffer
 * column by column. */
static int64_t columns_together(const wf_builder *build, wf_place from, wf_place to) {
    int64_t columns = build->now.sheet.column_count;
    if (from >= WF_BUFFER_A && to >= WF_BUFFER_A)
        return 1;
    return wf_is_inside(build) ? columns / build->lines : columns;
}

/* `inputs` and `outputs` are those of the forward direction. */
static void write_sites(wf_builder *build, const stage_plan *plan, const wf_holding *inputs,
                        const wf_holding *outputs, wf_stage *stage) {
    int64_t columns = inputs->sheet.column_count;
    int64_t together = columns_together(build, inputs->place, outputs->place);
    int64_t butterflies = plan->length / (plan->done * plan->radix) * kept_points(plan, plan->done);
    int64_t twiddle_bytes =
        (int64_t)(plan->radix - 1) * wf_element_bytes(WF_INTERLEAVED, build->shop->list->precision);
    wf_site *sites = wf_start_sites(build, stage, columns * butterflies);
    for (int64_t butterfly = 0; sites && butterfly < butterflies; butterfly++) {
        butterfly_rows rows = rows_of(plan, butterfly);
        for (int64_t column = 0; column < columns; column++) {
            ptrdiff_t input = wf_cell_offset(build, inputs, column, rows.input);
            ptrdiff_t output = wf_cell_offset(build, outputs, column, rows.output);
            sites[(column / together * butterflies + butterfly) * together + column % together] =
                (wf_site){.from = plan->backwards ? output : input,
                          .to = plan->backwards ? input : output,
                          .mirror = wf_cell_offset(build, outputs, column, rows.mirror),
                          .twiddles = (int32_t)(rows.k * twiddle_bytes)};
        }
    }
}

static void append_stage(wf_builder *build, const stage_plan *plan, wf_holding to) {
    const wf_holding from = build->now;
    const wf_holding *inputs = plan->backwards ? &to : &from;
    const wf_holding *outputs = plan->backwards ? &from : &to;
    wf_stage *stage = wf_append_codelet(build, plan->form, plan->radix, to);
    ptrdiff_t input_stride = rows_of(plan, 0).input_step * wf_row_bytes(build, inputs);
    ptrdiff_t output_stride = plan->done * wf_row_bytes(build, outputs);
    stage->from_stride = plan->backwards ? output_stride : input_stride;
    stage->to_stride = plan->backwards ? input_stride : output_stride;
    if (plan->done > 1 || plan->form == WF_NEXT_TO_MEMORY)
        stage->twiddles = stage_twiddles(build, plan, stage->gain);
    write_sites(build, plan, inputs, outputs, stage);
    if (plan->sign > 0 && !plan->halved)
        wf_reverse_outputs(stage, plan->radix);
}

/* ---- DFTs over the rows ---- */

static stage_plan first_stage(wf_builder *build, const wf_radices *radices, int sign) {
    bool real = build->now.sheet.real;
    if (!wf_reaches_memory(build, WF_SOURCE, &build->now.sheet))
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
    bool columns = wf_reaches_memory(build, WF_SOURCE, sheet) &&
                   wf_reaches_memory(build, WF_DESTINATION, sheet);
    bool rows = wf_is_direct(build->views[WF_SOURCE], sheet->point_axis, false) &&
                wf_is_direct(build->views[WF_DESTINATION], sheet->point_axis, false);
    /* In place, a column that overlaps its neighbour would read that one's results. */
    int64_t lanes = build->kernels->lanes;
    bool safe = from.width % lanes == 0 || (!build->in_place && from.width > lanes);
    if (from.place != WF_SOURCE || !safe || !(columns || rows))
        return false;

    wf_stage *stage = wf_append_codelet(build, columns ? WF_WHOLE : WF_WHOLE_ROWS, radix, to);
    int axis = columns ? sheet->point_axis : sheet->lane_axis;
    stage->from_stride = wf_view_bytes(build->views[WF_SOURCE], axis, 1);
    stage->to_stride = wf_view_bytes(build->views[WF_DESTINATION], axis, 1);
    stage->conjugation = -sign;
    wf_site *sites = wf_start_sites(build, stage, sheet->column_count);
    for (int64_t i = 0; i < stage->site_count; i++)
        sites[i] = (wf_site){.from = wf_cell_offset(build, &from, i, 0),
                             .to = wf_cell_offset(build, &to, i, 0)};
    if (columns && sign > 0)
        wf_reverse_outputs(stage, radix);
    return true;
}

void wf_append_dft(wf_builder *build, int sign, bool last) {
    wf_radices radices = wf_radices_of(build, build->now.sheet.rows);
    if (last && radices.count == 1 && append_whole_dft(build, radices.radices[0], sign))
        return;
    stage_plan plan = first_stage(build, &radices, sign);
    wf_holding to = build->now;
    to.place = wf_free_buffer(build);
    /* A lone stage that starts in a buffer stores as a later one would, with twiddles of 1. */
    if (last && radices.count == 1 && build->now.place != WF_SOURCE &&
        wf_reaches_memory(build, WF_DESTINATION, &to.sheet)) {
        plan.form = WF_NEXT_TO_MEMORY;
        to.place = WF_DESTINATION;
    }
    append_stage(build, &plan, to);
    for (int i = 1; i < radices.count; i++) {
        bool stores =
            last && i == radices.count - 1 && wf_reaches_memory(build, WF_DESTINATION, &to.sheet);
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
    wf_radices radices = wf_radices_of(build, build->now.sheet.rows);
    stage_plan plan = first_stage(build, &radices, -1);
    for (int i = 0; i < radices.count; i++) {
        plan.radix = radices.radices[i];
        append_stage(build, &plan, half_spectra(build, plan.length, plan.done * plan.radix));
        plan.form = WF_FOLD;
        plan.done *= plan.radix;
    }
}

void wf_append_dft_to_real(wf_builder *build, int64_t length) {
    wf_radices radices = wf_radices_of(build, length);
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
        if (i == 0 && wf_reaches_memory(build, WF_DESTINATION, &to.sheet)) {
            plan.form = WF_LAST_REAL_TO_MEMORY;
            to.place = WF_DESTINATION;
        }
        append_stage(build, &plan, to);
    }
}
