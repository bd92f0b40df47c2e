/* Writes a plane-wave problem as stages:
 *
 *     list --[sticks: backward x]--> [the grid's stage] --[sticks: forward x]--[gather]--> list
 *
 * The grid's stage transforms the other axes, from or to the caller's grid or there and back. */
#include "api/device.h"
#include "base/error.h"
#include "solvers/planewave/basis.h"
#include "solvers/planewave/moves.h"
#include "solvers/planewave/task.h"

#include <stdlib.h>

typedef struct builder {
    wefft_planewave_basis *basis;
    const wf_planewave_task *task;
    wf_request *request;
    wf_shared_packing *shared;
    const wf_packing *packing;
    wf_slot workspace;     /* [band][x][column] */
    int64_t band_elements; /* of the workspace */
    double scale;
    bool tours; /* a stage of its own moves the places from or to the list, in the list's order */
} builder;

/* Moving the box to the origin multiplies real space by a phase, which only a round trip undoes. */
static bool crops(const wf_planewave_task *task) {
    return task->kind == WEFFT_APPLY_POTENTIAL;
}

/* Otherwise a last stage gathers in the list's order. It must where a place feeds two elements, and
 * a whole cube's scattered stores cost more than that stage does. */
static bool scatters_to_list(const builder *b) {
    return b->packing->sticks && !b->packing->key.real && !b->basis->map.index_repeats;
}

/* A CPU waits for each cache line that a gather misses. A tour takes G and -G together, and a
 * shell's cells share their lines with the next shells', so they stay in the cache. */
static bool tour_pays(const builder *b) {
    const wf_map *map = &b->basis->map;
    wf_packing_key key = b->packing->key;
    bool only_stores = !b->task->accumulate && !map->index_repeats;
    return !b->basis->device->gpu && key.real && !key.with_mirror && !b->packing->sticks &&
           (b->task->kind == WEFFT_LIST_TO_GRID || only_stores) && wf_walks_shells(map, b->packing);
}

static wefft_status bind_table(builder *b, wf_lookup kind, wf_slot *slot) {
    wf_constant *table = NULL;
    WF_TRY(wf_basis_table(b->basis, b->shared, kind, &table));
    *slot = wf_bind_constant(b->request, table);
    return WEFFT_OK;
}

/* The list, as a stage with the axes [band][x][y][z] or [band][x][stick] reaches it. */
static wefft_status reach_list(builder *b, wf_slot slot, wf_lookup kind, wf_tabled_array *list) {
    const wf_packing *packing = b->packing;
    *list = (wf_tabled_array){
        .slot = slot,
        .band_stride = b->task->list_distance,
        .table_strides = {0, packing->pitch, packing->sticks ? 1 : packing->extents[WF_Z],
                          packing->sticks ? 0 : 1},
        .conjugates = packing->key.with_mirror || kind == WF_SCATTERED_OPPOSITE};
    return bind_table(b, kind, &list->table);
}

/* The real part of a complex inverse is the c2r of (c(G) + conj c(-G))/2. */
static wefft_status load_from_list(builder *b) {
    if (b->basis->map.count == 0)
        return WEFFT_OK;
    wf_tabled_array list;
    WF_TRY(reach_list(b, WF_INPUT, WF_SCATTERED, &list));
    WF_TRY(wf_add_move(b->request, WF_GATHER, &list));
    bool one_term = true;
    if (b->packing->key.real)
        WF_TRY(wf_basis_is_hermitian(b->basis, b->shared, &one_term));
    if (one_term)
        return WEFFT_OK;
    b->scale /= 2;
    WF_TRY(reach_list(b, WF_INPUT, WF_SCATTERED_OPPOSITE, &list));
    return wf_add_move(b->request, WF_GATHER_ADD, &list);
}

static wefft_status store_to_list(builder *b) {
    wf_tabled_array list;
    WF_TRY(reach_list(b, WF_OUTPUT, WF_GATHERED, &list));
    if (b->task->accumulate)
        WF_TRY(wf_add_move(b->request, WF_ADD_OLD, &list));
    return wf_add_move(b->request, WF_SCATTER, &list);
}

/* A stage whose only axis so far is the batch. */
static wf_problem start_stage(const builder *b, int rank, int sign) {
    return (wf_problem){.storage = b->task->precision,
                        .sign = sign,
                        .scale = 1,
                        .rank = rank,
                        .axes = {{.length = b->task->batch}}};
}

static wf_problem stick_stage(const builder *b, int sign) {
    wf_problem stage = start_stage(b, 3, sign);
    const int64_t strides[] = {b->band_elements, b->packing->pitch, 1};
    stage.axes[1] = (wf_problem_axis){.length = b->basis->map.shape[WF_X], .transformed = true};
    stage.axes[2].length = b->packing->columns;
    for (int axis = 0; axis < stage.rank; axis++)
        stage.axes[axis].in_stride = stage.axes[axis].out_stride = strides[axis];
    int64_t padding = stage.axes[1].length - b->packing->extents[WF_X];
    *(sign == WEFFT_BACKWARD ? &stage.axes[1].in_padding : &stage.axes[1].out_padding) = padding;
    return stage;
}

static wefft_status add_sticks_from_list(builder *b) {
    wf_problem stage = stick_stage(b, WEFFT_BACKWARD);
    stage.loaded_by_ops = true;
    stage.out_slot = b->workspace;
    wf_add_stage(b->request, &stage);
    return load_from_list(b);
}

static wefft_status add_sticks_to_list(builder *b) {
    wf_problem stage = stick_stage(b, WEFFT_FORWARD);
    stage.in_slot = b->workspace;
    stage.stored_by_ops = scatters_to_list(b);
    if (!stage.stored_by_ops)
        stage.out_slot = b->workspace;
    wf_add_stage(b->request, &stage);
    return stage.stored_by_ops ? store_to_list(b) : WEFFT_OK;
}

/* Lists are made in the cube's order before they are sorted, so neighbours in a list tend to share
 * their x. A gather finds them in the cache if it goes plane by plane. A c2r starts with its
 * slowest axis, so that must be y. */
static void start_along_y(wf_problem *stage) {
    wf_problem_axis *x = &stage->axes[1 + WF_X], *y = &stage->axes[1 + WF_Y];
    x->in_stride = y->in_stride;
    y->in_stride = x->in_stride * x->length;
}

/* Its list side is the box, dense, or with sticks one plane of the box for each x. */
static wf_problem grid_stage(const builder *b) {
    const wf_planewave_task *task = b->task;
    const wf_packing *packing = b->packing;
    bool from_grid = task->kind == WEFFT_GRID_TO_LIST, to_grid = task->kind == WEFFT_LIST_TO_GRID;
    wf_problem stage = start_stage(b, WF_STAGE_RANK, from_grid ? WEFFT_FORWARD : WEFFT_BACKWARD);
    stage.round_trip = !from_grid && !to_grid;
    stage.in_format = b->request->in_format;
    stage.out_format = b->request->out_format;
    int64_t box_stride = 1;
    for (int i = WF_STAGE_RANK - 1; i >= 0; i--) {
        wf_problem_axis *axis = &stage.axes[i];
        int along = i - 1;
        axis->in_stride = from_grid ? task->grid_strides[i] : box_stride;
        axis->out_stride = to_grid ? task->grid_strides[i] : box_stride;
        if (along < WF_X)
            break;
        axis->length = b->basis->map.shape[along];
        axis->transformed = (task->transformed >> along & 1) && !(packing->sticks && along == WF_X);
        axis->halved = along == packing->halved;
        if (axis->transformed && stage.round_trip)
            axis->in_padding = axis->out_padding = axis->length - packing->extents[along];
        box_stride *= axis->transformed ? packing->extents[along] : axis->length;
    }
    if (to_grid && packing->halved == WF_Z && !packing->sticks && !b->tours)
        start_along_y(&stage);
    stage.loaded_by_ops = !from_grid && !b->tours;
    stage.may_overwrite_input = to_grid && b->tours;
    stage.stored_by_ops = !to_grid && packing->sticks;
    if (!from_grid && (packing->sticks || b->tours))
        stage.in_slot = b->workspace;
    if (!to_grid)
        stage.out_slot = b->workspace;
    return stage;
}

static wefft_status add_grid_stage(builder *b) {
    const wf_packing *packing = b->packing;
    wf_problem stage = grid_stage(b);
    wf_add_stage(b->request, &stage);
    wf_tabled_array sticks = {.slot = b->workspace,
                              .band_stride = b->task->batch > 1 ? b->band_elements : 0,
                              .plane_stride = packing->pitch,
                              .table_strides = {0, 0, packing->extents[WF_Z], 1}};
    if (packing->sticks)
        WF_TRY(bind_table(b, WF_STICKS, &sticks.table));
    if (stage.loaded_by_ops)
        WF_TRY(packing->sticks ? wf_add_move(b->request, WF_GATHER, &sticks) : load_from_list(b));
    if (stage.round_trip)
        WF_TRY(wf_add_multiply(b->request, WEFFT_AT_SPECTRUM, WEFFT_MULTIPLY_REAL,
                               wf_bind_argument(b->request, b->task->grid_span),
                               b->task->grid_strides));
    if (stage.stored_by_ops)
        WF_TRY(wf_add_move(b->request, WF_SCATTER, &sticks));
    bool accumulates = b->task->accumulate && b->task->kind == WEFFT_LIST_TO_GRID;
    return accumulates ? wf_add_accumulation(b->request) : WEFFT_OK;
}

static wf_problem list_stage(const builder *b) {
    wf_problem stage = start_stage(b, 2, WEFFT_FORWARD);
    stage.axes[0].in_stride = stage.axes[0].out_stride = b->task->list_distance;
    stage.axes[1] =
        (wf_problem_axis){.length = b->basis->map.count, .in_stride = 1, .out_stride = 1};
    return stage;
}

static wefft_status add_gather_stage(builder *b) {
    wf_problem stage = list_stage(b);
    stage.loaded_by_ops = true;
    stage.in_slot = b->workspace;
    wf_add_stage(b->request, &stage);
    wf_tabled_array places = {.slot = b->workspace,
                              .band_stride = b->task->batch > 1 ? b->band_elements : 0,
                              .table_strides = {0, 1},
                              .conjugates = b->packing->key.real};
    WF_TRY(bind_table(b, WF_PLACES, &places.table));
    WF_TRY(wf_add_move(b->request, WF_GATHER, &places));
    return b->task->accumulate ? wf_add_accumulation(b->request) : WEFFT_OK;
}

/* A stage with the axes [band][visit], in which ops do all the work. */
static void add_tour_stage(const builder *b, wf_slot from, wf_slot to) {
    wf_problem stage = start_stage(b, 2, WEFFT_FORWARD);
    stage.axes[0].in_stride = stage.axes[0].out_stride = b->band_elements;
    stage.axes[1] = (wf_problem_axis){.length = b->band_elements, .in_stride = 1, .out_stride = 1};
    stage.loaded_by_ops = stage.stored_by_ops = true;
    stage.in_slot = from;
    stage.out_slot = to;
    wf_add_stage(b->request, &stage);
}

static wefft_status add_tour_move(builder *b, wf_move move, wf_slot slot, wf_lookup kind) {
    int64_t band_stride = slot == b->workspace ? b->band_elements : b->task->list_distance;
    wf_tabled_array array = {.slot = slot,
                             .band_stride = b->task->batch > 1 ? band_stride : 0,
                             .table_strides = {0, 1},
                             .conjugates = kind == WF_TOUR_OPPOSITE};
    WF_TRY(bind_table(b, kind, &array.table));
    return wf_add_move(b->request, move, &array);
}

/* As in load_from_list, each place gets the mean of two terms. */
static wefft_status add_tour_from_list(builder *b) {
    add_tour_stage(b, 0, b->workspace);
    b->scale /= 2;
    WF_TRY(add_tour_move(b, WF_GATHER, WF_INPUT, WF_TOUR_TERM));
    WF_TRY(add_tour_move(b, WF_GATHER_ADD, WF_INPUT, WF_TOUR_OPPOSITE));
    return add_tour_move(b, WF_SCATTER, b->workspace, WF_TOUR);
}

static wefft_status add_tour_to_list(builder *b) {
    add_tour_stage(b, b->workspace, 0);
    WF_TRY(add_tour_move(b, WF_GATHER, b->workspace, WF_TOUR));
    WF_TRY(add_tour_move(b, WF_SCATTER, WF_OUTPUT, WF_TOUR_TERM));
    return add_tour_move(b, WF_SCATTER_CONJUGATES, WF_OUTPUT, WF_TOUR_UNKEPT);
}

static wefft_status prepare(builder *b) {
    const wf_planewave_task *task = b->task;
    const wf_map *map = &b->basis->map;
    wf_packing_key key = {.transformed = task->transformed,
                          .real = task->real_grid && task->kind != WEFFT_APPLY_POTENTIAL,
                          .with_mirror = map->mirror && task->kind != WEFFT_GRID_TO_LIST,
                          .cropped = crops(task)};
    WF_TRY(wf_basis_packing(b->basis, key, &b->shared));
    b->packing = &b->shared->packing;
    int64_t planes = b->packing->sticks ? map->shape[WF_X] : b->packing->extents[WF_X];
    b->band_elements = planes * b->packing->pitch;
    b->tours = tour_pays(b);
    if (b->packing->sticks || b->tours || task->kind != WEFFT_LIST_TO_GRID)
        b->workspace =
            wf_bind_workspace(b->request, task->batch * b->band_elements *
                                              wf_element_bytes(WF_INTERLEAVED, task->precision));
    return WEFFT_OK;
}

/* It runs nothing, but takes the arguments that a longer list would. */
static void add_empty_stage(builder *b) {
    wf_problem stage = list_stage(b);
    wf_add_stage(b->request, &stage);
    if (b->task->kind == WEFFT_APPLY_POTENTIAL)
        wf_bind_argument(b->request, b->task->grid_span);
}

static wefft_status add_stages(builder *b) {
    WF_TRY(prepare(b));
    bool from_list = b->task->kind != WEFFT_GRID_TO_LIST;
    bool to_list = b->task->kind != WEFFT_LIST_TO_GRID;
    if (from_list && b->packing->sticks)
        WF_TRY(add_sticks_from_list(b));
    if (from_list && b->tours)
        WF_TRY(add_tour_from_list(b));
    WF_TRY(add_grid_stage(b));
    if (to_list && b->packing->sticks)
        WF_TRY(add_sticks_to_list(b));
    if (to_list && !scatters_to_list(b))
        WF_TRY(b->tours ? add_tour_to_list(b) : add_gather_stage(b));
    wf_recipe *recipe = &b->request->recipe;
    /* A tour has no arithmetic that could carry the scale. */
    recipe->stages[recipe->stage_count - 1 - (to_list && b->tours)].scale = b->scale;
    return WEFFT_OK;
}

static wefft_status write_request(wefft_planewave_basis *basis,
                                  const wefft_planewave_problem *problem, wf_request *request) {
    wf_planewave_task task;
    WF_TRY(wf_read_planewave_task(&basis->map, problem, &task, request));
    builder b = {.basis = basis, .task = &task, .request = request, .scale = task.scale};
    if (!request->empty)
        return add_stages(&b);
    add_empty_stage(&b);
    return WEFFT_OK;
}

wefft_status wefft_planewave_plan_create(wefft_planewave_basis *basis,
                                         const wefft_planewave_problem *problem,
                                         wefft_plan **plan) {
    wf_request request = {0};
    wefft_status written = basis ? write_request(basis, problem, &request)
                                 : WF_FAIL(WEFFT_ERROR_INVALID, "basis is NULL");
    return wf_plan_create(basis ? basis->device : NULL, written, &request, plan);
}
