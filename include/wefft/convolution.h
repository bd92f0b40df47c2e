/* Convolution and correlation with a fixed kernel, as one plan.
 *
 *     wefft_convolution_problem blur = {WEFFT_CONVOLUTION_PROBLEM_INIT,
 *         .mode = WEFFT_CONVOLUTION_SAME, .rank = 2, .shape = {1080, 1920},
 *         .kernel = taps, .kernel_shape = {31, 31}};
 *     wefft_convolution_plan_create(device, &blur, &plan);
 *     wefft_execute(plan, &(wefft_args){WEFFT_ARGS_INIT, .in = image, .out = blurred});
 *
 * docs/convolution.md is the manual. */
#ifndef WEFFT_CONVOLUTION_H
#define WEFFT_CONVOLUTION_H

#include <stdbool.h>
#include <wefft/wefft.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Along an axis with n inputs and k taps, out[i] = sum over j of in[j] kernel[first + i - j]. The
 * linear modes are those of scipy.signal. */
typedef enum wefft_convolution_mode {
    WEFFT_CONVOLUTION_FULL = 0,  /* n + k - 1 outputs; first = 0 */
    WEFFT_CONVOLUTION_SAME = 1,  /* n outputs; first = (k - 1) / 2 */
    WEFFT_CONVOLUTION_VALID = 2, /* |n - k| + 1 outputs; first = min(n, k) - 1 */
    /* n outputs; first = 0, the kernel's index is taken modulo n, and k <= n */
    WEFFT_CONVOLUTION_CIRCULAR = 3
} wefft_convolution_mode;

typedef struct wefft_convolution_problem {
    size_t size;
    wefft_convolution_mode mode;
    wefft_precision precision;
    uint32_t flags;  /* as in wefft_problem */
    bool is_complex; /* the input, the kernel and the output; otherwise all three are real */

    /* Reverses and conjugates the kernel, as scipy.signal.correlate does. In the circular mode,
     * out[i] = sum over j of in[(i + j) mod n] conj(kernel[j]). */
    bool correlate;

    /* As in wefft_problem, with the input's shape. Strides that are all zero mean dense C order
     * with no padding, each array in its own shape. */
    int rank;
    uint32_t batch_axes;
    int64_t shape[WEFFT_MAX_RANK];
    int64_t in_strides[WEFFT_MAX_RANK];
    int64_t out_strides[WEFFT_MAX_RANK];

    /* The kernel lies in host memory and is read only while planning. It holds doubles for
     * WEFFT_F64 and floats otherwise, interleaved if complex. Along a batch axis its length is 0 or
     * 1 if the items share it, or else that of the axis. */
    const void *kernel;
    int64_t kernel_shape[WEFFT_MAX_RANK];
    int64_t kernel_strides[WEFFT_MAX_RANK];

    double scale; /* multiplies the result, at no cost; 0 means 1 */
} wefft_convolution_problem;

#define WEFFT_CONVOLUTION_PROBLEM_INIT .size = sizeof(wefft_convolution_problem)

/* Makes an ordinary plan, for wefft_execute, which keeps the kernel's spectrum on the device. */
WEFFT_API wefft_status wefft_convolution_plan_create(wefft_device *device,
                                                     const wefft_convolution_problem *problem,
                                                     wefft_plan **plan);

/* The length to pad to if at least `least` points are needed: of those with no prime factor above
 * 7, the one that takes the least work. It is 0 unless `least` is from 1 to 2^48. */
WEFFT_API int64_t wefft_next_fast_length(int64_t least);

#ifdef __cplusplus
}
#endif

#endif
