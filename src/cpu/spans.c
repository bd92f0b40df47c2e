/* Runs an op on a block in the spans, as a few rectangles in each of which every index is linear.
 */
#include "cpu/spans.h"

#include "base/integer.h"

#include <string.h>

/* The op adds up this many rows in its own precision. More rows make the sums cheaper and less
 * accurate. Longer rows than SUMMED_POINTS go one at a time, in pieces. */
enum { SUMMED_ROWS = 32, SUMMED_POINTS = 520 };

int64_t wf_span_plane_bytes(const wf_span_task *task) {
    const wf_span_layout *layout = &task->layout;
    return task->scalar_bytes * wf_max(layout->rows * layout->pitch,
                                       task->op.code.sums * wf_min(layout->pitch, SUMMED_POINTS));
}

static size_t data_bytes(const wf_span_task *task) {
    return (size_t)(task->layout.rows * task->layout.pitch * task->scalar_bytes);
}

void wf_clear_spans(const wf_sweep *sweep, const wf_block *block) {
    memset(block->places[WF_SPANS], 0, data_bytes(sweep->task));
    if (sweep->task->layout.format != WF_REAL)
        memset(block->imag[WF_SPANS], 0, data_bytes(sweep->task));
}

/* ---- Indices ---- */

/* A wf_index as a function of a place in the spans. */
typedef struct slope {
    int64_t start, per_row, per_point;
} slope;

static slope slope_of(const wf_index *index, const wf_span_task *task, const wf_block *block) {
    slope result = {0, index->weight[task->layout.row_axis],
                    index->weight[task->layout.point_axis]};
    for (int axis = 0; axis < task->axis_count; axis++)
        result.start += index->weight[axis] * block->position[axis];
    return result;
}

static int64_t value_at(slope index, int64_t row, int64_t point) {
    return index.start + row * index.per_row + point * index.per_point;
}

/* How many of a row's first `count` points have an index below the limit. None ever decreases. */
static int64_t points_below(slope index, int64_t row, int64_t count, int64_t limit) {
    int64_t room = limit - value_at(index, row, 0);
    if (room <= 0)
        return 0;
    return (count - 1) * index.per_point < room ? count : wf_ceil_div(room, index.per_point);
}

/* ---- One rectangle ---- */

typedef struct rectangle {
    int64_t row, end_row, point, end_point;
    bool mirrored; /* the folded index is past its turn */
    bool adds;     /* to the sums */
} rectangle;

typedef struct runner {
    const wf_span_task *task;
    const wf_block *block;
    slope indices[WEFFT_MAX_RANK], offset;
    slope half; /* the coordinate on the fold's half axis */
    wefft_span span;
} runner;

static ptrdiff_t bytes_to(const wf_span_task *task, int64_t row, int64_t point) {
    return (row * task->layout.pitch + point) * task->scalar_bytes;
}

static void aim_span(runner *run, rectangle area) {
    const wf_span_task *task = run->task;
    wefft_span *span = &run->span;
    span->rows = (int)(area.end_row - area.row);
    span->count = (int)(area.end_point - area.point);
    span->re = run->block->places[WF_SPANS] + bytes_to(task, area.row, area.point);
    span->im = run->block->imag[WF_SPANS] + bytes_to(task, area.row, area.point);
    span->offset = value_at(run->offset, area.row, area.point);
    span->offset_per_row = run->offset.per_row;
    span->offset_per_point = run->offset.per_point;
    for (int axis = 0; axis < task->site.rank; axis++) {
        slope index = run->indices[axis];
        index.start = value_at(index, area.row, area.point);
        if (axis == task->site.folded) {
            if (area.mirrored)
                index = (slope){task->site.extents[axis] - index.start, -index.per_row,
                                -index.per_point};
            span->offset += index.start * task->op.strides[axis];
            span->offset_per_row += index.per_row * task->op.strides[axis];
            span->offset_per_point += index.per_point * task->op.strides[axis];
        }
        span->index[axis] = (int)index.start + task->op.origin[axis];
        span->index_per_row[axis] = (int)index.per_row;
        span->index_per_point[axis] = (int)index.per_point;
    }
}

static inline double scalar_at(const void *scalars, int scalar_bytes, ptrdiff_t i) {
    return scalar_bytes == sizeof(float) ? ((const float *)scalars)[i]
                                         : ((const double *)scalars)[i];
}

/* In four chains, which the processor overlaps. */
static inline double total_of(const void *scalars, int scalar_bytes, ptrdiff_t count) {
    double totals[4] = {0};
    ptrdiff_t i = 0;
    for (; i + 4 <= count; i += 4)
        for (int chain = 0; chain < 4; chain++)
            totals[chain] += scalar_at(scalars, scalar_bytes, i + chain);
    for (; i < count; i++)
        totals[0] += scalar_at(scalars, scalar_bytes, i);
    return (totals[0] + totals[1]) + (totals[2] + totals[3]);
}

static void run_and_add(runner *run, rectangle area) {
    const wf_span_task *task = run->task;
    wefft_span *span = &run->span;
    char *re = run->block->places[WF_SPANS], *im = run->block->imag[WF_SPANS];
    char *columns = im + (im - re);
    aim_span(run, area);
    span->sums = columns;
    span->pitch = (int)wf_min(task->layout.pitch, SUMMED_POINTS);
    ptrdiff_t sum_bytes = (ptrdiff_t)span->pitch * task->scalar_bytes;
    memset(columns, 0, (size_t)(task->op.code.sums * sum_bytes));
    task->loops(span);
    for (int i = 0; i < task->op.code.sums; i++, columns += sum_bytes)
        run->block->sums[task->op.first_sum + i] +=
            task->scalar_bytes == sizeof(float) ? total_of(columns, sizeof(float), span->count)
                                                : total_of(columns, sizeof(double), span->count);
}

static void run_rectangle(runner *run, rectangle area) {
    const wf_span_task *task = run->task;
    if (area.point >= area.end_point)
        return;
    if (!area.adds || !run->block->sums || task->op.code.sums == 0) {
        aim_span(run, area);
        run->span.sums = NULL;
        run->span.pitch = (int)task->layout.pitch;
        task->loops(&run->span);
        return;
    }
    int64_t rows = task->layout.pitch > SUMMED_POINTS ? 1 : SUMMED_ROWS;
    rectangle piece = area;
    for (piece.row = area.row; piece.row < area.end_row; piece.row = piece.end_row) {
        piece.end_row = wf_min(piece.row + rows, area.end_row);
        for (piece.point = area.point; piece.point < area.end_point;
             piece.point = piece.end_point) {
            piece.end_point = wf_min(piece.point + SUMMED_POINTS, area.end_point);
            run_and_add(run, piece);
        }
    }
}

static void clear_rectangle(const runner *run, rectangle area) {
    size_t bytes = (size_t)((area.end_point - area.point) * run->task->scalar_bytes);
    for (int64_t row = area.row; bytes > 0 && row < area.end_row; row++) {
        memset(run->block->places[WF_SPANS] + bytes_to(run->task, row, area.point), 0, bytes);
        memset(run->block->imag[WF_SPANS] + bytes_to(run->task, row, area.point), 0, bytes);
    }
}

/* ---- The whole block ---- */

/* Whether the box also holds the mirror image of a point past the turn. Along a row the half axis
 * can only start and end so, since its coordinate runs from 0 to half_length/2. */
static bool has_twin(const runner *run, int64_t row, int64_t point) {
    int64_t coordinate = value_at(run->half, row, point), length = run->task->site.half_length;
    return length > 0 && (coordinate == 0 || 2 * coordinate == length);
}

/* A row falls into runs that end at these points. What follows the last is outside the site. */
typedef enum run_kind { LOWER, FIRST_TWINS, UPPER, LAST_TWINS, RUN_KINDS } run_kind;

static void cut_row(const runner *run, int64_t row, int64_t ends[RUN_KINDS]) {
    const wf_op_site *site = &run->task->site;
    int64_t count = run->task->layout.count;
    for (int axis = 0; axis < site->rank; axis++)
        count = points_below(run->indices[axis], row, count, site->extents[axis]);
    for (int kind = 0; kind < RUN_KINDS; kind++)
        ends[kind] = count;
    if (site->folded < 0)
        return;
    int64_t turn =
        points_below(run->indices[site->folded], row, count, site->extents[site->folded] / 2 + 1);
    ends[LOWER] = ends[FIRST_TWINS] = turn;
    if (turn < count && has_twin(run, row, turn))
        ends[FIRST_TWINS] = run->half.per_point ? turn + 1 : count;
    if (ends[FIRST_TWINS] < count && has_twin(run, row, count - 1))
        ends[UPPER] = count - 1;
}

static void run_rows(runner *run, int64_t first, int64_t end, const int64_t ends[RUN_KINDS]) {
    rectangle area = {.row = first, .end_row = end};
    for (int kind = 0; kind < RUN_KINDS; kind++) {
        area.end_point = ends[kind];
        area.mirrored = kind != LOWER;
        area.adds = kind == LOWER || kind == UPPER;
        if (area.adds || run->task->op.place != WEFFT_AT_STORE)
            run_rectangle(run, area);
        area.point = area.end_point;
    }
    area.end_point = run->task->layout.count;
    clear_rectangle(run, area);
}

static void run_block(runner *run) {
    const wf_span_layout *layout = &run->task->layout;
    int64_t ends[RUN_KINDS], next[RUN_KINDS], first = 0;
    cut_row(run, layout->rows - 1, ends);
    /* Usually even the last row is all of the lower kind, and so are the others. */
    if (ends[LOWER] < layout->count) {
        cut_row(run, 0, ends);
        for (int64_t row = 1; row < layout->rows; row++) {
            cut_row(run, row, next);
            if (memcmp(next, ends, sizeof ends) == 0)
                continue;
            run_rows(run, first, row, ends);
            memcpy(ends, next, sizeof ends);
            first = row;
        }
    }
    run_rows(run, first, layout->rows, ends);
}

void wf_run_op(const wf_sweep *sweep, const wf_block *block) {
    const wf_span_task *task = sweep->task;
    const wf_op *op = &task->op;
    void *arrays[WEFFT_MAX_ARRAYS];
    for (int i = 0; i < WEFFT_MAX_ARRAYS; i++)
        arrays[i] = block->arrays[op->arrays[i]];

    runner run;
    run.task = task;
    run.block = block;
    run.span = task->blank;
    run.span.shape = op->shape;
    run.span.settings = op->settings;
    run.span.parameters = block->parameters + op->first_parameter;
    run.span.arrays = arrays;
    run.offset = slope_of(&task->offset, task, block);
    for (int axis = 0; axis < task->site.rank; axis++)
        run.indices[axis] = slope_of(&task->site.indices[axis], task, block);
    int half = task->site.half_axis;
    run.half = (slope){task->site.half_length ? block->position[half] : 0,
                       half == task->layout.row_axis, half == task->layout.point_axis};
    if (task->layout.format == WF_REAL)
        memset(block->imag[WF_SPANS], 0, data_bytes(task));
    run_block(&run);
}
