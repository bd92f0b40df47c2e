/* The arguments of cuFFT's planning calls in one form, and their meaning as a wefft_problem. */
#ifndef WEFFT_COMPAT_CUFFT_REQUEST_H
#define WEFFT_COMPAT_CUFFT_REQUEST_H

#include "cufft/types.h"

#include <stdbool.h>
#include <wefft/wefft.h>

enum { MAX_CUFFT_RANK = 3 };

typedef struct transform_type {
    bool valid;
    wefft_kind kind;
    wefft_precision precision;
} transform_type;

/* One number per axis, from a caller's array that may have been NULL. */
typedef struct extents {
    bool given;
    int64_t of_axis[MAX_CUFFT_RANK];
} extents;

/* An array as part of a larger dense one, whose extents are `embed`. */
typedef struct embedding {
    extents embed;
    int64_t stride, distance;
} embedding;

typedef struct plan_request {
    transform_type type;
    int rank;
    extents lengths;
    int64_t batch;
    embedding in, out;
} plan_request;

transform_type type_from_code(cufftType code);
transform_type type_from_data(cudaDataType in, cudaDataType out, cudaDataType execution);

extents extents_from_ints(int rank, const int *values);
extents extents_from_long_longs(int rank, const long long *values);

/* The problem out of place, in its default direction. Axis 0 is the batch. */
cufftResult translate_request(const plan_request *request, wefft_problem *problem);

#endif
