/* Writes a twiddle: w^(a b), where a = a_thread + q unit varies over a thread's elements with q.
 *
 * So the factors are w^(a_thread b) times the powers of w^(unit b). A load costs more than a
 * product, so only some powers are loaded, from rows indexed by b that neighbouring threads read
 * side by side, and each of the others is one product of those. */
#include "base/integer.h"
#include "gpu/emit.h"

#include <inttypes.h>
#include <stdio.h>

/* Loaded are the powers below this and its multiples. */
enum { POWER_STEP = 4 };

/* A row this short is one cache line, and a load from it is as cheap as a product. */
enum { CHEAP_ROW_BYTES = 128 };

/* Longer rows, and longer tables of all roots, would crowd the caches: two short tables then stand
 * in for them, at the price of scattered loads and one more rounding. */
enum { LONGEST_ROW = 16384, LONGEST_ROOT_TABLE = 1024 };

typedef struct twiddler {
    wf_emitter *emitter;
    int64_t order, unit;
    wf_thread_index a, b;
    int64_t highest_a, highest_b; /* over all threads and elements */
    int64_t element_b;
} twiddler;

static wf_complex table_entry(const twiddler *twiddle, wf_constant_run run, const char *index) {
    run.order = twiddle->order;
    int64_t start = wf_reserve_constants(twiddle->emitter->constants, run);
    return wf_complex_text(&twiddle->emitter->graph, "tables[%" PRId64 " + %s]", start, index);
}

/* w^(factor b), where `factor` is source text. The fine table holds w^i - 1, which is small, so
 * that the result is nearly as accurate as the coarse entry. */
static wf_complex any_root(const twiddler *twiddle, const char *factor) {
    int64_t highest = twiddle->highest_a * twiddle->highest_b;
    char exponent[96], index[128];
    (void)snprintf(exponent, sizeof exponent, "%s%s * (%s + %" PRId64 ")",
                   highest > INT32_MAX ? "(wide)" : "", factor, twiddle->b.name,
                   twiddle->element_b);
    if (highest < LONGEST_ROOT_TABLE)
        return table_entry(twiddle, (wf_constant_run){.step = 1, .count = highest + 1}, exponent);

    int bits = 0;
    while ((highest >> bits) > (INT64_C(1) << bits))
        bits++;
    int64_t fine_count = INT64_C(1) << bits;
    (void)snprintf(index, sizeof index, "(%s >> %d)", exponent, bits);
    wf_complex coarse = table_entry(
        twiddle, (wf_constant_run){.step = fine_count, .count = (highest >> bits) + 1}, index);
    (void)snprintf(index, sizeof index, "(%s & %" PRId64 ")", exponent, fine_count - 1);
    wf_complex fine = table_entry(
        twiddle, (wf_constant_run){.step = 1, .count = fine_count, .less_one = true}, index);
    wf_graph *graph = &twiddle->emitter->graph;
    return wf_complex_add(graph, coarse, wf_complex_multiply(graph, coarse, fine));
}

static wf_complex one(const twiddler *twiddle) {
    return (wf_complex){wf_expr_constant(&twiddle->emitter->graph, 1), 0};
}

static wf_complex loaded_power(const twiddler *twiddle, int64_t q) {
    char text[64];
    if (q == 0 || twiddle->b.high + twiddle->element_b == 0)
        return one(twiddle);
    if (twiddle->highest_b >= LONGEST_ROW) {
        (void)snprintf(text, sizeof text, "%" PRId64, q * twiddle->unit);
        return any_root(twiddle, text);
    }
    (void)snprintf(text, sizeof text, "%s + %" PRId64, twiddle->b.name, twiddle->element_b);
    return table_entry(
        twiddle, (wf_constant_run){.step = q * twiddle->unit, .count = twiddle->highest_b + 1},
        text);
}

static wf_complex factor_for(const twiddler *twiddle, int64_t q) {
    wf_graph *graph = &twiddle->emitter->graph;
    int value_bytes = wf_element_bytes(WF_INTERLEAVED, twiddle->emitter->kernel->pass.precision);
    bool has_base = twiddle->a.high > 0;
    if (!has_base && twiddle->highest_b * value_bytes < CHEAP_ROW_BYTES)
        return loaded_power(twiddle, q);
    wf_complex base = has_base ? any_root(twiddle, twiddle->a.name) : one(twiddle);
    wf_complex coarse = wf_complex_multiply(graph, base, loaded_power(twiddle, q - q % POWER_STEP));
    return wf_complex_multiply(graph, coarse, loaded_power(twiddle, q % POWER_STEP));
}

/* The greatest common divisor of the held digits' weights; 0 if the index has none of them. */
static int64_t held_unit(const wf_emitter *emitter, const wf_index *index) {
    int64_t unit = 0;
    for (int i = 0; i < emitter->phase->held.count; i++)
        unit = wf_gcd(unit, index->weight[emitter->phase->held.digits[i]]);
    return unit;
}

void wf_emit_twiddle(wf_emitter *emitter, const wf_step *step) {
    const wf_pass *pass = &emitter->kernel->pass;
    bool swap = held_unit(emitter, &step->index) == 0;
    const wf_index *a = swap ? &step->other : &step->index;
    const wf_index *b = swap ? &step->index : &step->other;
    twiddler twiddle = {.emitter = emitter,
                        .order = step->length,
                        .unit = wf_max(held_unit(emitter, a), 1),
                        .highest_a = wf_index_highest(pass, a, emitter->extents),
                        .highest_b = wf_index_highest(pass, b, emitter->extents)};
    twiddle.a = wf_declare_index(emitter, a, 0);
    twiddle.b = wf_declare_index(emitter, b, 0);
    for (int element = 0; element < emitter->element_count; element++) {
        if (!wf_element_exists(emitter, element))
            continue;
        twiddle.element_b = wf_element_index(emitter, b, element);
        wf_complex factor =
            factor_for(&twiddle, wf_element_index(emitter, a, element) / twiddle.unit);
        emitter->values[element] =
            wf_complex_multiply(&emitter->graph, emitter->values[element],
                                step->sign < 0 ? wf_conjugate(factor) : factor);
    }
}
