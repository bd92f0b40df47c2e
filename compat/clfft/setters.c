/* The calls that change a plan. Each takes effect whole or not at all, and undoes any baking. */
#include "clfft/functions.h"
#include "clfft/handles.h"
#include "clfft/status.h"

typedef struct change {
    clfft_plan *plan; /* locked */
    plan_settings draft;
} change;

static clfftStatus begin_change(clfftPlanHandle handle, change *edit) {
    TRY(handle_lock(handle, &edit->plan));
    edit->draft = edit->plan->settings;
    return CLFFT_SUCCESS;
}

static clfftStatus end_change(const change *edit, clfftStatus verdict) {
    if (verdict == CLFFT_SUCCESS) {
        plan_unbake(edit->plan);
        edit->plan->settings = edit->draft;
    }
    handle_unlock(edit->plan);
    return verdict;
}

/* clFFT's enumerations start at 1. */
static clfftStatus check_choice(unsigned choice, unsigned last, const char *name) {
    if (choice < 1 || choice > last)
        return REFUSE(CLFFT_INVALID_ARG_VALUE, "%u is not a %s", choice, name);
    return CLFFT_SUCCESS;
}

static clfftStatus check_precision(clfftPrecision precision) {
    if (precision == CLFFT_SINGLE_FAST || precision == CLFFT_DOUBLE_FAST)
        return REFUSE(CLFFT_NOTIMPLEMENTED, "there are no fast precisions");
    return check_choice(precision, CLFFT_DOUBLE, "precision");
}

static bool is_complex(clfftLayout layout) {
    return layout == CLFFT_COMPLEX_INTERLEAVED || layout == CLFFT_COMPLEX_PLANAR;
}

static bool is_hermitian(clfftLayout layout) {
    return layout == CLFFT_HERMITIAN_INTERLEAVED || layout == CLFFT_HERMITIAN_PLANAR;
}

static clfftStatus check_layouts(clfftLayout in, clfftLayout out) {
    if (in > CLFFT_REAL || out > CLFFT_REAL)
        return REFUSE(CLFFT_INVALID_ARG_VALUE, "%u or %u is not a layout", in, out);
    if ((is_complex(in) && is_complex(out)) || (in == CLFFT_REAL && is_hermitian(out)) ||
        (is_hermitian(in) && out == CLFFT_REAL))
        return CLFFT_SUCCESS;
    return REFUSE(CLFFT_NOTIMPLEMENTED, "no transform leads from layout %u to layout %u", in, out);
}

/* New axes have length and strides 0 until they are set. */
static void resize(axis_list *list, clfftDim count) {
    list->count = count;
    for (size_t axis = count; axis < CLFFT_3D; axis++)
        list->values[axis] = 0;
}

clfftStatus clfftSetPlanPrecision(clfftPlanHandle handle, clfftPrecision precision) {
    change edit;
    TRY(begin_change(handle, &edit));
    edit.draft.precision = precision;
    return end_change(&edit, check_precision(precision));
}

clfftStatus clfftSetPlanScale(clfftPlanHandle handle, clfftDirection direction, cl_float scale) {
    change edit;
    TRY(begin_change(handle, &edit));
    if (direction == CLFFT_FORWARD)
        edit.draft.forward_scale = scale;
    else
        edit.draft.backward_scale = scale;
    return end_change(&edit, check_direction(direction));
}

clfftStatus clfftSetPlanBatchSize(clfftPlanHandle handle, size_t batch) {
    change edit;
    TRY(begin_change(handle, &edit));
    edit.draft.batch = batch;
    return end_change(&edit, CLFFT_SUCCESS);
}

clfftStatus clfftSetPlanDim(clfftPlanHandle handle, clfftDim dim) {
    change edit;
    TRY(begin_change(handle, &edit));
    resize(&edit.draft.lengths, dim);
    resize(&edit.draft.in.strides, dim);
    resize(&edit.draft.out.strides, dim);
    return end_change(&edit, check_dim(dim));
}

clfftStatus clfftSetPlanLength(clfftPlanHandle handle, clfftDim dim, const size_t *lengths) {
    change edit;
    TRY(begin_change(handle, &edit));
    return end_change(&edit, read_lengths(dim, lengths, &edit.draft.lengths));
}

clfftStatus clfftSetPlanInStride(clfftPlanHandle handle, clfftDim dim, size_t *strides) {
    change edit;
    TRY(begin_change(handle, &edit));
    return end_change(&edit, read_axes(dim, strides, &edit.draft.in.strides));
}

clfftStatus clfftSetPlanOutStride(clfftPlanHandle handle, clfftDim dim, size_t *strides) {
    change edit;
    TRY(begin_change(handle, &edit));
    return end_change(&edit, read_axes(dim, strides, &edit.draft.out.strides));
}

clfftStatus clfftSetPlanDistance(clfftPlanHandle handle, size_t in, size_t out) {
    change edit;
    TRY(begin_change(handle, &edit));
    edit.draft.in.distance = in;
    edit.draft.out.distance = out;
    return end_change(&edit, CLFFT_SUCCESS);
}

clfftStatus clfftSetLayout(clfftPlanHandle handle, clfftLayout in, clfftLayout out) {
    change edit;
    TRY(begin_change(handle, &edit));
    edit.draft.in.layout = in;
    edit.draft.out.layout = out;
    return end_change(&edit, check_layouts(in, out));
}

clfftStatus clfftSetResultLocation(clfftPlanHandle handle, clfftResultLocation location) {
    change edit;
    TRY(begin_change(handle, &edit));
    edit.draft.location = location;
    return end_change(&edit, check_choice(location, CLFFT_OUTOFPLACE, "result location"));
}

clfftStatus clfftSetPlanTransposeResult(clfftPlanHandle handle, clfftResultTransposed transposed) {
    change edit;
    TRY(begin_change(handle, &edit));
    edit.draft.transposed = transposed;
    return end_change(&edit, check_choice(transposed, CLFFT_TRANSPOSED, "choice of transposition"));
}

/* The plan remembers the request, lest a program that ignores this status get a plain transform. */
clfftStatus clfftSetPlanCallback(clfftPlanHandle handle, const char *name, const char *source,
                                 int local_bytes, clfftCallbackType type, cl_mem *buffers,
                                 int buffer_count) {
    (void)name, (void)source, (void)local_bytes, (void)type, (void)buffers, (void)buffer_count;
    change edit;
    TRY(begin_change(handle, &edit));
    edit.draft.wants_callback = true;
    TRY(end_change(&edit, CLFFT_SUCCESS));
    return REFUSE(CLFFT_NOTIMPLEMENTED, "callbacks are not supported");
}
