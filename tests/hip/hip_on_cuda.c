/* Just enough of HIP and hipRTC, over NVIDIA's driver and NVRTC, to run wefft's HIP driver on an
 * NVIDIA card. It poses as a gfx90a, and enforces its limits. It says nothing of AMD's hardware. */
#include "base/writer.h"
#include "gpu/drivers/amd.h"
#include "gpu/drivers/hip_api.h"
#include "gpu/drivers/library.h"
#include "gpu/drivers/nvrtc.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INVALID_VALUE = 1, NO_DEVICE = 100, INVALID_DEVICE = 101, COMPILATION_FAILED = 6 };

#define MORE_FUNCTIONS(X)                                                                          \
    X(set_context, cuCtxSetCurrent, "", false, wf_cu_context)                                      \
    X(finish_context, cuCtxSynchronize, "", false, void)                                           \
    X(copy, cuMemcpyDtoDAsync, "_v2", false, wf_cu_address, wf_cu_address, size_t, wf_cu_stream)

typedef struct cuda_calls {
    WF_CUDA_FUNCTIONS(WF_CUDA_MEMBER)
    MORE_FUNCTIONS(WF_CUDA_MEMBER)
} cuda_calls;

#define SYMBOL(member, function, suffix, optional, ...)                                            \
    {#function suffix, offsetof(cuda_calls, member), optional},
static const wf_symbol SYMBOLS[] = {WF_CUDA_FUNCTIONS(SYMBOL) MORE_FUNCTIONS(SYMBOL)};

static cuda_calls cuda;
static wf_cu_context context;
static wf_nvrtc nvrtc;

static int cuda_attribute(unsigned which) {
    int value = 0;
    cuda.device_attribute(&value, which, 0);
    return value;
}

static void start(void) {
    void *library = wf_open_library("libcuda.so.1");
    if (!library ||
        wf_bind_symbols(library, "CUDA", SYMBOLS, sizeof SYMBOLS / sizeof *SYMBOLS, &cuda) ||
        cuda.init(0) || cuda.retain_primary(&context, 0))
        return;
    wf_nvrtc_find(10 * cuda_attribute(WF_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                      cuda_attribute(WF_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
                  INT_MAX, &nvrtc);
}

/* HIP needs no context to be current. */
static bool enter(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return context && cuda.set_context(context) == 0;
}

/* ---- The runtime ---- */

static _Thread_local unsigned last_error;

static unsigned remember(unsigned error) {
    if (error)
        last_error = error;
    return error;
}

unsigned hipGetLastError(void) {
    unsigned error = last_error;
    last_error = 0;
    return error;
}

#define CALL(name, result, ...)                                                                    \
    unsigned name(__VA_ARGS__) {                                                                   \
        return remember(enter() ? (result) : NO_DEVICE);                                           \
    }

const char *hipGetErrorString(unsigned error) {
    const char *reason = "no CUDA device";
    if (context)
        cuda.error_string(error, &reason);
    return reason;
}

static unsigned get_attribute(int *value, unsigned which) {
    if (which == WF_hipDeviceAttributeMaxSharedMemoryPerBlock)
        *value = WF_AMD_LOCAL_BYTES;
    else if (which == WF_hipDeviceAttributeMaxThreadsPerBlock)
        *value = 1024;
    else if (which == WF_hipDeviceAttributeWarpSize)
        *value = 64;
    else if (which == WF_hipDeviceAttributeMultiprocessorCount)
        *value = cuda_attribute(WF_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    else if (which == WF_hipDeviceAttributeL2CacheSize)
        *value = 8 << 20;
    else
        return INVALID_VALUE;
    return 0;
}

static unsigned get_properties(char *properties) {
    enum { ARCHITECTURE_OFFSET = 396 }; /* as in ROCm 5 */
    static const char NAME[] = "gfx90a:sramecc+:xnack-";
    memcpy(properties + ARCHITECTURE_OFFSET, NAME, sizeof NAME);
    return 0;
}

static unsigned get_function(wf_cu_function *function, wf_cu_module module, const char *name) {
    unsigned result = cuda.find_function(function, module, name);
    return result
               ? result
               : cuda.set_attribute(*function, WF_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                    WF_AMD_LOCAL_BYTES);
}

/* clang-format off */
CALL(hipInit, flags ? INVALID_VALUE : 0, unsigned flags)
CALL(hipRuntimeGetVersion, (*version = 70000000, 0), int *version)
CALL(hipGetDeviceCount, (*count = 1, 0), int *count)
CALL(hipGetDevice, (*device = 0, 0), int *device)
CALL(hipSetDevice, device ? INVALID_DEVICE : 0, int device)
CALL(hipDeviceSynchronize, cuda.finish_context(), void)
CALL(hipDeviceGetName, cuda.device_name(name, size, device), char *name, int size, int device)
CALL(hipDeviceTotalMem, cuda.device_memory(bytes, device), size_t *bytes, int device)
CALL(hipDeviceGetAttribute, device ? INVALID_DEVICE : get_attribute(value, which),
     int *value, unsigned which, int device)
CALL(hipGetDeviceProperties, device ? INVALID_DEVICE : get_properties(properties),
     char *properties, int device)
CALL(hipThreadExchangeStreamCaptureMode, cuda.swap_capture_mode(mode), unsigned *mode)
CALL(hipMalloc, cuda.alloc(address, bytes), wf_cu_address *address, size_t bytes)
CALL(hipFree, cuda.free(address), wf_cu_address address)
CALL(hipMemAllocHost, cuda.alloc_pinned(memory, bytes), void **memory, size_t bytes)
CALL(hipHostFree, cuda.free_pinned(memory), void *memory)
CALL(hipMemcpyHtoDAsync, cuda.upload(to, from, bytes, stream),
     wf_cu_address to, const void *from, size_t bytes, wf_cu_stream stream)
CALL(hipMemcpyDtoDAsync, cuda.copy(to, from, bytes, stream),
     wf_cu_address to, wf_cu_address from, size_t bytes, wf_cu_stream stream)
CALL(hipMemcpyDtoH, cuda.download(to, from, bytes), void *to, wf_cu_address from, size_t bytes)
CALL(hipMemsetD32Async, cuda.fill_words(to, word, count, stream),
     wf_cu_address to, unsigned word, size_t count, wf_cu_stream stream)
CALL(hipStreamCreateWithFlags, cuda.create_stream(stream, flags),
     wf_cu_stream *stream, unsigned flags)
CALL(hipStreamDestroy, cuda.destroy_stream(stream), wf_cu_stream stream)
CALL(hipStreamSynchronize, cuda.synchronize(stream), wf_cu_stream stream)
CALL(hipStreamIsCapturing, cuda.capture_status(stream, status),
     wf_cu_stream stream, unsigned *status)
CALL(hipStreamWaitEvent, cuda.wait_event(stream, event, flags),
     wf_cu_stream stream, wf_cu_event event, unsigned flags)
CALL(hipEventCreateWithFlags, cuda.create_event(event, flags), wf_cu_event *event, unsigned flags)
CALL(hipEventDestroy, cuda.destroy_event(event), wf_cu_event event)
CALL(hipEventRecord, cuda.record_event(event, stream), wf_cu_event event, wf_cu_stream stream)
CALL(hipModuleLoadData, cuda.load_module(module, image), wf_cu_module *module, const void *image)
CALL(hipModuleUnload, cuda.unload_module(module), wf_cu_module module)
CALL(hipModuleGetFunction, get_function(function, module, name),
     wf_cu_function *function, wf_cu_module module, const char *name)
CALL(hipFuncGetAttribute, cuda.get_attribute(value, which, function),
     int *value, unsigned which, wf_cu_function function)
CALL(hipModuleLaunchKernel,
     (unsigned long long)x * threads > UINT32_MAX || local_bytes > WF_AMD_LOCAL_BYTES
         ? INVALID_VALUE
         : cuda.launch(function, x, y, z, threads, rows, planes, local_bytes, stream, values, more),
     wf_cu_function function, unsigned x, unsigned y, unsigned z, unsigned threads, unsigned rows,
     unsigned planes, unsigned local_bytes, wf_cu_stream stream, void **values, void **more)
/* clang-format on */

/* ---- The compiler ---- */

typedef struct program {
    wf_writer source, log;
    char *image;
    size_t image_bytes;
} program;

static const char FLOAT_16[] =
    "struct stand_in_half {\n"
    "    unsigned short bits;\n"
    "    stand_in_half() = default;\n"
    "    __device__ stand_in_half(float value) {\n"
    "        asm(\"cvt.rn.f16.f32 %0, %1;\" : \"=h\"(bits) : \"f\"(value));\n"
    "    }\n"
    "    __device__ operator float() const {\n"
    "        float value;\n"
    "        asm(\"cvt.f32.f16 %0, %1;\" : \"=f\"(value) : \"h\"(bits));\n"
    "        return value;\n"
    "    }\n"
    "};\n"
    "#define _Float16 stand_in_half\n";

const char *hiprtcGetErrorString(unsigned error) {
    return error ? "NVRTC refused it" : "no error";
}

unsigned hiprtcCreateProgram(program **created, const char *source) {
    *created = calloc(1, sizeof **created);
    if (!*created)
        return INVALID_VALUE;
    wf_writer *text = &(*created)->source;
    wf_write(text, "%s%s", FLOAT_16, source);
    if (text->failed)
        return INVALID_VALUE;
    /* AMD's constraint for a register becomes NVIDIA's. */
    for (char *constraint = text->text; (constraint = strstr(constraint, "\"+v\""));)
        constraint[2] = 'r';
    return 0;
}

unsigned hiprtcCompileProgram(program *made, int option_count, const char **options) {
    if (option_count < 1 || !strstr(options[0], "--gpu-architecture=gfx"))
        wf_write(&made->log, "no AMD architecture is named");
    else if (!enter() || !nvrtc.major)
        wf_write(&made->log, "there is no CUDA device, or no NVRTC 11.2 or later");
    else if (wf_nvrtc_compile(&nvrtc, "hip", made->source.text, &made->image, &made->image_bytes))
        wf_write(&made->log, "%s", wefft_last_error());
    return made->image ? 0 : COMPILATION_FAILED;
}

unsigned hiprtcGetProgramLogSize(const program *made, size_t *bytes) {
    *bytes = made->log.length;
    return 0;
}

unsigned hiprtcGetProgramLog(const program *made, char *log) {
    memcpy(log, made->log.text, made->log.length);
    return 0;
}

unsigned hiprtcGetCodeSize(const program *made, size_t *bytes) {
    *bytes = made->image_bytes;
    return 0;
}

unsigned hiprtcGetCode(const program *made, char *image) {
    memcpy(image, made->image, made->image_bytes);
    return 0;
}

unsigned hiprtcDestroyProgram(program **made) {
    free((*made)->source.text);
    free((*made)->log.text);
    free((*made)->image);
    free(*made);
    *made = NULL;
    return 0;
}
