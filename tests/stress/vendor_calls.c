/* The drivers find a vendor's functions with dlsym, so its wrapper can hand them stand-ins that
 * count objects and fail on demand, with a real device behind them. */
#include "api/sample.h"
#include "base/bytes.h"
#include "stress/sabotage.h"

#include <pthread.h>
#include <stdint.h>
#include <string.h>

/* Every argument is an integer or a pointer, so one signature can pass any of them on. */
enum { MOST_ARGUMENTS = 11 };
typedef intptr_t word;
#define WORDS word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k
typedef word any_function(WORDS);

/* Each vendor's code for being out of memory. Calls that release something never fail. */
enum { NEVER = 0, NVRTC = 1, CUDA = 2, OPENCL = -6 };
enum { RETURNED = -1 };

/* X(function, its error, the argument that receives the error, objects that it makes) */
#define CALLS(X)                                                                                   \
    X(cuDevicePrimaryCtxRetain, CUDA, RETURNED, 1)                                                 \
    X(cuDevicePrimaryCtxRelease_v2, NEVER, RETURNED, -1)                                           \
    X(cuMemAlloc_v2, CUDA, RETURNED, 1)                                                            \
    X(cuMemFree_v2, NEVER, RETURNED, -1)                                                           \
    X(cuMemAllocHost_v2, CUDA, RETURNED, 1)                                                        \
    X(cuMemFreeHost, NEVER, RETURNED, -1)                                                          \
    X(cuStreamCreate, CUDA, RETURNED, 1)                                                           \
    X(cuStreamDestroy_v2, NEVER, RETURNED, -1)                                                     \
    X(cuEventCreate, CUDA, RETURNED, 1)                                                            \
    X(cuEventDestroy_v2, NEVER, RETURNED, -1)                                                      \
    X(cuModuleLoadData, CUDA, RETURNED, 1)                                                         \
    X(cuModuleUnload, NEVER, RETURNED, -1)                                                         \
    X(cuModuleGetFunction, CUDA, RETURNED, 0)                                                      \
    X(cuFuncGetAttribute, CUDA, RETURNED, 0)                                                       \
    X(cuFuncSetAttribute, CUDA, RETURNED, 0)                                                       \
    X(cuMemcpyHtoDAsync_v2, CUDA, RETURNED, 0)                                                     \
    X(cuMemcpyDtoH_v2, CUDA, RETURNED, 0)                                                          \
    X(cuMemsetD32Async, CUDA, RETURNED, 0)                                                         \
    X(cuStreamSynchronize, CUDA, RETURNED, 0)                                                      \
    X(cuStreamIsCapturing, CUDA, RETURNED, 0)                                                      \
    X(cuStreamWaitEvent, CUDA, RETURNED, 0)                                                        \
    X(cuEventRecord, CUDA, RETURNED, 0)                                                            \
    X(cuLaunchKernel, CUDA, RETURNED, 0)                                                           \
    X(cuLaunchKernelEx, CUDA, RETURNED, 0)                                                         \
    X(cublasCreate_v2, NEVER, RETURNED, 1)                                                         \
    X(cublasDestroy_v2, NEVER, RETURNED, -1)                                                       \
    X(nvrtcCreateProgram, NVRTC, RETURNED, 1)                                                      \
    X(nvrtcDestroyProgram, NEVER, RETURNED, -1)                                                    \
    X(nvrtcCompileProgram, NVRTC, RETURNED, 0)                                                     \
    X(nvrtcGetCUBIN, NVRTC, RETURNED, 0)                                                           \
    X(clRetainDevice, OPENCL, RETURNED, 1)                                                         \
    X(clReleaseDevice, NEVER, RETURNED, -1)                                                        \
    X(clCreateContext, OPENCL, 5, 1)                                                               \
    X(clRetainContext, OPENCL, RETURNED, 1)                                                        \
    X(clReleaseContext, NEVER, RETURNED, -1)                                                       \
    X(clCreateCommandQueue, OPENCL, 3, 1)                                                          \
    X(clReleaseCommandQueue, NEVER, RETURNED, -1)                                                  \
    X(clCreateBuffer, OPENCL, 4, 1)                                                                \
    X(clReleaseMemObject, NEVER, RETURNED, -1)                                                     \
    X(clCreateProgramWithSource, OPENCL, 4, 1)                                                     \
    X(clCreateProgramWithBinary, OPENCL, 6, 1)                                                     \
    X(clReleaseProgram, NEVER, RETURNED, -1)                                                       \
    X(clCreateKernel, OPENCL, 2, 1)                                                                \
    X(clReleaseKernel, NEVER, RETURNED, -1)                                                        \
    X(clEnqueueMarkerWithWaitList, OPENCL, RETURNED, 1)                                            \
    X(clRetainEvent, NEVER, RETURNED, 1)                                                           \
    X(clReleaseEvent, NEVER, RETURNED, -1)                                                         \
    X(clBuildProgram, OPENCL, RETURNED, 0)                                                         \
    X(clGetProgramInfo, OPENCL, RETURNED, 0)                                                       \
    X(clGetKernelWorkGroupInfo, OPENCL, RETURNED, 0)                                               \
    X(clGetMemObjectInfo, OPENCL, RETURNED, 0)                                                     \
    X(clGetCommandQueueInfo, OPENCL, RETURNED, 0)                                                  \
    X(clEnqueueWriteBuffer, OPENCL, RETURNED, 0)                                                   \
    X(clEnqueueReadBuffer, OPENCL, RETURNED, 0)                                                    \
    X(clEnqueueFillBuffer, OPENCL, RETURNED, 0)                                                    \
    X(clEnqueueNDRangeKernel, OPENCL, RETURNED, 0)                                                 \
    X(clFlush, OPENCL, RETURNED, 0)                                                                \
    X(clFinish, OPENCL, RETURNED, 0)

#define NUMBER(function, ...) function,
typedef enum call { CALLS(NUMBER) CALL_COUNT } call;

#define FACTS(function, ...) {#function, __VA_ARGS__},
static const struct {
    const char *name;
    int error, error_argument, objects;
} KNOWN[] = {CALLS(FACTS)};

static _Atomic(any_function *) originals[CALL_COUNT];

/* NOLINTBEGIN(performance-no-int-to-ptr) */
static word call_original(call which, const word *w) {
    any_function *original = atomic_load_explicit(&originals[which], memory_order_relaxed);
    return original(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10]);
}

/* ---- Compiling each source once ---- */

enum { MOST_PROGRAMS = 4096 };

static struct program {
    uint64_t source;
    word handle;
    call release;
    bool is_built;
} programs[MOST_PROGRAMS];
static int program_count;
static pthread_mutex_t programs_lock = PTHREAD_MUTEX_INITIALIZER;

/* By either its source or its handle. */
static struct program *find_program(uint64_t source, word handle) {
    struct program *found = NULL;
    pthread_mutex_lock(&programs_lock);
    for (int i = 0; i < program_count && !found; i++)
        if (programs[i].source == source || programs[i].handle == handle)
            found = &programs[i];
    pthread_mutex_unlock(&programs_lock);
    return found;
}

static word create_program(call which, const word *w, const char *text) {
    bool is_nvrtc = which == nvrtcCreateProgram;
    uint64_t source = wf_checksum((wf_slice){text, strlen(text)});
    const struct program *known = find_program(source, 0);
    if (known)
        return known->handle;
    word result = call_original(which, w);
    REQUIRE(is_nvrtc ? (int)result == 0 : result != 0);
    word handle = is_nvrtc ? *(word *)w[0] : result;
    pthread_mutex_lock(&programs_lock);
    REQUIRE(program_count < MOST_PROGRAMS);
    programs[program_count++] =
        (struct program){source, handle, is_nvrtc ? nvrtcDestroyProgram : clReleaseProgram, false};
    pthread_mutex_unlock(&programs_lock);
    return handle;
}

static word build_program(call which, const word *w) {
    struct program *known = find_program(0, w[0]);
    word result = known && known->is_built ? 0 : call_original(which, w);
    if (known && (int)result == 0)
        known->is_built = true;
    return result;
}

void release_compiled_programs(void) {
    for (; program_count > 0; program_count--) {
        struct program *last = &programs[program_count - 1];
        word argument = last->release == nvrtcDestroyProgram ? (word)&last->handle : last->handle;
        call_original(last->release, (word[MOST_ARGUMENTS]){argument});
    }
}

/* ---- The stand-ins ---- */

static word carry_out(call which, const word *w) {
    switch (which) {
    case nvrtcCreateProgram:
        *(word *)w[0] = create_program(which, w, (const char *)w[1]);
        return 0;
    case clCreateProgramWithSource:
        *(int32_t *)w[4] = 0;
        return create_program(which, w, *(const char **)w[2]);
    case nvrtcCompileProgram:
    case clBuildProgram:
        return build_program(which, w);
    case nvrtcDestroyProgram:
        return 0;
    case clReleaseProgram:
        return find_program(0, w[0]) ? 0 : call_original(which, w);
    default:
        return call_original(which, w);
    }
}

static word stand_in(call which, const word *w) {
    bool returns_error = KNOWN[which].error_argument == RETURNED;
    if (KNOWN[which].error != NEVER && must_fail(VENDOR, KNOWN[which].name)) {
        if (returns_error)
            return KNOWN[which].error;
        *(int32_t *)w[KNOWN[which].error_argument] = KNOWN[which].error;
        return 0;
    }
    word result = carry_out(which, w);
    bool gives_event = (which == clEnqueueNDRangeKernel || which == clEnqueueFillBuffer) && w[8];
    if (returns_error ? (int)result == 0 : result != 0)
        count_objects(KNOWN[which].objects + gives_event);
    return result;
}
/* NOLINTEND(performance-no-int-to-ptr) */

#define DEFINE_STAND_IN(function, ...)                                                             \
    static word for_##function(WORDS) {                                                            \
        return stand_in(function, (word[]){a, b, c, d, e, f, g, h, i, j, k});                      \
    }
CALLS(DEFINE_STAND_IN)

#define STAND_IN(function, ...) for_##function,
static any_function *const STAND_INS[] = {CALLS(STAND_IN)};

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
WRAPPER(void *, dlsym, void *library, const char *name) {
    void *address = __real_dlsym(library, name);
    for (int which = 0; address && which < CALL_COUNT; which++) {
        if (strcmp(name, KNOWN[which].name) != 0)
            continue;
        any_function *original = NULL;
        memcpy(&original, &address, sizeof address);
        originals[which] = original;
        memcpy(&address, &STAND_INS[which], sizeof address);
    }
    return address;
}
