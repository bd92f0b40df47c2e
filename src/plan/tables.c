/* Computes Bluestein's chirps, and on the CPU engine in double precision, their spectra and
 * Rader's. */
#include "plan/tables.h"

#include "base/error.h"
#include "base/integer.h"
#include "base/roots.h"
#include "cpu/cpu.h"
#include "plan/planner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* exp(-pi i j^2/n), from roots of order 2n. The square is reduced as an integer, exactly. */
static wf_root chirp_at(const wf_root_source *roots, int64_t j) {
    wf_root root = wf_root_source_get(roots, wf_multiply_mod(j, j, roots->order));
    return (wf_root){root.re, -root.im};
}

static void fill_chirp(const wf_table *table, const wf_root_source *roots,
                       wefft_precision precision, void *entries) {
    memset(entries, 0, (size_t)(table->length * wf_element_bytes(WF_INTERLEAVED, precision)));
    for (int64_t j = 0; j < table->n; j++) {
        bool doubled = table->kind == WF_DOUBLED_CHIRP && j != 0 && 2 * j != table->n;
        wf_root value = chirp_at(roots, j);
        wf_store_entry(entries, precision, j,
                       doubled ? (wf_root){2 * value.re, 2 * value.im} : value);
    }
}

static wefft_status run_passes(const wf_pass_list *list, const wf_limits *limits,
                               wf_cpu_buffers buffers) {
    int64_t first_bytes = list->scratch_bytes[WF_SCRATCH_A];
    char *scratch = malloc((size_t)(first_bytes + list->scratch_bytes[WF_SCRATCH_B] + 1));
    if (!scratch)
        return WF_OUT_OF_HOST_MEMORY();
    buffers.data[WF_SCRATCH_A] = scratch;
    buffers.data[WF_SCRATCH_B] = scratch + first_bytes;
    wefft_cpu_options options = {WEFFT_CPU_OPTIONS_INIT, .threads = 1};
    wf_cpu_program *program = NULL;
    wefft_status status = wf_cpu_program_create(list, limits, &options, &program);
    if (status == WEFFT_OK) {
        status = wf_cpu_program_run(program, &buffers);
        wf_cpu_program_destroy(program);
    }
    free(scratch);
    return status;
}

/* The length is smooth, so this plan names no tables itself. */
static wefft_status forward_dft(int64_t length, wf_cpu_buffers buffers) {
    wf_problem problem = {.storage = WEFFT_F64, .sign = -1, .scale = 1, .rank = 1};
    problem.axes[0] =
        (wf_problem_axis){.length = length, .in_stride = 1, .out_stride = 1, .transformed = true};
    wf_limits limits;
    wf_pass_list list;
    WF_TRY(wf_cpu_limits(WEFFT_F64, &limits));
    WF_TRY(wf_plan_passes(&problem, &limits, wf_cpu_pass_cost, &list));
    wefft_status status = run_passes(&list, &limits, buffers);
    wf_pass_list_free(&list);
    return status;
}

static int64_t bin_at(const wf_table *table, int64_t entry) {
    int64_t bin = 0;
    for (int i = table->piece_count - 1; i > 0; i--) {
        bin = (bin + entry % table->pieces[i]) * table->pieces[i - 1];
        entry /= table->pieces[i];
    }
    return bin + entry;
}

static wefft_status fill_spectrum(const wf_table *table, const wf_root_source *roots,
                                  wefft_precision precision, void *entries) {
    int64_t length = table->length;
    double *lags = calloc((size_t)length, 4 * sizeof *lags);
    if (!lags)
        return WF_OUT_OF_HOST_MEMORY();
    double *spectrum = lags + 2 * length;
    for (int64_t j = 0; j < table->n; j++) {
        wf_root value = chirp_at(roots, j);
        value = (wf_root){value.re / length, -value.im / length};
        wf_store_entry(lags, WEFFT_F64, j == 0 ? 0 : length - j, value);
        if (j < table->outputs)
            wf_store_entry(lags, WEFFT_F64, j, value);
    }
    wefft_status status =
        forward_dft(length, (wf_cpu_buffers){.data = {[WF_INPUT] = lags, [WF_OUTPUT] = spectrum}});
    for (int64_t entry = 0; status == WEFFT_OK && entry < length; entry++) {
        const double *value = spectrum + 2 * bin_at(table, entry);
        wf_store_entry(entries, precision, entry, (wf_root){value[0], value[1]});
    }
    free(lags);
    return status;
}

wefft_status wf_fill_table(const wf_table *table, wefft_precision precision, void *entries) {
    wf_root_source roots;
    if (!wf_root_source_init(&roots, 2 * table->n))
        return WF_OUT_OF_HOST_MEMORY();
    wefft_status status = WEFFT_OK;
    if (table->kind == WF_CHIRP_SPECTRUM)
        status = fill_spectrum(table, &roots, precision, entries);
    else
        fill_chirp(table, &roots, precision, entries);
    wf_root_source_free(&roots);
    return status;
}

wf_table_needs wf_needs_of_tables(const wf_pass_list *list) {
    wf_table_needs needs = {0, 0};
    for (int i = 0; i < list->table_count; i++) {
        const wf_table *table = &list->tables[i];
        needs.bytes += table->length * wf_element_bytes(WF_INTERLEAVED, list->precision);
        if (table->kind == WF_CHIRP_SPECTRUM)
            needs.working_bytes =
                wf_max(needs.working_bytes, table->length * (int64_t)sizeof(double[4]));
    }
    return needs;
}

/* The bins are Gauss sums: the first is -1, and the others have the magnitude sqrt(prime). Setting
 * those exactly removes a part of the DFT's error. */
static void store_gauss_sums(int64_t prime, const double *bins, wefft_precision precision,
                             void *entries) {
    long double length = (long double)(prime - 1);
    wf_store_entry(entries, precision, 0, (wf_root){-1 / length, 0});
    for (int64_t k = 1; k < prime - 1; k++) {
        long double re = bins[2 * k], im = bins[2 * k + 1];
        long double gain = sqrtl((long double)prime / (re * re + im * im)) / length;
        wf_store_entry(entries, precision, k, (wf_root){re * gain, im * gain});
    }
}

wefft_status wf_fill_rader_spectrum(int64_t prime, int sign, const int32_t *powers,
                                    wefft_precision precision, void *entries) {
    int64_t length = prime - 1;
    wf_root_source roots;
    double *terms = calloc((size_t)length, 4 * sizeof *terms);
    if (!terms || !wf_root_source_init(&roots, prime)) {
        free(terms);
        return WF_OUT_OF_HOST_MEMORY();
    }
    for (int64_t q = 0; q < length; q++) {
        wf_root root = wf_root_source_get(&roots, powers[q]);
        wf_store_entry(terms, WEFFT_F64, q, (wf_root){root.re, sign * root.im});
    }
    wf_root_source_free(&roots);
    double *bins = terms + 2 * length;
    wefft_status status =
        forward_dft(length, (wf_cpu_buffers){.data = {[WF_INPUT] = terms, [WF_OUTPUT] = bins}});
    if (status == WEFFT_OK)
        store_gauss_sums(prime, bins, precision, entries);
    free(terms);
    return status;
}
