/* The loads and stores that the printed codelets are written in. */
#ifndef WF_CPU_KERNELS_CODELET_H
#define WF_CPU_KERNELS_CODELET_H

#include "cpu/kernels/vector.h"
#include "cpu/sweep.h"

/* The butterfly that a codelet is working on. */
typedef struct cursor {
    const char *from, *from_mirror;
    char *to, *to_mirror;
    const char *twiddles, *entries;
    ptrdiff_t from_stride, to_stride, first_shift;
    scalar gain, conjugation;
} cursor;

/* Taken once, since the compiler must assume that any store changes the sweep. */
WF_INLINE cursor origin_of(const wf_sweep *sweep, const wf_block *block) {
    return (cursor){.from = block->places[sweep->from],
                    .to = block->places[sweep->to],
                    .twiddles = sweep->stage.twiddles,
                    .from_stride = sweep->stage.from_stride,
                    .to_stride = sweep->stage.to_stride,
                    .first_shift = sweep->stage.first_shift,
                    .gain = (scalar)sweep->stage.gain,
                    .conjugation = (scalar)sweep->stage.conjugation};
}

WF_INLINE cursor move_to(cursor at, const wf_site *site) {
    at.from_mirror = at.from + site->mirror;
    at.to_mirror = at.to + site->mirror;
    at.entries += site->mirror;
    at.from += site->from;
    at.to += site->to;
    at.twiddles += site->twiddles;
    /* Hides that the strides are constant, or all their multiples would be kept on the stack. */
    __asm__ volatile("" : "+r"(at.from_stride), "+r"(at.to_stride));
    return at;
}

WF_INLINE void prefetch(const wf_sweep *sweep, const wf_block *block, const wf_site *site) {
    if (site->fetch_count == 0)
        return;
    /* A line's last byte: if a run starts inside a line, the run before it has brought that in. */
    const char *piece = block->places[sweep->stage.fetch_place] + site->fetch + 63;
    for (int i = site->fetch_count; i > 0; i--, piece += sweep->stage.fetch_stride) {
#pragma GCC unroll 4
        for (int line = 0; line < WF_FETCH_BYTES; line += 64)
            __builtin_prefetch(piece + line, 0, 2);
    }
}

WF_INLINE const char *input(const cursor *at, ptrdiff_t i) {
    return at->from + i * at->from_stride;
}

WF_INLINE char *output(const cursor *at, ptrdiff_t i) {
    return at->to + (i == 0 ? at->first_shift : i * at->to_stride);
}

/* The places of value radix - i's mirror image. */
WF_INLINE const char *mirrored_input(const cursor *at, ptrdiff_t i) {
    return at->from_mirror + i * at->from_stride;
}

WF_INLINE char *mirrored_output(const cursor *at, ptrdiff_t i) {
    return at->to_mirror + i * at->to_stride;
}

/* Value 0 has no twiddle in the table. */
WF_INLINE real2 twiddled(const cursor *at, ptrdiff_t i, real2 value) {
    return times(value, splat_pair(at->twiddles + (i - 1) * 2 * sizeof(scalar)));
}

WF_INLINE real2 twiddled_by_lane(const cursor *at, ptrdiff_t i, real2 value) {
    return times(value, load_cell(at->twiddles + (i - 1) * sizeof(real2)));
}

WF_INLINE real2 amplified(const cursor *at, real2 value) {
    return (real2){value.x * at->gain, value.y * at->gain};
}

WF_INLINE real2 untwiddled_by_lane(const cursor *at, ptrdiff_t i, real2 value) {
    const char *twiddles = at->twiddles;
    /* Hides that they were loaded before, or they would be kept on the stack. */
    __asm__("" : "+r"(twiddles));
    return times(value, conjugate(load_cell(twiddles + (i - 1) * sizeof(real2))));
}

/* The table's entry for the block's first point. */
const char *WF_FOR_TARGET(wf_first_entry)(const wf_sweep *sweep, const wf_block *block);

/* What WF_CONVOLVE multiplies value i by. */
WF_INLINE real2 entry(const wf_stage *stage, const cursor *at, ptrdiff_t i) {
    real2 pairs =
        load_pairs(at->entries + (i == 0 ? stage->first_entry_shift : i * stage->entry_stride));
    return (real2){pairs.x, pairs.y * at->conjugation};
}

/* Reads one chunk from each of LANES cells in a column, which gives a cell for each of the chunk's
 * lanes. Those of the first `count` lanes go to values[lane]. */
WF_INLINE void turn_chunk(const char *column, ptrdiff_t chunk, int count, real2 *values) {
    square x = load_turned(column + chunk * CHUNK_BYTES, sizeof(real2));
    square y = load_turned(column + chunk * CHUNK_BYTES + sizeof(real), sizeof(real2));
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < CHUNK_LANES; i++)
        if (LANE_IN(chunk * CHUNK_LANES + i) < count)
            values[LANE_IN(chunk * CHUNK_LANES + i)] = (real2){x.vectors[i], y.vectors[i]};
}

/* Where a run of `step` values starts, if the last one overlaps its neighbour to end at `count`. */
WF_INLINE int run_start(int next, int step, int count) {
    return next > 0 && next + step > count ? count - step : next;
}

/* Turns LANES rows of a sheet that is `count` lanes wide into `count` cells, and back. */
WF_INLINE void load_turned_rows(const cursor *at, int count, real2 *values) {
#pragma GCC unroll 16
    for (int lane = 0; lane < count; lane += LANES) {
#pragma GCC unroll 4
        for (ptrdiff_t chunk = 0; chunk < CHUNKS; chunk++)
            turn_chunk(input(at, lane / LANES), chunk, count,
                       values + run_start(lane, LANES, count));
    }
}

/* One part, real or imaginary, of LANES rows. They are stored as whole vectors, which the next
 * stage can load at once; after stores of chunks it would wait for the cache. */
WF_INLINE void store_turned_part(char *to, const real *lanes) {
    square runs[CHUNKS];
#pragma GCC unroll 4
    for (ptrdiff_t chunk = 0; chunk < CHUNKS; chunk++) {
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < CHUNK_LANES; i++)
            runs[chunk].vectors[i] = lanes[LANE_IN(chunk * CHUNK_LANES + i)];
        runs[chunk] = transpose_chunks(runs[chunk]);
    }
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < CHUNK_LANES; i++) {
        real rows[CHUNKS];
#pragma GCC unroll 4
        for (ptrdiff_t chunk = 0; chunk < CHUNKS; chunk++)
            rows[chunk] = runs[chunk].vectors[i];
        exchange_chunks(rows);
#pragma GCC unroll 4
        for (ptrdiff_t chunk = 0; chunk < CHUNKS; chunk++)
            store_vector(to + (LANE_IN(i) + chunk * CHUNK_PAIRS) * sizeof(real2), rows[chunk]);
    }
}

WF_INLINE void store_turned_rows(const cursor *at, int count, const real2 *values) {
#pragma GCC unroll 16
    for (int lane = 0; lane < count; lane += LANES) {
        real x[LANES], y[LANES];
#pragma GCC unroll 16
        for (int i = 0; i < LANES; i++) {
            x[i] = values[(run_start(lane, LANES, count) + i) % count].x;
            y[i] = values[(run_start(lane, LANES, count) + i) % count].y;
        }
        store_turned_part(output(at, lane / LANES), x);
        store_turned_part(output(at, lane / LANES) + sizeof(real), y);
    }
}

/* A chunk's worth of points from lines of adjacent points, one line in each lane. */
WF_INLINE void load_points(const cursor *at, ptrdiff_t first, real2 *values) {
    square run = load_turned(at->from + first * 2 * sizeof(scalar), at->from_stride);
#pragma GCC unroll 2
    for (ptrdiff_t i = 0; i < CHUNK_PAIRS; i++)
        values[first + i] = (real2){run.vectors[2 * i] * at->gain,
                                    run.vectors[2 * i + 1] * (at->gain * at->conjugation)};
}

/* Such a point moves just when it is needed, which saves spills. Smaller ones move all at once. */
enum { POINT_FILLS_CHUNK = CHUNK_PAIRS == 1 };

WF_INLINE real2 load_point(const cursor *at, ptrdiff_t i, real2 *values) {
    load_points(at, i, values);
    return values[i];
}

WF_INLINE void load_lines(const cursor *at, int count, real2 *values) {
#pragma GCC unroll 20
    for (int next = 0; next < count; next += CHUNK_PAIRS)
        load_points(at, run_start(next, CHUNK_PAIRS, count), values);
}

WF_INLINE void store_points(const cursor *at, ptrdiff_t first, const real2 *values) {
    square run;
#pragma GCC unroll 2
    for (ptrdiff_t i = 0; i < CHUNK_PAIRS; i++) {
        run.vectors[2 * i] = values[first + i].x;
        run.vectors[2 * i + 1] = values[first + i].y * at->conjugation;
    }
    store_turned(at->to + first * 2 * sizeof(scalar), at->to_stride, run);
}

WF_INLINE void store_lines(const cursor *at, int count, const real2 *values) {
#pragma GCC unroll 20
    for (int next = 0; next < count; next += CHUNK_PAIRS)
        store_points(at, run_start(next, CHUNK_PAIRS, count), values);
}

/* Clears the imaginary parts that a DFT to reals must not read, even if they are NaN. The twiddles
 * end in a cell that is zero in those lanes: x for value 0, and y for value radix/2. */
WF_INLINE real2 masked(const cursor *at, ptrdiff_t i, ptrdiff_t radix, real2 value) {
    real2 keep = load_cell(at->twiddles + (radix - 1) * sizeof(real2));
    lane_numbers mask = (lane_numbers)((i == 0 ? keep.x : keep.y) != REAL(0));
    return (real2){value.x, (real)((lane_numbers)value.y & mask)};
}

#endif
