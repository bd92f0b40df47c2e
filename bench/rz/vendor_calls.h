/* The calls into cuBLAS and cuFFT that the race needs, in the form of pipelines/cuda_calls.h. */
#ifndef WEFFT_BENCH_RZ_VENDOR_CALLS_H
#define WEFFT_BENCH_RZ_VENDOR_CALLS_H

#include "pipelines/cuda_calls.h"

typedef struct cublasContext *bench_cublas;

#define BENCH_RZ_CONSTANTS(X)                                                                      \
    X(CUBLAS_OP_N, 0) X(CUBLAS_OP_T, 1) X(CUFFT_Z2Z, 0x69) X(CUFFT_FORWARD, -1)

#define BENCH_CUBLAS_FUNCTIONS(X)                                                                  \
    X(blas_create, cublasCreate_v2, unsigned, bench_cublas *)                                      \
    X(blas_destroy, cublasDestroy_v2, unsigned, bench_cublas)                                      \
    X(blas_stream, cublasSetStream_v2, unsigned, bench_cublas, bench_cu_stream)                    \
    X(multiply, cublasDgemm_v2, unsigned, bench_cublas, unsigned, unsigned, int, int, int,         \
      const double *, const double *, int, const double *, int, const double *, double *, int)

#define BENCH_CUFFT_FUNCTIONS(X)                                                                   \
    X(fft_plan, cufftPlanMany, unsigned, int *, int, int *, int *, int, int, int *, int, int,      \
      unsigned, int)                                                                               \
    X(fft_destroy, cufftDestroy, unsigned, int)                                                    \
    X(fft_stream, cufftSetStream, unsigned, int, bench_cu_stream)                                  \
    X(transform, cufftXtExec, unsigned, int, void *, void *, int)

enum { BENCH_RZ_CONSTANTS(BENCH_CONSTANT) };

#endif
