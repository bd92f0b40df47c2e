/* The part of HIP that wefft uses, which is the same in ROCm 5, 6 and 7. tests/hip checks it
 * against AMD's headers. */
#ifndef WF_GPU_DRIVERS_HIP_API_H
#define WF_GPU_DRIVERS_HIP_API_H

#include "gpu/drivers/cuda_api.h"

#define WF_HIP_CONSTANTS(X)                                                                        \
    X(hipDeviceAttributeL2CacheSize, 19)                                                           \
    X(hipDeviceAttributeMaxThreadsPerBlock, 56)                                                    \
    X(hipDeviceAttributeMultiprocessorCount, 63)                                                   \
    X(hipDeviceAttributeMaxSharedMemoryPerBlock, 74)                                               \
    X(hipDeviceAttributeWarpSize, 87)

/* X(member of wf_cuda_api, function, optional): these differ from CUDA's only in name. */
#define WF_HIP_SHARED_FUNCTIONS(X)                                                                 \
    X(init, hipInit, false)                                                                        \
    X(driver_version, hipRuntimeGetVersion, false)                                                 \
    X(device_count, hipGetDeviceCount, false)                                                      \
    X(device_name, hipDeviceGetName, false)                                                        \
    X(device_memory, hipDeviceTotalMem, false)                                                     \
    X(swap_capture_mode, hipThreadExchangeStreamCaptureMode, true)                                 \
    X(alloc, hipMalloc, false)                                                                     \
    X(free, hipFree, false)                                                                        \
    X(alloc_pinned, hipMemAllocHost, false)                                                        \
    X(free_pinned, hipHostFree, false)                                                             \
    X(upload, hipMemcpyHtoDAsync, false)                                                           \
    X(download, hipMemcpyDtoH, false)                                                              \
    X(fill_words, hipMemsetD32Async, false)                                                        \
    X(create_stream, hipStreamCreateWithFlags, false)                                              \
    X(destroy_stream, hipStreamDestroy, false)                                                     \
    X(synchronize, hipStreamSynchronize, false)                                                    \
    X(capture_status, hipStreamIsCapturing, false)                                                 \
    X(wait_event, hipStreamWaitEvent, false)                                                       \
    X(create_event, hipEventCreateWithFlags, false)                                                \
    X(destroy_event, hipEventDestroy, false)                                                       \
    X(record_event, hipEventRecord, false)                                                         \
    X(load_module, hipModuleLoadData, false)                                                       \
    X(unload_module, hipModuleUnload, false)                                                       \
    X(find_function, hipModuleGetFunction, false)                                                  \
    X(get_attribute, hipFuncGetAttribute, false)                                                   \
    X(launch, hipModuleLaunchKernel, false)

/* X(member, function, result, parameters...) */
#define WF_HIP_FUNCTIONS(X)                                                                        \
    X(error_string, hipGetErrorString, const char *, unsigned)                                     \
    X(take_last_error, hipGetLastError, unsigned, void)                                            \
    X(current_device, hipGetDevice, unsigned, int *)                                               \
    X(set_device, hipSetDevice, unsigned, int)                                                     \
    X(finish_device, hipDeviceSynchronize, unsigned, void)                                         \
    X(device_attribute, hipDeviceGetAttribute, unsigned, int *, unsigned, int)                     \
    X(properties, hipGetDeviceProperties, unsigned, wf_hip_properties *, int)

/* Its layout depends on the version. */
typedef struct hipDeviceProp_t wf_hip_properties;

enum { WF_HIP_CONSTANTS(WF_CUDA_CONSTANT) };

#define WF_HIP_MEMBER(member, function, result, ...) result (*(member))(__VA_ARGS__);
typedef struct wf_hip_api {
    WF_HIP_FUNCTIONS(WF_HIP_MEMBER)
} wf_hip_api;

#endif
