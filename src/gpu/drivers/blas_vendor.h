/* What differs between the GPU vendors' BLAS libraries, whose functions have one form. */
#ifndef WF_GPU_DRIVERS_BLAS_VENDOR_H
#define WF_GPU_DRIVERS_BLAS_VENDOR_H

#include "gpu/drivers/driver.h"

/* X(member, function, suffix, parameters...): a symbol is the vendor's prefix and the function,
 * and in cuBLAS also the suffix. tests/api checks these against the vendor's header, for which the
 * handles keep NVIDIA's tags and enumerations are unsigned. */
typedef struct cublasContext *wf_blas_handle;
typedef struct CUstream_st *wf_blas_stream;

/* NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type */
#define WF_BATCH_PARAMETERS(real)                                                                  \
    wf_blas_handle, unsigned, unsigned, int, int, int, const real *, const real *const *, int,     \
        const real *const *, int, const real *, real *const *, int, int
/* NOLINTEND(bugprone-macro-parentheses) */

#define WF_BLAS_FUNCTIONS(X)                                                                       \
    X(create, Create, "_v2", wf_blas_handle *)                                                     \
    X(destroy, Destroy, "_v2", wf_blas_handle)                                                     \
    X(set_stream, SetStream, "_v2", wf_blas_handle, wf_blas_stream)                                \
    X(set_workspace, SetWorkspace, "_v2", wf_blas_handle, void *, size_t)                          \
    X(multiply_f32, SgemmBatched, "", WF_BATCH_PARAMETERS(float))                                  \
    X(multiply_f64, DgemmBatched, "", WF_BATCH_PARAMETERS(double))

#define WF_BLAS_MEMBER(member, function, suffix, ...) unsigned (*(member))(__VA_ARGS__);
typedef struct wf_blas_api {
    WF_BLAS_FUNCTIONS(WF_BLAS_MEMBER)
} wf_blas_api;

typedef struct wf_blas_vendor {
    const char *name, *driver_name;
    const char *const *files;         /* newest first; ends with NULL */
    const char *root_variable, *root; /* where the toolkit is, if not on the loader's path */
    const struct wf_symbol *symbols;
    unsigned untransposed;

    /* Runs the task with the GPU current. One that sets up may allocate and wait, and is given a
     * queue that is none of the caller's. */
    wefft_status (*within)(wf_gpu *gpu, bool sets_up, wefft_status (*task)(void *data, void *queue),
                           void *data);
} wf_blas_vendor;

extern const wf_blas_vendor wf_cublas;

#endif
