/* Runs an RZ plan's parts in order, as one execution. */
#include "api/arguments.h"
#include "api/memory.h"
#include "api/tagged.h"
#include "solvers/rz/plan.h"

#include <stdio.h>

static wefft_status check_field(const wf_hankel_stage *stage, const wefft_args *args, int i,
                                const char *name) {
    const wefft_device *device = stage->matrices->device;
    wefft_buffer field = args->arrays[i], spectra = stage->task.forward ? args->out : args->in;
    int scalar_bytes = wf_scalar_bytes(stage->task.grid.precision);
    WF_TRY(wf_check_scalars(device, field, stage->task.fields[i].span, scalar_bytes, name));
    if (wf_same_place(device, field, spectra) || wf_same_place(device, field, args->workspace))
        return WF_INVALID("%s starts at the same place as the spectra or the workspace", name);
    return WEFFT_OK;
}

static wefft_status check_fields(const wf_hankel_stage *stage, const wefft_args *args) {
    const wf_rz_task *task = &stage->task;
    if ((task->forward ? args->in : args->out).handle)
        return WF_INVALID("args.%s is set, but the fields belong in args.arrays",
                          task->forward ? "in" : "out");
    if (args->array_count != task->field_count)
        return WF_INVALID("args.array_count is %d, but the plan has %d fields", args->array_count,
                          task->field_count);
    if (!args->arrays)
        return WF_INVALID("args.arrays is NULL, but args.array_count is %d", args->array_count);
    for (int i = 0; i < task->field_count; i++) {
        char name[32] = "";
        /* Printing is slow, so the name is made only for a failure. */
        if (check_field(stage, args, i, name) != WEFFT_OK) {
            (void)snprintf(name, sizeof name, "args.arrays[%d]", i);
            return check_field(stage, args, i, name);
        }
    }
    return WEFFT_OK;
}

typedef struct execution {
    const wefft_plan *along_z;
    const wf_hankel_stage *stage;
    const wefft_buffer *fields;
    wefft_args z_args; /* valid, and with a workspace */
    wf_run z_run;
    void *chain; /* a fence for this run alone */
} execution;

static wefft_status run_products(const execution *work) {
    const wf_hankel_stage *stage = work->stage;
    wf_run run = {.data = {[WF_MATRIX_SLOT] = stage->matrices->buffer,
                           [WF_PRODUCT_WORKSPACE_SLOT] = work->z_run.data[stage->product_workspace],
                           [WF_PLANES_SLOT] = work->z_run.data[stage->planes]},
                  .queue = work->z_run.queue,
                  .fence = work->z_run.fence};
    for (const wf_field_group *group = stage->groups; group < stage->groups + stage->group_count;
         group++) {
        for (int i = 0; i < group->count; i++)
            run.data[WF_FIRST_FIELD_SLOT + i] = work->fields[group->first + i];
        WF_TRY(wf_products_run(group->products, &run));
    }
    return WEFFT_OK;
}

static wefft_status run_parts(const execution *work) {
    const wefft_plan *along_z = work->along_z;
    if (work->stage->task.forward)
        WF_TRY(run_products(work));
    WF_TRY(along_z->gpu ? wf_gpu_program_run(along_z->gpu, &work->z_run)
                        : wf_run_on_cpu(along_z, &work->z_args, work->z_args.workspace));
    return work->stage->task.forward ? WEFFT_OK : run_products(work);
}

/* Two empty runs around the parts take the caller's events and the fence. Where queues may run out
 * of order, the fence also chains the parts. */
static wefft_status run_fenced(execution *work, wf_gpu *gpu, void **fence) {
    const wefft_args *args = &work->z_args;
    wf_run start = {.queue = args->queue,
                    .wait_count = args->wait_count,
                    .wait_events = args->wait_events,
                    .fence = fence};
    wf_run end = {.queue = args->queue, .fence = fence};
    work->z_run.wait_count = 0;
    work->z_run.done_event = NULL;
    work->z_run.fence = gpu->driver->takes_events ? fence : NULL;
    WF_TRY(gpu->driver->enqueue(gpu, NULL, 0, &start));
    wefft_status status = run_parts(work);
    /* After a failure too, since the earlier parts still use the workspace. */
    end.done_event = status == WEFFT_OK ? args->done_event : NULL;
    wefft_status ended = gpu->driver->enqueue(gpu, NULL, 0, &end);
    return status == WEFFT_OK ? ended : status;
}

static wefft_status run_in_workspace(execution *work, void **fence) {
    const wefft_plan *along_z = work->along_z;
    wf_gpu *gpu = along_z->device->gpu;
    wf_bind_run(along_z, &work->z_args, work->z_args.workspace, &work->z_run);
    if (gpu && fence)
        return run_fenced(work, gpu, fence);
    if (!gpu || !gpu->driver->takes_events)
        return run_parts(work);
    WF_TRY(gpu->driver->create_fence(gpu, &work->chain));
    wefft_status status = run_fenced(work, gpu, &work->chain);
    gpu->driver->destroy_fence(gpu, work->chain);
    return status;
}

wefft_status wf_execute_rz(const wefft_plan *along_z, const wefft_args *args) {
    const wf_hankel_stage *stage = (const wf_hankel_stage *)along_z->surround;
    wefft_args known;
    WF_TRY(wf_read_tagged(args, &known, sizeof known, "args", "WEFFT_ARGS_INIT"));
    WF_TRY(check_fields(stage, &known));
    execution work = {.along_z = along_z, .stage = stage, .fields = known.arrays};
    known.array_count = 0;
    WF_TRY(wf_validate_args(along_z, &known, &work.z_args));
    if (work.z_args.workspace.handle)
        return run_in_workspace(&work, NULL);

    wf_own_workspace *own = along_z->own_workspace;
    work.z_args.workspace = own->buffer;
    work.z_args.workspace_bytes = along_z->workspace_bytes;
    pthread_mutex_lock(&own->lock);
    wefft_status status = run_in_workspace(&work, &own->fence);
    pthread_mutex_unlock(&own->lock);
    return status;
}
