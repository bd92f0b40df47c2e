/* The pointwise steps, each as a sweep over a sheet in place. */
#include "base/integer.h"
#include "cpu/kernels/codelet.h"
#include "cpu/kernels/kernels.h"

static real2 *cells_of(const wf_sweep *sweep, const wf_block *block, int64_t column) {
    return (real2 *)(block->places[sweep->to] + column * sweep->sheet.column_bytes);
}

void WF_FOR_TARGET(wf_scale)(const wf_sweep *sweep, const wf_block *block) {
    real2 factor = {REAL(sweep->factors[0]), REAL(sweep->factors[1])};
    int64_t rows = sweep->sheet.rows;
    for (int64_t column = 0; column < sweep->sheet.column_count; column++) {
        real2 *cells = cells_of(sweep, block, column);
        for (int64_t row = 0; row < rows; row++)
            cells[row] = (real2){cells[row].x * factor.x, cells[row].y * factor.y};
    }
}

static void mirror_lanes(real2 *cell, int64_t first, int64_t step, int64_t length) {
    for (int lane = 0; lane < LANES; lane++) {
        int64_t index = first + lane * step;
        if (index == 0 || 2 * index == length)
            cell->y[SLOT_OF(lane)] = 0;
        else if (2 * index > length)
            cell->y[SLOT_OF(lane)] = -cell->y[SLOT_OF(lane)];
    }
}

void WF_FOR_TARGET(wf_mirror)(const wf_sweep *sweep, const wf_block *block) {
    ramp index = ramp_of(&sweep->step->index, &sweep->sheet, block);
    int64_t length = sweep->step->length, rows = sweep->sheet.rows;
    int64_t span = (LANES - 1) * index.per_lane;
    for (int64_t column = 0; column < sweep->sheet.column_count; column++) {
        real2 *cells = cells_of(sweep, block, column);
        int64_t first = ramp_at(&index, sweep->sheet.columns[column], 0, 0);
        for (int64_t row = 0; row < rows; row++, first += index.per_row) {
            if (2 * first > length)
                cells[row].y = -cells[row].y;
            else if (first > 0 && 2 * (first + span) < length)
                continue;
            else if (span == 0)
                cells[row].y = REAL(0);
            else
                mirror_lanes(&cells[row], first, index.per_lane, length);
        }
    }
}

/* Only padding has indices past the table's end, so any entry serves there. */
WF_INLINE real2 gather_entries(const scalar *table, int parts, int64_t first, int64_t step,
                               int64_t length) {
    real x = REAL(0), y = REAL(0);
#pragma GCC unroll 16
    for (int slot = 0; slot < LANES; slot++) {
        const scalar *entry = table + parts * wf_min(first + LANE_IN(slot) * step, length - 1);
        x[slot] = entry[0];
        y[slot] = entry[parts - 1];
    }
    return (real2){x, y};
}

static const scalar *table_of(const wf_sweep *sweep, const wf_block *block) {
    return sweep->table ? sweep->table : block->arrays[sweep->table_slot];
}

typedef enum reading { SHARED, ADJACENT, GATHERED } reading;

/* An entry has one part if it is real, and then only the result's x counts. */
WF_INLINE real2 load_entries(const scalar *table, int parts, reading way, int64_t first,
                             int64_t step, int64_t length) {
    const scalar *entry = table + parts * first;
    if (way == SHARED)
        return (real2){splat(entry[0]), splat(entry[parts - 1])};
    if (way == GATHERED || first + LANES > length)
        return gather_entries(table, parts, first, step, length);
    return parts == 2 ? load_pairs((const char *)entry)
                      : (real2){.x = load_reals((const char *)entry)};
}

WF_INLINE void multiply_by(const wf_sweep *sweep, const wf_block *block, int parts, reading way) {
    const scalar *table = table_of(sweep, block);
    const ramp index = ramp_of(&sweep->step->index, &sweep->sheet, block);
    const int64_t length = sweep->step->length, rows = sweep->sheet.rows;
    const real2 gain = {REAL(sweep->factors[0]), REAL(sweep->factors[1])};
    for (int64_t column = 0; column < sweep->sheet.column_count; column++) {
        real2 *cells = cells_of(sweep, block, column);
        int64_t first = ramp_at(&index, sweep->sheet.columns[column], 0, 0);
        for (int64_t row = 0; row < rows && first < length; row++, first += index.per_row) {
            real2 entry = load_entries(table, parts, way, first, index.per_lane, length);
            real2 factor = {entry.x * gain.x, entry.y * gain.y};
            cells[row] = parts == 1 ? (real2){cells[row].x * factor.x, cells[row].y * factor.x}
                                    : times(cells[row], factor);
        }
    }
}

WF_INLINE void multiply(const wf_sweep *sweep, const wf_block *block, int parts) {
    int64_t per_lane = sweep->step->index.weight[sweep->sheet.lane_axis];
    if (per_lane == 0)
        multiply_by(sweep, block, parts, SHARED);
    else if (per_lane == 1)
        multiply_by(sweep, block, parts, ADJACENT);
    else
        multiply_by(sweep, block, parts, GATHERED);
}

const char *WF_FOR_TARGET(wf_first_entry)(const wf_sweep *sweep, const wf_block *block) {
    ramp index = ramp_of(&sweep->step->index, &sweep->sheet, block);
    return (const char *)(table_of(sweep, block) + 2 * index.start);
}

void WF_FOR_TARGET(wf_multiply)(const wf_sweep *sweep, const wf_block *block) {
    multiply(sweep, block, 2);
}

void WF_FOR_TARGET(wf_multiply_real)(const wf_sweep *sweep, const wf_block *block) {
    multiply(sweep, block, 1);
}

/* The roots numbered start[slot] + count step[slot]. Only padding goes past the order. */
static real2 roots_at(const wf_sweep *sweep, const int64_t *start, const int64_t *step,
                      int64_t count) {
    const wf_root_table *table = &sweep->roots;
    int64_t fine_mask = (INT64_C(1) << table->fine_bits) - 1;
    real2 roots = {0};
#pragma GCC unroll 16
    for (int slot = 0; slot < LANES; slot++) {
        int64_t exponent = wf_min(start[slot] + count * step[slot], sweep->step->length - 1);
        const double *a = table->fine[exponent & fine_mask];
        const double *b = table->coarse[exponent >> table->fine_bits];
        roots.x[slot] = (scalar)(a[0] * b[0] - a[1] * b[1]);
        roots.y[slot] = (scalar)(a[0] * b[1] + a[1] * b[0]);
    }
    return roots;
}

/* A twiddle is the product of one for its run of rows and one for its place in the run. Longer
 * runs need fewer of the first kind and more of the second. */
enum { TWIDDLE_RUN = 16 };

/* In each lane, the exponent is start + row step. */
static void twiddle_column(const wf_sweep *sweep, real2 *cells, const int64_t *start,
                           const int64_t *step) {
    static const int64_t zeros[LANES];
    int64_t rows = sweep->sheet.rows;
    real2 in_run[TWIDDLE_RUN];
    for (int64_t i = 0; i < TWIDDLE_RUN && i < rows; i++) {
        in_run[i] = roots_at(sweep, start, step, i);
        cells[i] = times(cells[i], in_run[i]);
    }
    for (int64_t first = TWIDDLE_RUN; first < rows; first += TWIDDLE_RUN) {
        real2 of_run = roots_at(sweep, zeros, step, first);
        for (int64_t i = 0; i < TWIDDLE_RUN && first + i < rows; i++)
            cells[first + i] = times(cells[first + i], times(of_run, in_run[i]));
    }
}

void WF_FOR_TARGET(wf_twiddle)(const wf_sweep *sweep, const wf_block *block) {
    ramp index = ramp_of(&sweep->step->index, &sweep->sheet, block);
    ramp other = ramp_of(&sweep->step->other, &sweep->sheet, block);
    for (int64_t column = 0; column < sweep->sheet.column_count; column++) {
        int64_t start[LANES], step[LANES];
        for (int slot = 0; slot < LANES; slot++) {
            int64_t a = ramp_at(&index, sweep->sheet.columns[column], 0, LANE_IN(slot));
            int64_t b = ramp_at(&other, sweep->sheet.columns[column], 0, LANE_IN(slot));
            start[slot] = a * b;
            step[slot] = a * other.per_row + b * index.per_row; /* one of the two is zero */
        }
        twiddle_column(sweep, cells_of(sweep, block, column), start, step);
    }
}
