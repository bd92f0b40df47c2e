/* The cuFFT drop-in's plans. On the device "cpu" it is given the CPU for its context, so that there
 * are results to compare where the CUDA driver is an idle one. */
#include "api/device.h"
#include "cufft/functions.h"
#include "stress/sabotage.h"
#include "stress/subject.h"

#include <stdint.h>

static atomic_bool on_cpu;

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
WRAPPER(wefft_status, wefft_device_adopt_cuda, void *context, wefft_device **device) {
    return on_cpu ? wefft_device_open("cpu", device)
                  : __real_wefft_device_adopt_cuda(context, device);
}

static cufftHandle handle_of(void *plan) {
    return (cufftHandle)(intptr_t)plan;
}

static wefft_status create(const scene *where, void **plan) {
    on_cpu = !wf_device_or_default(where->device)->gpu;
    int n[] = {(int)where->shape[1], (int)where->shape[2]};
    cufftType type = where->subject->kind == WEFFT_C2C ? CUFFT_C2C : CUFFT_D2Z;
    cufftHandle handle = 0;
    cufftResult result =
        cufftPlanMany(&handle, 2, n, NULL, 1, 0, NULL, 1, 0, type, (int)where->shape[0]);
    if (result == CUFFT_SUCCESS)
        *plan = (void *)(intptr_t)handle; /* NOLINT(performance-no-int-to-ptr) */
    return foreign_status(result == CUFFT_SUCCESS);
}

static wefft_status execute(const scene *where, void *plan, wefft_args args, wefft_buffer spare) {
    (void)where, (void)spare;
    cufftResult result = cufftSetStream(handle_of(plan), args.queue);
    if (result == CUFFT_SUCCESS)
        result = cufftXtExec(handle_of(plan), args.in.handle, args.out.handle, CUFFT_FORWARD);
    return foreign_status(result == CUFFT_SUCCESS);
}

static void destroy(void *plan) {
    cufftDestroy(handle_of(plan));
}

static const subject_calls CALLS = {create, execute, destroy, .is_foreign = true,
                                    .is_private = true};

const subject SUBJECTS[] = {
    {"prime", &CALLS, WEFFT_C2C, WEFFT_F32, .shapes = {{2, 1, 97}, {2, 1, 50021}}},
    {"r2c", &CALLS, WEFFT_R2C, WEFFT_F64, .shapes = {{2, 4, 30}, {16, 97, 60}}},
    {0}};
