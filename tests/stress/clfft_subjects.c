/* The clFFT drop-in's plans, in the context of an OpenCL device. */
#include "api/device.h"
#include "clfft/functions.h"
#include "gpu/drivers/opencl_context.h"
#include "stress/subject.h"

static const wf_opencl *opencl_of(const scene *where) {
    return (const wf_opencl *)where->device->gpu;
}

static void destroy(void *plan) {
    clfftDestroyPlan(&(clfftPlanHandle){(uintptr_t)plan});
}

static wefft_status create(const scene *where, void **plan) {
    const size_t lengths[] = {(size_t)where->shape[2], (size_t)where->shape[1]};
    cl_command_queue queue = opencl_of(where)->queue;
    clfftPlanHandle handle = 0;
    bool made = !clfftCreateDefaultPlan(&handle, opencl_of(where)->context, CLFFT_2D, lengths) &&
                !clfftSetPlanBatchSize(handle, (size_t)where->shape[0]) &&
                !clfftSetResultLocation(handle, CLFFT_OUTOFPLACE) &&
                !clfftBakePlan(handle, 1, &queue, NULL, NULL);
    if (made)
        *plan = (void *)handle; /* NOLINT(performance-no-int-to-ptr) */
    else if (handle)
        clfftDestroyPlan(&handle);
    return foreign_status(made);
}

static wefft_status execute(const scene *where, void *plan, wefft_args args, wefft_buffer spare) {
    (void)spare;
    cl_command_queue queue = args.queue ? args.queue : opencl_of(where)->queue;
    cl_mem in = args.in.handle, out = args.out.handle;
    return foreign_status(!clfftEnqueueTransform((uintptr_t)plan, CLFFT_FORWARD, 1, &queue, 0, NULL,
                                                 NULL, &in, &out, NULL));
}

/* So each round has the drop-in's first use, and it must leave nothing. */
static void tear_down(scene *where) {
    (void)where;
    clfftTeardown();
}

static const subject_calls CALLS = {create, execute, destroy, .destroy_basis = tear_down,
                                    .is_foreign = true};

const subject SUBJECTS[] = {
    {"plane", &CALLS, WEFFT_C2C, WEFFT_F32, .shapes = {{2, 8, 20}, {2, 500, 375}}}, {0}};
