/* A convolution's kernel: how it is placed on a circle, and its spectrum there. */
#ifndef WF_SOLVERS_KERNEL_SPECTRUM_H
#define WF_SOLVERS_KERNEL_SPECTRUM_H

#include "api/request.h"

#include <wefft/convolution.h>

/* Along one axis, output i takes input j times the tap `first + i - j` of the kernel, after any
 * reversal. Only the taps with a lag i - j from least_lag to most_lag ever count, and each lies at
 * its lag modulo `length`. A batch axis has the lags from 0 to length - 1. */
typedef struct wf_placement {
    int64_t first, least_lag, most_lag, length;
} wf_placement;

/* Binds the spectrum of a valid problem's kernel, divided by the number of points in the transform.
 * `strides` receives its layout in complex values, with 0 along the axes that share it. */
wefft_status wf_bind_kernel_spectrum(wefft_device *device, const wefft_convolution_problem *problem,
                                     const wf_placement *placements, int64_t *strides,
                                     wf_request *request, wf_slot *slot);

#endif
