/* The part of OpenCL 1.2 that wefft uses. tests/api checks it against Khronos's headers, for which
 * the handles keep Khronos's struct tags. */
#ifndef WF_GPU_DRIVERS_OPENCL_API_H
#define WF_GPU_DRIVERS_OPENCL_API_H

#include <stddef.h>
#include <stdint.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
typedef struct _cl_platform_id *wf_cl_platform;
typedef struct _cl_device_id *wf_cl_device;
typedef struct _cl_context *wf_cl_context;
typedef struct _cl_command_queue *wf_cl_queue;
typedef struct _cl_mem *wf_cl_memory;
typedef struct _cl_program *wf_cl_program;
typedef struct _cl_kernel *wf_cl_kernel;
typedef struct _cl_event *wf_cl_event;
/* NOLINTEND(bugprone-reserved-identifier) */

#define WF_CL_DEVICE_TYPE_ALL UINT32_MAX

#define WF_OPENCL_CONSTANTS(X)                                                                     \
    X(CL_SUCCESS, 0)                                                                               \
    X(CL_MEM_OBJECT_ALLOCATION_FAILURE, -4)                                                        \
    X(CL_OUT_OF_RESOURCES, -5)                                                                     \
    X(CL_OUT_OF_HOST_MEMORY, -6)                                                                   \
    X(CL_BUILD_PROGRAM_FAILURE, -11)                                                               \
    X(CL_INVALID_DEVICE, -33)                                                                      \
    X(CL_INVALID_CONTEXT, -34)                                                                     \
    X(CL_INVALID_COMMAND_QUEUE, -36)                                                               \
    X(CL_INVALID_MEM_OBJECT, -38)                                                                  \
    X(CL_INVALID_EVENT_WAIT_LIST, -57)                                                             \
    X(CL_INVALID_BUFFER_SIZE, -61)                                                                 \
    X(CL_TRUE, 1)                                                                                  \
    X(CL_PLATFORM_VERSION, 0x0901)                                                                 \
    X(CL_PLATFORM_NAME, 0x0902)                                                                    \
    X(CL_DEVICE_TYPE_CPU, 2)                                                                       \
    X(CL_DEVICE_TYPE_GPU, 4)                                                                       \
    X(CL_DEVICE_TYPE, 0x1000)                                                                      \
    X(CL_DEVICE_VENDOR_ID, 0x1001)                                                                 \
    X(CL_DEVICE_MAX_COMPUTE_UNITS, 0x1002)                                                         \
    X(CL_DEVICE_MAX_WORK_GROUP_SIZE, 0x1004)                                                       \
    X(CL_DEVICE_MAX_WORK_ITEM_SIZES, 0x1005)                                                       \
    X(CL_DEVICE_ADDRESS_BITS, 0x100D)                                                              \
    X(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, 0x101E)                                                     \
    X(CL_DEVICE_GLOBAL_MEM_SIZE, 0x101F)                                                           \
    X(CL_DEVICE_LOCAL_MEM_SIZE, 0x1023)                                                            \
    X(CL_DEVICE_NAME, 0x102B)                                                                      \
    X(CL_DRIVER_VERSION, 0x102D)                                                                   \
    X(CL_DEVICE_VERSION, 0x102F)                                                                   \
    X(CL_DEVICE_PLATFORM, 0x1031)                                                                  \
    X(CL_DEVICE_DOUBLE_FP_CONFIG, 0x1032)                                                          \
    X(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, 0x4000)                                               \
    X(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, 0x4001)                                               \
    X(CL_DEVICE_WAVEFRONT_WIDTH_AMD, 0x4043)                                                       \
    X(CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD, 0x4047)                                       \
    X(CL_CONTEXT_PLATFORM, 0x1084)                                                                 \
    X(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 1)                                                   \
    X(CL_QUEUE_CONTEXT, 0x1090)                                                                    \
    X(CL_QUEUE_DEVICE, 0x1091)                                                                     \
    X(CL_QUEUE_PROPERTIES, 0x1093)                                                                 \
    X(CL_MEM_READ_WRITE, 1)                                                                        \
    X(CL_MEM_COPY_HOST_PTR, 32)                                                                    \
    X(CL_MEM_SIZE, 0x1102)                                                                         \
    X(CL_MEM_CONTEXT, 0x1106)                                                                      \
    X(CL_PROGRAM_NUM_DEVICES, 0x1162)                                                              \
    X(CL_PROGRAM_DEVICES, 0x1163)                                                                  \
    X(CL_PROGRAM_BINARY_SIZES, 0x1165)                                                             \
    X(CL_PROGRAM_BINARIES, 0x1166)                                                                 \
    X(CL_PROGRAM_BUILD_LOG, 0x1183)                                                                \
    X(CL_KERNEL_WORK_GROUP_SIZE, 0x11B0)

/* The parameters that end every query, and those that end every command. */
#define WF_CL_QUERY uint32_t, size_t, void *, size_t *
#define WF_CL_EVENTS uint32_t, const wf_cl_event *, wf_cl_event *

/* X(member, function, result, parameters...) */
#define WF_OPENCL_FUNCTIONS(X)                                                                     \
    X(list_platforms, clGetPlatformIDs, int32_t, uint32_t, wf_cl_platform *, uint32_t *)           \
    X(platform_info, clGetPlatformInfo, int32_t, wf_cl_platform, WF_CL_QUERY)                      \
    X(list_devices, clGetDeviceIDs, int32_t, wf_cl_platform, uint64_t, uint32_t, wf_cl_device *,   \
      uint32_t *)                                                                                  \
    X(device_info, clGetDeviceInfo, int32_t, wf_cl_device, WF_CL_QUERY)                            \
    X(retain_device, clRetainDevice, int32_t, wf_cl_device)                                        \
    X(release_device, clReleaseDevice, int32_t, wf_cl_device)                                      \
    X(create_context, clCreateContext, wf_cl_context, const intptr_t *, uint32_t,                  \
      const wf_cl_device *, void (*)(const char *, const void *, size_t, void *), void *,          \
      int32_t *)                                                                                   \
    X(retain_context, clRetainContext, int32_t, wf_cl_context)                                     \
    X(release_context, clReleaseContext, int32_t, wf_cl_context)                                   \
    X(create_queue, clCreateCommandQueue, wf_cl_queue, wf_cl_context, wf_cl_device, uint64_t,      \
      int32_t *)                                                                                   \
    X(queue_info, clGetCommandQueueInfo, int32_t, wf_cl_queue, WF_CL_QUERY)                        \
    X(release_queue, clReleaseCommandQueue, int32_t, wf_cl_queue)                                  \
    X(flush, clFlush, int32_t, wf_cl_queue)                                                        \
    X(finish, clFinish, int32_t, wf_cl_queue)                                                      \
    X(create_buffer, clCreateBuffer, wf_cl_memory, wf_cl_context, uint64_t, size_t, void *,        \
      int32_t *)                                                                                   \
    X(memory_info, clGetMemObjectInfo, int32_t, wf_cl_memory, WF_CL_QUERY)                         \
    X(release_memory, clReleaseMemObject, int32_t, wf_cl_memory)                                   \
    X(write, clEnqueueWriteBuffer, int32_t, wf_cl_queue, wf_cl_memory, uint32_t, size_t, size_t,   \
      const void *, WF_CL_EVENTS)                                                                  \
    X(read, clEnqueueReadBuffer, int32_t, wf_cl_queue, wf_cl_memory, uint32_t, size_t, size_t,     \
      void *, WF_CL_EVENTS)                                                                        \
    X(fill, clEnqueueFillBuffer, int32_t, wf_cl_queue, wf_cl_memory, const void *, size_t, size_t, \
      size_t, WF_CL_EVENTS)                                                                        \
    X(create_program, clCreateProgramWithSource, wf_cl_program, wf_cl_context, uint32_t,           \
      const char **, const size_t *, int32_t *)                                                    \
    X(restore_program, clCreateProgramWithBinary, wf_cl_program, wf_cl_context, uint32_t,          \
      const wf_cl_device *, const size_t *, const unsigned char **, int32_t *, int32_t *)          \
    X(program_info, clGetProgramInfo, int32_t, wf_cl_program, WF_CL_QUERY)                         \
    X(build, clBuildProgram, int32_t, wf_cl_program, uint32_t, const wf_cl_device *, const char *, \
      void (*)(wf_cl_program, void *), void *)                                                     \
    X(build_info, clGetProgramBuildInfo, int32_t, wf_cl_program, wf_cl_device, WF_CL_QUERY)        \
    X(release_program, clReleaseProgram, int32_t, wf_cl_program)                                   \
    X(create_kernel, clCreateKernel, wf_cl_kernel, wf_cl_program, const char *, int32_t *)         \
    X(group_info, clGetKernelWorkGroupInfo, int32_t, wf_cl_kernel, wf_cl_device, WF_CL_QUERY)      \
    X(set_argument, clSetKernelArg, int32_t, wf_cl_kernel, uint32_t, size_t, const void *)         \
    X(release_kernel, clReleaseKernel, int32_t, wf_cl_kernel)                                      \
    X(launch, clEnqueueNDRangeKernel, int32_t, wf_cl_queue, wf_cl_kernel, uint32_t,                \
      const size_t *, const size_t *, const size_t *, WF_CL_EVENTS)                                \
    X(mark, clEnqueueMarkerWithWaitList, int32_t, wf_cl_queue, WF_CL_EVENTS)                       \
    X(retain_event, clRetainEvent, int32_t, wf_cl_event)                                           \
    X(release_event, clReleaseEvent, int32_t, wf_cl_event)

#define WF_OPENCL_CONSTANT(name, value) WF_##name = (value),
enum { WF_OPENCL_CONSTANTS(WF_OPENCL_CONSTANT) };

#define WF_OPENCL_MEMBER(member, function, result, ...) result (*(member))(__VA_ARGS__);
typedef struct wf_opencl_api {
    WF_OPENCL_FUNCTIONS(WF_OPENCL_MEMBER)
} wf_opencl_api;

#endif
