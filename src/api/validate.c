/* Checks a wefft_problem field by field, and fills in its defaults. */
#include "api/validate.h"

#include "api/tagged.h"
#include "base/error.h"
#include "base/integer.h"

#include <float.h>
#include <math.h>

#define INVALID(...) WF_FAIL(WEFFT_ERROR_INVALID, __VA_ARGS__)

enum {
    KNOWN_FLAGS = WEFFT_IN_PLACE | WEFFT_OVERWRITE_INPUT | WEFFT_SPLIT_INPUT | WEFFT_SPLIT_OUTPUT |
                  WEFFT_CALLER_WORKSPACE
};

static wefft_status check_choices(const wefft_problem *given) {
    int kind = (int)given->kind;
    int precision = (int)given->precision;
    if (kind < WEFFT_C2C || kind > WEFFT_C2R)
        return INVALID("problem.kind is %d, which is not a wefft_kind", kind);
    if (precision < WEFFT_F32 || precision > WEFFT_BF16)
        return INVALID("problem.precision is %d, which is not a wefft_precision", precision);
    if (given->direction < WEFFT_FORWARD || given->direction > WEFFT_BACKWARD)
        return INVALID("problem.direction is %d, which is not a wefft_direction", given->direction);
    if (given->flags & ~(uint32_t)KNOWN_FLAGS)
        return INVALID("problem.flags has the unknown bits 0x%x",
                       given->flags & ~(uint32_t)KNOWN_FLAGS);
    if (kind == WEFFT_R2C && (given->flags & WEFFT_SPLIT_INPUT))
        return INVALID("problem.flags has WEFFT_SPLIT_INPUT, but the input of r2c is real");
    if (kind == WEFFT_C2R && (given->flags & WEFFT_SPLIT_OUTPUT))
        return INVALID("problem.flags has WEFFT_SPLIT_OUTPUT, but the output of c2r is real");
    return WEFFT_OK;
}

static wefft_status check_scale(const wefft_problem *given) {
    if (!isfinite(given->scale))
        return INVALID("problem.scale is not finite");
    if (given->precision != WEFFT_F64 && fabs(given->scale) > FLT_MAX)
        return INVALID("problem.scale is not finite in f32 arithmetic");
    return WEFFT_OK;
}

static wefft_status check_axis_counts(const wefft_problem *given) {
    if (given->rank < 1 || given->rank > WEFFT_MAX_RANK)
        return INVALID("problem.rank is %d, and must be from 1 to %d", given->rank, WEFFT_MAX_RANK);
    if (given->batch_axes >> given->rank)
        return INVALID("problem.batch_axes is 0x%x, which names an axis beyond rank %d",
                       given->batch_axes, given->rank);
    int transformed = given->rank - __builtin_popcount(given->batch_axes);
    if (transformed == 0)
        return INVALID("problem.batch_axes leaves no axis to transform");
    if (transformed > WEFFT_MAX_TRANSFORMED_AXES)
        return WF_FAIL(WEFFT_ERROR_UNSUPPORTED,
                       "problem.rank and batch_axes give %d transformed axes, and the most is %d",
                       transformed, WEFFT_MAX_TRANSFORMED_AXES);
    return WEFFT_OK;
}

static wefft_status read_shape(const wefft_problem *given, wf_request *request) {
    wf_problem *problem = &request->problem;
    int64_t elements = 1;
    int last_transformed = 0;
    for (int axis = 0; axis < given->rank; axis++) {
        int64_t length = given->shape[axis];
        bool transformed = !(given->batch_axes >> axis & 1);
        if (length < (transformed ? 1 : 0))
            return INVALID("problem.shape[%d] is %lld, and a %s", axis, (long long)length,
                           transformed ? "transformed length must be positive"
                                       : "batch length cannot be negative");
        if (length > WF_MAX_ELEMENTS / elements)
            return INVALID("problem.shape overflows at axis %d: an array has at most 2^48 elements",
                           axis);
        elements *= wf_max(length, 1);
        request->empty |= length == 0;
        problem->axes[axis] = (wf_problem_axis){.length = length, .transformed = transformed};
        if (transformed)
            last_transformed = axis;
    }
    problem->axes[last_transformed].halved = given->kind != WEFFT_C2C;
    return WEFFT_OK;
}

static bool all_zero(const int64_t *strides, int rank) {
    for (int axis = 0; axis < rank; axis++)
        if (strides[axis] != 0)
            return false;
    return true;
}

/* The stride of an axis that is never stepped along becomes 0, whatever was given. */
static wf_layout layout_of(const wf_problem *problem, wf_format format, const int64_t *strides) {
    wf_layout layout = {.rank = problem->rank};
    bool dense = all_zero(strides, problem->rank);
    int64_t dense_stride = 1;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        bool halved = problem->axes[axis].halved;
        int64_t length = wf_max(problem->axes[axis].length, 1);
        int64_t extent = halved && format != WF_REAL ? length / 2 + 1 : length;
        bool padded = halved && format == WF_REAL && problem->in_place;
        layout.extents[axis] = extent;
        if (extent > 1)
            layout.strides[axis] = dense ? dense_stride : strides[axis];
        dense_stride *= padded ? 2 * (length / 2 + 1) : extent;
    }
    return layout;
}

static wefft_status measure(const wf_layout *layout, int element_bytes, const char *field,
                            wf_span *span) {
    if (!wf_layout_span(layout, span))
        return INVALID("problem.%s overflow: an array spans at most 2^48 elements", field);
    span->begin *= element_bytes;
    span->end *= element_bytes;
    return WEFFT_OK;
}

static wefft_status require_disjoint(const wf_layout *layout, const char *field,
                                     const char *elements) {
    wf_overlap overlap = wf_layout_overlap(layout);
    if (overlap == WF_OVERLAPPING)
        return INVALID("problem.%s make %s overlap", field, elements);
    if (overlap == WF_UNDECIDED)
        return WF_FAIL(WEFFT_ERROR_UNSUPPORTED,
                       "problem.%s are too tangled to prove that %s do not overlap", field,
                       elements);
    return WEFFT_OK;
}

static wefft_status read_strides(const wefft_problem *given, wf_request *request) {
    wf_problem *problem = &request->problem;
    wf_layout in = layout_of(problem, problem->in_format, given->in_strides);
    wf_layout out = layout_of(problem, problem->out_format, given->out_strides);
    WF_TRY(measure(&in, wf_element_bytes(problem->in_format, problem->storage), "in_strides",
                   &request->in_span));
    WF_TRY(measure(&out, wf_element_bytes(problem->out_format, problem->storage), "out_strides",
                   &request->out_span));
    WF_TRY(require_disjoint(&out, "out_strides", "output elements"));
    if (problem->in_place)
        WF_TRY(require_disjoint(&in, "in_strides", "the input elements of an in-place transform"));
    problem->may_overwrite_input =
        (given->flags & WEFFT_OVERWRITE_INPUT) && wf_layout_overlap(&in) == WF_DISJOINT;
    for (int axis = 0; axis < problem->rank; axis++) {
        problem->axes[axis].in_stride = in.strides[axis];
        problem->axes[axis].out_stride = out.strides[axis];
    }
    return WEFFT_OK;
}

static wf_format format_of(bool real, bool split) {
    if (real)
        return WF_REAL;
    return split ? WF_SPLIT : WF_INTERLEAVED;
}

static wf_problem read_choices(const wefft_problem *given) {
    int usual_sign = given->kind == WEFFT_C2R ? WEFFT_BACKWARD : WEFFT_FORWARD;
    return (wf_problem){
        .in_format = format_of(given->kind == WEFFT_R2C, given->flags & WEFFT_SPLIT_INPUT),
        .out_format = format_of(given->kind == WEFFT_C2R, given->flags & WEFFT_SPLIT_OUTPUT),
        .storage = given->precision,
        .sign = given->direction == WEFFT_DEFAULT_DIRECTION ? usual_sign : given->direction,
        .in_place = given->flags & WEFFT_IN_PLACE,
        .scale = given->scale == 0 ? 1 : given->scale,
        .rank = given->rank};
}

wefft_status wf_validate_problem(const wefft_problem *given, wf_request *request) {
    wefft_problem known;
    WF_TRY(wf_read_tagged(given, &known, sizeof known, "problem", "WEFFT_PROBLEM_INIT"));
    WF_TRY(check_choices(&known));
    WF_TRY(check_scale(&known));
    WF_TRY(check_axis_counts(&known));
    *request = (wf_request){.problem = read_choices(&known),
                            .caller_workspace = known.flags & WEFFT_CALLER_WORKSPACE};
    WF_TRY(read_shape(&known, request));
    /* An empty array has no elements to place, so its strides mean nothing. */
    return request->empty ? WEFFT_OK : read_strides(&known, request);
}
