/* The CUDA and HIP drivers: memory, kernels and launches within a context. */
#include "base/error.h"
#include "gpu/drivers/code_object.h"
#include "gpu/drivers/hip_context.h"

#include <stdlib.h>
#include <string.h>

enum { PORTABLE_CLUSTER = 8 };

typedef struct cuda_kernel {
    wf_kernel kernel;
    wf_cu_module module; /* NULL on a named target */
    wf_cu_function function;
    char *image; /* HIP goes on reading it */
} cuda_kernel;

static const wf_cuda *cuda_of(const wf_gpu *gpu) {
    return (const wf_cuda *)gpu;
}

static wf_cu_address address_of(wefft_buffer buffer) {
    return (uintptr_t)buffer.handle + (wf_cu_address)buffer.offset;
}

/* ---- Memory ---- */

/* A copy from pageable memory can return before its data lands, hence the wait. */
static wefft_status copy_in(const wf_cuda *cuda, wf_cu_address to, const void *from, int64_t bytes,
                            wf_cu_stream stream) {
    WF_TRY(wf_cuda_check(cuda, cuda->api.upload(to, from, (size_t)bytes, stream), "upload"));
    return wf_cuda_check(cuda, cuda->api.synchronize(stream), "finish an upload");
}

static wefft_status alloc(wf_gpu *gpu, int64_t bytes, const void *contents, void **handle) {
    const wf_cuda *cuda = cuda_of(gpu);
    wf_cuda_visit visit;
    WF_TRY(wf_cuda_enter(cuda, WF_CUDA_SET_UP, &visit));
    wf_cu_address address = 0;
    wefft_status status = wf_cuda_check(cuda, cuda->api.alloc(&address, (size_t)bytes), "allocate");
    if (status == WEFFT_OK && contents) {
        status = copy_in(cuda, address, contents, bytes, cuda->table_stream);
        if (status != WEFFT_OK)
            (void)cuda->api.free(address);
    }
    wf_cuda_leave(cuda, visit);
    if (status == WEFFT_OK)
        *handle = (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
    return status;
}

/* CUDA waits for work in flight before it frees memory or unloads a module. Waiting for the
 * context here would ruin any capture that is under way. */
static void free_memory(wf_gpu *gpu, void *handle) {
    const wf_cuda *cuda = cuda_of(gpu);
    wf_cuda_visit visit;
    if (wf_cuda_enter(cuda, WF_CUDA_SET_UP, &visit) != WEFFT_OK)
        return;
    (void)cuda->api.free((uintptr_t)handle);
    wf_cuda_leave(cuda, visit);
}

static wefft_status alloc_pinned(wf_gpu *gpu, int64_t bytes, void **memory) {
    const wf_cuda *cuda = cuda_of(gpu);
    wf_cuda_visit visit;
    WF_TRY(wf_cuda_enter(cuda, WF_CUDA_SET_UP, &visit));
    wf_cu_result result = cuda->api.alloc_pinned(memory, (size_t)bytes);
    wf_cuda_leave(cuda, visit);
    return wf_cuda_check(cuda, result, "allocate pinned memory");
}

static void free_pinned(wf_gpu *gpu, void *memory) {
    const wf_cuda *cuda = cuda_of(gpu);
    wf_cuda_visit visit;
    if (wf_cuda_enter(cuda, WF_CUDA_SET_UP, &visit) != WEFFT_OK)
        return;
    (void)cuda->api.free_pinned(memory);
    wf_cuda_leave(cuda, visit);
}

static wefft_status upload(wf_gpu *gpu, wefft_buffer to, const void *from, int64_t bytes) {
    const wf_cuda *cuda = cuda_of(gpu);
    wf_cuda_visit visit;
    WF_TRY(wf_cuda_enter(cuda, WF_CUDA_SET_UP, &visit));
    wefft_status status = copy_in(cuda, address_of(to), from, bytes, NULL);
    wf_cuda_leave(cuda, visit);
    return status;
}

static wefft_status download(wf_gpu *gpu, void *to, wefft_buffer from, int64_t bytes) {
    const wf_cuda *cuda = cuda_of(gpu);
    wf_cuda_visit visit;
    WF_TRY(wf_cuda_enter(cuda, WF_CUDA_SET_UP, &visit));
    wf_cu_result result = cuda->api.download(to, address_of(from), (size_t)bytes);
    wf_cuda_leave(cuda, visit);
    return wf_cuda_check(cuda, result, "download");
}

static wefft_status wait_for_stream(wf_gpu *gpu, void *queue) {
    const wf_cuda *cuda = cuda_of(gpu);
    wf_cuda_visit visit;
    WF_TRY(wf_cuda_enter(cuda, WF_CUDA_SET_UP, &visit));
    wf_cu_result result = cuda->api.synchronize(queue);
    wf_cuda_leave(cuda, visit);
    return wf_cuda_check(cuda, result, "finish the stream's work");
}

/* ---- Kernels ---- */

/* The result points at `attributes`. */
static wf_cu_config launch_config(const wf_command *command, wf_cu_stream stream,
                                  wf_cu_attribute attributes[2]) {
    unsigned count = 0;
    if (command->cluster > 1)
        attributes[count++] =
            (wf_cu_attribute){.id = WF_CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                              .value.cluster = {(unsigned)command->cluster, 1, 1}};
    if (command->early)
        attributes[count++] = (wf_cu_attribute){
            .id = WF_CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, .value.allowed = 1};
    return (wf_cu_config){.grid = {(unsigned)command->blocks, 1, 1},
                          .block = {(unsigned)command->threads, 1, 1},
                          .shared_bytes = (unsigned)command->local_bytes,
                          .stream = stream,
                          .attributes = attributes,
                          .attribute_count = count};
}

/* A partitioned or cut-down card may have no group of multiprocessors that is large enough. */
static bool cluster_fits(const wf_cuda *cuda, wf_cu_function function, const wf_launch *launch) {
    wf_command one_cluster = {.blocks = launch->cluster,
                              .threads = launch->threads,
                              .cluster = launch->cluster,
                              .local_bytes = launch->local_bytes};
    wf_cu_attribute attributes[2];
    wf_cu_config config = launch_config(&one_cluster, cuda->table_stream, attributes);
    int clusters = 0;
    wf_cu_result result =
        cuda->api.active_clusters(&clusters, function, (wf_cu_config_pointer)&config);
    return result == WF_CUDA_SUCCESS ? clusters > 0 : result != WF_CUDA_ERROR_INVALID_CLUSTER_SIZE;
}

static wefft_status opt_in(const wf_cuda *cuda, wf_cu_function function, const wf_launch *launch) {
    if (!cuda->api.set_attribute)
        return WEFFT_OK; /* HIP needs none */
    wf_cu_result result = cuda->api.set_attribute(
        function, WF_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, launch->local_bytes);
    WF_TRY(wf_cuda_check(cuda, result, "give a kernel its shared memory"));
    if (launch->cluster > PORTABLE_CLUSTER)
        result = cuda->api.set_attribute(function,
                                         WF_CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
    return wf_cuda_check(cuda, result, "allow a large cluster");
}

static wefft_status get_attribute(const wf_cuda *cuda, wf_cu_function function, unsigned which,
                                  int *value) {
    return wf_cuda_check(cuda, cuda->api.get_attribute(value, which, function), "inspect a kernel");
}

/* A failed query must not pass for an answer, since the cache would keep it. */
static wefft_status inspect_function(const wf_cuda *cuda, wf_cu_function function,
                                     const wf_launch *launch, wf_kernel *kernel) {
    if (kernel->registers == 0) {
        WF_TRY(get_attribute(cuda, function, WF_CU_FUNC_ATTRIBUTE_NUM_REGS, &kernel->registers));
        WF_TRY(get_attribute(cuda, function, WF_CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
                             &kernel->stack_bytes));
    }
    int threads = 0;
    WF_TRY(get_attribute(cuda, function, WF_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &threads));
    if (launch->threads > threads)
        kernel->fit = WF_BLOCK_TOO_LARGE;
    else if (launch->cluster > 1 && !cluster_fits(cuda, function, launch))
        kernel->fit = WF_CLUSTER_TOO_LARGE;
    return WEFFT_OK;
}

static wefft_status load_function(const wf_cuda *cuda, const char *image, const wf_launch *launch,
                                  cuda_kernel *loaded) {
    wf_cu_module module = NULL;
    WF_TRY(wf_cuda_check(cuda, cuda->api.load_module(&module, image), "load a kernel"));
    loaded->module = module;
    WF_TRY(wf_cuda_check(cuda, cuda->api.find_function(&loaded->function, module, launch->name),
                         "find a kernel in its module"));
    WF_TRY(opt_in(cuda, loaded->function, launch));
    return inspect_function(cuda, loaded->function, launch, &loaded->kernel);
}

static wefft_status load_image(const wf_cuda *cuda, const char *image, const wf_launch *launch,
                               cuda_kernel *loaded) {
    wf_cuda_visit visit;
    WF_TRY(wf_cuda_enter(cuda, WF_CUDA_SET_UP, &visit));
    wefft_status status = load_function(cuda, image, launch, loaded);
    wf_cuda_leave(cuda, visit);
    return status;
}

static void unload(wf_gpu *gpu, wf_kernel *kernel) {
    const wf_cuda *cuda = cuda_of(gpu);
    cuda_kernel *loaded = (cuda_kernel *)kernel;
    wf_cuda_visit visit;
    if (loaded->module && wf_cuda_enter(cuda, WF_CUDA_SET_UP, &visit) == WEFFT_OK) {
        if (cuda->vendor->prepare_unloading)
            cuda->vendor->prepare_unloading(cuda);
        (void)cuda->api.unload_module(loaded->module);
        wf_cuda_leave(cuda, visit);
    }
    free(loaded->image);
    free(loaded);
}

/* A card and its named target both go by the code object, so that they make the same plan. */
static wefft_status load(wf_gpu *gpu, const wf_launch *launch, wf_slice image, wf_kernel **kernel) {
    cuda_kernel *loaded = calloc(1, sizeof *loaded);
    if (loaded)
        loaded->image = calloc(image.size + 1, 1); /* PTX must end with a NUL */
    if (!loaded || !loaded->image) {
        free(loaded);
        return WF_OUT_OF_HOST_MEMORY();
    }
    memcpy(loaded->image, image.data, image.size);
    wf_kernel_needs needs;
    (void)wf_inspect_code_object(image, &needs);
    loaded->kernel = (wf_kernel){.bytes = 2 * (int64_t)image.size, /* here, and on the device */
                                 .registers = needs.registers,
                                 .stack_bytes = needs.stack_bytes};
    wefft_status status =
        gpu->absent ? WEFFT_OK : load_image(cuda_of(gpu), loaded->image, launch, loaded);
    if (status == WEFFT_OK)
        *kernel = &loaded->kernel;
    else
        unload(gpu, &loaded->kernel);
    return status;
}

static wefft_status compile(wf_gpu *gpu, const wf_launch *launch, wf_bytes *image,
                            wf_kernel **kernel) {
    wf_bytes made = {0};
    WF_TRY(cuda_of(gpu)->vendor->compile(cuda_of(gpu), launch, &made));
    wefft_status status = load(gpu, launch, wf_slice_of(&made), kernel);
    if (image)
        *image = made;
    else
        free(made.data);
    return status;
}

/* ---- Execution ---- */

static wefft_status create_fence(wf_gpu *gpu, void **fence) {
    const wf_cuda *cuda = cuda_of(gpu);
    wf_cuda_visit visit;
    WF_TRY(wf_cuda_enter(cuda, WF_CUDA_SET_UP, &visit));
    wf_cu_event event = NULL;
    wf_cu_result result = cuda->api.create_event(&event, WF_CU_EVENT_DISABLE_TIMING);
    wf_cuda_leave(cuda, visit);
    WF_TRY(wf_cuda_check(cuda, result, "create an event"));
    *fence = event;
    return WEFFT_OK;
}

static void destroy_fence(wf_gpu *gpu, void *fence) {
    const wf_cuda *cuda = cuda_of(gpu);
    wf_cuda_visit visit;
    if (wf_cuda_enter(cuda, WF_CUDA_SET_UP, &visit) != WEFFT_OK)
        return;
    (void)cuda->api.destroy_event(fence);
    wf_cuda_leave(cuda, visit);
}

static wf_cu_result launch_kernel(const wf_cuda *cuda, const wf_command *command,
                                  const wf_run *run) {
    wf_cu_function function = ((const cuda_kernel *)command->kernel)->function;
    wf_arguments arguments;
    wf_list_arguments(command, run, &arguments);
    void **values = (void **)arguments.values; /* CUDA only reads them */
    if (command->cluster <= 1 && !command->early)
        return cuda->api.launch(function, (unsigned)command->blocks, 1, 1,
                                (unsigned)command->threads, 1, 1, (unsigned)command->local_bytes,
                                run->queue, values, NULL);
    wf_cu_attribute attributes[2];
    wf_cu_config config = launch_config(command, run->queue, attributes);
    return cuda->api.launch_config((wf_cu_config_pointer)&config, function, values, NULL);
}

static wefft_status launch_all(const wf_cuda *cuda, const wf_command *commands, int count,
                               const wf_run *run) {
    for (int i = 0; i < count; i++) {
        size_t words = (size_t)commands[i].cleared_bytes / sizeof(uint32_t);
        wf_cu_address scratch = address_of(run->data[WF_SCRATCH_B]);
        if (words > 0)
            WF_TRY(wf_cuda_check(cuda, cuda->api.fill_words(scratch, 0, words, run->queue),
                                 "clear the workspace"));
        WF_TRY(wf_cuda_check(cuda, launch_kernel(cuda, &commands[i], run), "launch a kernel"));
    }
    return WEFFT_OK;
}

static wefft_status launch_in_turn(const wf_cuda *cuda, const wf_command *commands, int count,
                                   const wf_run *run) {
    unsigned capture = WF_CU_STREAM_CAPTURE_STATUS_NONE;
    WF_TRY(wf_cuda_check(cuda, cuda->api.capture_status(run->queue, &capture), "use the stream"));
    /* In a graph the event must be an external one, which each replay waits for and records. */
    bool captured = capture != WF_CU_STREAM_CAPTURE_STATUS_NONE;
    if (captured && !cuda->api.record_with_flags)
        return launch_all(cuda, commands, count, run);

    wf_cu_event event = *run->fence;
    unsigned flags = captured ? WF_CU_EVENT_WAIT_EXTERNAL : 0;
    WF_TRY(wf_cuda_check(cuda, cuda->api.wait_event(run->queue, event, flags),
                         "wait for the plan's previous run"));
    wefft_status status = launch_all(cuda, commands, count, run);
    /* After a failure too, since the earlier launches still use the workspace. */
    wf_cu_result recorded =
        captured ? cuda->api.record_with_flags(event, run->queue, WF_CU_EVENT_RECORD_EXTERNAL)
                 : cuda->api.record_event(event, run->queue);
    return status == WEFFT_OK ? wf_cuda_check(cuda, recorded, "record an event") : status;
}

static wefft_status enqueue(wf_gpu *gpu, const wf_command *commands, int count, const wf_run *run) {
    const wf_cuda *cuda = cuda_of(gpu);
    wf_cuda_visit visit;
    WF_TRY(wf_cuda_enter(cuda, WF_CUDA_ENQUEUE, &visit));
    wefft_status status = (run->fence ? launch_in_turn : launch_all)(cuda, commands, count, run);
    wf_cuda_leave(cuda, visit);
    return status;
}

#define SHARED_CALLS                                                                               \
    .close = wf_cuda_close, .alloc = alloc, .free = free_memory, .alloc_pinned = alloc_pinned,     \
    .free_pinned = free_pinned, .upload = upload, .download = download, .wait = wait_for_stream,   \
    .compile = compile, .load = load, .unload = unload, .create_fence = create_fence,              \
    .destroy_fence = destroy_fence, .enqueue = enqueue

const wf_driver wf_cuda_driver = {
    .name = "cuda",
    .dialect = &wf_cuda_dialect,
    .open = wf_cuda_open,
    .adopt = wf_cuda_adopt,
    .open_target = wf_cuda_open_target,
    SHARED_CALLS,
};

const wf_driver wf_hip_driver = {
    .name = "hip",
    .dialect = &wf_hip_dialect,
    .open = wf_hip_open,
    .adopt = wf_hip_adopt,
    .open_target = wf_hip_open_target,
    SHARED_CALLS,
};
