/* The planning calls. Each pairs a way to describe a transform with one of four actions. */
#include "cufft/functions.h"
#include "cufft/handles.h"
#include "cufft/result.h"

/* ---- Descriptions ---- */

static plan_request basic(int rank, const int *n, cufftType type, int batch) {
    return (plan_request){.type = type_from_code(type),
                          .rank = rank,
                          .lengths = extents_from_ints(rank, n),
                          .batch = batch};
}

static plan_request many(int rank, const int *n, const int *inembed, int istride, int idist,
                         const int *onembed, int ostride, int odist, cufftType type, int batch) {
    plan_request request = basic(rank, n, type, batch);
    request.in = (embedding){extents_from_ints(rank, inembed), istride, idist};
    request.out = (embedding){extents_from_ints(rank, onembed), ostride, odist};
    return request;
}

static plan_request many64(int rank, const long long *n, const long long *inembed,
                           long long istride, long long idist, const long long *onembed,
                           long long ostride, long long odist, transform_type type,
                           long long batch) {
    return (plan_request){.type = type,
                          .rank = rank,
                          .lengths = extents_from_long_longs(rank, n),
                          .batch = batch,
                          .in = {extents_from_long_longs(rank, inembed), istride, idist},
                          .out = {extents_from_long_longs(rank, onembed), ostride, odist}};
}

/* ---- Actions ---- */

static cufftResult make(cufftHandle handle, plan_request request, size_t *work_bytes) {
    cufft_plan *plan = NULL;
    TRY(handle_find(handle, &plan));
    TRY(plan_make(plan, &request));
    if (work_bytes)
        *work_bytes = (size_t)plan->variants.work_bytes;
    return CUFFT_SUCCESS;
}

static cufftResult create_and_make(cufftHandle *handle, plan_request request) {
    TRY(cufftCreate(handle));
    cufftResult result = make(*handle, request, NULL);
    if (result != CUFFT_SUCCESS) {
        cufftDestroy(*handle);
        *handle = CUFFT_PLAN_NULL;
    }
    return result;
}

/* Only planning gives a size that is sure to suffice. Its kernels stay cached for the real plan. */
static cufftResult estimate(plan_request request, size_t *work_bytes) {
    if (!work_bytes)
        return REFUSE(CUFFT_INVALID_VALUE, "workSize is NULL");
    variant_set variants;
    TRY(variants_create(&request, &variants));
    *work_bytes = (size_t)variants.work_bytes;
    variants_destroy(&variants);
    return CUFFT_SUCCESS;
}

static cufftResult get_size(cufftHandle handle, plan_request request, size_t *work_bytes) {
    cufft_plan *plan = NULL;
    TRY(handle_find(handle, &plan));
    return estimate(request, work_bytes);
}

/* ---- Entry points ---- */

cufftResult cufftPlan1d(cufftHandle *handle, int nx, cufftType type, int batch) {
    return create_and_make(handle, basic(1, &nx, type, batch));
}

cufftResult cufftPlan2d(cufftHandle *handle, int nx, int ny, cufftType type) {
    return create_and_make(handle, basic(2, (int[]){nx, ny}, type, 1));
}

cufftResult cufftPlan3d(cufftHandle *handle, int nx, int ny, int nz, cufftType type) {
    return create_and_make(handle, basic(3, (int[]){nx, ny, nz}, type, 1));
}

cufftResult cufftPlanMany(cufftHandle *handle, int rank, int *n, int *inembed, int istride,
                          int idist, int *onembed, int ostride, int odist, cufftType type,
                          int batch) {
    plan_request request =
        many(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch);
    return create_and_make(handle, request);
}

cufftResult cufftMakePlan1d(cufftHandle handle, int nx, cufftType type, int batch,
                            size_t *work_bytes) {
    return make(handle, basic(1, &nx, type, batch), work_bytes);
}

cufftResult cufftMakePlan2d(cufftHandle handle, int nx, int ny, cufftType type,
                            size_t *work_bytes) {
    return make(handle, basic(2, (int[]){nx, ny}, type, 1), work_bytes);
}

cufftResult cufftMakePlan3d(cufftHandle handle, int nx, int ny, int nz, cufftType type,
                            size_t *work_bytes) {
    return make(handle, basic(3, (int[]){nx, ny, nz}, type, 1), work_bytes);
}

cufftResult cufftMakePlanMany(cufftHandle handle, int rank, int *n, int *inembed, int istride,
                              int idist, int *onembed, int ostride, int odist, cufftType type,
                              int batch, size_t *work_bytes) {
    plan_request request =
        many(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch);
    return make(handle, request, work_bytes);
}

cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, long long *onembed,
                                long long ostride, long long odist, cufftType type, long long batch,
                                size_t *work_bytes) {
    plan_request request = many64(rank, n, inembed, istride, idist, onembed, ostride, odist,
                                  type_from_code(type), batch);
    return make(handle, request, work_bytes);
}

cufftResult cufftXtMakePlanMany(cufftHandle handle, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, cudaDataType in_type,
                                long long *onembed, long long ostride, long long odist,
                                cudaDataType out_type, long long batch, size_t *work_bytes,
                                cudaDataType execution_type) {
    transform_type type = type_from_data(in_type, out_type, execution_type);
    plan_request request =
        many64(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch);
    return make(handle, request, work_bytes);
}

cufftResult cufftEstimate1d(int nx, cufftType type, int batch, size_t *work_bytes) {
    return estimate(basic(1, &nx, type, batch), work_bytes);
}

cufftResult cufftEstimate2d(int nx, int ny, cufftType type, size_t *work_bytes) {
    return estimate(basic(2, (int[]){nx, ny}, type, 1), work_bytes);
}

cufftResult cufftEstimate3d(int nx, int ny, int nz, cufftType type, size_t *work_bytes) {
    return estimate(basic(3, (int[]){nx, ny, nz}, type, 1), work_bytes);
}

cufftResult cufftEstimateMany(int rank, int *n, int *inembed, int istride, int idist, int *onembed,
                              int ostride, int odist, cufftType type, int batch,
                              size_t *work_bytes) {
    plan_request request =
        many(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch);
    return estimate(request, work_bytes);
}

cufftResult cufftGetSize1d(cufftHandle handle, int nx, cufftType type, int batch,
                           size_t *work_bytes) {
    return get_size(handle, basic(1, &nx, type, batch), work_bytes);
}

cufftResult cufftGetSize2d(cufftHandle handle, int nx, int ny, cufftType type, size_t *work_bytes) {
    return get_size(handle, basic(2, (int[]){nx, ny}, type, 1), work_bytes);
}

cufftResult cufftGetSize3d(cufftHandle handle, int nx, int ny, int nz, cufftType type,
                           size_t *work_bytes) {
    return get_size(handle, basic(3, (int[]){nx, ny, nz}, type, 1), work_bytes);
}

cufftResult cufftGetSizeMany(cufftHandle handle, int rank, int *n, int *inembed, int istride,
                             int idist, int *onembed, int ostride, int odist, cufftType type,
                             int batch, size_t *work_bytes) {
    plan_request request =
        many(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch);
    return get_size(handle, request, work_bytes);
}

cufftResult cufftGetSizeMany64(cufftHandle handle, int rank, long long *n, long long *inembed,
                               long long istride, long long idist, long long *onembed,
                               long long ostride, long long odist, cufftType type, long long batch,
                               size_t *work_bytes) {
    plan_request request = many64(rank, n, inembed, istride, idist, onembed, ostride, odist,
                                  type_from_code(type), batch);
    return get_size(handle, request, work_bytes);
}

cufftResult cufftXtGetSizeMany(cufftHandle handle, int rank, long long *n, long long *inembed,
                               long long istride, long long idist, cudaDataType in_type,
                               long long *onembed, long long ostride, long long odist,
                               cudaDataType out_type, long long batch, size_t *work_bytes,
                               cudaDataType execution_type) {
    transform_type type = type_from_data(in_type, out_type, execution_type);
    plan_request request =
        many64(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch);
    return get_size(handle, request, work_bytes);
}
