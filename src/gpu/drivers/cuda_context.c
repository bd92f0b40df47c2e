/* Loads the CUDA driver, opens or adopts a context, and reads its device's limits. */
#include "gpu/drivers/cuda_context.h"

#include "base/error.h"
#include "gpu/drivers/library.h"
#include "gpu/drivers/nvidia.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SYMBOL(member, function, suffix, optional, ...)                                            \
    {#function suffix, offsetof(wf_cuda_api, member), optional},
static const wf_symbol SYMBOLS[] = {WF_CUDA_FUNCTIONS(SYMBOL)};

/* The kinds of identity. An address can be used again by a later context, and an id cannot. */
enum { BY_CONTEXT_ID, BY_CONTEXT_ADDRESS, BY_ARCHITECTURE };

/* ---- For CUDA and HIP ---- */

wefft_status wf_cuda_check(const wf_cuda *cuda, wf_cu_result result, const char *action) {
    if (result == WF_CUDA_SUCCESS)
        return WEFFT_OK;
    const char *reason = cuda->vendor->reason_for(cuda, result);
    return WF_FAIL(result == WF_CUDA_ERROR_OUT_OF_MEMORY ? WEFFT_ERROR_OUT_OF_MEMORY
                                                         : WEFFT_ERROR_DRIVER,
                   "%s cannot %s: %s (error %u)", cuda->vendor->name, action,
                   reason ? reason : "no reason given", result);
}

wefft_status wf_cuda_enter(const wf_cuda *cuda, wf_cuda_purpose purpose, wf_cuda_visit *visit) {
    *visit = (wf_cuda_visit){.capture_mode = WF_CU_STREAM_CAPTURE_MODE_RELAXED};
    WF_TRY(cuda->vendor->make_current(cuda, visit));
    if (purpose == WF_CUDA_SET_UP && cuda->api.swap_capture_mode)
        visit->relaxed = cuda->api.swap_capture_mode(&visit->capture_mode) == WF_CUDA_SUCCESS;
    return WEFFT_OK;
}

void wf_cuda_leave(const wf_cuda *cuda, wf_cuda_visit visit) {
    if (visit.relaxed)
        (void)cuda->api.swap_capture_mode(&visit.capture_mode);
    if (visit.switched)
        cuda->vendor->switch_back(cuda, &visit);
}

wefft_status wf_cuda_create_table_stream(wf_cuda *cuda) {
    wf_cuda_visit visit;
    WF_TRY(wf_cuda_enter(cuda, WF_CUDA_SET_UP, &visit));
    wf_cu_result result = cuda->api.create_stream(&cuda->table_stream, WF_CU_STREAM_NON_BLOCKING);
    wf_cuda_leave(cuda, visit);
    return wf_cuda_check(cuda, result, "create a stream");
}

wefft_status wf_cuda_hand_over(wf_cuda *cuda, wefft_status status, wf_gpu **gpu) {
    if (status == WEFFT_OK)
        *gpu = &cuda->gpu;
    else
        wf_cuda_close(&cuda->gpu);
    return status;
}

/* ---- For CUDA alone ---- */

static const char *reason_for(const wf_cuda *cuda, wf_cu_result result) {
    const char *reason = NULL;
    (void)cuda->api.error_string(result, &reason);
    return reason;
}

static wefft_status make_current(const wf_cuda *cuda, wf_cuda_visit *visit) {
    wf_cu_context current = NULL;
    WF_TRY(wf_cuda_check(cuda, cuda->api.current_context(&current), "get the current context"));
    visit->switched = current != cuda->context;
    return visit->switched
               ? wf_cuda_check(cuda, cuda->api.push_context(cuda->context), "enter the context")
               : WEFFT_OK;
}

static void switch_back(const wf_cuda *cuda, const wf_cuda_visit *visit) {
    (void)visit;
    wf_cu_context popped = NULL;
    (void)cuda->api.pop_context(&popped);
}

static wefft_status compile(const wf_cuda *cuda, const wf_launch *launch, wf_bytes *image) {
    return wf_nvrtc_compile(&cuda->compiler, launch->name, launch->source, &image->data,
                            &image->size);
}

static const wf_cuda_vendor NVIDIA = {.name = "CUDA",
                                      .reason_for = reason_for,
                                      .make_current = make_current,
                                      .switch_back = switch_back,
                                      .compile = compile};

/* Without NVRTC the card still runs what was precompiled for its architecture. */
static wefft_status find_compiler(wf_cuda *cuda, int architecture, int driver_major) {
    wf_compiler *facts = &cuda->gpu.compiler;
    wf_nvrtc *nvrtc = &cuda->compiler;
    *nvrtc = (wf_nvrtc){.architecture = architecture, .exact = true};
    wefft_status status = wf_nvrtc_find(architecture, driver_major, nvrtc);
    facts->options = WF_NVRTC_OPTION;
    (void)snprintf(facts->target, sizeof facts->target, "sm_%d", architecture);
    if (!nvrtc->exact)
        (void)snprintf(facts->exact_target, sizeof facts->exact_target, "compute_%d",
                       nvrtc->architecture);
    if (status == WEFFT_OK)
        (void)snprintf(facts->version, sizeof facts->version, "NVRTC %d.%d", nvrtc->major,
                       nvrtc->minor);
    else
        (void)snprintf(facts->absence, sizeof facts->absence, "%s", wefft_last_error());
    return status;
}

static wefft_status load_driver(wf_cuda *cuda) {
    void *library = wf_open_library("libcuda.so.1");
    if (!library)
        return WF_FAIL(WEFFT_ERROR_NO_DEVICE, "no CUDA driver: %s", wefft_last_error());
    WF_TRY(wf_bind_symbols(library, "the CUDA driver", SYMBOLS, sizeof SYMBOLS / sizeof *SYMBOLS,
                           &cuda->api));
    return wf_cuda_check(cuda, cuda->api.init(0), "start") == WEFFT_OK ? WEFFT_OK
                                                                       : WEFFT_ERROR_NO_DEVICE;
}

/* 0 for an attribute that is newer than the driver. */
static int attribute(const wf_cuda *cuda, unsigned which) {
    int value = 0;
    return cuda->api.device_attribute(&value, which, cuda->device) == WF_CUDA_SUCCESS ? value : 0;
}

/* Before CUDA 12.3 a stream capture cannot record an early launch. */
static bool graphs_can_launch_early(const wf_cuda *cuda) {
    int version = 0;
    return cuda->compiler.architecture >= 90 &&
           cuda->api.driver_version(&version) == WF_CUDA_SUCCESS && version >= 12030;
}

/* NVRTC 11.8 compiles for sm_90, but has no relaxed barrier for a cluster. */
static int largest_cluster(const wf_nvrtc *nvrtc) {
    return nvrtc->major == 11 ? 1 : wf_nvidia_cluster(nvrtc->architecture);
}

static void read_limits(wf_cuda *cuda) {
    bool has_clusters = attribute(cuda, WF_CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH) &&
                        cuda->api.launch_config && cuda->api.active_clusters;
    cuda->gpu.limits = (wf_limits){
        .tile_bytes = attribute(cuda, WF_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
        .fp64 = true,
        .threads = attribute(cuda, WF_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .lanes = attribute(cuda, WF_CU_DEVICE_ATTRIBUTE_WARP_SIZE),
        .processors = attribute(cuda, WF_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .processor_bytes =
            attribute(cuda, WF_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
        .cache_bytes = attribute(cuda, WF_CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
        .cluster = has_clusters ? largest_cluster(&cuda->compiler) : 1,
        .early_launch = has_clusters && graphs_can_launch_early(cuda),
        .prefetch = true};
    if (cuda->compiler.architecture >= 70) /* which brought releasing and acquiring accesses */
        cuda->gpu.limits.chain_bytes = wf_nvidia_chain_bytes(&cuda->gpu.limits);
}

static int device_index(const wf_cuda *cuda) {
    int device = 0;
    for (int index = 0; cuda->api.device(&device, index) == WF_CUDA_SUCCESS; index++)
        if (device == cuda->device)
            return index;
    return 0;
}

/* Everything that follows from the device alone. */
static wefft_status inspect_device(wf_cuda *cuda) {
    char model[128] = "";
    size_t memory = 0;
    int version = 0;
    WF_TRY(wf_cuda_check(cuda, cuda->api.driver_version(&version), "get its version"));
    WF_TRY(wf_cuda_check(cuda, cuda->api.device_name(model, sizeof model - 1, cuda->device),
                         "get the device's name"));
    WF_TRY(wf_cuda_check(cuda, cuda->api.device_memory(&memory, cuda->device),
                         "get the device's memory"));
    int architecture = 10 * attribute(cuda, WF_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                       attribute(cuda, WF_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    bool compiles = find_compiler(cuda, architecture, version / 1000) == WEFFT_OK;
    read_limits(cuda);
    (void)wf_nvidia_limits(architecture, &cuda->gpu.target_limits);

    wf_gpu *gpu = &cuda->gpu;
    (void)snprintf(gpu->name, sizeof gpu->name, "cuda:%d", device_index(cuda));
    (void)snprintf(gpu->description, sizeof gpu->description,
                   "%s, sm_%d, %d multiprocessors, %zu MiB, CUDA %d.%d, %.40s", model, architecture,
                   gpu->limits.processors, memory >> 20, version / 1000, version % 1000 / 10,
                   compiles ? gpu->compiler.version : "no NVRTC: precompiled plans only");
    return WEFFT_OK;
}

static wefft_status prepare_context(wf_cuda *cuda) {
    unsigned long long id = 0;
    bool has_id =
        cuda->api.context_id && cuda->api.context_id(cuda->context, &id) == WF_CUDA_SUCCESS;
    cuda->gpu.identity[0] = has_id ? BY_CONTEXT_ID : BY_CONTEXT_ADDRESS;
    cuda->gpu.identity[1] = has_id ? id : (uintptr_t)cuda->context;
    return wf_cuda_create_table_stream(cuda);
}

static wefft_status open_primary(wf_cuda *cuda, int index) {
    int count = 0;
    WF_TRY(load_driver(cuda));
    WF_TRY(wf_cuda_check(cuda, cuda->api.device_count(&count), "count the devices"));
    if (index >= count)
        return WF_FAIL(WEFFT_ERROR_NO_DEVICE, "there is no cuda:%d: CUDA finds %d device%s", index,
                       count, count == 1 ? "" : "s");
    WF_TRY(wf_cuda_check(cuda, cuda->api.device(&cuda->device, index), "get the device"));
    WF_TRY(inspect_device(cuda));
    WF_TRY(wf_cuda_check(cuda, cuda->api.retain_primary(&cuda->context, cuda->device),
                         "open the primary context"));
    cuda->holds_primary = true;
    return prepare_context(cuda);
}

static wefft_status adopt_context(wf_cuda *cuda, wf_cu_context context) {
    WF_TRY(load_driver(cuda));
    if (!context)
        WF_TRY(wf_cuda_check(cuda, cuda->api.current_context(&context), "get the current context"));
    if (!context)
        return WF_INVALID("context is NULL, and this thread has no current CUDA context");
    cuda->context = context;

    wf_cuda_visit visit;
    WF_TRY(wf_cuda_enter(cuda, WF_CUDA_SET_UP, &visit));
    wf_cu_result result = cuda->api.context_device(&cuda->device);
    wf_cuda_leave(cuda, visit);
    WF_TRY(wf_cuda_check(cuda, result, "get the context's device"));
    WF_TRY(inspect_device(cuda));
    return prepare_context(cuda);
}

/* 90 for "sm_90"; 0 for anything of another form. */
static int parse_architecture(const char *name) {
    if (strncmp(name, "sm_", 3) != 0)
        return 0;
    size_t digits = strspn(name + 3, "0123456789");
    return digits <= 3 && name[3 + digits] == '\0' ? (int)strtol(name + 3, NULL, 10) : 0;
}

static wefft_status assume_target(wf_cuda *cuda, const char *name) {
    wf_gpu *gpu = &cuda->gpu;
    int architecture = parse_architecture(name);
    if (!wf_nvidia_limits(architecture, &gpu->limits))
        return WF_INVALID("target \"cuda:%s\" is unknown: CUDA's are " WF_NVIDIA_TARGET_NAMES,
                          name);
    WF_TRY(find_compiler(cuda, architecture, INT_MAX));
    gpu->limits.cluster = largest_cluster(&cuda->compiler);
    gpu->limits.early_launch &= cuda->compiler.architecture >= 90;
    gpu->absent = true;
    gpu->identity[0] = BY_ARCHITECTURE;
    gpu->identity[1] = (uint64_t)architecture;
    (void)snprintf(gpu->name, sizeof gpu->name, "cuda:sm_%d", architecture);
    (void)snprintf(gpu->description, sizeof gpu->description,
                   "a target for compiling only, sm_%d, NVRTC %d.%d", architecture,
                   cuda->compiler.major, cuda->compiler.minor);
    return WEFFT_OK;
}

static wf_cuda *create(void) {
    wf_cuda *cuda = calloc(1, sizeof *cuda);
    if (cuda)
        *cuda = (wf_cuda){.gpu = {.driver = &wf_cuda_driver, .max_blocks = INT32_MAX},
                          .vendor = &NVIDIA};
    return cuda;
}

wefft_status wf_cuda_open(int index, bool gpus_only, wf_gpu **gpu) {
    (void)gpus_only;
    wf_cuda *cuda = create();
    return cuda ? wf_cuda_hand_over(cuda, open_primary(cuda, index), gpu) : WF_OUT_OF_HOST_MEMORY();
}

wefft_status wf_cuda_adopt(void *context, void *device, wf_gpu **gpu) {
    (void)device;
    wf_cuda *cuda = create();
    return cuda ? wf_cuda_hand_over(cuda, adopt_context(cuda, context), gpu)
                : WF_OUT_OF_HOST_MEMORY();
}

wefft_status wf_cuda_open_target(const char *architecture, wf_gpu **gpu) {
    wf_cuda *cuda = create();
    return cuda ? wf_cuda_hand_over(cuda, assume_target(cuda, architecture), gpu)
                : WF_OUT_OF_HOST_MEMORY();
}

void wf_cuda_close(wf_gpu *gpu) {
    wf_cuda *cuda = (wf_cuda *)gpu;
    wf_cuda_visit visit;
    if (cuda->table_stream && wf_cuda_enter(cuda, WF_CUDA_SET_UP, &visit) == WEFFT_OK) {
        (void)cuda->api.destroy_stream(cuda->table_stream);
        wf_cuda_leave(cuda, visit);
    }
    if (cuda->holds_primary)
        (void)cuda->api.release_primary(cuda->device);
    free(cuda);
}
