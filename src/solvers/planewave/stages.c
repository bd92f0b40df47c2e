/* Writes a plane-wave problem as stages. The grid's stage transforms from or to the caller's grid,
 * or there and back, and a route joins it to the list. */
#include "base/error.h"
#include "solvers/planewave/routes.h"

/* Moving the box to the origin multiplies real space by a phase, which only a round trip undoes. */
static bool crops(const wf_planewave_task *task) {
    return task->kind == WEFFT_APPLY_POTENTIAL;
}

/* Its list side is the box, dense, or with sticks one plane of the box for each x. */
static wf_problem grid_stage(const wf_builder *b) {
    const wf_planewave_task *task = b->task;
    const wf_packing *packing = b->packing;
    bool from_grid = task->kind == WEFFT_GRID_TO_LIST, to_grid = task->kind == WEFFT_LIST_TO_GRID;
    wf_problem stage = wf_start_stage(b, WF_STAGE_RANK, from_grid ? WEFFT_FORWARD : WEFFT_BACKWARD);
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
    if (!to_grid)
        stage.out_slot = b->workspace;
    return stage;
}

static wefft_status find_packing(wf_builder *b) {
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
    return WEFFT_OK;
}

/* It runs nothing, but takes the arguments that a longer list would. */
static void add_empty_stage(wf_builder *b) {
    wf_problem stage = wf_list_stage(b);
    wf_add_stage(b->request, &stage);
    if (b->task->kind == WEFFT_APPLY_POTENTIAL)
        wf_bind_argument(b->request, b->task->grid_span);
}

static wefft_status add_stages(wf_builder *b) {
    const wf_planewave_task *task = b->task;
    WF_TRY(find_packing(b));
    const wf_route *route = wf_choose_route(b);
    if (task->kind != WEFFT_LIST_TO_GRID || !route->loads_in_one_stage)
        b->workspace =
            wf_bind_workspace(b->request, task->batch * b->band_elements *
                                              wf_element_bytes(WF_INTERLEAVED, task->precision));
    wf_problem grid = grid_stage(b);
    if (task->kind == WEFFT_GRID_TO_LIST)
        wf_append_stage(b, &grid);
    else
        WF_TRY(route->from_list(b, &grid));
    if (task->kind == WEFFT_APPLY_POTENTIAL)
        WF_TRY(wf_add_multiply(b->request, WEFFT_AT_SPECTRUM, WEFFT_MULTIPLY_REAL,
                               wf_bind_argument(b->request, task->grid_span), task->grid_strides));
    if (task->kind != WEFFT_LIST_TO_GRID)
        WF_TRY(route->to_list(b));
    else if (task->accumulate)
        WF_TRY(wf_add_accumulation(b->request));
    b->latest->scale = b->scale;
    return WEFFT_OK;
}

static wefft_status write_request(const wefft_planewave_basis *basis,
                                  const wefft_planewave_problem *problem, wf_request *request) {
    wf_planewave_task task;
    WF_TRY(wf_read_planewave_task(&basis->map, problem, &task, request));
    wf_builder b = {.basis = basis, .task = &task, .request = request, .scale = task.scale};
    if (!request->empty)
        return add_stages(&b);
    add_empty_stage(&b);
    return WEFFT_OK;
}

wefft_status wefft_planewave_plan_create(const wefft_planewave_basis *basis,
                                         const wefft_planewave_problem *problem,
                                         wefft_plan **plan) {
    wf_planning planning = wf_start_planning();
    wefft_status written =
        basis ? write_request(basis, problem, &planning.request) : WF_INVALID("basis is NULL");
    return wf_finish_planning(basis ? basis->device : NULL, written, &planning, plan);
}
