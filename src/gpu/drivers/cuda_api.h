/* The part of CUDA's driver API that wefft uses. tests/api checks it against the toolkit's header,
 * for which the handles keep NVIDIA's struct tags and enumerations are unsigned. */
#ifndef WF_GPU_DRIVERS_CUDA_API_H
#define WF_GPU_DRIVERS_CUDA_API_H

#include <stddef.h>

typedef unsigned wf_cu_result;
typedef unsigned long long wf_cu_address;
typedef struct CUctx_st *wf_cu_context;
typedef struct CUstream_st *wf_cu_stream;
typedef struct CUevent_st *wf_cu_event;
typedef struct CUmod_st *wf_cu_module;
typedef struct CUfunc_st *wf_cu_function;
typedef const struct CUlaunchConfig_st *wf_cu_config_pointer; /* to a wf_cu_config */

typedef struct wf_cu_attribute {
    unsigned id;
    union {
        unsigned cluster[3];
        int allowed;
        unsigned long long room[8];
    } value;
} wf_cu_attribute;

typedef struct wf_cu_config {
    unsigned grid[3], block[3];
    unsigned shared_bytes;
    wf_cu_stream stream;
    wf_cu_attribute *attributes;
    unsigned attribute_count;
} wf_cu_config;

#define WF_CUDA_CONSTANTS(X)                                                                       \
    X(CUDA_SUCCESS, 0)                                                                             \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                                                                 \
    X(CUDA_ERROR_INVALID_CLUSTER_SIZE, 912)                                                        \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                                                \
    X(CU_DEVICE_ATTRIBUTE_WARP_SIZE, 10)                                                           \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                                \
    X(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38)                                                       \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                            \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                            \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 81)                                \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)                                   \
    X(CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH, 120)                                                     \
    X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                                  \
    X(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)                                                       \
    X(CU_FUNC_ATTRIBUTE_NUM_REGS, 4)                                                               \
    X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)                                          \
    X(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 14)                                     \
    X(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, 4)                                                    \
    X(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 6)                                    \
    X(CU_STREAM_NON_BLOCKING, 1)                                                                   \
    X(CU_STREAM_CAPTURE_STATUS_NONE, 0)                                                            \
    X(CU_STREAM_CAPTURE_MODE_RELAXED, 2)                                                           \
    X(CU_EVENT_WAIT_EXTERNAL, 1)                                                                   \
    X(CU_EVENT_RECORD_EXTERNAL, 1)                                                                 \
    X(CU_EVENT_DISABLE_TIMING, 2)

/* X(member, function, suffix of its symbol, optional, parameters...). Without its suffix a symbol
 * is an older interface. The optional functions came with CUDA 11.1 to 12.0. */
#define WF_CUDA_FUNCTIONS(X)                                                                       \
    X(init, cuInit, "", false, unsigned)                                                           \
    X(driver_version, cuDriverGetVersion, "", false, int *)                                        \
    X(error_string, cuGetErrorString, "", false, wf_cu_result, const char **)                      \
    X(device_count, cuDeviceGetCount, "", false, int *)                                            \
    X(device, cuDeviceGet, "", false, int *, int)                                                  \
    X(device_name, cuDeviceGetName, "", false, char *, int, int)                                   \
    X(device_memory, cuDeviceTotalMem, "_v2", false, size_t *, int)                                \
    X(device_attribute, cuDeviceGetAttribute, "", false, int *, unsigned, int)                     \
    X(retain_primary, cuDevicePrimaryCtxRetain, "", false, wf_cu_context *, int)                   \
    X(release_primary, cuDevicePrimaryCtxRelease, "_v2", false, int)                               \
    X(current_context, cuCtxGetCurrent, "", false, wf_cu_context *)                                \
    X(push_context, cuCtxPushCurrent, "_v2", false, wf_cu_context)                                 \
    X(pop_context, cuCtxPopCurrent, "_v2", false, wf_cu_context *)                                 \
    X(context_device, cuCtxGetDevice, "", false, int *)                                            \
    X(context_id, cuCtxGetId, "", true, wf_cu_context, unsigned long long *)                       \
    X(swap_capture_mode, cuThreadExchangeStreamCaptureMode, "", false, unsigned *)                 \
    X(alloc, cuMemAlloc, "_v2", false, wf_cu_address *, size_t)                                    \
    X(free, cuMemFree, "_v2", false, wf_cu_address)                                                \
    X(alloc_pinned, cuMemAllocHost, "_v2", false, void **, size_t)                                 \
    X(free_pinned, cuMemFreeHost, "", false, void *)                                               \
    X(upload, cuMemcpyHtoDAsync, "_v2", false, wf_cu_address, const void *, size_t, wf_cu_stream)  \
    X(download, cuMemcpyDtoH, "_v2", false, void *, wf_cu_address, size_t)                         \
    X(fill_words, cuMemsetD32Async, "", false, wf_cu_address, unsigned, size_t, wf_cu_stream)      \
    X(create_stream, cuStreamCreate, "", false, wf_cu_stream *, unsigned)                          \
    X(destroy_stream, cuStreamDestroy, "_v2", false, wf_cu_stream)                                 \
    X(synchronize, cuStreamSynchronize, "", false, wf_cu_stream)                                   \
    X(capture_status, cuStreamIsCapturing, "", false, wf_cu_stream, unsigned *)                    \
    X(wait_event, cuStreamWaitEvent, "", false, wf_cu_stream, wf_cu_event, unsigned)               \
    X(create_event, cuEventCreate, "", false, wf_cu_event *, unsigned)                             \
    X(destroy_event, cuEventDestroy, "_v2", false, wf_cu_event)                                    \
    X(record_event, cuEventRecord, "", false, wf_cu_event, wf_cu_stream)                           \
    X(record_with_flags, cuEventRecordWithFlags, "", true, wf_cu_event, wf_cu_stream, unsigned)    \
    X(load_module, cuModuleLoadData, "", false, wf_cu_module *, const void *)                      \
    X(unload_module, cuModuleUnload, "", false, wf_cu_module)                                      \
    X(find_function, cuModuleGetFunction, "", false, wf_cu_function *, wf_cu_module, const char *) \
    X(get_attribute, cuFuncGetAttribute, "", false, int *, unsigned, wf_cu_function)               \
    X(set_attribute, cuFuncSetAttribute, "", false, wf_cu_function, unsigned, int)                 \
    X(active_clusters, cuOccupancyMaxActiveClusters, "", true, int *, wf_cu_function,              \
      wf_cu_config_pointer)                                                                        \
    X(launch, cuLaunchKernel, "", false, wf_cu_function, unsigned, unsigned, unsigned, unsigned,   \
      unsigned, unsigned, unsigned, wf_cu_stream, void **, void **)                                \
    X(launch_config, cuLaunchKernelEx, "", true, wf_cu_config_pointer, wf_cu_function, void **,    \
      void **)

#define WF_CUDA_CONSTANT(name, value) WF_##name = (value),
enum { WF_CUDA_CONSTANTS(WF_CUDA_CONSTANT) };

#define WF_CUDA_MEMBER(member, function, suffix, optional, ...)                                    \
    wf_cu_result (*(member))(__VA_ARGS__);
typedef struct wf_cuda_api {
    WF_CUDA_FUNCTIONS(WF_CUDA_MEMBER)
} wf_cuda_api;

#endif
