/* Matrix products through the CPU's BLAS, which is found at run time. */
#ifndef WF_GPU_DRIVERS_OPENBLAS_H
#define WF_GPU_DRIVERS_OPENBLAS_H

#include "gpu/drivers/blas.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type */
#define WF_GEMM_PARAMETERS(real)                                                                   \
    unsigned, unsigned, unsigned, int, int, int, real, const real *, int, const real *, int, real, \
        real *, int
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct wf_host_blas {
    const char *name;
    int threads;       /* that each call uses */
    bool is_reentrant; /* several threads may call it at once */
    void (*multiply_f32)(WF_GEMM_PARAMETERS(float));
    void (*multiply_f64)(WF_GEMM_PARAMETERS(double));
} wf_host_blas;

/* One product: the shape's count is not read. */
typedef struct wf_host_product {
    wf_blas_call shape;
    const void *matrix, *input;
    void *output;
} wf_host_product;

/* WEFFT_ERROR_NO_DEVICE if there is none. There is nothing to close. */
wefft_status wf_host_blas_open(wf_host_blas *blas);

void wf_host_blas_multiply(const wf_host_blas *blas, const wf_host_product *product);

#endif
