/* Checks that a plan's settings agree with each other, and puts them in wefft's terms. */
#include "clfft/problem.h"

#include "clfft/status.h"

clfftDirection direction_taken(const plan_settings *settings, clfftDirection asked) {
    if (!is_real(settings))
        return asked;
    return settings->in.layout == CLFFT_REAL ? CLFFT_FORWARD : CLFFT_BACKWARD;
}

static bool same_strides(const axis_list *a, const axis_list *b, clfftDim dim) {
    for (int axis = 0; axis < (int)dim; axis++)
        if (a->values[axis] != b->values[axis])
            return false;
    return true;
}

static clfftStatus check_in_place(const plan_settings *settings) {
    const array_settings *in = &settings->in, *out = &settings->out;
    if (is_real(settings)) {
        if (is_planar(in->layout) || is_planar(out->layout))
            return REFUSE(CLFFT_INVALID_PLAN, "a real transform in place cannot be planar");
        return CLFFT_SUCCESS;
    }
    if (!same_strides(&in->strides, &out->strides, settings->lengths.count) ||
        in->distance != out->distance)
        return REFUSE(CLFFT_INVALID_PLAN,
                      "in place, input and output need the same strides and distance");
    if (in->layout != out->layout)
        return REFUSE(CLFFT_INVALID_ARG_VALUE, "in place, input and output need the same layout");
    return CLFFT_SUCCESS;
}

/* clFFT gives a transposed result a meaning only where both arrays have the default strides. */
static clfftStatus transpose_output(plan_settings *settings) {
    axis_list dense = default_settings(settings->lengths).out.strides;
    if (settings->lengths.count != CLFFT_2D || is_real(settings) ||
        !same_strides(&settings->in.strides, &dense, CLFFT_2D) ||
        !same_strides(&settings->out.strides, &dense, CLFFT_2D))
        return REFUSE(CLFFT_TRANSPOSED_NOTIMPLEMENTED,
                      "only a complex 2-D plan with the default strides has a transposed result");
    settings->out.strides = (axis_list){CLFFT_2D, {settings->lengths.values[1], 1}};
    return CLFFT_SUCCESS;
}

static clfftStatus append_axis(wefft_problem *problem, size_t length, size_t in_stride,
                               size_t out_stride) {
    if (length == 1)
        in_stride = out_stride = 1;
    if (length > INT64_MAX || in_stride > INT64_MAX || out_stride > INT64_MAX)
        return REFUSE(CLFFT_INVALID_ARG_VALUE, "a length, stride or distance overflows");
    int axis = problem->rank++;
    problem->shape[axis] = (int64_t)length;
    problem->in_strides[axis] = (int64_t)in_stride;
    problem->out_strides[axis] = (int64_t)out_stride;
    return CLFFT_SUCCESS;
}

static clfftStatus append_axes(const plan_settings *settings, wefft_problem *problem) {
    /* clFFT runs a batch of 0 as one transform. */
    if (settings->batch > 1) {
        TRY(append_axis(problem, settings->batch, settings->in.distance, settings->out.distance));
        problem->batch_axes = 1;
    }
    for (int axis = (int)settings->lengths.count - 1; axis >= 0; axis--) {
        size_t length = settings->lengths.values[axis];
        size_t in_stride = settings->in.strides.values[axis];
        size_t out_stride = settings->out.strides.values[axis];
        /* wefft would read strides that are all 0 as dense. */
        if (length > 1 && (in_stride == 0 || out_stride == 0))
            return REFUSE(CLFFT_INVALID_ARG_VALUE, "stride %d is 0 or has not been set", axis);
        TRY(append_axis(problem, length, in_stride, out_stride));
    }
    return CLFFT_SUCCESS;
}

static wefft_kind kind_of(const plan_settings *settings) {
    if (!is_real(settings))
        return WEFFT_C2C;
    return settings->in.layout == CLFFT_REAL ? WEFFT_R2C : WEFFT_C2R;
}

static uint32_t flags_of(const plan_settings *settings) {
    return (settings->location == CLFFT_INPLACE ? WEFFT_IN_PLACE : 0) |
           (is_planar(settings->in.layout) ? WEFFT_SPLIT_INPUT : 0) |
           (is_planar(settings->out.layout) ? WEFFT_SPLIT_OUTPUT : 0);
}

clfftStatus translate_settings(const plan_settings *settings, clfftDirection direction,
                               wefft_problem *problem) {
    bool forward = direction == CLFFT_FORWARD;
    *problem =
        (wefft_problem){WEFFT_PROBLEM_INIT,
                        .kind = kind_of(settings),
                        .precision = settings->precision == CLFFT_DOUBLE ? WEFFT_F64 : WEFFT_F32,
                        .direction = forward ? WEFFT_FORWARD : WEFFT_BACKWARD,
                        .flags = flags_of(settings),
                        .scale = forward ? settings->forward_scale : settings->backward_scale};
    if (settings->wants_callback)
        return REFUSE(CLFFT_NOTIMPLEMENTED, "the plan would run without its callback");
    /* wefft would read it as 1. */
    if (problem->scale == 0)
        return REFUSE(CLFFT_NOTIMPLEMENTED, "a scale is 0");
    if (settings->location == CLFFT_INPLACE)
        TRY(check_in_place(settings));
    plan_settings placed = *settings;
    if (settings->transposed == CLFFT_TRANSPOSED)
        TRY(transpose_output(&placed));
    return append_axes(&placed, problem);
}
