/* Translates cuFFT's description of a transform. Nothing here needs a device. */
#include "cufft/request.h"

#include "cufft/result.h"

static const struct {
    cufftType code;
    wefft_kind kind;
    wefft_precision precision;
} type_codes[] = {
    {CUFFT_C2C, WEFFT_C2C, WEFFT_F32}, {CUFFT_Z2Z, WEFFT_C2C, WEFFT_F64},
    {CUFFT_R2C, WEFFT_R2C, WEFFT_F32}, {CUFFT_D2Z, WEFFT_R2C, WEFFT_F64},
    {CUFFT_C2R, WEFFT_C2R, WEFFT_F32}, {CUFFT_Z2D, WEFFT_C2R, WEFFT_F64},
};

static const struct {
    wefft_precision precision;
    cudaDataType real, pair;
} data_types[] = {
    {WEFFT_F32, CUDA_R_32F, CUDA_C_32F},
    {WEFFT_F64, CUDA_R_64F, CUDA_C_64F},
    {WEFFT_F16, CUDA_R_16F, CUDA_C_16F},
    {WEFFT_BF16, CUDA_R_16BF, CUDA_C_16BF},
};

transform_type type_from_code(cufftType code) {
    for (size_t i = 0; i < sizeof type_codes / sizeof *type_codes; i++)
        if (type_codes[i].code == code)
            return (transform_type){true, type_codes[i].kind, type_codes[i].precision};
    return (transform_type){.valid = false};
}

transform_type type_from_data(cudaDataType in, cudaDataType out, cudaDataType execution) {
    for (size_t i = 0; i < sizeof data_types / sizeof *data_types; i++) {
        cudaDataType real = data_types[i].real, pair = data_types[i].pair;
        if (execution != real && execution != pair)
            continue;
        if (in == pair && out == pair)
            return (transform_type){true, WEFFT_C2C, data_types[i].precision};
        if (in == real && out == pair)
            return (transform_type){true, WEFFT_R2C, data_types[i].precision};
        if (in == pair && out == real)
            return (transform_type){true, WEFFT_C2R, data_types[i].precision};
    }
    return (transform_type){.valid = false};
}

static bool is_valid_rank(int rank) {
    return rank >= 1 && rank <= MAX_CUFFT_RANK;
}

extents extents_from_ints(int rank, const int *values) {
    extents copy = {.given = values && is_valid_rank(rank)};
    for (int axis = 0; copy.given && axis < rank; axis++)
        copy.of_axis[axis] = values[axis];
    return copy;
}

extents extents_from_long_longs(int rank, const long long *values) {
    extents copy = {.given = values && is_valid_rank(rank)};
    for (int axis = 0; copy.given && axis < rank; axis++)
        copy.of_axis[axis] = values[axis];
    return copy;
}

static cufftResult translate_shape(const plan_request *request, int64_t *shape) {
    if (!is_valid_rank(request->rank))
        return REFUSE(CUFFT_INVALID_SIZE, "the rank is %d, not 1, 2 or 3", request->rank);
    if (!request->lengths.given)
        return REFUSE(CUFFT_INVALID_VALUE, "n is NULL");
    shape[0] = request->batch;
    for (int axis = 0; axis < request->rank; axis++)
        shape[1 + axis] = request->lengths.of_axis[axis];
    for (int axis = 0; axis <= request->rank; axis++)
        if (shape[axis] < 1)
            return REFUSE(CUFFT_INVALID_SIZE, "the lengths and the batch must be positive");
    return CUFFT_SUCCESS;
}

/* The first extent enters no address, and neither does the distance of a batch of one. A positive
 * stride also keeps wefft from reading the strides as all zero, which means dense. */
static cufftResult translate_strides(const plan_request *request, const embedding *array,
                                     int64_t *strides) {
    if (array->stride < 1 || (request->batch > 1 && array->distance < 0))
        return REFUSE(CUFFT_INVALID_SIZE, "a stride is not positive, or a distance is negative");
    strides[0] = request->batch > 1 ? array->distance : 0;
    strides[request->rank] = array->stride;
    for (int axis = request->rank - 1; axis > 0; axis--) {
        int64_t extent = array->embed.of_axis[axis];
        if (extent < 1 || strides[axis + 1] > INT64_MAX / extent)
            return REFUSE(CUFFT_INVALID_SIZE, "an embed is not positive, or overflows");
        strides[axis] = strides[axis + 1] * extent;
    }
    return CUFFT_SUCCESS;
}

cufftResult translate_request(const plan_request *request, wefft_problem *problem) {
    if (!request->type.valid)
        return REFUSE(CUFFT_INVALID_TYPE, "the types name no transform in one precision");
    *problem = (wefft_problem){WEFFT_PROBLEM_INIT, .kind = request->type.kind,
                               .precision = request->type.precision, .batch_axes = 1};
    TRY(translate_shape(request, problem->shape));
    problem->rank = 1 + request->rank;
    if (problem->kind == WEFFT_C2R)
        problem->flags |= WEFFT_OVERWRITE_INPUT;
    /* NULL embeds select the basic layout. That is wefft's default, with the same padding of reals
     * in place. cuFFT refuses one without the other. */
    if (!request->in.embed.given || !request->out.embed.given)
        return request->in.embed.given == request->out.embed.given ? CUFFT_SUCCESS
                                                                   : CUFFT_INVALID_VALUE;
    TRY(translate_strides(request, &request->in, problem->in_strides));
    return translate_strides(request, &request->out, problem->out_strides);
}
