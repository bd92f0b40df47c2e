/* States each stage as a wefft_problem on a chunk, whose strides do the packing. */
#include "mpi/local.h"

#include "base/error.h"
#include "base/integer.h"

#include <string.h>

/* A problem that transforms no axis needs an op. */
WEFFT_DEFINE_CODE(copy, 0, 0, 0, )
static const wefft_op COPY = {WEFFT_OP_INIT, .code = &copy};

wefft_status wm_check_strides(const wefft_problem *problem, wm_side side, const wefft_box *box) {
    wefft_problem probe = {WEFFT_PROBLEM_INIT,    .flags = WEFFT_CALLER_WORKSPACE,
                           .rank = problem->rank, .batch_axes = (1U << problem->rank) - 1,
                           .ops = &COPY,          .op_count = 1};
    memcpy(probe.shape, box->count, sizeof probe.shape);
    if (side == WM_BEFORE)
        memcpy(probe.in_strides, problem->in_strides, sizeof probe.in_strides);
    else
        memcpy(probe.out_strides, problem->out_strides, sizeof probe.out_strides);
    wefft_plan *plan = NULL;
    wefft_status status = wefft_plan_create(NULL, &probe, &plan);
    wefft_plan_destroy(plan);
    return status;
}

static wefft_kind kind_of(const wm_stage *stage) {
    if (stage->turns)
        return stage->real_in ? WEFFT_R2C2R : WEFFT_C2C2C;
    if (stage->real_in)
        return stage->real_out ? WEFFT_R2R : WEFFT_R2C;
    return stage->real_out ? WEFFT_C2R : WEFFT_C2C;
}

/* The scale goes there, after the ops at the spectrum and before those at the store. */
static bool is_last_to_transform(const wm_route *route, int stage) {
    for (int later = stage + 1; later < route->stage_count; later++)
        if (route->stages[later].axes)
            return false;
    return route->stages[stage].axes != 0;
}

/* The default strides are spelled out, since the stage's batch axes are not the problem's. */
static wefft_op localised(const wefft_problem *problem, wefft_op op, const wefft_box *box) {
    bool is_default = true;
    for (int axis = 0; axis < problem->rank; axis++)
        is_default &= op.strides[axis] == 0;
    int64_t dense_stride = 1;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        op.origin[axis] = box->start[axis];
        op.shape[axis] = problem->shape[axis];
        if (is_default && !wm_has_axis(problem->batch_axes, axis)) {
            op.strides[axis] = dense_stride;
            dense_stride *= box->count[axis];
        }
    }
    return op;
}

/* Returns their number. */
static int gather_ops(const wm_task *task, const wm_schedule *schedule, int stage, wefft_op *ops,
                      wm_local *local) {
    int count = 0;
    for (wefft_op_place place = WEFFT_AT_LOAD; place <= WEFFT_AT_STORE; place++) {
        const wm_op_group *group = &task->groups[place];
        if (group->op_count == 0 || wm_stage_of_ops(schedule->route, place) != stage)
            continue;
        wefft_box box = place == WEFFT_AT_SPECTRUM
                            ? wm_spectrum_box(schedule->route, schedule->part)
                            : task->boxes[place == WEFFT_AT_LOAD ? WM_BEFORE : WM_AFTER];
        if (count == 0)
            local->first = group->first;
        local->count.arrays += group->count.arrays;
        local->count.parameters += group->count.parameters;
        local->count.sums += group->count.sums;
        for (int i = 0; i < group->op_count; i++)
            ops[count++] = localised(&task->problem, task->ops[group->first_op + i], &box);
    }
    return count;
}

static uint32_t flags_of(const wefft_problem *whole, const wm_step *step) {
    uint32_t flags = WEFFT_CALLER_WORKSPACE | (whole->flags & WEFFT_MEASURE);
    bool is_callers = step->source.place == WM_IN;
    if (step->source.place == step->result.place ||
        (is_callers && step->result.place == WM_OUT && (whole->flags & WEFFT_IN_PLACE)))
        return flags | WEFFT_IN_PLACE;
    /* Chunks of the caller's input may overlap each other, which no one chunk's plan could see. */
    if (!is_callers || (step->chunks.count == 1 && (whole->flags & WEFFT_OVERWRITE_INPUT)))
        return flags | WEFFT_OVERWRITE_INPUT;
    return flags;
}

wefft_status wm_local_create(wefft_device *device, const wm_task *task, const wm_schedule *schedule,
                             int stage, wm_local *local) {
    const wefft_problem *whole = &task->problem;
    const wm_step *step = &schedule->steps[stage];
    const wm_stage *work = &schedule->route->stages[stage];
    if (!step->computes || step->chunks.count == 0)
        return WEFFT_OK;
    wefft_op ops[WEFFT_MAX_OPS] = {COPY};
    int op_count = gather_ops(task, schedule, stage, ops, local);
    wefft_problem problem = {WEFFT_PROBLEM_INIT,
                             .kind = kind_of(work),
                             .precision = whole->precision,
                             .direction = work->returning ? -whole->direction : whole->direction,
                             .flags = flags_of(whole, step),
                             .rank = whole->rank,
                             .batch_axes = ((1U << whole->rank) - 1) & ~work->axes,
                             .scale =
                                 is_last_to_transform(schedule->route, stage) ? whole->scale : 1,
                             .ops = ops,
                             .op_count = work->axes || op_count > 0 ? op_count : 1};
    const wefft_box *box = work->real_in ? &step->source.box : &step->result.box;
    memcpy(problem.in_strides, step->source.strides, sizeof problem.in_strides);
    memcpy(problem.out_strides, step->result.strides, sizeof problem.out_strides);

    wefft_box first = wm_chunk_box(box, step->chunks, 0);
    wefft_box last = wm_chunk_box(box, step->chunks, step->chunks.count - 1);
    memcpy(problem.shape, first.count, sizeof problem.shape);
    WF_TRY(wefft_plan_create(device, &problem, &local->usual));
    if (memcmp(first.count, last.count, sizeof last.count) == 0)
        return WEFFT_OK;
    memcpy(problem.shape, last.count, sizeof problem.shape);
    return wefft_plan_create(device, &problem, &local->last);
}

void wm_local_destroy(wm_local *local) {
    wefft_plan_destroy(local->usual);
    wefft_plan_destroy(local->last);
}

int64_t wm_local_workspace_bytes(const wm_local *local) {
    return wf_max(wefft_plan_workspace_bytes(local->usual),
                  wefft_plan_workspace_bytes(local->last));
}
