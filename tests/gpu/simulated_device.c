/* An H100 in the simulator, so that tests of the public interface reach clusters and chains. A
 * program that is linked with this file, and --wrap=wefft_device_open, can open "simulated". */
#include "api/device.h"
#include "base/error.h"
#include "gpu/drivers/cuda_context.h"
#include "gpu/drivers/nvidia.h"
#include "gpu/guarded.h"
#include "gpu/simulator.h"
#include "runtime/memory_cache.h"

#include <stdlib.h>
#include <string.h>

typedef struct simulated_kernel {
    wf_kernel base;
    host_kernel host;
} simulated_kernel;

static void close_gpu(wf_gpu *gpu) {
    free(gpu);
}

static wefft_status alloc(wf_gpu *gpu, int64_t bytes, const void *contents, void **handle) {
    (void)gpu;
    if (posix_memalign(handle, 256, (size_t)bytes) != 0)
        return WF_OUT_OF_HOST_MEMORY();
    if (contents)
        memcpy(*handle, contents, (size_t)bytes);
    else
        memset(*handle, POISON, (size_t)bytes);
    return WEFFT_OK;
}

static void release(wf_gpu *gpu, void *handle) {
    (void)gpu;
    free(handle);
}

static wefft_status upload(wf_gpu *gpu, wefft_buffer to, const void *from, int64_t bytes) {
    (void)gpu;
    memcpy((char *)to.handle + to.offset, from, (size_t)bytes);
    return WEFFT_OK;
}

static wefft_status download(wf_gpu *gpu, void *to, wefft_buffer from, int64_t bytes) {
    (void)gpu;
    memcpy(to, (char *)from.handle + from.offset, (size_t)bytes);
    return WEFFT_OK;
}

static wefft_status wait_for(wf_gpu *gpu, void *queue) {
    (void)gpu, (void)queue;
    return WEFFT_OK;
}

static wefft_status create_fence(wf_gpu *gpu, void **fence) {
    (void)gpu;
    *fence = NULL;
    return WEFFT_OK;
}

static wefft_status compile(wf_gpu *gpu, const wf_launch *launch, wf_bytes *image,
                            wf_kernel **kernel) {
    (void)image;
    (void)gpu;
    simulated_kernel *loaded = calloc(1, sizeof *loaded);
    if (!loaded)
        return WF_OUT_OF_HOST_MEMORY();
    loaded->base.bytes = 1 << 20;
    loaded->host = host_kernel_compile(launch);
    *kernel = &loaded->base;
    return WEFFT_OK;
}

static void unload(wf_gpu *gpu, wf_kernel *kernel) {
    (void)gpu;
    host_kernel_free(&((simulated_kernel *)kernel)->host);
    free(kernel);
}

static double widened(const wf_command *command, wf_real value) {
    return command->real_bytes == sizeof(double) ? value.f64 : value.f32;
}

static void bind(kernel_arguments *arguments, int number, wefft_buffer buffer) {
    arguments->buffers[number] = buffer.handle;
    arguments->offsets[number] = buffer.offset;
}

static const char *run_command(const wf_command *command, const wf_run *run) {
    static random_stream random;
    kernel_arguments arguments = {.tables = command->tables,
                                  .count = command->count,
                                  .scale = widened(command, command->scale)};
    for (int slot = 0; slot < command->slot_count; slot++)
        bind(&arguments, slot, run->data[slot]);
    bind(&arguments, INPUT_IMAG, run->in_imag);
    bind(&arguments, OUTPUT_IMAG, run->out_imag);
    for (int i = 0; i < command->parameter_count; i++)
        arguments.parameters[i] = widened(command, run->parameters[i]);
    wefft_buffer counters = run->data[WF_SCRATCH_B];
    if (counters.handle)
        memset((char *)counters.handle + counters.offset, 0, (size_t)command->cleared_bytes);
    wf_launch launch = {.blocks = command->blocks,
                        .threads = command->threads,
                        .cluster = command->cluster,
                        .local_bytes = command->local_bytes,
                        .cleared_bytes = command->cleared_bytes};
    return simulate_launch(&launch, &((simulated_kernel *)command->kernel)->host, &arguments, 0,
                           &random);
}

static wefft_status enqueue(wf_gpu *gpu, const wf_command *commands, int count, const wf_run *run) {
    (void)gpu;
    for (int i = 0; i < count; i++) {
        const char *fault = run_command(&commands[i], run);
        if (fault)
            return WF_FAIL(WEFFT_ERROR_DRIVER, "launch %d: %s", i + 1, fault);
    }
    return WEFFT_OK;
}

static const wf_driver DRIVER = {.name = "simulated",
                                 .dialect = &host_dialect,
                                 .close = close_gpu,
                                 .alloc = alloc,
                                 .free = release,
                                 .upload = upload,
                                 .download = download,
                                 .wait = wait_for,
                                 .compile = compile,
                                 .unload = unload,
                                 .create_fence = create_fence,
                                 .destroy_fence = release,
                                 .enqueue = enqueue};

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
wefft_status __real_wefft_device_open(const char *name, wefft_device **device);
wefft_status __wrap_wefft_device_open(const char *name, wefft_device **device);

wefft_status __wrap_wefft_device_open(const char *name, wefft_device **device) {
    if (strcmp(name, DRIVER.name) != 0)
        return __real_wefft_device_open(name, device);
    wf_cuda *room = calloc(1, sizeof *room); /* so that a test can lend it a mock BLAS */
    if (!room)
        return WF_OUT_OF_HOST_MEMORY();
    wf_gpu *gpu = (wf_gpu *)room;
    *gpu = (wf_gpu){.driver = &DRIVER,
                    .name = "simulated",
                    .description = "an H100 in the simulator",
                    .max_blocks = INT32_MAX};
    wf_nvidia_limits(90, &gpu->limits);
    *device = calloc(1, sizeof **device);
    atomic_init(&(*device)->holders, 1);
    (*device)->gpu = gpu;
    gpu->compiler = (wf_compiler){.options = "", .version = "the host's"};
    return wf_cache_attach(gpu, &(wf_disk){.mode = WF_DISK_OFF});
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
