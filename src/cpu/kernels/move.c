/* Moves a sheet between a buffer and any view: by whole vectors where the view allows it, and
 * element by element where it does not. Loading and storing are one routine with a direction. */
#include "base/integer.h"
#include "cpu/kernels/half.h"
#include "cpu/kernels/kernels.h"

typedef enum direction { LOAD, STORE } direction;

/* Rows this far apart may evict each other, so each is then finished before the next. */
enum { ALIASING_BYTES = 1024 };

/* No codelet prefetches for a fold, whose halves move in opposite directions, so rows do it for
 * each other. Further ahead hides more of a miss, until aliasing rows evict what was fetched. */
enum { LOOKAHEAD_ROWS = 6 };

typedef struct mover {
    const wf_sheet *sheet;
    const wf_view *view;
    char *buffer, *re, *im; /* im is NULL for a real view */
    ptrdiff_t cell_bytes, element_bytes;
    bool vectors; /* the storage is the arithmetic's, and every lane holds data */
    int window_count;
    ramp offset, windows[WF_MAX_WINDOWS];
    ramp fold, mirrored_offset; /* under a fold, `offset` serves its lower half */
} mover;

static ramp ramp_plus(ramp a, ramp b, int64_t factor) {
    return (ramp){a.start + factor * b.start, a.per_line + factor * b.per_line,
                  a.per_point + factor * b.per_point, a.per_row + factor * b.per_row,
                  a.per_lane + factor * b.per_lane};
}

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
    move->window_count = view->window_count;
    if (!view->fold.length)
        return;
    move->fold = ramp_of(&view->fold.index, sheet, block);
    move->mirrored_offset = ramp_plus(move->offset, move->fold, -view->fold.stride);
    move->mirrored_offset.start += view->fold.length * view->fold.stride;
    move->offset = ramp_plus(move->offset, move->fold, view->fold.stride);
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
    for (int i = 0; i < move->window_count; i++) {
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

/* The offsets that serve a row from one lane to another, or NULL if no single ramp does. */
WF_INLINE const ramp *offsets_between(const mover *move, const wf_block *block, int64_t row,
                                      wf_column first, int first_lane, wf_column last,
                                      int last_lane, direction way) {
    int64_t length = move->view->fold.length;
    if (length == 0 || 2 * ramp_at(&move->fold, last, row, last_lane) <= length)
        return &move->offset;
    if (2 * ramp_at(&move->fold, first, row, first_lane) <= length)
        return NULL;
    bool skips = way == STORE && (has_twin(move, block, first, row, first_lane) ||
                                  has_twin(move, block, last, row, last_lane));
    return skips ? NULL : &move->mirrored_offset;
}

WF_INLINE void move_cell(const mover *move, const wf_block *block, int64_t column_number,
                         int64_t row, direction way) {
    wf_column column = move->sheet->columns[column_number];
    char *cell = cell_at(move, column_number, row);
    int count = lanes_in_windows(move, column, row);
    const ramp *offset = offsets_between(move, block, row, column, 0, column, count - 1, way);
    if (offset) {
        move_run(move, cell, ramp_at(offset, column, row, 0), offset->per_lane, count, way);
        return;
    }
    if (way == LOAD)
        clear_cell(move, cell);
    for (int lane = 0; lane < count; lane++) {
        offset = offsets_between(move, block, row, column, lane, column, lane, way);
        if (offset)
            move_lanes(move, cell, ramp_at(offset, column, row, 0), offset->per_lane, lane,
                       lane + 1, way);
    }
}

WF_INLINE void move_row(const mover *move, const wf_block *block, int64_t row, direction way) {
    const wf_column *columns = move->sheet->columns;
    int64_t count = move->sheet->column_count;
    int lanes = move->sheet->lane_count;
    const ramp *shared =
        offsets_between(move, block, row, columns[0], 0, columns[count - 1], lanes - 1, way);
    if (!shared || move->window_count > 0) {
        for (int64_t i = 0; i < count; i++)
            move_cell(move, block, i, row, way);
        return;
    }
    const ramp offset = *shared;
    for (int64_t i = 0; i < count; i++) {
        int64_t first = ramp_at(&offset, columns[i], row, 0);
        __builtin_prefetch(move->re +
                           (first + LOOKAHEAD_ROWS * offset.per_row) * move->element_bytes);
        move_run(move, cell_at(move, i, row), first, offset.per_lane, lanes, way);
    }
}

/* ---- Many rows at a time ---- */

/* The number of rows in which a lane of a column lies inside all windows. */
static int64_t rows_in_windows(const mover *move, wf_column column, int lane) {
    int64_t rows = move->sheet->rows;
    for (int i = 0; i < move->window_count; i++) {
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
    move.fold = move.mirrored_offset = (ramp){0};
    set_up(&move, sweep, block, way);
    int64_t rows_with_data = rows_in_windows(&move, sheet->columns[0], 0);
    for (int64_t row = move_whole_rows(&move, way); row < rows_with_data; row++)
        move_row(&move, block, row, way);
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
