/* Creates and describes an RZ plan: the Hankel products next to real space, and the z transform. */
#include "solvers/rz/plan.h"

#include "base/error.h"
#include "solvers/rz/basis.h"
#include "solvers/rz/z_stage.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_IN_GROUP = WF_MAX_SLOTS - WF_FIRST_FIELD_SLOT };

static wefft_status create_products(const wefft_rz_plan *plan, wf_field_group *group) {
    const wefft_rz_grid *grid = &plan->task.grid;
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
        wf_list_field_products(&plan->task, group->first, group->first + i,
                               list.products + (ptrdiff_t)i * per_field);
    wefft_status status = wf_products_create(plan->matrices->device, &list, &group->products);
    free(list.products);
    return status;
}

/* A vector's two components stay in one group. */
static wefft_status create_groups(wefft_rz_plan *plan) {
    const wf_rz_task *task = &plan->task;
    plan->groups =
        calloc((size_t)wf_ceil_div(task->field_count, MOST_IN_GROUP - 1), sizeof *plan->groups);
    if (!plan->groups)
        return WF_OUT_OF_HOST_MEMORY();
    for (int first = 0, count = 0; first < task->field_count; first += count) {
        count = (int)wf_min(MOST_IN_GROUP, task->field_count - first);
        count -= task->fields[first + count - 1].is.component == WEFFT_RZ_RADIAL;
        wf_field_group *group = &plan->groups[plan->group_count++];
        *group = (wf_field_group){.first = first, .count = count};
        WF_TRY(create_products(plan, group));
    }
    return WEFFT_OK;
}

static wefft_status create_z_transform(wefft_rz_plan *plan) {
    const wf_rz_task *task = &plan->task;
    wefft_device *device = plan->matrices->device;
    int64_t plane_bytes = wf_plane_scalars(&task->grid) * wf_scalar_bytes(task->grid.precision);
    int64_t product_bytes = 0;
    for (int i = 0; i < plan->group_count; i++)
        product_bytes =
            wf_max(product_bytes, wf_products_workspace_bytes(plan->groups[i].products));

    wf_request request = {0};
    plan->planes = wf_bind_workspace(&request, wf_plane_count(task) * plane_bytes);
    plan->product_workspace = wf_bind_workspace(&request, product_bytes);
    wefft_status status = wf_add_z_stage(device, task, plan->planes, &request);
    if (status == WEFFT_OK)
        status = wf_plan_create(device, &request, &plan->along_z);
    wf_request_free(&request);
    return status;
}

static wefft_status build(const wefft_rz_basis *basis, const wefft_rz_problem *problem,
                          wefft_rz_plan *plan) {
    WF_TRY(wf_read_rz_task(&basis->grid, problem, &plan->task));
    plan->matrices = wf_constant_hold(plan->task.forward ? basis->forward : basis->backward);
    const wf_gpu *gpu = plan->matrices->device->gpu;
    if (gpu && basis->grid.precision == WEFFT_F64 && !gpu->limits.fp64)
        return WF_FAIL(WEFFT_ERROR_UNSUPPORTED, "grid.precision is f64, which %s lacks", gpu->name);
    WF_TRY(create_groups(plan));
    return create_z_transform(plan);
}

wefft_status wefft_rz_plan_create(const wefft_rz_basis *basis, const wefft_rz_problem *problem,
                                  wefft_rz_plan **plan) {
    if (!plan)
        return WF_FAIL(WEFFT_ERROR_INVALID, "plan is NULL: there is nowhere to put the result");
    *plan = NULL;
    if (!basis)
        return WF_FAIL(WEFFT_ERROR_INVALID, "basis is NULL");
    wefft_rz_plan *created = calloc(1, sizeof *created);
    if (!created)
        return WF_OUT_OF_HOST_MEMORY();

    /* Compilers overflow freely, and the caller may have made that trap. */
    fenv_t callers;
    feholdexcept(&callers);
    wefft_status status = build(basis, problem, created);
    fesetenv(&callers);
    if (status == WEFFT_OK)
        *plan = created;
    else
        wefft_rz_plan_destroy(created);
    return status;
}

void wefft_rz_plan_destroy(wefft_rz_plan *plan) {
    if (!plan)
        return;
    wefft_plan_destroy(plan->along_z);
    for (int i = 0; i < plan->group_count; i++)
        wf_products_destroy(plan->groups[i].products);
    wf_constant_release(plan->matrices);
    free(plan->groups);
    free(plan->task.fields);
    free(plan);
}

int64_t wefft_rz_plan_workspace_bytes(const wefft_rz_plan *plan) {
    return plan ? wefft_plan_workspace_bytes(plan->along_z) : 0;
}

size_t wefft_rz_plan_describe(const wefft_rz_plan *plan, wefft_detail detail, char *text,
                              size_t capacity) {
    if (!plan)
        return wefft_plan_describe(NULL, detail, text, capacity);
    wf_writer out = {0};
    for (int i = 0; i < plan->group_count; i++)
        wf_products_describe(plan->groups[i].products, detail, &out);
    wf_line(&out, "%s them, along z:", plan->task.forward ? "after" : "before");
    size_t room = text ? capacity : 0, length = out.length;
    (void)snprintf(text, room, "%s", out.failed ? "" : out.text);
    free(out.text);
    if (out.failed)
        return WF_FAIL(0, "out of host memory");
    bool has_room = length < room;
    size_t rest = wefft_plan_describe(plan->along_z, detail, has_room ? text + length : NULL,
                                      has_room ? room - length : 0);
    return rest ? length + rest : 0;
}
