/* A CUDA device as a place to race: one stream, its events, and graphs for short problems. */
#include "backend.h"
#include "library.h"
#include "pipelines/helper.h"

#include <stdlib.h>
#include <string.h>

enum { STREAM_NON_BLOCKING = 1, CAPTURE_MODE_RELAXED = 2 };

static struct {
    int (*error_name)(int result, const char **name);
    int (*device_get)(int *device, int ordinal);
    int (*context_retain)(void **context, int device);
    int (*context_release)(int device);
    int (*context_set)(void *context);
    int (*context_wait)(void);
    int (*stream_create)(void **stream, unsigned flags);
    int (*stream_destroy)(void *stream);
    int (*copy)(unsigned long long to, unsigned long long from, size_t bytes, void *stream);
    int (*event_create)(void **event, unsigned flags);
    int (*event_destroy)(void *event);
    int (*event_record)(void *event, void *stream);
    int (*event_elapsed)(float *milliseconds, void *start, void *end);
    int (*capture_begin)(void *stream, int mode);
    int (*capture_end)(void *stream, void **graph);
    int (*graph_instantiate)(void **executable, void *graph, unsigned long long flags);
    int (*graph_destroy)(void *graph);
    int (*executable_launch)(void *executable, void *stream);
    int (*executable_destroy)(void *executable);
} cuda;

static const bench_symbol symbols[] = {
    {"cuGetErrorName", &cuda.error_name},
    {"cuDeviceGet", &cuda.device_get},
    {"cuDevicePrimaryCtxRetain", &cuda.context_retain},
    {"cuDevicePrimaryCtxRelease_v2", &cuda.context_release},
    {"cuCtxSetCurrent", &cuda.context_set},
    {"cuCtxSynchronize", &cuda.context_wait},
    {"cuStreamCreate", &cuda.stream_create},
    {"cuStreamDestroy_v2", &cuda.stream_destroy},
    {"cuMemcpyDtoDAsync_v2", &cuda.copy},
    {"cuEventCreate", &cuda.event_create},
    {"cuEventDestroy_v2", &cuda.event_destroy},
    {"cuEventRecord", &cuda.event_record},
    {"cuEventElapsedTime", &cuda.event_elapsed},
    {"cuStreamBeginCapture_v2", &cuda.capture_begin},
    {"cuStreamEndCapture", &cuda.capture_end},
    {"cuGraphInstantiateWithFlags", &cuda.graph_instantiate},
    {"cuGraphDestroy", &cuda.graph_destroy},
    {"cuGraphLaunch", &cuda.executable_launch},
    {"cuGraphExecDestroy", &cuda.executable_destroy},
    {NULL, NULL},
};

static void *context;
static void *events[BENCH_MAX_MARKS];

bool bench_cuda_check(int result, const char *action, message *error) {
    if (result == 0)
        return true;
    const char *name = NULL;
    cuda.error_name(result, &name);
    return FAIL(error, "%s: %s (%d)", action, name ? name : "CUDA error", result);
}

static bool enter_thread(message *error) {
    return bench_cuda_check(cuda.context_set(context), "setting the context", error);
}

/* wefft uses the primary context, as do the peers through the CUDA runtime. */
static bool open_cuda(bench_site *site, message *error) {
    static const char *const files[] = {"libcuda.so.1", NULL};
    const char *colon = strchr(wefft_device_name(site->device), ':');
    int ordinal = colon ? (int)strtol(colon + 1, NULL, 10) : 0;
    bool ok = bench_library_load(files, symbols, error) &&
              bench_cuda_check(cuda.device_get(&site->cuda_device, ordinal), "finding the device",
                               error) &&
              bench_cuda_check(cuda.context_retain(&context, site->cuda_device),
                               "getting a context", error) &&
              enter_thread(error) &&
              bench_cuda_check(cuda.stream_create(&site->queue, STREAM_NON_BLOCKING),
                               "making a stream", error);
    for (int i = 0; ok && i < BENCH_MAX_MARKS; i++)
        ok = bench_cuda_check(cuda.event_create(&events[i], 0), "making an event", error);
    return ok;
}

static void close_cuda(bench_site *site) {
    for (int i = 0; i < BENCH_MAX_MARKS && events[i]; i++) {
        cuda.event_destroy(events[i]);
        events[i] = NULL;
    }
    if (site->queue)
        cuda.stream_destroy(site->queue);
    if (context)
        cuda.context_release(site->cuda_device);
    context = NULL;
}

static unsigned long long address_of(wefft_buffer buffer) {
    return (uintptr_t)buffer.handle + (unsigned long long)buffer.offset;
}

static bool copy(const bench_site *site, wefft_buffer to, wefft_buffer from, int64_t bytes,
                 message *error) {
    return bench_cuda_check(cuda.copy(address_of(to), address_of(from), (size_t)bytes, site->queue),
                            "copying", error);
}

/* The whole context, since uploads and the peers' tables travel on other streams. */
static bool wait_for_context(const bench_site *site, message *error) {
    (void)site;
    return bench_cuda_check(cuda.context_wait(), "waiting for the device", error);
}

static bool mark(const bench_site *site, int index, message *error) {
    return bench_cuda_check(cuda.event_record(events[index], site->queue), "recording an event",
                            error);
}

static bool seconds_after_mark(int index, double *seconds, message *error) {
    float milliseconds = 0;
    int result = cuda.event_elapsed(&milliseconds, events[index], events[index + 1]);
    *seconds = 1e-3 * milliseconds;
    return bench_cuda_check(result, "reading an event", error);
}

static bool begin_graph(const bench_site *site, message *error) {
    return bench_cuda_check(cuda.capture_begin(site->queue, CAPTURE_MODE_RELAXED),
                            "starting a graph", error);
}

static bool end_graph(const bench_site *site, void **recording, message *error) {
    void *graph = NULL;
    if (!bench_cuda_check(cuda.capture_end(site->queue, &graph), "capturing a graph", error))
        return false;
    int result = cuda.graph_instantiate(recording, graph, 0);
    cuda.graph_destroy(graph);
    return bench_cuda_check(result, "instantiating a graph", error);
}

static bool launch_graph(const bench_site *site, void *recording, message *error) {
    return bench_cuda_check(cuda.executable_launch(recording, site->queue), "launching a graph",
                            error);
}

static void destroy_graph(void *recording) {
    cuda.executable_destroy(recording);
}

/* Once the drop-in is loaded, the loader would give it for cuFFT's name too. */
static const char *const peer_names[] = {"cufft", "cufft-dropin", "vkfft", NULL};
static const bench_device_clock event_clock = {mark, seconds_after_mark};
static const bench_recorder graphs = {begin_graph, end_graph, launch_graph, destroy_graph};

const bench_backend bench_cuda_backend = {
    .name = "cuda",
    .peer_names = peer_names,
    .plans_ahead = true,
    .rounds = 7,
    /* Long enough that the microsecond or two around a pair of events is under 1%. */
    .sample_seconds = 300e-6,
    .copy = copy,
    .wait = wait_for_context,
    .open = open_cuda,
    .close = close_cuda,
    .enter_thread = enter_thread,
    .clock = &event_clock,
    .recorder = &graphs,
    .helpers = &bench_cuda_helpers,
};
