/* A libcuda.so.1 with one sm_90 card that loads kernels and never runs them: enough to plan.
 * IDLE_CUDA_PROCESSORS and IDLE_CUDA_LOCAL_BYTES make it differ from an H100. */
#include "gpu/drivers/cuda_api.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INVALID_VALUE = 1, INVALID_IMAGE = 200, INVALID_CONTEXT = 201 };

static char token; /* every handle points here */
static _Thread_local void *current;

static int setting(const char *name, int usual) {
    const char *value = getenv(name);
    return value ? (int)strtol(value, NULL, 10) : usual;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define CALL(name, result, ...)                                                                    \
    unsigned name(__VA_ARGS__) {                                                                   \
        return result;                                                                             \
    }
#define IN_CONTEXT(action) (current ? ((void)(action), 0) : INVALID_CONTEXT)
#define NOTHING(name) CALL(name, IN_CONTEXT(0), void)
#define MAKE_HANDLE(name) CALL(name, IN_CONTEXT(*handle = &token), void **handle)

/* Arguments that are not needed are not declared. */
/* clang-format off */
CALL(cuInit, 0, void)
CALL(cuGetExportTable, INVALID_VALUE, void) /* NVRTC asks for it */
CALL(cuDriverGetVersion, (*version = 13000, 0), int *version)
CALL(cuGetErrorString, ((void)error, *text = "refused", 0), unsigned error, const char **text)
CALL(cuDeviceGetCount, (*count = 1, 0), int *count)
CALL(cuDeviceGet, (*device = 0, index ? INVALID_VALUE : 0), int *device, int index)
CALL(cuDeviceGetName, (snprintf(name, (size_t)size, "idle card"), 0), char *name, int size)
CALL(cuDeviceTotalMem_v2, (*bytes = 1 << 30, 0), size_t *bytes)
CALL(cuDevicePrimaryCtxRetain, (*context = &token, 0), void **context)
CALL(cuDevicePrimaryCtxRelease_v2, 0, void)
CALL(cuCtxGetCurrent, (*context = current, 0), void **context)
CALL(cuCtxSetCurrent, (current = context, 0), void *context)
CALL(cuCtxPushCurrent_v2, (current = context, 0), void *context)
CALL(cuCtxPopCurrent_v2, (current = NULL, 0), void)
CALL(cuCtxGetId, ((void)context, *id = 1, 0), void *context, unsigned long long *id)
CALL(cuCtxGetDevice, IN_CONTEXT(*device = 0), int *device)
CALL(cuThreadExchangeStreamCaptureMode, 0, void)
CALL(cuMemAlloc_v2, IN_CONTEXT(*memory = malloc(bytes)), void **memory, size_t bytes)
CALL(cuMemFree_v2, IN_CONTEXT(free(memory)), void *memory)
CALL(cuMemAllocHost_v2, cuMemAlloc_v2(memory, bytes), void **memory, size_t bytes)
CALL(cuMemFreeHost, cuMemFree_v2(memory), void *memory)
CALL(cuMemcpyHtoDAsync_v2, IN_CONTEXT(memcpy(to, from, bytes)), void *to, void *from, size_t bytes)
CALL(cuMemcpyDtoH_v2, IN_CONTEXT(memcpy(to, from, bytes)), void *to, void *from, size_t bytes)
CALL(cuMemcpyDtoDAsync_v2, IN_CONTEXT(memcpy(to, from, bytes)), void *to, void *from, size_t bytes)
CALL(cuStreamIsCapturing, ((void)stream, *status = 0), void *stream, unsigned *status)
CALL(cuModuleLoadData, memcmp(image, "\177ELF", 4) ? INVALID_IMAGE : IN_CONTEXT(*module = &token),
     void **module, const void *image)
CALL(cuFuncGetAttribute, IN_CONTEXT(*value = 1024), int *value)
CALL(cuOccupancyMaxActiveClusters, IN_CONTEXT(*clusters = 1), int *clusters)
MAKE_HANDLE(cuStreamCreate) MAKE_HANDLE(cuEventCreate) MAKE_HANDLE(cuModuleGetFunction)
NOTHING(cuMemsetD32Async) NOTHING(cuStreamDestroy_v2) NOTHING(cuStreamSynchronize)
NOTHING(cuStreamWaitEvent) NOTHING(cuEventDestroy_v2) NOTHING(cuEventRecord)
NOTHING(cuModuleUnload) NOTHING(cuFuncSetAttribute) NOTHING(cuLaunchKernel)
NOTHING(cuLaunchKernelEx) NOTHING(cuCtxSynchronize)

static int attribute(unsigned which) {
    switch (which) {
    case WF_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return 1024;
    case WF_CU_DEVICE_ATTRIBUTE_WARP_SIZE: return 32;
    case WF_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return setting("IDLE_CUDA_PROCESSORS", 132);
    case WF_CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: return 50 << 20;
    case WF_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return 9;
    case WF_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR: return 228 << 10;
    case WF_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
        return setting("IDLE_CUDA_LOCAL_BYTES", 227 << 10);
    case WF_CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH: return 1;
    default: return 0;
    }
}

CALL(cuDeviceGetAttribute, (*value = attribute(which), 0), int *value, unsigned which)
/* NOLINTEND(bugprone-macro-parentheses) */
