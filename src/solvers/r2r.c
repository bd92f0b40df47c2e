/* Orders the axes of an r2r problem, and decides where the data rests between their stages. */
#include "solvers/r2r.h"

#include "base/error.h"
#include "base/integer.h"
#include "solvers/r2r_line.h"

static wefft_status check_axis(int axis, int64_t length, int kind) {
    if (kind < WEFFT_DCT1 || kind > WEFFT_DST4)
        return WF_INVALID("problem.r2r_kinds[%d] is %d, which is not a wefft_r2r_kind", axis, kind);
    if (kind == WEFFT_DCT1 && length == 1)
        return WF_INVALID("problem.shape[%d] is 1, and a DCT-I needs a length of at least 2", axis);
    if (length > WF_MAX_R2R_LENGTH)
        return WF_UNSUPPORTED("problem.shape[%d] is %lld, and the longest DCT or DST has %d points",
                              axis, (long long)length, WF_MAX_R2R_LENGTH);
    return WEFFT_OK;
}

static wefft_status check(const wf_problem *problem, const wefft_r2r_kind *kinds) {
    for (int axis = 0; axis < problem->rank; axis++)
        if (problem->axes[axis].transformed)
            WF_TRY(check_axis(axis, problem->axes[axis].length, (int)kinds[axis]));
    if (problem->sign == WEFFT_BACKWARD)
        return WF_INVALID("problem.direction is WEFFT_BACKWARD, but a DCT or DST "
                          "is undone by choosing its inverse kind");
    if (problem->storage != wf_arithmetic(problem->storage))
        return WF_UNSUPPORTED("problem.precision is a half format, and WEFFT_R2R needs f32 or f64");
    return WEFFT_OK;
}

/* A stage's axis, and what is done along it. */
typedef struct sweep {
    int axis;
    wefft_r2r_kind kind;
} sweep;

typedef struct route {
    int count;
    sweep sweeps[WEFFT_MAX_TRANSFORMED_AXES + 1];
    double scale;
    bool detours; /* the first sweep writes to the workspace */
} route;

/* All that a transform of length 1 does. */
static double factor_of_one_point(wefft_r2r_kind kind) {
    if (kind == WEFFT_DCT4 || kind == WEFFT_DST4)
        return sqrt(2);
    return kind == WEFFT_DCT3 || kind == WEFFT_DST3 ? 1 : 2;
}

static wf_slot output_slot(const wf_problem *problem) {
    return problem->out_slot ? problem->out_slot : WF_OUTPUT;
}

/* Whether a line's results could land on a line that has not been read. */
static bool moves_in_place(const wf_problem *problem) {
    if (!problem->in_place && problem->in_slot != output_slot(problem))
        return false;
    for (const wf_problem_axis *axis = problem->axes; axis < problem->axes + problem->rank; axis++)
        if (axis->length > 1 && axis->in_stride != axis->out_stride)
            return true;
    return false;
}

static route route_of(const wf_problem *problem, const wefft_r2r_kind *kinds) {
    route way = {.scale = problem->scale, .detours = moves_in_place(problem)};
    int some_axis = 0;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        if (!problem->axes[axis].transformed)
            continue;
        some_axis = axis;
        if (problem->axes[axis].length == 1)
            way.scale *= factor_of_one_point(kinds[axis]);
        else
            way.sweeps[way.count++] = (sweep){axis, kinds[axis]};
    }
    while (way.count < (way.detours ? 2 : 1))
        way.sweeps[way.count++] = (sweep){some_axis, WF_R2R_COPY};
    return way;
}

/* One of the arrays that the data passes through. */
typedef struct rest {
    wf_slot slot;
    int64_t strides[WEFFT_MAX_RANK];
} rest;

/* Dense, with its axes in the output's order. */
static rest bind_detour(const wf_problem *problem, wf_request *request) {
    rest detour = {0};
    int64_t elements = 1;
    for (int axis = 0; axis < problem->rank; axis++) {
        int64_t own = wf_abs(problem->axes[axis].out_stride);
        elements *= problem->axes[axis].length;
        detour.strides[axis] = 1;
        for (int other = 0; other < problem->rank; other++)
            if (wf_abs(problem->axes[other].out_stride) < own)
                detour.strides[axis] *= problem->axes[other].length;
    }
    detour.slot = wf_bind_workspace(request, elements * wf_scalar_bytes(problem->storage));
    return detour;
}

static wf_r2r_lines lines_of(const wf_problem *problem, sweep along, const rest *from,
                             const rest *to) {
    wf_r2r_lines lines = {along.kind, problem->storage, .scale = 1,
                          from->slot, to->slot,         .rank = 1};
    for (int axis = 0; axis < problem->rank; axis++)
        lines.axes[axis == along.axis ? 0 : lines.rank++] =
            (wf_problem_axis){.length = problem->axes[axis].length,
                              .in_stride = from->strides[axis],
                              .out_stride = to->strides[axis]};
    return lines;
}

wefft_status wf_add_r2r_stages(wefft_device *device, const wf_problem *problem,
                               const wefft_r2r_kind *kinds, wf_request *request) {
    WF_TRY(check(problem, kinds));
    rest from = {.slot = problem->in_slot};
    rest output = {.slot = output_slot(problem)};
    for (int axis = 0; axis < problem->rank; axis++) {
        from.strides[axis] = problem->axes[axis].in_stride;
        output.strides[axis] = problem->axes[axis].out_stride;
    }
    route way = route_of(problem, kinds);
    for (int i = 0; i < way.count; i++) {
        rest to = i == 0 && way.detours ? bind_detour(problem, request) : output;
        wf_r2r_lines lines = lines_of(problem, way.sweeps[i], &from, &to);
        if (i == way.count - 1)
            lines.scale = way.scale;
        WF_TRY(wf_add_r2r_lines(device, &lines, request));
        from = to;
    }
    return WEFFT_OK;
}
