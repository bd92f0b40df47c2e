/* The OpenCL driver: memory, kernels and launches within a context. OpenCL keeps a released object
 * alive for the commands that use it, so nothing here waits before a release. */
#include "base/error.h"
#include "gpu/drivers/opencl_context.h"

#include <pthread.h>
#include <stdlib.h>

/* What a built program is taken to cost: asking for its size makes PoCL compile it again. */
enum { PROGRAM_BYTES = 256 << 10 };

typedef struct opencl_kernel {
    wf_kernel kernel;
    wf_cl_program program;
    wf_cl_kernel handle;
    pthread_mutex_t lock; /* the handle holds its arguments from their setting to the launch */
} opencl_kernel;

static const wf_opencl *opencl_of(const wf_gpu *gpu) {
    return (const wf_opencl *)gpu;
}

/* ---- Memory ---- */

static wefft_status alloc(wf_gpu *gpu, int64_t bytes, const void *contents, void **handle) {
    const wf_opencl *cl = opencl_of(gpu);
    uint64_t flags = WF_CL_MEM_READ_WRITE | (contents ? WF_CL_MEM_COPY_HOST_PTR : 0);
    int32_t result = WF_CL_SUCCESS;
    *handle = cl->api.create_buffer(cl->context, flags, (size_t)bytes, (void *)contents, &result);
    return wf_opencl_check(result, "allocate");
}

static void free_memory(wf_gpu *gpu, void *handle) {
    (void)opencl_of(gpu)->api.release_memory(handle);
}

static wefft_status measure(wf_gpu *gpu, void *handle, int64_t *bytes) {
    const wf_opencl *cl = opencl_of(gpu);
    size_t size = 0;
    void *context = NULL;
    int32_t result = cl->api.memory_info(handle, WF_CL_MEM_SIZE, sizeof size, &size, NULL);
    if (result == WF_CL_SUCCESS)
        result = cl->api.memory_info(handle, WF_CL_MEM_CONTEXT, sizeof context, &context, NULL);
    WF_TRY(wf_opencl_check(result, "inspect the buffer"));
    if (context != cl->context)
        return WF_INVALID("the buffer belongs to another OpenCL context");
    *bytes = (int64_t)size;
    return WEFFT_OK;
}

static wefft_status wait_for_queue(wf_gpu *gpu, void *queue) {
    const wf_opencl *cl = opencl_of(gpu);
    return wf_opencl_check(cl->api.finish(queue ? queue : cl->queue), "finish the queue's work");
}

/* A blocking write promises only that `from` is free again, hence the wait. */
static wefft_status upload(wf_gpu *gpu, wefft_buffer to, const void *from, int64_t bytes) {
    const wf_opencl *cl = opencl_of(gpu);
    int32_t result = cl->api.write(cl->queue, to.handle, WF_CL_TRUE, (size_t)to.offset,
                                   (size_t)bytes, from, 0, NULL, NULL);
    WF_TRY(wf_opencl_check(result, "upload"));
    return wait_for_queue(gpu, NULL);
}

static wefft_status download(wf_gpu *gpu, void *to, wefft_buffer from, int64_t bytes) {
    const wf_opencl *cl = opencl_of(gpu);
    int32_t result = cl->api.read(cl->queue, from.handle, WF_CL_TRUE, (size_t)from.offset,
                                  (size_t)bytes, to, 0, NULL, NULL);
    return wf_opencl_check(result, "download");
}

/* ---- Kernels ---- */

static void append_log(const wf_opencl *cl, wf_cl_program program, const char *name) {
    size_t bytes = 0;
    (void)cl->api.build_info(program, cl->device, WF_CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (log)
        (void)cl->api.build_info(program, cl->device, WF_CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    wf_set_error("%s: %s\n%s", name, wefft_last_error(), log ? log : "");
    free(log);
}

/* From the image, or from the source if that is empty. */
static wefft_status build(const wf_opencl *cl, const wf_launch *launch, wf_slice image,
                          opencl_kernel *loaded) {
    const char *source = launch->source;
    const unsigned char *binary = (const unsigned char *)image.data;
    int32_t result = WF_CL_SUCCESS;
    loaded->program = image.size ? cl->api.restore_program(cl->context, 1, &cl->device, &image.size,
                                                           &binary, NULL, &result)
                                 : cl->api.create_program(cl->context, 1, &source, NULL, &result);
    WF_TRY(wf_opencl_check(result, "create a program"));
    result = cl->api.build(loaded->program, 1, &cl->device, cl->gpu.compiler.options, NULL, NULL);
    if (result != WF_CL_SUCCESS) {
        wefft_status status = wf_opencl_check(result, "build the kernel");
        append_log(cl, loaded->program, launch->name);
        return status;
    }
    loaded->handle = cl->api.create_kernel(loaded->program, launch->name, &result);
    WF_TRY(wf_opencl_check(result, "find a kernel in its program"));

    size_t threads = 0;
    result = cl->api.group_info(loaded->handle, cl->device, WF_CL_KERNEL_WORK_GROUP_SIZE,
                                sizeof threads, &threads, NULL);
    if ((size_t)launch->threads > threads && !cl->understates_group_size)
        loaded->kernel.fit = WF_BLOCK_TOO_LARGE;
    return wf_opencl_check(result, "get a kernel's group size");
}

static wefft_status build_safely(const wf_opencl *cl, const wf_launch *launch, wf_slice image,
                                 opencl_kernel *loaded) {
    static pthread_mutex_t compiler = PTHREAD_MUTEX_INITIALIZER;
    if (!cl->builds_one_at_a_time)
        return build(cl, launch, image, loaded);
    pthread_mutex_lock(&compiler);
    wefft_status status = build(cl, launch, image, loaded);
    pthread_mutex_unlock(&compiler);
    return status;
}

static void unload(wf_gpu *gpu, wf_kernel *kernel) {
    const wf_opencl *cl = opencl_of(gpu);
    opencl_kernel *loaded = (opencl_kernel *)kernel;
    if (loaded->handle)
        (void)cl->api.release_kernel(loaded->handle);
    if (loaded->program)
        (void)cl->api.release_program(loaded->program);
    pthread_mutex_destroy(&loaded->lock);
    free(loaded);
}

static wefft_status load(wf_gpu *gpu, const wf_launch *launch, wf_slice image, wf_kernel **kernel) {
    opencl_kernel *loaded = calloc(1, sizeof *loaded);
    if (!loaded || pthread_mutex_init(&loaded->lock, NULL) != 0) {
        free(loaded);
        return WF_OUT_OF_HOST_MEMORY();
    }
    loaded->kernel.bytes = PROGRAM_BYTES;
    wefft_status status = build_safely(opencl_of(gpu), launch, image, loaded);
    if (status == WEFFT_OK)
        *kernel = &loaded->kernel;
    else
        unload(gpu, &loaded->kernel);
    return status;
}

/* A program has a binary for each device of its context, which may be the caller's. Not every
 * driver lets the others be left out. */
static void fetch_binary(const wf_opencl *cl, wf_cl_program program, wf_bytes *image) {
    enum { MOST_DEVICES = 64 };
    const wf_opencl_api *api = &cl->api;
    void *devices[MOST_DEVICES] = {0};
    size_t sizes[MOST_DEVICES] = {0};
    char *binaries[MOST_DEVICES] = {0};
    uint32_t count = 0;
    if (api->program_info(program, WF_CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL) ||
        count > MOST_DEVICES ||
        api->program_info(program, WF_CL_PROGRAM_DEVICES, count * sizeof *devices, devices, NULL) ||
        api->program_info(program, WF_CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL))
        return;
    bool fetched = true;
    for (uint32_t i = 0; i < count; i++) {
        binaries[i] = malloc(sizes[i] + 1);
        fetched &= binaries[i] != NULL;
    }
    fetched =
        fetched && api->program_info(program, WF_CL_PROGRAM_BINARIES, count * sizeof *binaries,
                                     binaries, NULL) == WF_CL_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        if (fetched && devices[i] == cl->device && !image->data)
            *image = (wf_bytes){.data = binaries[i], .size = sizes[i], .capacity = sizes[i]};
        else
            free(binaries[i]);
    }
}

static wefft_status compile(wf_gpu *gpu, const wf_launch *launch, wf_bytes *image,
                            wf_kernel **kernel) {
    WF_TRY(load(gpu, launch, (wf_slice){0}, kernel));
    if (image)
        fetch_binary(opencl_of(gpu), ((opencl_kernel *)*kernel)->program, image);
    return WEFFT_OK;
}

/* ---- Execution ---- */

/* A fence is the event at the end of its latest run, or NULL before the first. */
static wefft_status create_fence(wf_gpu *gpu, void **fence) {
    (void)gpu;
    *fence = NULL;
    return WEFFT_OK;
}

static void destroy_fence(wf_gpu *gpu, void *fence) {
    if (fence)
        (void)opencl_of(gpu)->api.release_event(fence);
}

/* The commands of one run. Each waits for `events`, and then puts its own in their place. */
typedef struct chain {
    const wf_opencl *cl;
    wf_cl_queue queue;
    bool out_of_order;
    bool signals; /* the next command makes an event, which costs time */
    uint32_t count;
    wf_cl_event events[2]; /* held; at first, one for the caller's events and one for the fence */
    wf_cl_event next;
} chain;

static const wf_cl_event *awaited(const chain *links) {
    return links->count > 0 ? links->events : NULL;
}

static wf_cl_event *signalled(chain *links) {
    return links->signals ? &links->next : NULL;
}

static void release_events(chain *links) {
    while (links->count > 0)
        (void)links->cl->api.release_event(links->events[--links->count]);
}

/* Follows each command, with its result. */
static wefft_status advance(chain *links, int32_t result, const char *action) {
    WF_TRY(wf_opencl_check(result, action));
    release_events(links);
    if (links->signals)
        links->events[links->count++] = links->next;
    return WEFFT_OK;
}

static wefft_status use_callers_queue(chain *links, wf_cl_queue queue) {
    const wf_opencl *cl = links->cl;
    void *context = NULL;
    void *device = NULL;
    uint64_t properties = 0;
    int32_t result = cl->api.queue_info(queue, WF_CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    if (result == WF_CL_SUCCESS)
        result = cl->api.queue_info(queue, WF_CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    if (result == WF_CL_SUCCESS)
        result =
            cl->api.queue_info(queue, WF_CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    WF_TRY(wf_opencl_check(result, "inspect args.queue"));
    if (context != cl->context || device != cl->device)
        return WF_INVALID("args.queue belongs to another OpenCL %s than the plan",
                          context != cl->context ? "context" : "device");
    links->queue = queue;
    links->out_of_order = (properties & WF_CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
    return WEFFT_OK;
}

static wefft_status begin_chain(chain *links, const wf_run *run) {
    const wf_opencl_api *api = &links->cl->api;
    if (run->queue)
        WF_TRY(use_callers_queue(links, run->queue));
    if (run->wait_count > 0) {
        int32_t result = api->mark(links->queue, (uint32_t)run->wait_count,
                                   (const wf_cl_event *)run->wait_events, &links->events[0]);
        WF_TRY(wf_opencl_check(result, "wait for args.wait_events"));
        links->count = 1;
    }
    if (run->fence && *run->fence) {
        (void)api->retain_event(*run->fence);
        links->events[links->count++] = *run->fence;
    }
    return WEFFT_OK;
}

static wefft_status clear_scratch(chain *links, wefft_buffer scratch, int64_t bytes) {
    static const uint32_t ZERO = 0;
    int32_t result = links->cl->api.fill(links->queue, scratch.handle, &ZERO, sizeof ZERO,
                                         (size_t)scratch.offset, (size_t)bytes, links->count,
                                         awaited(links), signalled(links));
    return advance(links, result, "clear the workspace");
}

static wefft_status launch_kernel(chain *links, const wf_command *command, const wf_run *run) {
    const wf_opencl_api *api = &links->cl->api;
    opencl_kernel *kernel = (opencl_kernel *)command->kernel;
    size_t group = (size_t)command->threads;
    size_t items = group * (size_t)command->blocks;
    wf_arguments arguments;
    wf_list_arguments(command, run, &arguments);

    int32_t result = WF_CL_SUCCESS;
    pthread_mutex_lock(&kernel->lock);
    for (int i = 0; i < arguments.count && result == WF_CL_SUCCESS; i++)
        result =
            api->set_argument(kernel->handle, (uint32_t)i, arguments.sizes[i], arguments.values[i]);
    if (result == WF_CL_SUCCESS)
        result = api->launch(links->queue, kernel->handle, 1, NULL, &items, &group, links->count,
                             awaited(links), signalled(links));
    pthread_mutex_unlock(&kernel->lock);
    return advance(links, result, "launch a kernel");
}

static wefft_status launch_all(chain *links, const wf_command *commands, int count,
                               const wf_run *run) {
    for (int i = 0; i < count; i++) {
        links->signals = links->out_of_order;
        if (commands[i].cleared_bytes > 0)
            WF_TRY(clear_scratch(links, run->data[WF_SCRATCH_B], commands[i].cleared_bytes));
        links->signals |= i == count - 1 && (run->fence || run->done_event);
        WF_TRY(launch_kernel(links, &commands[i], run));
    }
    return WEFFT_OK;
}

static wefft_status mark_end(chain *links) {
    links->signals = true;
    int32_t result =
        links->cl->api.mark(links->queue, links->count, awaited(links), signalled(links));
    return advance(links, result, "mark the end of a run");
}

/* Hands out the last kernel's own event, which unlike a marker can be profiled. A run that failed
 * gets a marker for the fence, since its earlier launches still use the workspace. */
static wefft_status end_chain(chain *links, const wf_run *run, bool succeeded, bool launched) {
    const wf_opencl_api *api = &links->cl->api;
    if (!succeeded || !launched)
        WF_TRY(mark_end(links));
    wf_cl_event end = links->events[0];
    if (run->fence) {
        (void)api->retain_event(end);
        if (*run->fence)
            (void)api->release_event(*run->fence);
        *run->fence = end;
    }
    /* Another queue may wait only for an event that has been flushed, and the caller cannot flush
     * the default queue. */
    if (run->fence || !run->queue)
        WF_TRY(wf_opencl_check(api->flush(links->queue), "flush the queue"));
    if (succeeded && run->done_event) {
        (void)api->retain_event(end);
        *run->done_event = end;
    }
    return WEFFT_OK;
}

static wefft_status enqueue(wf_gpu *gpu, const wf_command *commands, int count, const wf_run *run) {
    chain links = {.cl = opencl_of(gpu), .queue = opencl_of(gpu)->queue};
    WF_TRY(begin_chain(&links, run));
    wefft_status status = launch_all(&links, commands, count, run), ended = WEFFT_OK;
    if (run->fence || run->done_event)
        ended = end_chain(&links, run, status == WEFFT_OK, count > 0);
    release_events(&links);
    return status == WEFFT_OK ? ended : status;
}

const wf_driver wf_opencl_driver = {
    .name = "opencl",
    .dialect = &wf_opencl_dialect,
    .takes_events = true,
    .open = wf_opencl_open,
    .adopt = wf_opencl_adopt,
    .close = wf_opencl_close,
    .alloc = alloc,
    .free = free_memory,
    .measure = measure,
    .upload = upload,
    .download = download,
    .wait = wait_for_queue,
    .compile = compile,
    .load = load,
    .unload = unload,
    .create_fence = create_fence,
    .destroy_fence = destroy_fence,
    .enqueue = enqueue,
};
