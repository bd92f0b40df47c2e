/* The calls into CUDA's driver and NVRTC that the helper kernels need. tests/bench checks them
 * against the toolkit's headers, so handles keep NVIDIA's tags and enumerations are unsigned. */
#ifndef WEFFT_BENCH_PIPELINES_CUDA_CALLS_H
#define WEFFT_BENCH_PIPELINES_CUDA_CALLS_H

#include <stddef.h>

typedef struct CUmod_st *bench_cu_module;
typedef struct CUfunc_st *bench_cu_function;
typedef struct CUstream_st *bench_cu_stream;
/* NOLINTNEXTLINE(bugprone-reserved-identifier): NVIDIA's tag */
typedef struct _nvrtcProgram *bench_nvrtc_program;

#define BENCH_CUDA_CONSTANTS(X)                                                                    \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                                \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39)                                      \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                            \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)

/* X(member, function, result, parameters...) */
#define BENCH_CUDA_FUNCTIONS(X)                                                                    \
    X(version, cuDriverGetVersion, unsigned, int *)                                                \
    X(attribute, cuDeviceGetAttribute, unsigned, int *, unsigned, int)                             \
    X(load, cuModuleLoadData, unsigned, bench_cu_module *, const void *)                           \
    X(unload, cuModuleUnload, unsigned, bench_cu_module)                                           \
    X(find, cuModuleGetFunction, unsigned, bench_cu_function *, bench_cu_module, const char *)     \
    X(fill_words, cuMemsetD32Async, unsigned, unsigned long long, unsigned, size_t,                \
      bench_cu_stream)                                                                             \
    X(launch, cuLaunchKernel, unsigned, bench_cu_function, unsigned, unsigned, unsigned, unsigned, \
      unsigned, unsigned, unsigned, bench_cu_stream, void **, void **)

#define BENCH_NVRTC_FUNCTIONS(X)                                                                   \
    X(error_string, nvrtcGetErrorString, const char *, unsigned)                                   \
    X(create, nvrtcCreateProgram, unsigned, bench_nvrtc_program *, const char *, const char *,     \
      int, const char *const *, const char *const *)                                               \
    X(destroy, nvrtcDestroyProgram, unsigned, bench_nvrtc_program *)                               \
    X(compile, nvrtcCompileProgram, unsigned, bench_nvrtc_program, int, const char *const *)       \
    X(log_size, nvrtcGetProgramLogSize, unsigned, bench_nvrtc_program, size_t *)                   \
    X(log, nvrtcGetProgramLog, unsigned, bench_nvrtc_program, char *)                              \
    X(cubin_size, nvrtcGetCUBINSize, unsigned, bench_nvrtc_program, size_t *)                      \
    X(cubin, nvrtcGetCUBIN, unsigned, bench_nvrtc_program, char *)

#define BENCH_CONSTANT(name, value) BENCH_##name = (value),
enum { BENCH_CUDA_CONSTANTS(BENCH_CONSTANT) };

#define BENCH_MEMBER(member, function, result, ...) result (*(member))(__VA_ARGS__);

/* A bench_symbol for the member of a variable named `api`. */
#define BENCH_SYMBOL(member, function, ...) {#function, &api->member},

#endif
