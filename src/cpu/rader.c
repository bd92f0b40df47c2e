/* Writes the sweeps of Rader's algorithm, for a DFT whose length is a prime p with p - 1 smooth.
 *
 * If the powers of g run through 1 to p - 1, and w is the DFT's root, then
 *
 *     X[g^k] = x[0] + the sum over q of x[g^-q] w^(g^(k - q)),
 *
 * which is a cyclic convolution of length p - 1. X[0] is the sum of all the inputs, which the
 * convolution's first DFT has nearly worked out. Points 0 wait in WF_ASIDE meanwhile. */
#include "base/integer.h"
#include "cpu/builder.h"
#include "plan/tables.h"

/* Writes g^k for k from 0 to p - 2. */
static void list_powers(int64_t prime, int32_t *powers) {
    powers[0] = 1;
    for (int64_t base = 2, count = 0; count < prime - 1; base++) {
        count = 1;
        for (int64_t power = base; power != 1; power = power * base % prime)
            powers[count++] = (int32_t)power;
    }
}

/* The sheet with another number of rows, in the other buffer. */
static wf_holding with_rows(wf_builder *build, int64_t rows) {
    wf_holding to = wf_reshape(build, rows, build->now.width, build->now.sheet.row_points, false);
    to.place = wf_free_buffer(build);
    return to;
}

static wf_sweep *append_permutation(wf_builder *build, const char *name, wf_sweep_kernel *kernel,
                                    const int32_t *order, wf_holding to) {
    ptrdiff_t column_bytes = build->now.sheet.column_bytes;
    wf_sweep *sweep = wf_append_sweep(build, name, kernel, to);
    sweep->view = build->views[to.place == WF_DESTINATION];
    sweep->stage.from_stride = column_bytes;
    sweep->table = order;
    return sweep;
}

static void append_way_in(wf_builder *build, int64_t length, const int32_t *order) {
    int64_t rows = length / build->now.sheet.row_points;
    if (!wf_is_inside(build))
        wf_bring_to_buffer(build);
    append_permutation(build, "permute", build->kernels->permute, order, with_rows(build, rows));
    int64_t *aside_bytes = &build->shop->buffer_bytes[WF_ASIDE - WF_BUFFER_A];
    int64_t cell_bytes = wf_row_bytes(build, &build->now);
    *aside_bytes = wf_max(*aside_bytes, 2 * cell_bytes * build->now.sheet.column_count);
}

static void append_convolution(wf_builder *build, int64_t length, const void *spectrum) {
    wf_append_dft(build, -1, false);
    wf_append_sweep(build, "sum", build->kernels->sum, build->now);
    wf_step step = {.kind = WF_MULTIPLY, .axis = -1, .length = length};
    step.index.weight[build->now.sheet.point_axis] = 1;
    wf_sweep *sweep = wf_is_inside(build) ? wf_append_convolution(build, length, -1, &step.index)
                                          : wf_append_sweep(build, "multiply",
                                                            build->kernels->multiply, build->now);
    sweep->step = wf_arena_copy(build->shop->arena, &step, sizeof step);
    sweep->table = spectrum;
    sweep->factors[0] = sweep->factors[1] = sweep->stage.conjugation = 1;
    wf_append_dft(build, +1, false);
}

static void append_way_out(wf_builder *build, int64_t length, const int32_t *order) {
    wf_holding to = build->now;
    to.place = WF_DESTINATION;
    if (!wf_is_inside(build))
        to = with_rows(build, length + 1);
    append_permutation(build, "permute back", build->kernels->permute_back, order, to)->factors[0] =
        build->gain;
    build->gain = 1;
}

void wf_append_rader(wf_builder *build, int64_t prime, int sign) {
    wf_arena *arena = build->shop->arena;
    wefft_precision precision = build->shop->list->precision;
    int64_t length = prime - 1;
    int32_t *powers = wf_arena_take(arena, length, sizeof *powers);
    int32_t *inverses = wf_arena_take(arena, length, sizeof *inverses);
    void *spectrum =
        wf_arena_take(arena, length, (size_t)wf_element_bytes(WF_INTERLEAVED, precision));
    if (arena->failed)
        return;
    list_powers(prime, powers);
    for (int64_t q = 0; q < length; q++)
        inverses[q] = powers[q == 0 ? 0 : length - q];
    arena->failed |= wf_fill_rader_spectrum(prime, sign, powers, precision, spectrum) != WEFFT_OK;
    append_way_in(build, length, inverses);
    append_convolution(build, length, spectrum);
    append_way_out(build, length, powers);
}
