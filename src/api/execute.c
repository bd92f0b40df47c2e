/* Binds the caller's buffers and a workspace to a plan's slots, and runs its program. */
#include "api/arguments.h"
#include "api/memory.h"
#include "base/error.h"

static wf_run bind_arguments(const wefft_args *args) {
    /* Every field is named: clearing the struct first would cost as much as a tiny transform. */
    return (wf_run){.data = {[WF_INPUT] = args->in,
                             [WF_OUTPUT] = args->out,
                             [WF_SCRATCH_A] = args->workspace,
                             [WF_SCRATCH_B] = args->workspace},
                    .in_imag = args->in_imag,
                    .out_imag = args->out_imag,
                    .queue = args->queue,
                    .wait_count = args->wait_count,
                    .wait_events = args->wait_events,
                    .done_event = args->done_event,
                    .fence = NULL};
}

static void bind_workspace(const wefft_plan *plan, wefft_buffer workspace, wf_run *run) {
    uint64_t position = wf_buffer_position(plan->device, workspace);
    workspace.offset += (int64_t)(-position % WF_SCRATCH_ALIGNMENT);
    run->data[WF_SCRATCH_A] = workspace;
    workspace.offset += plan->scratch_b_offset;
    run->data[WF_SCRATCH_B] = workspace;
}

static wefft_status run_program(const wefft_plan *plan, const wf_run *run) {
    if (plan->gpu)
        return wf_gpu_program_run(plan->gpu, run);
    wf_cpu_buffers buffers = {.imag = {[WF_INPUT] = wf_host_address(run->in_imag),
                                       [WF_OUTPUT] = wf_host_address(run->out_imag)}};
    for (int slot = 0; slot < WF_SLOT_COUNT; slot++)
        buffers.data[slot] = wf_host_address(run->data[slot]);
    return wf_cpu_program_run(plan->cpu, &buffers);
}

static wefft_status run_in_turn(const wefft_plan *plan, wf_run *run) {
    wf_own_workspace *own = plan->own_workspace;
    bind_workspace(plan, own->buffer, run);
    run->fence = &own->fence;
    pthread_mutex_lock(&own->lock);
    wefft_status status = run_program(plan, run);
    pthread_mutex_unlock(&own->lock);
    return status;
}

wefft_status wefft_execute(const wefft_plan *plan, const wefft_args *args) {
    if (!plan)
        return WF_FAIL(WEFFT_ERROR_INVALID, "plan is NULL");
    WF_TRY(wf_device_require_present(plan->device, "execute"));
    wefft_args valid;
    WF_TRY(wf_validate_args(plan, args, &valid));
    wf_run run = bind_arguments(&valid);
    if (valid.workspace.handle)
        bind_workspace(plan, valid.workspace, &run);
    else if (plan->own_workspace)
        return run_in_turn(plan, &run);
    return run_program(plan, &run);
}
