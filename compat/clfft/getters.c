/* The calls that read a plan. */
#include "clfft/functions.h"
#include "clfft/handles.h"
#include "clfft/opencl.h"
#include "clfft/status.h"

#include <string.h>

/* The most local memory that clFFT reports, whatever the device has. */
enum { LOCAL_BYTES_CEILING = 32768 };

static clfftStatus begin_query(clfftPlanHandle handle, bool pointers_given,
                               plan_settings *settings) {
    TRY(handle_settings(handle, settings));
    return require_pointers(pointers_given);
}

static clfftStatus write_axes(const axis_list *list, clfftDim dim, size_t *values) {
    TRY(check_dim(dim));
    if (dim > list->count)
        return REFUSE(CLFFT_INVALID_ARG_INDEX, "%d values were asked for, and the plan has %d",
                      (int)dim, (int)list->count);
    memcpy(values, list->values, dim * sizeof *values);
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetPlanPrecision(clfftPlanHandle handle, clfftPrecision *precision) {
    plan_settings settings;
    TRY(begin_query(handle, precision, &settings));
    *precision = settings.precision;
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetPlanScale(clfftPlanHandle handle, clfftDirection direction, cl_float *scale) {
    plan_settings settings;
    TRY(begin_query(handle, scale, &settings));
    TRY(check_direction(direction));
    *scale =
        (cl_float)(direction == CLFFT_FORWARD ? settings.forward_scale : settings.backward_scale);
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetPlanBatchSize(clfftPlanHandle handle, size_t *batch) {
    plan_settings settings;
    TRY(begin_query(handle, batch, &settings));
    *batch = settings.batch;
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetPlanDim(clfftPlanHandle handle, clfftDim *dim, cl_uint *count) {
    plan_settings settings;
    TRY(begin_query(handle, dim && count, &settings));
    *dim = settings.lengths.count;
    *count = settings.lengths.count;
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetPlanLength(clfftPlanHandle handle, clfftDim dim, size_t *lengths) {
    plan_settings settings;
    TRY(begin_query(handle, lengths, &settings));
    return write_axes(&settings.lengths, dim, lengths);
}

clfftStatus clfftGetPlanInStride(clfftPlanHandle handle, clfftDim dim, size_t *strides) {
    plan_settings settings;
    TRY(begin_query(handle, strides, &settings));
    return write_axes(&settings.in.strides, dim, strides);
}

clfftStatus clfftGetPlanOutStride(clfftPlanHandle handle, clfftDim dim, size_t *strides) {
    plan_settings settings;
    TRY(begin_query(handle, strides, &settings));
    return write_axes(&settings.out.strides, dim, strides);
}

clfftStatus clfftGetPlanDistance(clfftPlanHandle handle, size_t *in, size_t *out) {
    plan_settings settings;
    TRY(begin_query(handle, in && out, &settings));
    *in = settings.in.distance;
    *out = settings.out.distance;
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetLayout(clfftPlanHandle handle, clfftLayout *in, clfftLayout *out) {
    plan_settings settings;
    TRY(begin_query(handle, in && out, &settings));
    *in = settings.in.layout;
    *out = settings.out.layout;
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetResultLocation(clfftPlanHandle handle, clfftResultLocation *location) {
    plan_settings settings;
    TRY(begin_query(handle, location, &settings));
    *location = settings.location;
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetPlanTransposeResult(clfftPlanHandle handle, clfftResultTransposed *transposed) {
    plan_settings settings;
    TRY(begin_query(handle, transposed, &settings));
    *transposed = settings.transposed;
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetPlanContext(clfftPlanHandle handle, cl_context *context) {
    clfft_plan *plan = NULL;
    TRY(require_pointers(context));
    TRY(handle_lock(handle, &plan));
    *context = plan->context;
    handle_unlock(plan);
    return CLFFT_SUCCESS;
}

clfftStatus clfftLocalMemSize(clfftPlanHandle handle, cl_ulong *bytes) {
    clfft_plan *plan = NULL;
    TRY(require_pointers(bytes));
    TRY(handle_lock(handle, &plan));
    clfftStatus status = context_local_bytes(plan->context, bytes);
    handle_unlock(plan);
    if (status == CLFFT_SUCCESS && *bytes > LOCAL_BYTES_CEILING)
        *bytes = LOCAL_BYTES_CEILING;
    return status;
}

static clfftStatus largest_workspace(const clfft_plan *plan, size_t *bytes) {
    if (!is_baked(plan))
        return REFUSE(CLFFT_INVALID_OPERATION,
                      "only a baked plan knows its temporary buffer's size");
    *bytes = 0;
    for (int i = 0; i < MAX_VARIANTS; i++)
        if (plan->variants[i] && (size_t)wefft_plan_workspace_bytes(plan->variants[i]) > *bytes)
            *bytes = (size_t)wefft_plan_workspace_bytes(plan->variants[i]);
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetTmpBufSize(clfftPlanHandle handle, size_t *bytes) {
    clfft_plan *plan = NULL;
    TRY(require_pointers(bytes));
    TRY(handle_lock(handle, &plan));
    clfftStatus status = largest_workspace(plan, bytes);
    handle_unlock(plan);
    return status;
}
