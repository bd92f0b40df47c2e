/* Binds the caller's buffers and a workspace to a plan's slots, and runs its program. */
#include "api/arguments.h"
#include "api/memory.h"
#include "base/error.h"

static wefft_buffer in_workspace(const wefft_plan *plan, wefft_buffer workspace, wf_slot slot) {
    workspace.offset += plan->workspace_offsets[slot];
    return workspace;
}

static void bind_op_slots(const wefft_plan *plan, const wefft_args *args, wefft_buffer workspace,
                          wefft_buffer *data) {
    const wf_request *request = &plan->request;
    const wefft_buffer *argument = args->arrays;
    data[WF_SUMS] = args->sums;
    data[WF_PARTIAL_SUMS] = in_workspace(plan, workspace, WF_PARTIAL_SUMS);
    for (int i = 0; i < request->binding_count; i++) {
        wf_slot slot = WF_FIRST_ARRAY + i;
        switch (request->bindings[i].kind) {
        case WF_BIND_ARGUMENT:
            data[slot] = *argument++;
            break;
        case WF_BIND_OUTPUT_IMAG:
            data[slot] = args->out_imag;
            break;
        case WF_BIND_WORKSPACE:
            data[slot] = in_workspace(plan, workspace, slot);
            break;
        case WF_BIND_CONSTANT:
            data[slot] = request->bindings[i].constant->buffer;
            break;
        }
    }
}

static void bind_slots(const wefft_plan *plan, const wefft_args *args, wefft_buffer workspace,
                       wefft_buffer *data) {
    uint64_t position = wf_buffer_position(plan->device, workspace);
    workspace.offset += (int64_t)(-position % WF_SCRATCH_ALIGNMENT);
    data[WF_INPUT] = args->in;
    data[WF_OUTPUT] = args->out;
    data[WF_SCRATCH_A] = in_workspace(plan, workspace, WF_SCRATCH_A);
    data[WF_SCRATCH_B] = in_workspace(plan, workspace, WF_SCRATCH_B);
    if (plan->passes.slot_count > WF_SLOT_COUNT)
        bind_op_slots(plan, args, workspace, data);
}

/* Here and below, clearing the struct first would cost as much as a tiny transform. */
wefft_status wf_run_on_cpu(const wefft_plan *plan, const wefft_args *args, wefft_buffer workspace) {
    wefft_buffer data[WF_MAX_SLOTS];
    bind_slots(plan, args, workspace, data);
    wf_cpu_buffers buffers;
    for (int slot = 0; slot < plan->passes.slot_count; slot++)
        buffers.data[slot] = wf_host_address(data[slot]);
    buffers.imag[WF_INPUT] = wf_host_address(args->in_imag);
    buffers.imag[WF_OUTPUT] = wf_host_address(args->out_imag);
    buffers.parameters = args->parameters;
    return wf_cpu_program_run(plan->cpu, &buffers);
}

void wf_bind_run(const wefft_plan *plan, const wefft_args *args, wefft_buffer workspace,
                 wf_run *run) {
    bind_slots(plan, args, workspace, run->data);
    for (int i = 0; i < args->parameter_count; i++)
        run->parameters[i] = wf_real_from(args->parameters[i], plan->passes.precision);
    run->in_imag = args->in_imag;
    run->out_imag = args->out_imag;
    run->queue = args->queue;
    run->wait_count = args->wait_count;
    run->wait_events = args->wait_events;
    run->done_event = args->done_event;
    run->fence = NULL;
}

static wefft_status run_in(const wefft_plan *plan, const wefft_args *args, wefft_buffer workspace,
                           void **fence) {
    if (!plan->gpu)
        return wf_run_on_cpu(plan, args, workspace);
    wf_run run;
    wf_bind_run(plan, args, workspace, &run);
    run.fence = fence;
    return wf_gpu_program_run(plan->gpu, &run);
}

/* The full checks take a third of the time of a tiny transform. So a call to a CPU plan that gives
 * two sound arrays, where no more is needed, skips them. False if it is any other call. */
static bool bind_plain_call(const wefft_plan *plan, const wefft_args *args,
                            wf_cpu_buffers *buffers) {
    if (!plan->is_plain || !args || args->size != sizeof *args || args->in_imag.handle ||
        args->out_imag.handle || args->wait_count || args->done_event || args->array_count ||
        args->parameter_count || args->sums.handle)
        return false;
    void *in = buffers->data[WF_INPUT] = wf_host_address(args->in);
    void *out = buffers->data[WF_OUTPUT] = wf_host_address(args->out);
    buffers->imag[WF_INPUT] = buffers->imag[WF_OUTPUT] = NULL;
    uintptr_t misalignment = (uintptr_t)wf_scalar_bytes(plan->request.storage) - 1;
    return in && out && (in == out) == plan->request.recipe.in_place &&
           !(((uintptr_t)in | (uintptr_t)out) & misalignment);
}

wefft_status wefft_execute(const wefft_plan *plan, const wefft_args *args) {
    if (!plan)
        return WF_INVALID("plan is NULL");
    wf_cpu_buffers buffers;
    if (bind_plain_call(plan, args, &buffers))
        return wf_cpu_program_run(plan->cpu, &buffers);
    WF_TRY(wf_device_require_present(plan->device, "execute"));
    if (plan->surround)
        return plan->surround->execute(plan, args);
    wefft_args valid;
    WF_TRY(wf_validate_args(plan, args, &valid));
    wf_own_workspace *own = plan->own_workspace;
    if (valid.workspace.handle || !own)
        return run_in(plan, &valid, valid.workspace, NULL);
    pthread_mutex_lock(&own->lock);
    wefft_status status = run_in(plan, &valid, own->buffer, &own->fence);
    pthread_mutex_unlock(&own->lock);
    return status;
}
