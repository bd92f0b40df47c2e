/* Finds the program's OpenCL library, and queries its objects. */
#include "clfft/opencl.h"

#include "clfft/functions.h"
#include "clfft/status.h"
#include "common/symbols.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

static struct {
    bool loaded;
    __typeof__(clRetainContext) *retain_context;
    __typeof__(clReleaseContext) *release_context;
    __typeof__(clGetContextInfo) *context_info;
    __typeof__(clGetDeviceInfo) *device_info;
    __typeof__(clGetCommandQueueInfo) *queue_info;
    __typeof__(clGetMemObjectInfo) *buffer_info;
} opencl;

static bool bind_library(const char *file) {
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    return library && find_function(library, "clRetainContext", &opencl.retain_context) &&
           find_function(library, "clReleaseContext", &opencl.release_context) &&
           find_function(library, "clGetContextInfo", &opencl.context_info) &&
           find_function(library, "clGetDeviceInfo", &opencl.device_info) &&
           find_function(library, "clGetCommandQueueInfo", &opencl.queue_info) &&
           find_function(library, "clGetMemObjectInfo", &opencl.buffer_info);
}

/* The program's own comes first, since the handles are its. */
static void load(void) {
    opencl.loaded = bind_library(NULL) || bind_library("libOpenCL.so.1");
}

/* clFFT passes OpenCL's codes on. */
static clfftStatus checked(cl_int result, const char *action) {
    if (result == CL_SUCCESS)
        return CLFFT_SUCCESS;
    return REFUSE((clfftStatus)result, "OpenCL cannot %s: error %d", action, result);
}

clfftStatus context_retain(cl_context context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!context)
        return REFUSE(CLFFT_INVALID_CONTEXT, "the context is NULL");
    pthread_once(&once, load);
    if (!opencl.loaded)
        return REFUSE(CLFFT_DEVICE_NOT_AVAILABLE, "there is no OpenCL library");
    return checked(opencl.retain_context(context), "retain the context");
}

void context_release(cl_context context) {
    (void)opencl.release_context(context);
}

clfftStatus context_local_bytes(cl_context context, cl_ulong *bytes) {
    size_t size = 0;
    TRY(checked(opencl.context_info(context, CL_CONTEXT_DEVICES, 0, NULL, &size),
                "count the context's devices"));
    cl_device_id *devices = malloc(size);
    if (!devices)
        return CLFFT_OUT_OF_HOST_MEMORY;
    cl_int result = opencl.context_info(context, CL_CONTEXT_DEVICES, size, devices, NULL);
    *bytes = UINT64_MAX;
    for (size_t i = 0; i < size / sizeof(cl_device_id) && result == CL_SUCCESS; i++) {
        cl_ulong local = 0;
        result =
            opencl.device_info(devices[i], CL_DEVICE_LOCAL_MEM_SIZE, sizeof local, &local, NULL);
        if (local < *bytes)
            *bytes = local;
    }
    free(devices);
    return checked(result, "inspect the context's devices");
}

clfftStatus queue_device(cl_command_queue queue, cl_context context, cl_device_id *device) {
    cl_context owner = NULL;
    TRY(checked(opencl.queue_info(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &owner, NULL),
                "inspect the queue"));
    if (owner != context)
        return REFUSE(CLFFT_INVALID_CONTEXT, "the queue belongs to another context than the plan");
    return checked(opencl.queue_info(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), device, NULL),
                   "inspect the queue");
}

bool device_has_double(cl_device_id device) {
    cl_ulong abilities = 0;
    (void)opencl.device_info(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof abilities, &abilities,
                             NULL);
    return abilities != 0;
}

clfftStatus buffer_bytes(cl_mem buffer, size_t *bytes) {
    return checked(opencl.buffer_info(buffer, CL_MEM_SIZE, sizeof *bytes, bytes, NULL),
                   "inspect a buffer");
}
