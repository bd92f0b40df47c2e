/* Creates and describes an RZ plan: the Hankel products next to real space, and the z transform. */
#include "solvers/rz/plan.h"

#include "base/error.h"
#include "solvers/rz/basis.h"
#include "solvers/rz/z_stage.h"

#include <stdlib.h>

enum { MOST_IN_GROUP = WF_MAX_SLOTS - WF_FIRST_FIELD_SLOT };

static wefft_status create_products(const wf_hankel_stage *stage, wf_field_group *group) {
    const wefft_rz_grid *grid = &stage->task.grid;
    int per_field = 2 * grid->modes - 1;
    wf_product_list list = {.precision = grid->precision,
                            .rows = (int)grid->nz,
                            .size = (int)grid->nr,
                            .slot_count = WF_FIRST_FIELD_SLOT + group->count,
                            .count = group->count * per_field};
    list.products = calloc((size_t)list.count, sizeof *list.products);
    if (!list.products)
        return WF_OUT_OF_HOST_MEMORY();
    for (int i = 0; i < group->count; i++)
        wf_list_field_products(&stage->task, group->first, group->first + i,
                               list.products + (ptrdiff_t)i * per_field);
    wefft_status status = wf_products_create(stage->matrices->device, &list, &group->products);
    free(list.products);
    return status;
}

/* A vector's two components stay in one group. */
static wefft_status create_groups(wf_hankel_stage *stage) {
    const wf_rz_task *task = &stage->task;
    stage->groups =
        calloc((size_t)wf_ceil_div(task->field_count, MOST_IN_GROUP - 1), sizeof *stage->groups);
    if (!stage->groups)
        return WF_OUT_OF_HOST_MEMORY();
    for (int first = 0, count = 0; first < task->field_count; first += count) {
        count = (int)wf_min(MOST_IN_GROUP, task->field_count - first);
        count -= task->fields[first + count - 1].is.component == WEFFT_RZ_RADIAL;
        wf_field_group *group = &stage->groups[stage->group_count++];
        *group = (wf_field_group){.first = first, .count = count};
        WF_TRY(create_products(stage, group));
    }
    return WEFFT_OK;
}

static wefft_status add_z_transform(wf_hankel_stage *stage, wf_request *request) {
    const wf_rz_task *task = &stage->task;
    wefft_device *device = stage->matrices->device;
    int64_t plane_bytes = wf_plane_scalars(&task->grid) * wf_scalar_bytes(task->grid.precision);
    int64_t product_bytes = 0;
    for (int i = 0; i < stage->group_count; i++)
        product_bytes =
            wf_max(product_bytes, wf_products_workspace_bytes(stage->groups[i].products));

    stage->planes = wf_bind_workspace(request, wf_plane_count(task) * plane_bytes);
    stage->product_workspace = wf_bind_workspace(request, product_bytes);
    return wf_add_z_stage(device, task, stage->planes, request);
}

static void describe_stage(const wefft_plan *plan, wefft_detail detail, wf_writer *out) {
    const wf_hankel_stage *stage = (const wf_hankel_stage *)plan->surround;
    for (int i = 0; i < stage->group_count; i++)
        wf_products_describe(stage->groups[i].products, detail, out);
    wf_line(out, "%s them, along z:", stage->task.forward ? "after" : "before");
}

static void destroy_stage(wf_surround *surround) {
    wf_hankel_stage *stage = (wf_hankel_stage *)surround;
    if (!stage)
        return;
    for (int i = 0; i < stage->group_count; i++)
        wf_products_destroy(stage->groups[i].products);
    wf_constant_release(stage->matrices);
    free(stage->groups);
    free(stage->task.fields);
    free(stage);
}

static wefft_status write_request(const wefft_rz_basis *basis, const wefft_rz_problem *problem,
                                  wf_hankel_stage *stage, wf_request *request) {
    if (!basis)
        return WF_INVALID("basis is NULL");
    if (!stage)
        return WF_OUT_OF_HOST_MEMORY();
    stage->surround = (wf_surround){wf_execute_rz, describe_stage, destroy_stage, .trips = 1};
    WF_TRY(wf_read_rz_task(&basis->grid, problem, &stage->task));
    stage->matrices = wf_constant_hold(stage->task.forward ? basis->forward : basis->backward);
    const wf_gpu *gpu = stage->matrices->device->gpu;
    if (gpu && basis->grid.precision == WEFFT_F64 && !gpu->limits.fp64)
        return WF_UNSUPPORTED("grid.precision is f64, which %s lacks", gpu->name);
    WF_TRY(create_groups(stage));
    return add_z_transform(stage, request);
}

wefft_status wefft_rz_plan_create(const wefft_rz_basis *basis, const wefft_rz_problem *problem,
                                  wefft_plan **plan) {
    wf_hankel_stage *stage = calloc(1, sizeof *stage);
    wf_planning planning = wf_start_planning();
    wefft_status status = write_request(basis, problem, stage, &planning.request);
    status = wf_finish_planning(basis ? basis->forward->device : NULL, status, &planning, plan);
    if (status == WEFFT_OK)
        (*plan)->surround = &stage->surround;
    else
        destroy_stage((wf_surround *)stage);
    return status;
}
