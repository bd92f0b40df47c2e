/* Loads HIP, opens or adopts a device, and reads its limits. */
#include "gpu/drivers/hip_context.h"

#include "base/error.h"
#include "base/integer.h"
#include "gpu/drivers/amd.h"
#include "gpu/drivers/hip_api.h"
#include "gpu/drivers/hiprtc.h"
#include "gpu/drivers/library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHARED_SYMBOL(member, function, optional)                                                  \
    {#function, offsetof(wf_cuda_api, member), optional},
static const wf_symbol SHARED_SYMBOLS[] = {WF_HIP_SHARED_FUNCTIONS(SHARED_SYMBOL)};

#define SYMBOL(member, function, ...) {#function, offsetof(wf_hip_api, member), false},
static const wf_symbol SYMBOLS[] = {WF_HIP_FUNCTIONS(SYMBOL)};

/* The kinds of identity. */
enum { BY_DEVICE, BY_ARCHITECTURE };

/* HIP's version is 10^7 major + 10^5 minor + patch. */
enum { MAJOR_UNIT = 10000000, MINOR_UNIT = 100000 };

typedef struct wf_hip {
    wf_cuda shared;
    wf_hip_api api;
    wf_hiprtc compiler;
    char architecture[2 * WF_NAME_CAPACITY]; /* with its features */
} wf_hip;

static const wf_hip *hip_of(const wf_cuda *shared) {
    return (const wf_hip *)shared;
}

/* ---- Where HIP is not CUDA ---- */

/* HIP also keeps the error for the thread, where the program would take it for one of its own. */
static const char *reason_for(const wf_cuda *shared, wf_cu_result result) {
    (void)hip_of(shared)->api.take_last_error();
    return hip_of(shared)->api.error_string(result);
}

static wefft_status make_current(const wf_cuda *shared, wf_cuda_visit *visit) {
    const wf_hip_api *api = &hip_of(shared)->api;
    WF_TRY(wf_cuda_check(shared, api->current_device(&visit->device), "get the current device"));
    visit->switched = visit->device != shared->device;
    return visit->switched
               ? wf_cuda_check(shared, api->set_device(shared->device), "select the device")
               : WEFFT_OK;
}

static void switch_back(const wf_cuda *shared, const wf_cuda_visit *visit) {
    (void)hip_of(shared)->api.set_device(visit->device);
}

static wefft_status compile(const wf_cuda *shared, const wf_launch *launch, wf_bytes *image) {
    const wf_hip *hip = hip_of(shared);
    return wf_hiprtc_compile(&hip->compiler, hip->architecture, launch->name, launch->source,
                             image);
}

/* HIP does not promise to wait for a module's kernels. */
static void prepare_unloading(const wf_cuda *shared) {
    (void)hip_of(shared)->api.finish_device();
}

static const wf_cuda_vendor AMD = {.name = "HIP",
                                   .reason_for = reason_for,
                                   .make_current = make_current,
                                   .switch_back = switch_back,
                                   .compile = compile,
                                   .prepare_unloading = prepare_unloading};

/* ---- Opening ---- */

/* The program's own HIP comes first: its streams and memory are the ones that get passed in. */
static wefft_status load_runtime(wf_hip *hip) {
    static const char *const FILES[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                                        NULL};
    void *library = wf_linked_library("hipModuleLaunchKernel");
    if (!library)
        library = wf_open_in_rocm(FILES);
    if (!library)
        return WF_FAIL(WEFFT_ERROR_NO_DEVICE,
                       "no HIP runtime: libamdhip64.so.7, .6 or .5 is not " WF_ROCM_PLACES);
    wf_cuda *shared = &hip->shared;
    WF_TRY(wf_bind_symbols(library, "the HIP runtime", SYMBOLS, sizeof SYMBOLS / sizeof *SYMBOLS,
                           &hip->api));
    WF_TRY(wf_bind_symbols(library, "the HIP runtime", SHARED_SYMBOLS,
                           sizeof SHARED_SYMBOLS / sizeof *SHARED_SYMBOLS, &shared->api));
    return wf_cuda_check(shared, shared->api.init(0), "start") == WEFFT_OK ? WEFFT_OK
                                                                           : WEFFT_ERROR_NO_DEVICE;
}

static bool is_architecture(const char *text) {
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789:+-");
    return strncmp(text, "gfx", 3) == 0 && !text[length] && length < sizeof(wf_hip){0}.architecture;
}

/* Only the properties have it. Their layout varies, but it is the one such text after the name. */
static wefft_status read_architecture(wf_hip *hip) {
    enum { NAME_BYTES = 256, PROPERTIES_BYTES = 8192 };
    _Alignas(max_align_t) char properties[PROPERTIES_BYTES] = {0};
    WF_TRY(wf_cuda_check(&hip->shared,
                         hip->api.properties((wf_hip_properties *)properties, hip->shared.device),
                         "get the device's properties"));
    for (const char *text = properties + NAME_BYTES; text < properties + PROPERTIES_BYTES / 2;
         text++) {
        if (is_architecture(text)) {
            memcpy(hip->architecture, text, strlen(text) + 1);
            return WEFFT_OK;
        }
    }
    return WF_FAIL(WEFFT_ERROR_DRIVER, "HIP does not name the architecture of hip:%d",
                   hip->shared.device);
}

static wefft_status read_limits(wf_hip *hip) {
    enum { LOCAL_BYTES, THREADS, LANES, PROCESSORS, CACHE_BYTES, COUNT };
    static const unsigned ATTRIBUTES[COUNT] = {
        WF_hipDeviceAttributeMaxSharedMemoryPerBlock, WF_hipDeviceAttributeMaxThreadsPerBlock,
        WF_hipDeviceAttributeWarpSize, WF_hipDeviceAttributeMultiprocessorCount,
        WF_hipDeviceAttributeL2CacheSize};
    int values[COUNT] = {0};
    for (int i = 0; i < COUNT; i++)
        WF_TRY(wf_cuda_check(
            &hip->shared, hip->api.device_attribute(&values[i], ATTRIBUTES[i], hip->shared.device),
            "get the device's limits"));
    int64_t local_bytes = wf_min(values[LOCAL_BYTES], WF_AMD_LOCAL_BYTES);
    hip->shared.gpu.limits = (wf_limits){
        .tile_bytes = local_bytes,
        .fp64 = true,
        .threads = values[THREADS],
        .lanes = values[LANES],
        .processors = values[PROCESSORS],
        .processor_bytes = local_bytes,
        /* Some versions report none. */
        .cache_bytes = values[CACHE_BYTES] > 0 ? values[CACHE_BYTES] : WF_AMD_USUAL_CACHE_BYTES,
        .cluster = 1};
    return WEFFT_OK;
}

/* Code for an architecture without features runs whatever they are set to. */
static wefft_status find_compiler(wf_hip *hip, int runtime_major) {
    wf_compiler *facts = &hip->shared.gpu.compiler;
    int bare_length = (int)strcspn(hip->architecture, ":");
    facts->options = WF_HIPRTC_OPTION;
    (void)snprintf(facts->target, sizeof facts->target, "%.*s", bare_length, hip->architecture);
    if (hip->architecture[bare_length])
        memcpy(facts->exact_target, hip->architecture, sizeof facts->exact_target);
    wefft_status status = wf_hiprtc_find(hip->architecture, runtime_major, &hip->compiler);
    if (status == WEFFT_OK)
        (void)snprintf(facts->version, sizeof facts->version, "%s", hip->compiler.version);
    else
        (void)snprintf(facts->absence, sizeof facts->absence, "%s", wefft_last_error());
    return status;
}

static wefft_status attach_device(wf_hip *hip, int index) {
    wf_cuda *shared = &hip->shared;
    wf_gpu *gpu = &shared->gpu;
    char model[128] = "";
    size_t memory = 0;
    int version = 0;
    shared->device = index;
    WF_TRY(wf_cuda_check(shared, shared->api.driver_version(&version), "get its version"));
    WF_TRY(wf_cuda_check(shared, shared->api.device_name(model, sizeof model - 1, index),
                         "get the device's name"));
    WF_TRY(wf_cuda_check(shared, shared->api.device_memory(&memory, index),
                         "get the device's memory"));
    WF_TRY(read_architecture(hip));
    WF_TRY(read_limits(hip));
    (void)wf_amd_limits(hip->architecture, &gpu->target_limits);
    bool compiles = find_compiler(hip, version / MAJOR_UNIT) == WEFFT_OK;
    gpu->identity[0] = BY_DEVICE;
    gpu->identity[1] = (uint64_t)index;
    (void)snprintf(gpu->name, sizeof gpu->name, "hip:%d", index);
    (void)snprintf(gpu->description, sizeof gpu->description,
                   "%s, %s, %d compute units, %zu MiB, HIP %d.%d, %s", model, hip->architecture,
                   gpu->limits.processors, memory >> 20, version / MAJOR_UNIT,
                   version % MAJOR_UNIT / MINOR_UNIT,
                   compiles ? hip->compiler.version : "no hipRTC: precompiled plans only");
    return wf_cuda_create_table_stream(shared);
}

static wefft_status open_numbered(wf_hip *hip, int index) {
    int count = 0;
    WF_TRY(load_runtime(hip));
    if (hip->shared.api.device_count(&count) != WF_CUDA_SUCCESS)
        count = 0; /* HIP calls that an error */
    if (index >= count)
        return WF_FAIL(WEFFT_ERROR_NO_DEVICE, "there is no hip:%d: HIP finds %d device%s", index,
                       count, count == 1 ? "" : "s");
    return attach_device(hip, index);
}

static wefft_status adopt_current(wf_hip *hip) {
    int index = 0;
    WF_TRY(load_runtime(hip));
    WF_TRY(wf_cuda_check(&hip->shared, hip->api.current_device(&index), "get the current device"));
    return attach_device(hip, index);
}

/* Some versions of hipRTC abort at a name that they do not know. */
static bool has_known_features(const char *name) {
    static const char *const FEATURES[] = {":sramecc", ":xnack"};
    const char *rest = name + strcspn(name, ":");
    for (size_t i = 0; i < sizeof FEATURES / sizeof *FEATURES; i++) {
        size_t length = strlen(FEATURES[i]);
        if (strncmp(rest, FEATURES[i], length) == 0 && (rest[length] == '+' || rest[length] == '-'))
            rest += length + 1;
    }
    return !*rest;
}

static wefft_status assume_target(wf_hip *hip, const char *name) {
    wf_gpu *gpu = &hip->shared.gpu;
    if (!wf_amd_limits(name, &gpu->limits) || !has_known_features(name))
        return WF_INVALID("target \"hip:%s\" is unknown: HIP's are " WF_AMD_TARGET_NAMES, name);
    (void)snprintf(hip->architecture, sizeof hip->architecture, "%s", name);
    WF_TRY(find_compiler(hip, 0));
    gpu->absent = true;
    gpu->identity[0] = BY_ARCHITECTURE;
    gpu->identity[1] = wf_checksum((wf_slice){name, strlen(name)});
    (void)snprintf(gpu->name, sizeof gpu->name, "hip:%s", name);
    (void)snprintf(gpu->description, sizeof gpu->description, "a target for compiling only, %s, %s",
                   name, hip->compiler.version);
    return WEFFT_OK;
}

static wf_hip *create(void) {
    wf_hip *hip = calloc(1, sizeof *hip);
    if (hip)
        hip->shared = (wf_cuda){.gpu = {.driver = &wf_hip_driver,
                                        .max_blocks = INT32_MAX,
                                        .max_grid_threads = UINT32_MAX},
                                .vendor = &AMD};
    return hip;
}

wefft_status wf_hip_open(int index, bool gpus_only, wf_gpu **gpu) {
    (void)gpus_only;
    wf_hip *hip = create();
    return hip ? wf_cuda_hand_over(&hip->shared, open_numbered(hip, index), gpu)
               : WF_OUT_OF_HOST_MEMORY();
}

wefft_status wf_hip_adopt(void *context, void *device, wf_gpu **gpu) {
    (void)context;
    (void)device;
    wf_hip *hip = create();
    return hip ? wf_cuda_hand_over(&hip->shared, adopt_current(hip), gpu) : WF_OUT_OF_HOST_MEMORY();
}

wefft_status wf_hip_open_target(const char *architecture, wf_gpu **gpu) {
    wf_hip *hip = create();
    return hip ? wf_cuda_hand_over(&hip->shared, assume_target(hip, architecture), gpu)
               : WF_OUT_OF_HOST_MEMORY();
}
