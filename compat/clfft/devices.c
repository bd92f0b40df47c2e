/* Keeps one wefft device open for each context, so that compiled kernels outlive their plans: a
 * change to any setting makes the plan anew. */
#include "clfft/devices.h"

#include "clfft/status.h"

#include <pthread.h>
#include <stdlib.h>

/* The device retains the context, so no later context can have its address. */
typedef struct kept_device {
    cl_context context;
    cl_device_id id;
    wefft_device *device;
    struct kept_device *next;
} kept_device;

static kept_device *kept_devices;
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
/* Shared by the threads that plan; closing takes it alone. */
static pthread_rwlock_t use_lock = PTHREAD_RWLOCK_INITIALIZER;

static clfftStatus find_or_adopt(cl_context context, cl_device_id id, wefft_device **device) {
    for (const kept_device *kept = kept_devices; kept; kept = kept->next) {
        if (kept->context == context && kept->id == id) {
            *device = kept->device;
            return CLFFT_SUCCESS;
        }
    }
    TRY(logged_status_of(wefft_device_adopt_opencl(context, id, device)));
    kept_device *added = malloc(sizeof *added);
    if (!added) {
        wefft_device_close(*device);
        return CLFFT_OUT_OF_HOST_MEMORY;
    }
    *added = (kept_device){context, id, *device, kept_devices};
    kept_devices = added;
    return CLFFT_SUCCESS;
}

clfftStatus device_plan(cl_context context, cl_device_id id, const wefft_problem *problem,
                        wefft_plan **plan) {
    wefft_device *device = NULL;
    pthread_rwlock_rdlock(&use_lock);
    pthread_mutex_lock(&list_lock);
    clfftStatus status = find_or_adopt(context, id, &device);
    pthread_mutex_unlock(&list_lock);
    if (status == CLFFT_SUCCESS)
        status = status_of(compat_plan_create(LAYER, device, problem, plan));
    pthread_rwlock_unlock(&use_lock);
    return status;
}

void devices_close(void) {
    pthread_rwlock_wrlock(&use_lock);
    while (kept_devices) {
        kept_device *closed = kept_devices;
        kept_devices = closed->next;
        wefft_device_close(closed->device);
        free(closed);
    }
    pthread_rwlock_unlock(&use_lock);
}
