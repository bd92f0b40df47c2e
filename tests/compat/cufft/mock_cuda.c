/* Stands in for the contexts of libcuda.so.1. Loaded before libwefft, it also gives the drop-in the
 * CPU for a CUDA device, and watches its calls. */
#define _GNU_SOURCE
#include "mock_cuda.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { CUDA_SUCCESS = 0, CUDA_ERROR_INVALID_CONTEXT = 201 };

mock_state mock;

static _Thread_local void *current_context;
static _Thread_local wefft_args last_execution;

const wefft_args *mock_last_execution(void) {
    return &last_execution;
}

/* ---- The driver ---- */

int cuInit(unsigned flags) {
    (void)flags;
    return CUDA_SUCCESS;
}

int cuCtxGetCurrent(void **context) {
    *context = current_context;
    return CUDA_SUCCESS;
}

int cuCtxSetCurrent(void *context) {
    current_context = context;
    return CUDA_SUCCESS;
}

/* A context is the address of its id. */
int cuCtxGetId(void *context, unsigned long long *id) {
    *id = *(unsigned long long *)context;
    return CUDA_SUCCESS;
}

int cuCtxGetDevice(int *device) {
    *device = 0;
    return current_context ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
    (void)device;
    *context = &mock.primary_id;
    return CUDA_SUCCESS;
}

/* ---- wefft ---- */

#define ORIGINAL(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

wefft_status wefft_device_adopt_cuda(void *context, wefft_device **device) {
    if (!context && !current_context)
        return WEFFT_ERROR_INVALID;
    mock.adoptions++;
    return wefft_device_open("cpu", device);
}

wefft_status wefft_plan_create(wefft_device *device, const wefft_problem *problem,
                               wefft_plan **plan) {
    mock.plans_made++;
    return ORIGINAL(wefft_plan_create)(device, problem, plan);
}

wefft_status wefft_alloc(wefft_device *device, int64_t bytes, wefft_buffer *buffer) {
    if (mock.out_of_memory)
        return WEFFT_ERROR_OUT_OF_MEMORY;
    mock.live_buffers++;
    return ORIGINAL(wefft_alloc)(device, bytes, buffer);
}

void wefft_free(wefft_device *device, wefft_buffer buffer) {
    mock.live_buffers--;
    ORIGINAL(wefft_free)(device, buffer);
}

wefft_status wefft_execute(const wefft_plan *plan, const wefft_args *args) {
    last_execution = *args;
    return ORIGINAL(wefft_execute)(plan, args);
}
