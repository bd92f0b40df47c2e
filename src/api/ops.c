/* Checks the caller's ops and adds them to a request. The built-in ones are code like any other. */
#include "api/tagged.h"
#include "api/validate.h"
#include "base/error.h"
#include "base/integer.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
WEFFT_DEFINE_CODE(multiply, 1, 0, 0,
    const real2 factor = load_pair(array[0], offset);
    const real old_re = re;
    re = old_re * factor.x - im * factor.y;
    im = old_re * factor.y + im * factor.x;)

WEFFT_DEFINE_CODE(multiply_conjugate, 1, 0, 0,
    const real2 factor = load_pair(array[0], offset);
    const real old_re = re;
    re = old_re * factor.x + im * factor.y;
    im = im * factor.x - old_re * factor.y;)

WEFFT_DEFINE_CODE(multiply_real, 1, 0, 0,
    const real factor = array[0][offset];
    re *= factor;
    im *= factor;)

WEFFT_DEFINE_CODE(accumulate, 1, 0, 0,
    const real2 old = load_pair(array[0], offset);
    re += old.x;
    im += old.y;)

WEFFT_DEFINE_CODE(accumulate_split, 2, 0, 0,
    re += array[0][offset];
    im += array[1][offset];)

WEFFT_DEFINE_CODE(accumulate_real, 1, 0, 0,
    re += array[0][offset];)
/* clang-format on */

static wf_problem *last_stage(wf_request *request) {
    return &request->recipe.stages[request->recipe.stage_count - 1];
}

static int entry_bytes(const wf_request *request, bool real) {
    return wf_element_bytes(real ? WF_REAL : WF_INTERLEAVED, wf_arithmetic(request->storage));
}

/* For an op that reads nothing but an array's entry at its offset. */
static void describe_lookup(const wf_request *request, bool real, wf_op *op) {
    op->axes = 0;
    op->work = real ? 3 : 5;
    op->offset_bytes = entry_bytes(request, real);
}

wefft_status wf_add_multiply(wf_request *request, wefft_op_place place, wefft_op_kind kind,
                             wf_slot array, const int64_t *strides) {
    static const wefft_code *const codes[] = {[WEFFT_MULTIPLY] = &multiply,
                                              [WEFFT_MULTIPLY_CONJUGATE] = &multiply_conjugate,
                                              [WEFFT_MULTIPLY_REAL] = &multiply_real};
    wf_op *op;
    WF_TRY(wf_add_op(request, codes[kind], NULL, place, &op));
    describe_lookup(request, kind == WEFFT_MULTIPLY_REAL, op);
    op->kind = kind;
    op->arrays[0] = array;
    op->aligned_pairs = request->bindings[array - WF_FIRST_ARRAY].kind != WF_BIND_ARGUMENT;
    memcpy(op->strides, strides, (size_t)last_stage(request)->rank * sizeof *strides);
    return WEFFT_OK;
}

wefft_status wf_add_accumulation(wf_request *request) {
    static const wefft_code *const codes[] = {[WF_INTERLEAVED] = &accumulate,
                                              [WF_SPLIT] = &accumulate_split,
                                              [WF_REAL] = &accumulate_real};
    wf_problem *stage = last_stage(request);
    if (stage->storage != wf_arithmetic(stage->storage))
        return WF_UNSUPPORTED("WEFFT_ACCUMULATE needs f32 or f64 storage");
    wf_op *op;
    WF_TRY(wf_add_op(request, codes[stage->out_format], NULL, WEFFT_AT_STORE, &op));
    describe_lookup(request, stage->out_format == WF_REAL, op);
    op->arrays[0] = WF_OUTPUT;
    if (stage->out_format == WF_SPLIT)
        op->arrays[1] = wf_bind_output_imag(request);
    for (int axis = 0; axis < stage->rank; axis++)
        op->strides[axis] = stage->axes[axis].out_stride;
    stage->keeps_output = true;
    return WEFFT_OK;
}

/* ---- The caller's ops ---- */

/* One of them at this version's size, with the counts of any kind in its code. */
typedef struct given_op {
    char name[32];
    wefft_op op;
    wefft_code code;
} given_op;

static wefft_status read_code(given_op *given) {
    char name[sizeof given->name + sizeof ".code"];
    (void)snprintf(name, sizeof name, "%s.code", given->name);
    wefft_code *code = &given->code;
    WF_TRY(wf_read_tagged(given->op.code, code, sizeof *code, name, "WEFFT_DEFINE_CODE"));
    if (!code->name || !code->text)
        return WF_INVALID("%s has no %s", name, code->name ? "text" : "name");
    if (code->arrays < 0 || code->parameters < 0 || code->sums < 0)
        return WF_INVALID("%s has a negative count of arrays, parameters or sums", name);
    for (int precision = 0; precision < 2; precision++)
        if (!code->loops[1][precision])
            code->loops[1][precision] = code->loops[0][precision];
    return WEFFT_OK;
}

static wefft_status read_op(const wefft_problem *problem, int number, given_op *given) {
    wefft_op *op = &given->op;
    (void)snprintf(given->name, sizeof given->name, "problem.ops[%d]", number);
    const char *place = (const char *)problem->ops + (size_t)number * problem->ops->size;
    WF_TRY(wf_read_tagged(place, op, sizeof *op, given->name, "WEFFT_OP_INIT"));
    if ((unsigned)op->place > WEFFT_AT_STORE)
        return WF_INVALID("%s.place is %d, which is not a wefft_op_place", given->name, op->place);
    if ((unsigned)op->kind > WEFFT_MULTIPLY_PHASES)
        return WF_INVALID("%s.kind is %d, which is not a wefft_op_kind", given->name, op->kind);
    if (op->kind == WEFFT_RUN_CODE)
        return read_code(given);
    if (op->code)
        return WF_INVALID("%s.code is set, but its kind is not WEFFT_RUN_CODE", given->name);
    given->code = (wefft_code){.arrays = 1};
    if (op->kind != WEFFT_MULTIPLY_PHASES)
        return WEFFT_OK;
    if (op->axes == 0 || op->axes >> problem->rank)
        return WF_INVALID("%s.axes is 0x%x, and must name some of the %d axes", given->name,
                          op->axes, problem->rank);
    given->code.arrays = __builtin_popcount(op->axes);
    return WEFFT_OK;
}

static wefft_status check_total(int64_t total, int most, const char *what) {
    if (total > most)
        return WF_UNSUPPORTED("problem.ops have %lld %s, and the most is %d", (long long)total,
                              what, most);
    return WEFFT_OK;
}

wefft_status wf_check_given_ops(const wefft_problem *given, const wf_problem *problem) {
    if (given->op_count < 0 || (given->op_count > 0 && !given->ops))
        return WF_INVALID("problem.op_count is %d, %s", given->op_count,
                          given->op_count < 0 ? "and cannot be negative"
                                              : "but problem.ops is NULL");
    WF_TRY(check_total(given->op_count, WEFFT_MAX_OPS, "entries"));
    int64_t arrays = 0, parameters = 0, sums = 0;
    bool has_spectrum_op = false;
    wefft_op_place place = WEFFT_AT_LOAD;
    for (int i = 0; i < given->op_count; i++) {
        given_op next;
        WF_TRY(read_op(given, i, &next));
        if (next.op.place < place)
            return WF_INVALID("%s runs before the op ahead of it: list them in order", next.name);
        place = next.op.place;
        if (place == WEFFT_AT_SPECTRUM && !problem->round_trip)
            return WF_INVALID("%s is at the spectrum, but the problem is no round trip", next.name);
        wf_format format = place == WEFFT_AT_LOAD ? problem->in_format : problem->out_format;
        if (place != WEFFT_AT_SPECTRUM && format == WF_REAL && next.op.kind != WEFFT_RUN_CODE &&
            next.op.kind != WEFFT_MULTIPLY_REAL)
            return WF_INVALID("%s has complex factors, but the data there is real", next.name);
        has_spectrum_op |= place == WEFFT_AT_SPECTRUM;
        arrays += next.code.arrays;
        parameters += next.code.parameters;
        sums += next.code.sums;
    }
    if (problem->round_trip && !has_spectrum_op)
        return WF_INVALID("problem.ops has no op at the spectrum, which a round trip needs");
    WF_TRY(check_total(arrays, WEFFT_MAX_ARRAYS, "arrays"));
    WF_TRY(check_total(parameters, WEFFT_MAX_PARAMETERS, "parameters"));
    return check_total(sums, WEFFT_MAX_SUMS, "sums");
}

/* The array that an op's offset runs over. */
static wf_array layout_for(const wefft_problem *given, const wf_problem *stage,
                           const wefft_op *op) {
    wf_array layout = {.rank = stage->rank};
    bool is_default = wf_are_zero(op->strides, stage->rank);
    bool is_pointwise = __builtin_popcount(given->batch_axes) == given->rank;
    int64_t dense_stride = 1;
    for (int axis = stage->rank - 1; axis >= 0; axis--) {
        int64_t extent = layout.extents[axis] = wf_max(wf_extent_at(stage, op->place, axis), 1);
        if (extent == 1 || (is_default && (given->batch_axes >> axis & 1) && !is_pointwise))
            continue;
        layout.strides[axis] = is_default ? dense_stride : op->strides[axis];
        dense_stride *= extent;
    }
    return layout;
}

static wefft_status add_phases(wf_request *request, const wefft_op *op) {
    const wf_problem *stage = last_stage(request);
    for (int axis = 0; axis < stage->rank; axis++) {
        if (!(op->axes >> axis & 1))
            continue;
        int64_t strides[WEFFT_MAX_RANK] = {0};
        strides[axis] = 1;
        wf_span span = {0, wf_extent_at(stage, op->place, axis) * entry_bytes(request, false)};
        WF_TRY(wf_add_multiply(request, op->place, WEFFT_MULTIPLY, wf_bind_argument(request, span),
                               strides));
    }
    return WEFFT_OK;
}

static wefft_status place_in_whole(const wf_problem *stage, const given_op *given, wf_op *op) {
    for (int axis = 0; axis < stage->rank; axis++) {
        long long origin = given->op.origin[axis], shape = given->op.shape[axis];
        if (origin < 0 || (origin > 0 && origin > INT32_MAX - stage->axes[axis].length))
            return WF_INVALID("%s.origin[%d] is %lld, and indices run from 0 to 2^31 - 1",
                              given->name, axis, origin);
        if (shape < 0 || shape > INT32_MAX)
            return WF_INVALID("%s.shape[%d] is %lld, and must be from 0 to 2^31 - 1", given->name,
                              axis, shape);
        op->origin[axis] = (int)origin;
        if (shape > 0)
            op->shape[axis] = (int)shape;
    }
    return WEFFT_OK;
}

static wefft_status add_code(wf_request *request, const given_op *given, const wf_array *layout) {
    wf_op *op;
    WF_TRY(wf_add_op(request, &given->code, NULL, given->op.place, &op));
    WF_TRY(place_in_whole(last_stage(request), given, op));
    for (int i = 0; i < given->code.arrays; i++)
        op->arrays[i] = wf_bind_argument(request, (wf_span){0, 0});
    memcpy(op->strides, layout->strides, sizeof op->strides);
    memcpy(op->settings, given->op.settings, sizeof op->settings);
    if (given->code.arrays > 0 && strstr(given->code.text, "offset"))
        op->offset_bytes = entry_bytes(request, false);
    return WEFFT_OK;
}

static wefft_status add_given_op(wf_request *request, const wefft_problem *problem,
                                 const given_op *given) {
    const wefft_op *op = &given->op;
    if (op->kind == WEFFT_MULTIPLY_PHASES)
        return add_phases(request, op);
    wf_array layout = layout_for(problem, last_stage(request), op);
    wf_span span;
    if (!wf_array_span(&layout, &span))
        return WF_INVALID("%s.strides overflow: an array spans at most 2^48 elements", given->name);
    if (op->kind == WEFFT_RUN_CODE)
        return add_code(request, given, &layout);
    int bytes = entry_bytes(request, op->kind == WEFFT_MULTIPLY_REAL);
    wf_slot array = wf_bind_argument(request, (wf_span){span.begin * bytes, span.end * bytes});
    return wf_add_multiply(request, op->place, op->kind, array, layout.strides);
}

wefft_status wf_add_given_ops(wf_request *request, const wefft_problem *given,
                              wefft_op_place place) {
    for (int i = 0; i < given->op_count; i++) {
        given_op next;
        WF_TRY(read_op(given, i, &next));
        if (next.op.place == place)
            WF_TRY(add_given_op(request, given, &next));
    }
    return WEFFT_OK;
}
