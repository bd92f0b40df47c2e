/* Turns the caller's problem into stages. Most problems are one. */
#include "api/validate.h"
#include "base/error.h"
#include "base/integer.h"
#include "solvers/r2r.h"

static bool has_op_at(const wefft_problem *given, wefft_op_place place) {
    for (int i = 0; i < given->op_count; i++)
        if (((const wefft_op *)((const char *)given->ops + (size_t)i * given->ops->size))->place ==
            place)
            return true;
    return false;
}

/* Gives one end of `problem` a dense array in the workspace, and returns the stage that copies
 * between that and the caller's array. */
static wf_problem detour(wf_request *request, wf_problem *problem, wefft_op_place end) {
    bool is_input = end == WEFFT_AT_LOAD;
    wf_format *format = is_input ? &problem->in_format : &problem->out_format;
    wf_problem copy = {.in_format = *format,
                       .out_format = *format,
                       .storage = problem->storage,
                       .scale = 1,
                       .rank = problem->rank};
    if (*format == WF_SPLIT)
        *format = *(is_input ? &copy.out_format : &copy.in_format) = WF_INTERLEAVED;
    int64_t elements = 1;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        int64_t *stride =
            is_input ? &problem->axes[axis].in_stride : &problem->axes[axis].out_stride;
        copy.axes[axis] = (wf_problem_axis){.length = wf_extent_at(problem, end, axis),
                                            .in_stride = is_input ? *stride : elements,
                                            .out_stride = is_input ? elements : *stride};
        *stride = elements;
        elements *= copy.axes[axis].length;
    }
    wf_slot array = wf_bind_workspace(request, elements * wf_element_bytes(*format, copy.storage));
    if (is_input)
        problem->in_slot = copy.out_slot = array;
    else
        problem->out_slot = copy.in_slot = array;
    problem->in_place = false;
    return copy;
}

static wefft_status add_store_ops(wf_request *request, const wefft_problem *given) {
    WF_TRY(wf_add_given_ops(request, given, WEFFT_AT_STORE));
    return given->flags & WEFFT_ACCUMULATE ? wf_add_accumulation(request) : WEFFT_OK;
}

/* These transforms reorder the data at both ends, so the caller's ops get passes of their own. */
static wefft_status add_r2r(wefft_device *device, const wefft_problem *given, wf_problem *problem,
                            wf_request *request) {
    if (has_op_at(given, WEFFT_AT_LOAD)) {
        wf_problem before = detour(request, problem, WEFFT_AT_LOAD);
        wf_add_stage(request, &before);
        WF_TRY(wf_add_given_ops(request, given, WEFFT_AT_LOAD));
    }
    if (!has_op_at(given, WEFFT_AT_STORE) && !(given->flags & WEFFT_ACCUMULATE))
        return wf_add_r2r_stages(device, problem, given->r2r_kinds, request);
    wf_problem after = detour(request, problem, WEFFT_AT_STORE);
    WF_TRY(wf_add_r2r_stages(device, problem, given->r2r_kinds, request));
    wf_add_stage(request, &after);
    return add_store_ops(request, given);
}

/* Whether one array of an in-place round trip lies within the other, so that a single pass
 * overwrites only its own input. */
static bool arrays_are_nested(const wf_problem *problem) {
    bool input_is_within = true, output_is_within = true;
    for (int i = 0; i < problem->rank; i++) {
        const wf_problem_axis *axis = &problem->axes[i];
        bool is_stepped = axis->length - wf_max(axis->in_padding, axis->out_padding) > 1;
        if (is_stepped && axis->in_stride != axis->out_stride)
            return false;
        input_is_within &= axis->in_padding >= axis->out_padding;
        output_is_within &= axis->in_padding <= axis->out_padding;
    }
    return problem->in_format == problem->out_format && (input_is_within || output_is_within);
}

static void add_transform(wf_request *request, wf_problem *problem) {
    if (problem->round_trip && problem->in_place && !arrays_are_nested(problem)) {
        wf_problem copy = detour(request, problem, WEFFT_AT_LOAD);
        wf_add_stage(request, &copy);
    }
    wf_add_stage(request, problem);
}

wefft_status wf_read_round_trip(const wefft_problem *given, wf_request *request) {
    wefft_problem known;
    wf_problem problem;
    WF_TRY(wf_validate_problem(given, &known, &problem, request));
    add_transform(request, &problem);
    return WEFFT_OK;
}

wefft_status wf_read_problem(wefft_device *device, const wefft_problem *given,
                             wf_request *request) {
    wefft_problem known;
    wf_problem problem;
    WF_TRY(wf_validate_problem(given, &known, &problem, request));
    WF_TRY(wf_check_given_ops(&known, &problem));
    if (known.kind == WEFFT_R2R && __builtin_popcount(known.batch_axes) < known.rank)
        return add_r2r(device, &known, &problem, request);
    add_transform(request, &problem);
    WF_TRY(wf_add_given_ops(request, &known, WEFFT_AT_LOAD));
    WF_TRY(wf_add_given_ops(request, &known, WEFFT_AT_SPECTRUM));
    return add_store_ops(request, &known);
}
