/* Everything that a program can set on a plan, as plain data. */
#ifndef WEFFT_COMPAT_CLFFT_SETTINGS_H
#define WEFFT_COMPAT_CLFFT_SETTINGS_H

#include "clfft/types.h"

#include <stdbool.h>

/* Lengths or strides, fastest axis first, and 0 beyond `count`. Each list is set with a count of
 * its own, so they need not agree before baking. */
typedef struct axis_list {
    clfftDim count;
    size_t values[CLFFT_3D];
} axis_list;

typedef struct array_settings {
    clfftLayout layout;
    axis_list strides;
    size_t distance;
} array_settings;

typedef struct plan_settings {
    axis_list lengths;
    size_t batch;
    array_settings in, out;
    clfftPrecision precision;
    clfftResultLocation location;
    clfftResultTransposed transposed;
    double forward_scale, backward_scale;
    bool wants_callback;
} plan_settings;

static inline bool is_real(const plan_settings *settings) {
    return settings->in.layout == CLFFT_REAL || settings->out.layout == CLFFT_REAL;
}

static inline bool is_planar(clfftLayout layout) {
    return layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR;
}

clfftStatus check_dim(clfftDim dim);
clfftStatus check_direction(clfftDirection direction);

clfftStatus read_axes(clfftDim dim, const size_t *values, axis_list *list);
clfftStatus read_lengths(clfftDim dim, const size_t *values, axis_list *lengths);

plan_settings default_settings(axis_list lengths);

#endif
