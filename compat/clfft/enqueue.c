/* Enqueues a transform: binds clFFT's lists of buffers and events to a wefft execution. */
#include "clfft/functions.h"
#include "clfft/handles.h"
#include "clfft/opencl.h"
#include "clfft/status.h"

#include <limits.h>

/* The list has a second buffer only where the layout is planar. */
static clfftStatus bind_array(const cl_mem *buffers, clfftLayout layout, const char *name,
                              wefft_buffer *first, wefft_buffer *imaginary) {
    if (!buffers || !buffers[0] || (is_planar(layout) && !buffers[1]))
        return REFUSE(CLFFT_INVALID_MEM_OBJECT, "an %s buffer is missing", name);
    first->handle = buffers[0];
    if (is_planar(layout))
        imaginary->handle = buffers[1];
    return CLFFT_SUCCESS;
}

/* A program may have sized its buffer by clFFT's needs. If that is short, the variant's own
 * workspace serves, as it does when there is none. */
static clfftStatus bind_workspace(const wefft_plan *variant, cl_mem temporary, wefft_args *args) {
    int64_t needed = wefft_plan_workspace_bytes(variant);
    size_t bytes = 0;
    if (!temporary || needed == 0)
        return CLFFT_SUCCESS;
    TRY(buffer_bytes(temporary, &bytes));
    if (bytes >= (size_t)needed) {
        args->workspace.handle = temporary;
        args->workspace_bytes = needed;
    }
    return CLFFT_SUCCESS;
}

static clfftStatus run(clfft_plan *plan, clfftDirection direction, const cl_mem *inputs,
                       const cl_mem *outputs, cl_mem temporary, wefft_args *args) {
    cl_device_id device = NULL;
    TRY(plan_bake(plan, args->queue, &device));
    if (device != plan->device)
        return REFUSE(CLFFT_DEVICE_MISMATCH, "the plan was baked for another device");

    const plan_settings *settings = &plan->settings;
    TRY(bind_array(inputs, settings->in.layout, "input", &args->in, &args->in_imag));
    if (settings->location == CLFFT_OUTOFPLACE)
        TRY(bind_array(outputs, settings->out.layout, "output", &args->out, &args->out_imag));

    const wefft_plan *variant = NULL;
    TRY(plan_variant(plan, direction, args->out.handle == args->in.handle, &variant));
    TRY(bind_workspace(variant, temporary, args));
    return logged_status_of(wefft_execute(variant, args));
}

clfftStatus clfftEnqueueTransform(clfftPlanHandle handle, clfftDirection direction,
                                  cl_uint queue_count, cl_command_queue *queues, cl_uint wait_count,
                                  const cl_event *wait_events, cl_event *done_events,
                                  cl_mem *inputs, cl_mem *outputs, cl_mem temporary) {
    TRY(check_queues(queue_count, queues));
    if (wait_count > INT_MAX || (wait_count > 0 && !wait_events))
        return REFUSE(CLFFT_INVALID_EVENT_WAIT_LIST, "there is no list of %u events", wait_count);
    wefft_args args = {WEFFT_ARGS_INIT, .queue = queues[0], .wait_count = (int)wait_count,
                       .wait_events = (void *const *)wait_events,
                       .done_event = (void **)done_events};
    clfft_plan *plan = NULL;
    TRY(handle_lock(handle, &plan));
    clfftStatus status = run(plan, direction, inputs, outputs, temporary, &args);
    handle_unlock(plan);
    return status;
}
