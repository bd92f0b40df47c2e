/* Moves a sheet between a buffer and any view: by whole vectors where the view allows it, and
 * element by element where it does not. Loading and storing are one routine with a direction. */
#include "base/integer.h"
#include "cpu/kernels/half.h"
#include "cpu/kernels/kernels.h"

typedef enum direction { LOAD, STORE } direction;

/* Rows this far apart may evict each other, so each is then finished before the next. */
enum { ALIASING_BYTES = 1024 };

typedef struct mover {
    const wf_sheet *sheet;
    const wf_view *view;
    char *buffer, *re, *im; /* im is NULL for a real view */
    ptrdiff_t cell_bytes, element_bytes;
    bool vectors; /* the storage is the arithmetic's, and every lane holds data */
    ramp offset, windows[WF_MAX_WINDOWS], fold;
} mover;

static void set_up(mover *move, const wf_sweep *sweep, const wf_block *block, direction way) {
    const wf_sheet *sheet = move->sheet = &sweep->sheet;
    const wf_view *view = move->view = sweep->view;
    wf_place memory = way == LOAD ? sweep->from : sweep->to;
    move->buffer = block->places[way == LOAD ? sweep->to : sweep->from];
    move->re = block->places[memory];
    move->im = view->format == WF_SPLIT ? block->imag[memory] : NULL;
    if (view->format == WF_INTERLEAVED)
        move->im = move->re + wf_scalar_bytes(view->storage);
    move->cell_bytes = sheet->real ? sizeof(real) : sizeof(real2);
    move->element_bytes = wf_element_bytes(view->format, view->storage);
    move->vectors = wf_scalar_bytes(view->storage) == sizeof(scalar) && sheet->lane_count == LANES;
    move->offset = relative_ramp(&view->offset, sheet);
    for (int i = 0; i < view->window_count; i++)
        move->windows[i] = ramp_of(&view->windows[i].index, sheet, block);
    move->fold = view->fold.length ? ramp_of(&view->fold.index, sheet, block) : (ramp){0};
}

WF_INLINE char *cell_at(const mover *move, int64_t column, int64_t row) {
    return move->buffer + column * move->sheet->column_bytes + row * move->cell_bytes;
}

/* ---- One element at a time ---- */

WF_INLINE void move_scalar(wefft_precision storage, char *memory, scalar *value, direction way) {
    uint16_t *half = (uint16_t *)memory;
    if (sizeof(scalar) == sizeof(double) || storage == WEFFT_F32)
        memcpy(way == LOAD ? (char *)value : memory, way == LOAD ? memory : (char *)value,
               sizeof *value);
    else if (way == LOAD)
        *value = storage == WEFFT_F16 ? wf_widen_f16(*half) : wf_widen_bf16(*half);
    else
        *half = storage == WEFFT_F16 ? wf_narrow_f16((float)*value) : wf_narrow_bf16((float)*value);
}

/* Moves lanes [first, end) of a cell, where lane i is element offset + i step of the view. */
WF_INLINE void move_lanes(const mover *move, char *cell, int64_t offset, int64_t step, int first,
                          int end, direction way) {
    static const int slots[LANES] = {EACH_LANE(SLOT_OF)};
    wefft_precision storage = move->view->storage;
    char *re = move->re, *im = move->im;
    ptrdiff_t element_bytes = move->element_bytes;
    for (int lane = first; lane < end; lane++) {
        ptrdiff_t bytes = (offset + lane * step) * element_bytes;
        scalar *value = (scalar *)cell + slots[lane];
        move_scalar(storage, re + bytes, value, way);
        if (im)
            move_scalar(storage, im + bytes, value + LANES, way);
    }
}

WF_INLINE void clear_cell(const mover *move, char *cell) {
    store_vector(cell, REAL(0));
    if (!move->sheet->real)
        store_vector(cell + sizeof(real), REAL(0));
}

/* ---- One cell at a time ---- */

WF_INLINE void move_adjacent(const mover *move, char *cell, ptrdiff_t bytes, direction way) {
    if (move->view->format == WF_INTERLEAVED) {
        if (way == LOAD)
            store_cell(cell, load_pairs(move->re + bytes));
        else
            store_pairs(move->re + bytes, load_cell(cell));
    } else if (way == LOAD) {
        store_vector(cell, load_reals(move->re + bytes));
        if (!move->sheet->real)
            store_vector(cell + sizeof(real), move->im ? load_reals(move->im + bytes) : REAL(0));
    } else {
        store_reals(move->re + bytes, load_vector(cell));
        if (move->im)
            store_reals(move->im + bytes, load_vector(cell + sizeof(real)));
    }
}

/* Moves a cell's first `count` lanes, and loads zeros into the rest. */
WF_INLINE void move_run(const mover *move, char *cell, int64_t offset, int64_t step, int count,
                        direction way) {
    bool whole = move->vectors && count == LANES;
    if (whole && step == 1) {
        move_adjacent(move, cell, offset * move->element_bytes, way);
    } else if (whole && step == -1 && move->view->format == WF_INTERLEAVED) {
        char *lowest = move->re + (offset - (LANES - 1)) * move->element_bytes;
        if (way == LOAD)
            store_cell(cell, reverse_lanes(load_pairs(lowest)));
        else
            store_pairs(lowest, reverse_lanes(load_cell(cell)));
    } else {
        if (way == LOAD)
            clear_cell(move, cell);
        move_lanes(move, cell, offset, step, 0, count, way);
    }
}

/* Indices never decrease, so a window keeps a cell's first lanes. */
WF_INLINE int lanes_in_windows(const mover *move, wf_column column, int64_t row) {
    int count = move->sheet->lane_count;
    for (int i = 0; i < move->view->window_count; i++) {
        const ramp *index = &move->windows[i];
        int64_t room = move->view->windows[i].length - ramp_at(index, column, row, 0);
        if (room <= 0)
            return 0;
        if ((count - 1) * index->per_lane >= room)
            count = (int)wf_ceil_div(room, index->per_lane);
    }
    return count;
}

/* Whether the box also holds the mirror image of an upper point, which is then stored instead. */
WF_INLINE bool has_twin(const mover *move, const wf_block *block, wf_column column, int64_t row,
                        int lane) {
    const wf_sheet *sheet = move->sheet;
    const wf_fold *fold = &move->view->fold;
    if (fold->half_length == 0)
        return false;
    int64_t coordinate = block->position[fold->half_axis];
    coordinate += fold->half_axis == sheet->line_axis ? column.line : 0;
    coordinate += fold->half_axis == sheet->point_axis ? column.point + row * sheet->row_points : 0;
    coordinate += fold->half_axis == sheet->lane_axis ? lane : 0;
    return coordinate == 0 || 2 * coordinate == fold->half_length;
}

WF_INLINE void move_folded_cell(const mover *move, const wf_block *block, int64_t column_number,
                                int64_t row, int count, direction way) {
    const wf_fold *fold = &move->view->fold;
    wf_column column = move->sheet->columns[column_number];
    char *cell = cell_at(move, column_number, row);
    int64_t offset = ramp_at(&move->offset, column, row, 0);
    int64_t k = ramp_at(&move->fold, column, row, 0), k_step = move->fold.per_lane;
    int64_t lower = offset + k * fold->stride, upper = offset + (fold->length - k) * fold->stride;
    int64_t lower_step = move->offset.per_lane + k_step * fold->stride;
    int64_t upper_step = move->offset.per_lane - k_step * fold->stride;
    if (2 * (k + (count - 1) * k_step) <= fold->length) {
        move_run(move, cell, lower, lower_step, count, way);
    } else if (2 * k > fold->length &&
               (way == LOAD || !(has_twin(move, block, column, row, 0) ||
                                 has_twin(move, block, column, row, count - 1)))) {
        move_run(move, cell, upper, upper_step, count, way);
    } else {
        if (way == LOAD)
            clear_cell(move, cell);
        for (int lane = 0; lane < count; lane++) {
            if (2 * (k + lane * k_step) <= fold->length)
                move_lanes(move, cell, lower, lower_step, lane, lane + 1, way);
            else if (way == LOAD || !has_twin(move, block, column, row, lane))
                move_lanes(move, cell, upper, upper_step, lane, lane + 1, way);
        }
    }
}

WF_INLINE void move_cells(const mover *move, const wf_block *block, int64_t first_row,
                          int64_t end_row, direction way) {
    const wf_sheet *sheet = move->sheet;
    for (int64_t row = first_row; row < end_row; row++) {
        for (int64_t i = 0; i < sheet->column_count; i++) {
            int count = lanes_in_windows(move, sheet->columns[i], row);
            if (move->view->fold.length)
                move_folded_cell(move, block, i, row, count, way);
            else
                move_run(move, cell_at(move, i, row),
                         ramp_at(&move->offset, sheet->columns[i], row, 0), move->offset.per_lane,
                         count, way);
        }
    }
}

/* ---- Many rows at a time ---- */

/* The number of rows in which a lane of a column lies inside all windows. */
static int64_t rows_in_windows(const mover *move, wf_column column, int lane) {
    int64_t rows = move->sheet->rows;
    for (int i = 0; i < move->view->window_count; i++) {
        const ramp *index = &move->windows[i];
        int64_t room = move->view->windows[i].length - ramp_at(index, column, 0, lane);
        if (room <= 0)
            return 0;
        if (index->per_row > 0)
            rows = wf_min(rows, wf_ceil_div(room, index->per_row));
    }
    return rows;
}

WF_INLINE void move_adjacent_rows(const mover *shared, int64_t rows, direction way) {
    /* Copies that no store can change. */
    const mover move = *shared;
    const wf_sheet sheet = *move.sheet;
    for (int64_t row = 0; row < rows; row++) {
        char *cell = cell_at(&move, 0, row);
        for (int64_t i = 0; i < sheet.column_count; i++, cell += sheet.column_bytes)
            move_adjacent(&move, cell,
                          ramp_at(&move.offset, sheet.columns[i], row, 0) * move.element_bytes,
                          way);
    }
}

/* Moves one lane of a column's first rows, for layouts in which nothing is adjacent. */
WF_INLINE void move_lane(const mover *move, int64_t column, int lane, int64_t rows, direction way) {
    wefft_precision storage = move->view->storage;
    ptrdiff_t bytes =
        ramp_at(&move->offset, move->sheet->columns[column], 0, lane) * move->element_bytes;
    ptrdiff_t row_bytes = move->offset.per_row * move->element_bytes, cell_bytes = move->cell_bytes;
    char *re = move->re, *im = move->im;
    char *value = cell_at(move, column, 0) + SLOT_OF(lane) * sizeof(scalar);
    for (int64_t row = 0; row < rows; row++, bytes += row_bytes, value += cell_bytes) {
        move_scalar(storage, re + bytes, (scalar *)value, way);
        if (im)
            move_scalar(storage, im + bytes, (scalar *)value + LANES, way);
    }
}

WF_INLINE void move_scattered_rows(const mover *move, int64_t rows, direction way) {
    for (int64_t column = 0; column < move->sheet->column_count; column++) {
        if (way == LOAD && (move->sheet->lane_count < LANES || !move->im))
            memset(cell_at(move, column, 0), 0, rows * move->cell_bytes);
        for (int lane = 0; lane < move->sheet->lane_count; lane++)
            move_lane(move, column, lane, rows, way);
    }
}

WF_INLINE void turn_chunks(char *memory, ptrdiff_t lane_bytes, char *vectors, ptrdiff_t pitch,
                           direction way) {
    square values;
    if (way == LOAD)
        values = load_turned(memory, lane_bytes);
#pragma GCC unroll 4
    for (int i = 0; i < CHUNK_LANES; i++) {
        if (way == LOAD)
            store_vector(vectors + i * pitch, values.vectors[i]);
        else
            values.vectors[i] = load_vector(vectors + i * pitch);
    }
    if (way == STORE)
        store_turned(memory, lane_bytes, values);
}

/* Gathers chunks and stores whole vectors, since a processor loads faster than it stores. */
WF_INLINE void store_whole_vectors(char *memory, ptrdiff_t lane_bytes, const char *vectors,
                                   ptrdiff_t pitch) {
#pragma GCC unroll 4
    for (ptrdiff_t chunk = 0; chunk < CHUNKS; chunk++) {
        square runs;
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < CHUNK_LANES; i++)
            runs.vectors[i] =
                load_chunks(vectors + i * pitch + chunk * CHUNK_BYTES, CHUNK_LANES * pitch);
        runs = transpose_chunks(runs);
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < CHUNK_LANES; i++)
            store_vector(memory + LANE_IN(chunk * CHUNK_LANES + i) * lane_bytes, runs.vectors[i]);
    }
}

/* Moves `count` adjacent scalars of each lane, of which scalar i belongs at vectors + i pitch. */
WF_INLINE void turn_scalars(char *memory, ptrdiff_t lane_bytes, int64_t count, char *vectors,
                            ptrdiff_t pitch, direction way) {
    int64_t next = 0;
    for (; way == STORE && next + LANES <= count; next += LANES)
        store_whole_vectors(memory + next * sizeof(scalar), lane_bytes, vectors + next * pitch,
                            pitch);
#pragma GCC unroll 2
    for (; next + CHUNK_LANES <= count; next += CHUNK_LANES)
        turn_chunks(memory + next * sizeof(scalar), lane_bytes, vectors + next * pitch, pitch, way);
    if (next < count)
        turn_chunks(memory + (count - CHUNK_LANES) * sizeof(scalar), lane_bytes,
                    vectors + (count - CHUNK_LANES) * pitch, pitch, way);
}

WF_INLINE void turn_column(const mover *move, int64_t column, int64_t rows, direction way) {
    ptrdiff_t bytes =
        ramp_at(&move->offset, move->sheet->columns[column], 0, 0) * move->element_bytes;
    ptrdiff_t lane_bytes = move->offset.per_lane * move->element_bytes;
    char *cells = cell_at(move, column, 0);
    if (move->view->format == WF_INTERLEAVED || move->sheet->real) {
        int64_t count = move->sheet->real ? rows : 2 * rows;
        turn_scalars(move->re + bytes, lane_bytes, count, cells, sizeof(real), way);
        return;
    }
    turn_scalars(move->re + bytes, lane_bytes, rows, cells, sizeof(real2), way);
    if (move->im)
        turn_scalars(move->im + bytes, lane_bytes, rows, cells + sizeof(real), sizeof(real2), way);
    else if (way == LOAD)
        for (int64_t row = 0; row < rows; row++)
            store_vector(cell_at(move, column, row) + sizeof(real), REAL(0));
}

/* Moves the leading rows that need no checks, and returns their number. */
WF_INLINE int64_t move_whole_rows(const mover *move, direction way) {
    const wf_sheet *sheet = move->sheet;
    if (move->view->fold.length)
        return 0;
    int64_t rows =
        rows_in_windows(move, sheet->columns[sheet->column_count - 1], sheet->lane_count - 1);
    if (move->vectors && move->offset.per_lane == 1) {
        move_adjacent_rows(move, rows, way);
    } else if (move->vectors && move->offset.per_row == 1 &&
               rows * move->element_bytes >= CHUNK_BYTES) {
        for (int64_t column = 0; column < sheet->column_count; column++)
            turn_column(move, column, rows, way);
    } else if (wf_abs(move->offset.per_row) * move->element_bytes < ALIASING_BYTES) {
        move_scattered_rows(move, rows, way);
    } else {
        return 0;
    }
    return rows;
}

WF_INLINE void move_sheet(const wf_sweep *sweep, const wf_block *block, direction way) {
    const wf_sheet *sheet = &sweep->sheet;
    mover move;
    set_up(&move, sweep, block, way);
    int64_t rows_with_data = rows_in_windows(&move, sheet->columns[0], 0);
    move_cells(&move, block, move_whole_rows(&move, way), rows_with_data, way);
    if (way == LOAD && rows_with_data < sheet->rows)
        for (int64_t column = 0; column < sheet->column_count; column++)
            memset(cell_at(&move, column, rows_with_data), 0,
                   (sheet->rows - rows_with_data) * move.cell_bytes);
}

void WF_FOR_TARGET(wf_load)(const wf_sweep *sweep, const wf_block *block) {
    move_sheet(sweep, block, LOAD);
}

void WF_FOR_TARGET(wf_store)(const wf_sweep *sweep, const wf_block *block) {
    move_sheet(sweep, block, STORE);
}
