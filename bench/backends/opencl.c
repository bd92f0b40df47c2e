/* An OpenCL device as a place to race: one in-order queue in wefft's context. */
#include "backend.h"
#include "library.h"

enum { MEM_CONTEXT = 0x1106, CONTEXT_DEVICES = 0x1081 };

typedef int32_t info_query(void *object, uint32_t name, size_t capacity, void *value, size_t *size);

static struct {
    info_query *buffer_info, *context_info;
    void *(*queue_create)(void *context, void *device, uint64_t properties, int32_t *result);
    int32_t (*queue_release)(void *queue);
    int32_t (*copy)(void *queue, void *from, void *to, size_t from_offset, size_t to_offset,
                    size_t bytes, uint32_t wait_count, void *const *wait_events, void **done_event);
    int32_t (*finish)(void *queue);
} opencl;

static const bench_symbol symbols[] = {
    {"clGetMemObjectInfo", &opencl.buffer_info},
    {"clGetContextInfo", &opencl.context_info},
    {"clCreateCommandQueue", &opencl.queue_create},
    {"clReleaseCommandQueue", &opencl.queue_release},
    {"clEnqueueCopyBuffer", &opencl.copy},
    {"clFinish", &opencl.finish},
    {NULL, NULL},
};

static bool check(int32_t result, const char *action, message *error) {
    return result == 0 || FAIL(error, "%s: OpenCL error %d", action, (int)result);
}

static bool query_handle(info_query *query, void *object, uint32_t name, void **handle,
                         message *error) {
    return check(query(object, name, sizeof *handle, handle, NULL), "finding the device", error);
}

/* A buffer from wefft leads to the context and the device that wefft chose. */
static bool open_opencl(bench_site *site, message *error) {
    static const char *const files[] = {"libOpenCL.so.1", "libOpenCL.so", NULL};
    if (!bench_library_load(files, symbols, error) ||
        !query_handle(opencl.buffer_info, site->in.handle, MEM_CONTEXT, &site->opencl_context,
                      error) ||
        !query_handle(opencl.context_info, site->opencl_context, CONTEXT_DEVICES,
                      &site->opencl_device, error))
        return false;
    int32_t result = 0;
    site->queue = opencl.queue_create(site->opencl_context, site->opencl_device, 0, &result);
    return check(result, "making a queue", error);
}

static void close_opencl(bench_site *site) {
    if (site->queue)
        opencl.queue_release(site->queue);
}

static bool copy(const bench_site *site, wefft_buffer to, wefft_buffer from, int64_t bytes,
                 message *error) {
    return check(opencl.copy(site->queue, from.handle, to.handle, (size_t)from.offset,
                             (size_t)to.offset, (size_t)bytes, 0, NULL, NULL),
                 "copying", error);
}

static bool finish(const bench_site *site, message *error) {
    return check(opencl.finish(site->queue), "waiting for the device", error);
}

static const char *const peer_names[] = {"vkfft", NULL};

/* Drivers differ in what a marker's timestamp means, so the host's clock is used. */
const bench_backend bench_opencl_backend = {
    .name = "opencl",
    .peer_names = peer_names,
    .plans_ahead = true,
    .rounds = 7,
    /* Long enough that the wait at each end is about 1%. */
    .sample_seconds = 1.5e-3,
    .copy = copy,
    .wait = finish,
    .open = open_opencl,
    .close = close_opencl,
};
