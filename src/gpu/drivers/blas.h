/* Batched matrix products through a GPU vendor's BLAS, which is found at run time. */
#ifndef WF_GPU_DRIVERS_BLAS_H
#define WF_GPU_DRIVERS_BLAS_H

#include "gpu/drivers/driver.h"

/* `count` times: output = factor * input * matrix, or += if it adds. All are stored by rows. The
 * input and the output have `rows` rows of `size` values, and the matrix is square. */
typedef struct wf_blas_call {
    wefft_precision precision;
    int count, rows, size;
    int matrix_pitch, input_pitch, output_pitch;
    int factor;
    bool adds;
} wf_blas_call;

/* The scratch is what NVIDIA recommends for an H100. */
enum { WF_BLAS_OPERANDS = 3, WF_BLAS_SCRATCH_BYTES = 32 << 20 };

typedef struct wf_blas wf_blas;

/* WEFFT_ERROR_NO_DEVICE if there is none. A named target is taken to have its vendor's. */
wefft_status wf_blas_open(wf_gpu *gpu, wf_blas **blas);

/* NULL is ignored. */
void wf_blas_close(wf_blas *blas);

const char *wf_blas_name(const wf_blas *blas);

/* Makes the calls once on memory of its own, so that later ones load and allocate nothing. */
wefft_status wf_blas_rehearse(wf_blas *blas, const wf_blas_call *calls, int count);

/* Enqueues the calls in order. The workspace, on the device and aligned to 256 bytes, is the
 * scratch and then, for each call, the pointers to its matrices, to its inputs and to its outputs.
 */
wefft_status wf_blas_run(wf_blas *blas, const wf_blas_call *calls, int count, char *workspace,
                         void *queue);

#endif
