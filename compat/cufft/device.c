/* Keeps one wefft device per CUDA context, so that compiled kernels outlive their plans. */
#include "cufft/device.h"

#include "common/symbols.h"
#include "cufft/result.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

enum { CUDA_SUCCESS = 0 };

static struct {
    bool started;
    int (*init)(unsigned flags);
    int (*current_context)(void **context);
    int (*set_current_context)(void *context);
    int (*context_id)(void *context, unsigned long long *id);
    int (*context_device)(int *device);
    int (*retain_primary)(void **context, int device);
} cuda;

/* Known by id, since a later context can have the address of a destroyed one. */
typedef struct known_context {
    unsigned long long id;
    wefft_device *device;
    struct known_context *next;
} known_context;

static known_context *known_contexts;
static pthread_mutex_t known_contexts_lock = PTHREAD_MUTEX_INITIALIZER;

static void start_driver(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    cuda.started = library && find_function(library, "cuInit", &cuda.init) &&
                   find_function(library, "cuCtxGetCurrent", &cuda.current_context) &&
                   find_function(library, "cuCtxSetCurrent", &cuda.set_current_context) &&
                   find_function(library, "cuCtxGetId", &cuda.context_id) &&
                   find_function(library, "cuCtxGetDevice", &cuda.context_device) &&
                   find_function(library, "cuDevicePrimaryCtxRetain", &cuda.retain_primary) &&
                   cuda.init(0) == CUDA_SUCCESS;
}

static bool identify_current_context(unsigned long long *id) {
    void *context = NULL;
    return cuda.current_context(&context) == CUDA_SUCCESS && context &&
           cuda.context_id(context, id) == CUDA_SUCCESS;
}

/* As the CUDA runtime does at a thread's first call, or its first after cudaDeviceReset. */
static bool enter_primary_context(void) {
    int device = 0;
    if (cuda.context_device(&device) != CUDA_SUCCESS)
        device = 0;
    void *context = NULL;
    return cuda.retain_primary(&context, device) == CUDA_SUCCESS &&
           cuda.set_current_context(context) == CUDA_SUCCESS;
}

static cufftResult find_or_adopt(unsigned long long id, wefft_device **device) {
    for (const known_context *known = known_contexts; known; known = known->next) {
        if (known->id == id) {
            *device = known->device;
            return CUFFT_SUCCESS;
        }
    }
    known_context *added = malloc(sizeof *added);
    if (!added)
        return CUFFT_ALLOC_FAILED;
    if (wefft_device_adopt_cuda(NULL, device) != WEFFT_OK) {
        free(added);
        return REFUSE(CUFFT_SETUP_FAILED, "%s", wefft_last_error());
    }
    *added = (known_context){id, *device, known_contexts};
    known_contexts = added;
    return CUFFT_SUCCESS;
}

cufftResult current_device(wefft_device **device) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_driver);
    if (!cuda.started)
        return REFUSE(CUFFT_SETUP_FAILED, "no driver for CUDA 12 or later could be started");
    unsigned long long id = 0;
    if (!identify_current_context(&id) &&
        !(enter_primary_context() && identify_current_context(&id)))
        return REFUSE(CUFFT_SETUP_FAILED, "there is no CUDA context, and none could be made");
    pthread_mutex_lock(&known_contexts_lock);
    cufftResult result = find_or_adopt(id, device);
    pthread_mutex_unlock(&known_contexts_lock);
    return result;
}
