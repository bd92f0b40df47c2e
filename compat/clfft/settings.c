/* clFFT's defaults, and the checks that several calls share. */
#include "clfft/settings.h"

#include "clfft/status.h"

#include <string.h>

clfftStatus check_dim(clfftDim dim) {
    if (dim < CLFFT_1D || dim > CLFFT_3D)
        return REFUSE(CLFFT_NOTIMPLEMENTED, "a plan has 1 to 3 dimensions, not %d", (int)dim);
    return CLFFT_SUCCESS;
}

clfftStatus check_direction(clfftDirection direction) {
    if (direction != CLFFT_FORWARD && direction != CLFFT_BACKWARD)
        return REFUSE(CLFFT_INVALID_ARG_VALUE, "%d is not a direction", direction);
    return CLFFT_SUCCESS;
}

clfftStatus read_axes(clfftDim dim, const size_t *values, axis_list *list) {
    TRY(require_pointers(values));
    TRY(check_dim(dim));
    *list = (axis_list){.count = dim};
    memcpy(list->values, values, dim * sizeof *values);
    return CLFFT_SUCCESS;
}

clfftStatus read_lengths(clfftDim dim, const size_t *values, axis_list *lengths) {
    TRY(read_axes(dim, values, lengths));
    for (int axis = 0; axis < (int)dim; axis++)
        if (values[axis] == 0)
            return REFUSE(CLFFT_INVALID_ARG_VALUE, "length %d is 0", axis);
    return CLFFT_SUCCESS;
}

/* These are fixed at creation: later lengths and layouts move no stride, distance or scale. */
plan_settings default_settings(axis_list lengths) {
    array_settings dense = {
        .layout = CLFFT_COMPLEX_INTERLEAVED, .strides.count = lengths.count, .distance = 1};
    double points = 1;
    for (int axis = 0; axis < (int)lengths.count; axis++) {
        dense.strides.values[axis] = dense.distance;
        dense.distance *= lengths.values[axis];
        points *= (double)lengths.values[axis];
    }
    return (plan_settings){.lengths = lengths,
                           .batch = 1,
                           .in = dense,
                           .out = dense,
                           .precision = CLFFT_SINGLE,
                           .location = CLFFT_INPLACE,
                           .transposed = CLFFT_NOTRANSPOSE,
                           .forward_scale = 1,
                           .backward_scale = 1 / points};
}
