/* Convolution plans: a round trip on the least circle that the mode needs, times a spectrum. */
#include <wefft/convolution.h>

#include "api/tagged.h"
#include "api/validate.h"
#include "base/error.h"
#include "base/integer.h"
#include "solvers/kernel_spectrum.h"

#include <string.h>

static bool is_batch_axis(const wefft_convolution_problem *problem, int axis) {
    return problem->batch_axes >> axis & 1;
}

static wefft_status check_kernel_length(const wefft_convolution_problem *problem, int axis) {
    long long taps = problem->kernel_shape[axis];
    long long length = problem->shape[axis];
    if (is_batch_axis(problem, axis)) {
        if (taps != 0 && taps != 1 && taps != length)
            return WF_INVALID("problem.kernel_shape[%d] is %lld, and along this batch axis must be "
                              "0, 1 or %lld",
                              axis, taps, length);
    } else if (taps < 1 || taps > WF_MAX_ELEMENTS - length) {
        return WF_INVALID("problem.kernel_shape[%d] is %lld, and must be positive and, with the "
                          "input's length, at most 2^48",
                          axis, taps);
    } else if (problem->mode == WEFFT_CONVOLUTION_CIRCULAR && taps > length) {
        return WF_INVALID(
            "problem.kernel_shape[%d] is %lld, and a circular kernel cannot be longer "
            "than the input's %lld",
            axis, taps, length);
    }
    return WEFFT_OK;
}

/* Also fills in the defaults of the kernel's shape and strides. */
static wefft_status read_kernel(wefft_convolution_problem *problem) {
    if (!problem->kernel)
        return WF_INVALID("problem.kernel is NULL");
    wf_array layout = {.rank = problem->rank};
    bool dense = wf_are_zero(problem->kernel_strides, problem->rank);
    int64_t taps = 1;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        WF_TRY(check_kernel_length(problem, axis));
        int64_t extent = wf_max(problem->kernel_shape[axis], 1);
        if (extent > WF_MAX_ELEMENTS / taps)
            return WF_INVALID("problem.kernel_shape overflows: an array has at most 2^48 elements");
        if (extent > 1)
            layout.strides[axis] = dense ? taps : problem->kernel_strides[axis];
        problem->kernel_shape[axis] = layout.extents[axis] = extent;
        problem->kernel_strides[axis] = layout.strides[axis];
        taps *= extent;
    }
    wf_span span;
    if (!wf_array_span(&layout, &span))
        return WF_INVALID("problem.kernel_strides overflow: an array spans at most 2^48 elements");
    return WEFFT_OK;
}

static int64_t output_length(wefft_convolution_mode mode, int64_t inputs, int64_t taps) {
    if (mode == WEFFT_CONVOLUTION_FULL)
        return inputs + taps - 1;
    return mode == WEFFT_CONVOLUTION_VALID ? wf_abs(inputs - taps) + 1 : inputs;
}

static int64_t first_tap(wefft_convolution_mode mode, int64_t inputs, int64_t taps) {
    if (mode == WEFFT_CONVOLUTION_SAME)
        return (taps - 1) / 2;
    return mode == WEFFT_CONVOLUTION_VALID ? wf_min(inputs, taps) - 1 : 0;
}

static wf_placement place_axis(const wefft_convolution_problem *problem, int axis) {
    int64_t inputs = problem->shape[axis];
    int64_t taps = problem->kernel_shape[axis];
    if (is_batch_axis(problem, axis))
        return (wf_placement){.most_lag = taps - 1, .length = taps};
    if (problem->mode == WEFFT_CONVOLUTION_CIRCULAR) {
        int64_t first = problem->correlate ? taps - 1 : 0;
        return (wf_placement){first, -first, taps - 1 - first, inputs};
    }
    /* The lags run from 1 - inputs to outputs - 1, and none may wrap onto a tap at another. */
    int64_t outputs = output_length(problem->mode, inputs, taps);
    wf_placement place = {.first = first_tap(problem->mode, inputs, taps)};
    place.least_lag = -wf_min(place.first, inputs - 1);
    place.most_lag = wf_min(taps - 1 - place.first, outputs - 1);
    place.length =
        wefft_next_fast_length(wf_max(outputs - place.least_lag, inputs + place.most_lag));
    return place;
}

static wefft_problem unpadded_trip(const wefft_convolution_problem *problem) {
    wefft_problem trip = {WEFFT_PROBLEM_INIT,
                          .kind = problem->is_complex ? WEFFT_C2C2C : WEFFT_R2C2R,
                          .precision = problem->precision,
                          .flags = problem->flags,
                          .rank = problem->rank,
                          .batch_axes = problem->batch_axes,
                          .scale = problem->scale};
    memcpy(trip.shape, problem->shape, sizeof trip.shape);
    return trip;
}

static wefft_problem padded_trip(const wefft_convolution_problem *problem,
                                 const wf_placement *placements) {
    wefft_problem trip = unpadded_trip(problem);
    for (int axis = 0; axis < problem->rank; axis++) {
        if (is_batch_axis(problem, axis))
            continue;
        trip.shape[axis] = placements[axis].length;
        trip.in_shape[axis] = problem->shape[axis];
        trip.out_shape[axis] =
            output_length(problem->mode, problem->shape[axis], problem->kernel_shape[axis]);
    }
    memcpy(trip.in_strides, problem->in_strides, sizeof trip.in_strides);
    memcpy(trip.out_strides, problem->out_strides, sizeof trip.out_strides);
    return trip;
}

/* The fields that a convolution shares with a wefft_problem are checked as those of one. */
static wefft_status read_problem(const wefft_convolution_problem *given,
                                 wefft_convolution_problem *problem) {
    WF_TRY(wf_read_tagged(given, problem, sizeof *problem, "problem",
                          "WEFFT_CONVOLUTION_PROBLEM_INIT"));
    int mode = (int)problem->mode;
    if (mode < WEFFT_CONVOLUTION_FULL || mode > WEFFT_CONVOLUTION_CIRCULAR)
        return WF_INVALID("problem.mode is %d, which is not a wefft_convolution_mode", mode);
    wefft_problem trip = unpadded_trip(problem);
    wefft_problem known;
    wf_problem stage;
    WF_TRY(wf_validate_problem(&trip, &known, &stage, &(wf_request){0}));
    return read_kernel(problem);
}

static wefft_status write_request(wefft_device *device, const wefft_convolution_problem *given,
                                  wf_request *request) {
    wefft_convolution_problem problem;
    WF_TRY(read_problem(given, &problem));
    wf_placement placements[WEFFT_MAX_RANK];
    for (int axis = 0; axis < problem.rank; axis++)
        placements[axis] = place_axis(&problem, axis);
    wefft_problem trip = padded_trip(&problem, placements);
    WF_TRY(wf_read_round_trip(&trip, request));
    if (request->empty) /* with a kernel for each item, there is none to read */
        return WEFFT_OK;

    int64_t strides[WEFFT_MAX_RANK];
    wf_slot slot = WF_INPUT;
    WF_TRY(wf_bind_kernel_spectrum(device, &problem, placements, strides, request, &slot));
    WF_TRY(wf_add_multiply(request, WEFFT_AT_SPECTRUM, WEFFT_MULTIPLY, slot, strides));
    return problem.flags & WEFFT_ACCUMULATE ? wf_add_accumulation(request) : WEFFT_OK;
}

wefft_status wefft_convolution_plan_create(wefft_device *device,
                                           const wefft_convolution_problem *problem,
                                           wefft_plan **plan) {
    wf_planning planning = wf_start_planning();
    wefft_status written = write_request(device, problem, &planning.request);
    return wf_finish_planning(device, written, &planning, plan);
}
