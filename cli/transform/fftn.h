/* What scipy.fft's fftn, ifftn, rfftn and irfftn do, on any device. */
#ifndef WEFFT_CLI_TRANSFORM_FFTN_H
#define WEFFT_CLI_TRANSFORM_FFTN_H

#include "npy.h"

#include <wefft/wefft.h>

/* The direction that is divided by the size; ortho divides both by its square root. */
typedef enum fftn_norm { NORM_BACKWARD, NORM_ORTHO, NORM_FORWARD } fftn_norm;

typedef struct fftn_options {
    bool inverse, real;
    fftn_norm norm;
    int axis_count;             /* 0: all axes */
    int64_t axes[NPY_MAX_RANK]; /* negative ones count from the end; the last is the halved one */
    int64_t length;             /* of the last of those axes, which is cropped or padded; or 0 */
} fftn_options;

/* The same transform, for a caller that moves the data itself. */
typedef struct fftn_outline {
    wefft_problem problem;    /* with no strides */
    int axes[WEFFT_MAX_RANK]; /* the array's number for each of the problem's axes */
    npy_array output;         /* with no data */
} fftn_outline;

/* It needs only the array's header. The input is to be cropped or padded to the problem's. */
bool fftn_describe(const fftn_options *options, const npy_array *array, fftn_outline *outline,
                   message *error);

/* Replaces `array` by its transform. After a failure it is fit only to be freed. */
bool fftn(wefft_device *device, const fftn_options *options, npy_array *array, message *error);

#endif
