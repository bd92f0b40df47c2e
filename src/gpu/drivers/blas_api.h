/* The part of cuBLAS that wefft uses. hipBLAS has the same functions under other names.
 * tests/api checks them against NVIDIA's header, for which the handles keep its struct tags
 * and enumerations are unsigned. */
#ifndef WF_GPU_DRIVERS_BLAS_API_H
#define WF_GPU_DRIVERS_BLAS_API_H

#include <stddef.h>

enum { WF_CUBLAS_OP_N = 0, WF_HIPBLAS_OP_N = 111 };

typedef struct cublasContext *wf_blas_handle;
typedef struct CUstream_st *wf_blas_stream;

/* NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type */
#define WF_BATCH_PARAMETERS(real)                                                                  \
    wf_blas_handle, unsigned, unsigned, int, int, int, const real *, const real *const *, int,     \
        const real *const *, int, const real *, real *const *, int, int
/* NOLINTEND(bugprone-macro-parentheses) */

/* X(member, cuBLAS's function, suffix of its symbol, hipBLAS's function, parameters...). Before
 * ROCm 7 only rocBLAS takes a workspace: hipBLAS links to it, and hands out its handles. */
#define WF_BLAS_FUNCTIONS(X)                                                                       \
    X(create, cublasCreate, "_v2", hipblasCreate, wf_blas_handle *)                                \
    X(destroy, cublasDestroy, "_v2", hipblasDestroy, wf_blas_handle)                               \
    X(set_stream, cublasSetStream, "_v2", hipblasSetStream, wf_blas_handle, wf_blas_stream)        \
    X(set_workspace, cublasSetWorkspace, "_v2", rocblas_set_workspace, wf_blas_handle, void *,     \
      size_t)                                                                                      \
    X(multiply_f32, cublasSgemmBatched, "", hipblasSgemmBatched, WF_BATCH_PARAMETERS(float))       \
    X(multiply_f64, cublasDgemmBatched, "", hipblasDgemmBatched, WF_BATCH_PARAMETERS(double))

#define WF_BLAS_MEMBER(member, cublas, suffix, hipblas, ...) unsigned (*(member))(__VA_ARGS__);
typedef struct wf_blas_api {
    WF_BLAS_FUNCTIONS(WF_BLAS_MEMBER)
} wf_blas_api;

#endif
