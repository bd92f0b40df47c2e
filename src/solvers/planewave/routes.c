/* Writes the stages and ops of each route, and chooses among them. */
#include "solvers/planewave/routes.h"

#include "api/device.h"
#include "base/error.h"
#include "solvers/planewave/moves.h"

wf_problem wf_start_stage(const wf_builder *b, int rank, int sign) {
    return (wf_problem){.storage = b->task->precision,
                        .sign = sign,
                        .scale = 1,
                        .rank = rank,
                        .axes = {{.length = b->task->batch}}};
}

wf_problem wf_list_stage(const wf_builder *b) {
    wf_problem stage = wf_start_stage(b, 2, WEFFT_FORWARD);
    stage.axes[0].in_stride = stage.axes[0].out_stride = b->task->list_distance;
    stage.axes[1] =
        (wf_problem_axis){.length = b->basis->map.count, .in_stride = 1, .out_stride = 1};
    return stage;
}

void wf_append_stage(wf_builder *b, const wf_problem *stage) {
    b->latest = wf_add_stage(b->request, stage);
}

static wefft_status bind_table(wf_builder *b, wf_lookup kind, wf_slot *slot) {
    wf_constant *table = NULL;
    WF_TRY(wf_basis_table(b->basis, b->shared, kind, &table));
    *slot = wf_bind_constant(b->request, table);
    return WEFFT_OK;
}

/* The list, as a stage with the axes [band][x][y][z] or [band][x][stick] reaches it. */
static wefft_status reach_list(wf_builder *b, wf_slot slot, wf_lookup kind, wf_tabled_array *list) {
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
static wefft_status load_from_list(wf_builder *b) {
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

static wefft_status store_to_list(wf_builder *b) {
    wf_tabled_array list;
    WF_TRY(reach_list(b, WF_OUTPUT, WF_GATHERED, &list));
    if (b->task->accumulate)
        WF_TRY(wf_add_move(b->request, WF_ADD_OLD, &list));
    return wf_add_move(b->request, WF_SCATTER, &list);
}

/* ---- The box ---- */

/* Lists are made in the cube's order before they are sorted, so neighbours in a list tend to share
 * their x. A gather finds them in the cache if it goes plane by plane. A c2r starts with its
 * slowest axis, so that must be y. */
static void start_along_y(wf_problem *stage) {
    wf_problem_axis *x = &stage->axes[1 + WF_X], *y = &stage->axes[1 + WF_Y];
    x->in_stride = y->in_stride;
    y->in_stride = x->in_stride * x->length;
}

static wefft_status box_from_list(wf_builder *b, wf_problem *grid) {
    if (b->packing->halved == WF_Z)
        start_along_y(grid);
    grid->loaded_by_ops = true;
    wf_append_stage(b, grid);
    return load_from_list(b);
}

static wefft_status add_gather_stage(wf_builder *b) {
    wf_problem stage = wf_list_stage(b);
    stage.loaded_by_ops = true;
    stage.in_slot = b->workspace;
    wf_append_stage(b, &stage);
    wf_tabled_array places = {.slot = b->workspace,
                              .band_stride = b->task->batch > 1 ? b->band_elements : 0,
                              .table_strides = {0, 1},
                              .conjugates = b->packing->key.real};
    WF_TRY(bind_table(b, WF_PLACES, &places.table));
    WF_TRY(wf_add_move(b->request, WF_GATHER, &places));
    return b->task->accumulate ? wf_add_accumulation(b->request) : WEFFT_OK;
}

/* ---- Sticks ---- */

static wf_problem stick_stage(const wf_builder *b, int sign) {
    wf_problem stage = wf_start_stage(b, 3, sign);
    const int64_t strides[] = {b->band_elements, b->packing->pitch, 1};
    stage.axes[1] = (wf_problem_axis){.length = b->basis->map.shape[WF_X], .transformed = true};
    stage.axes[2].length = b->packing->columns;
    for (int axis = 0; axis < stage.rank; axis++)
        stage.axes[axis].in_stride = stage.axes[axis].out_stride = strides[axis];
    int64_t padding = stage.axes[1].length - b->packing->extents[WF_X];
    *(sign == WEFFT_BACKWARD ? &stage.axes[1].in_padding : &stage.axes[1].out_padding) = padding;
    return stage;
}

/* Between the grid's stage and the sticks in the workspace. */
static wefft_status move_sticks(wf_builder *b, wf_move move) {
    if (!b->stick_table)
        WF_TRY(bind_table(b, WF_STICKS, &b->stick_table));
    wf_tabled_array sticks = {.slot = b->workspace,
                              .band_stride = b->task->batch > 1 ? b->band_elements : 0,
                              .plane_stride = b->packing->pitch,
                              .table = b->stick_table,
                              .table_strides = {0, 0, b->packing->extents[WF_Z], 1}};
    return wf_add_move(b->request, move, &sticks);
}

static wefft_status sticks_from_list(wf_builder *b, wf_problem *grid) {
    wf_problem stage = stick_stage(b, WEFFT_BACKWARD);
    stage.loaded_by_ops = true;
    stage.out_slot = b->workspace;
    wf_append_stage(b, &stage);
    WF_TRY(load_from_list(b));
    grid->loaded_by_ops = true;
    grid->in_slot = b->workspace;
    wf_append_stage(b, grid);
    return move_sticks(b, WF_GATHER);
}

/* The transform along x scatters to the list, unless a place feeds two elements. (A whole box's
 * scattered stores would cost more than the gather's stage does.) */
static wefft_status sticks_to_list(wf_builder *b) {
    b->latest->stored_by_ops = true;
    WF_TRY(move_sticks(b, WF_SCATTER));
    wf_problem stage = stick_stage(b, WEFFT_FORWARD);
    stage.in_slot = b->workspace;
    stage.stored_by_ops = !b->packing->key.real && !b->basis->map.index_repeats;
    if (!stage.stored_by_ops)
        stage.out_slot = b->workspace;
    wf_append_stage(b, &stage);
    return stage.stored_by_ops ? store_to_list(b) : add_gather_stage(b);
}

/* ---- The tour ---- */

/* A stage with the axes [band][visit], in which ops do all the work, so that it cannot scale. */
static void add_tour_stage(const wf_builder *b, wf_slot from, wf_slot to) {
    wf_problem stage = wf_start_stage(b, 2, WEFFT_FORWARD);
    stage.axes[0].in_stride = stage.axes[0].out_stride = b->band_elements;
    stage.axes[1] = (wf_problem_axis){.length = b->band_elements, .in_stride = 1, .out_stride = 1};
    stage.loaded_by_ops = stage.stored_by_ops = true;
    stage.in_slot = from;
    stage.out_slot = to;
    wf_add_stage(b->request, &stage);
}

static wefft_status add_tour_move(wf_builder *b, wf_move move, wf_slot slot, wf_lookup kind) {
    int64_t band_stride = slot == b->workspace ? b->band_elements : b->task->list_distance;
    wf_tabled_array array = {.slot = slot,
                             .band_stride = b->task->batch > 1 ? band_stride : 0,
                             .table_strides = {0, 1},
                             .conjugates = kind == WF_TOUR_OPPOSITE};
    WF_TRY(bind_table(b, kind, &array.table));
    return wf_add_move(b->request, move, &array);
}

/* As in load_from_list, each place gets the mean of two terms. */
static wefft_status tour_from_list(wf_builder *b, wf_problem *grid) {
    add_tour_stage(b, 0, b->workspace);
    b->scale /= 2;
    WF_TRY(add_tour_move(b, WF_GATHER, WF_INPUT, WF_TOUR_TERM));
    WF_TRY(add_tour_move(b, WF_GATHER_ADD, WF_INPUT, WF_TOUR_OPPOSITE));
    WF_TRY(add_tour_move(b, WF_SCATTER, b->workspace, WF_TOUR));
    grid->in_slot = b->workspace;
    grid->may_overwrite_input = true;
    wf_append_stage(b, grid);
    return WEFFT_OK;
}

static wefft_status tour_to_list(wf_builder *b) {
    add_tour_stage(b, b->workspace, 0);
    WF_TRY(add_tour_move(b, WF_GATHER, b->workspace, WF_TOUR));
    WF_TRY(add_tour_move(b, WF_SCATTER, WF_OUTPUT, WF_TOUR_TERM));
    return add_tour_move(b, WF_SCATTER_CONJUGATES, WF_OUTPUT, WF_TOUR_UNKEPT);
}

/* A CPU waits for each cache line that a gather misses. A tour takes G and -G together, and a
 * shell's cells share their lines with the next shells', so they stay in the cache. */
static bool tour_pays(const wf_builder *b) {
    const wf_map *map = &b->basis->map;
    wf_packing_key key = b->packing->key;
    bool only_stores = !b->task->accumulate && !map->index_repeats;
    return !b->basis->device->gpu && key.real && !key.with_mirror &&
           (b->task->kind == WEFFT_LIST_TO_GRID || only_stores) && wf_walks_shells(map, b->packing);
}

const wf_route *wf_choose_route(const wf_builder *b) {
    static const wf_route BOX = {box_from_list, add_gather_stage, .loads_in_one_stage = true};
    static const wf_route STICKS = {sticks_from_list, sticks_to_list, .loads_in_one_stage = false};
    static const wf_route TOUR = {tour_from_list, tour_to_list, .loads_in_one_stage = false};
    if (b->packing->sticks)
        return &STICKS;
    return tour_pays(b) ? &TOUR : &BOX;
}
