/* The sweeps that Rader's algorithm adds to a convolution; see rader.c.
 *
 * Across lines they move whole cells between the buffers. Inside a line they move single points,
 * between a buffer and interleaved memory. */
#include "cpu/kernels/kernels.h"

/* Input 0 and output 0: of each column across lines, and otherwise of each line, in every lane. */
typedef struct aside {
    real2 input, output;
} aside;

enum { POINT_BYTES = 2 * sizeof(scalar) };

static aside *asides_of(const wf_block *block) {
    return (aside *)block->places[WF_ASIDE];
}

static bool is_inside(const wf_sheet *sheet) {
    return sheet->lane_axis == sheet->point_axis;
}

WF_INLINE real2 scaled_sum(real2 a, real2 b, real gain) {
    return (real2){(a.x + b.x) * gain, (a.y + b.y) * gain};
}

/* ---- Across lines ---- */

static void gather_rows(const wf_sweep *sweep, const wf_block *block) {
    const int32_t *order = sweep->table;
    const int64_t rows = sweep->sheet.rows;
    for (int64_t column = 0; column < sweep->sheet.column_count; column++) {
        const char *from = block->places[sweep->from] + column * sweep->stage.from_stride;
        char *to = block->places[sweep->to] + column * sweep->sheet.column_bytes;
        asides_of(block)[column].input = load_cell(from);
        for (int64_t row = 0; row < rows; row++)
            store_cell(to + row * sizeof(real2), load_cell(from + order[row] * sizeof(real2)));
    }
}

static void sum_rows(const wf_sweep *sweep, const wf_block *block) {
    for (int64_t column = 0; column < sweep->sheet.column_count; column++) {
        aside *kept = &asides_of(block)[column];
        real2 total = load_cell(block->places[sweep->from] + column * sweep->sheet.column_bytes);
        kept->output = (real2){kept->input.x + total.x, kept->input.y + total.y};
    }
}

static void scatter_rows(const wf_sweep *sweep, const wf_block *block) {
    const int32_t *order = sweep->table;
    const int64_t rows = sweep->sheet.rows - 1;
    const real gain = REAL(sweep->factors[0]);
    for (int64_t column = 0; column < sweep->sheet.column_count; column++) {
        const char *from = block->places[sweep->from] + column * sweep->stage.from_stride;
        char *to = block->places[sweep->to] + column * sweep->sheet.column_bytes;
        const aside kept = asides_of(block)[column];
        store_cell(to, (real2){kept.output.x * gain, kept.output.y * gain});
        for (int64_t row = 0; row < rows; row++)
            store_cell(to + order[row] * sizeof(real2),
                       scaled_sum(load_cell(from + row * sizeof(real2)), kept.input, gain));
    }
}

/* ---- Inside a line ---- */

/* A vector of interleaved points, each as one element, so that it takes one instruction. */
#if WF_SCALAR_BYTES == 4
typedef double points __attribute__((vector_size(WF_VECTOR_BYTES)));
typedef double element;
#else
typedef real points;
typedef scalar element;
#endif

#if WF_SCALAR_BYTES == 8 && WF_VECTOR_BYTES == 32 && defined(__AVX2__)
WF_INLINE real load_points(const char *line, const int32_t *order) {
    return _mm256_loadu2_m128d((const double *)line + 2 * (ptrdiff_t)order[1],
                               (const double *)line + 2 * (ptrdiff_t)order[0]);
}

WF_INLINE void store_points_at(char *line, const int32_t *order, real vector) {
    _mm256_storeu2_m128d((double *)line + 2 * (ptrdiff_t)order[1],
                         (double *)line + 2 * (ptrdiff_t)order[0], vector);
}
#else
enum { PARTS = POINT_BYTES / sizeof(element), ELEMENTS = sizeof(points) / sizeof(element) };

WF_INLINE ptrdiff_t element_offset(const int32_t *order, int i) {
    return (ptrdiff_t)order[i / PARTS] * POINT_BYTES + i % PARTS * (ptrdiff_t)sizeof(element);
}

WF_INLINE real load_points(const char *line, const int32_t *order) {
    points vector = {0};
#pragma GCC unroll 8
    for (int i = 0; i < ELEMENTS; i++) {
        element value;
        memcpy(&value, line + element_offset(order, i), sizeof value);
        vector[i] = value;
    }
    return (real)vector;
}

WF_INLINE void store_points_at(char *line, const int32_t *order, real vector) {
#pragma GCC unroll 8
    for (int i = 0; i < ELEMENTS; i++) {
        element value = ((points)vector)[i];
        memcpy(line + element_offset(order, i), &value, sizeof value);
    }
}
#endif

static char *line_of(const wf_sweep *sweep, const wf_block *block, wf_place side, int64_t line) {
    return block->places[side] +
           line * sweep->view->offset.weight[sweep->sheet.line_axis] * POINT_BYTES;
}

static void gather_points(const wf_sweep *sweep, const wf_block *block) {
    const int64_t rows = sweep->sheet.rows, width = sweep->sheet.row_points;
    for (int64_t i = 0; i < sweep->sheet.column_count; i++) {
        wf_column column = sweep->sheet.columns[i];
        const char *line = line_of(sweep, block, sweep->from, column.line);
        const int32_t *order = (const int32_t *)sweep->table + column.point;
        char *cell = block->places[sweep->to] + i * sweep->sheet.column_bytes;
        asides_of(block)[column.line].input = splat_pair(line);
        for (int64_t row = 0; row < rows; row++, order += width, cell += sizeof(real2)) {
            real low = load_points(line, order), high = load_points(line, order + LANES / 2);
            store_cell(cell, (real2){SHUFFLE(low, high, PICK_EVEN), SHUFFLE(low, high, PICK_ODD)});
        }
    }
}

/* After the DFT down the rows, the first row holds the sum of each lane. */
static void sum_points(const wf_sweep *sweep, const wf_block *block) {
    const wf_sheet *sheet = &sweep->sheet;
    for (int64_t i = 0; i < sheet->column_count;) {
        aside *kept = &asides_of(block)[sheet->columns[i].line];
        double x = kept->input.x[0], y = kept->input.y[0];
        for (int64_t point = 0; point < sheet->row_points; i++) {
            const scalar *cell =
                (const scalar *)(block->places[sweep->from] + i * sheet->column_bytes);
            for (int64_t lane = point - sheet->columns[i].point; lane < LANES; lane++, point++) {
                x += cell[SLOT_OF(lane)];
                y += cell[SLOT_OF(lane) + LANES];
            }
        }
        kept->output = (real2){REAL(x), REAL(y)};
    }
}

static void scatter_points(const wf_sweep *sweep, const wf_block *block) {
    const int64_t rows = sweep->sheet.rows, width = sweep->sheet.row_points;
    const real gain = REAL(sweep->factors[0]);
    for (int64_t i = 0; i < sweep->sheet.column_count; i++) {
        wf_column column = sweep->sheet.columns[i];
        char *line = line_of(sweep, block, sweep->to, column.line);
        const int32_t *order = (const int32_t *)sweep->table + column.point;
        const char *cell = block->places[sweep->from] + i * sweep->sheet.column_bytes;
        const aside kept = asides_of(block)[column.line];
        const scalar first[2] = {kept.output.x[0] * gain[0], kept.output.y[0] * gain[0]};
        memcpy(line, first, sizeof first);
        for (int64_t row = 0; row < rows; row++, order += width, cell += sizeof(real2)) {
            real2 value = scaled_sum(load_cell(cell), kept.input, gain);
            store_points_at(line, order, SHUFFLE(value.x, value.y, PICK_LOW));
            store_points_at(line, order + LANES / 2, SHUFFLE(value.x, value.y, PICK_HIGH));
        }
    }
}

void WF_FOR_TARGET(wf_permute)(const wf_sweep *sweep, const wf_block *block) {
    (is_inside(&sweep->sheet) ? gather_points : gather_rows)(sweep, block);
}

void WF_FOR_TARGET(wf_sum)(const wf_sweep *sweep, const wf_block *block) {
    (is_inside(&sweep->sheet) ? sum_points : sum_rows)(sweep, block);
}

void WF_FOR_TARGET(wf_permute_back)(const wf_sweep *sweep, const wf_block *block) {
    (is_inside(&sweep->sheet) ? scatter_points : scatter_rows)(sweep, block);
}
