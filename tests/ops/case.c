/* Draws problems of every kind that takes ops, in any layout. */
#include "ops/case.h"

#include <stdlib.h>

/* clang-format off */
WEFFT_DEFINE_CODE(probe, 1, 1, PROBE_SUMS,
    const real place = (real)(index[0] + 1) / shape[0] + (real)index[setting[0]] / shape[setting[0]];
    sum[0] += re * re + im * im;
    sum[1] += 1;
    re = re * (1 + parameter[0] * place) + im * array[0][2 * offset];
    im = im * (1 - parameter[0] * place) + re / 4;
    const bool writes = setting[1] != 0;
    if (writes)
        array[0][2 * offset + 1] += 1;)
/* clang-format on */

const wefft_code *const probe_code = &probe;

static bool is_transformed(const wefft_problem *problem, int axis) {
    return !(problem->batch_axes >> axis & 1);
}

box box_at(const wefft_problem *problem, wefft_op_place place) {
    bool is_halved = place == WEFFT_AT_LOAD    ? problem->kind == WEFFT_C2R
                     : place == WEFFT_AT_STORE ? problem->kind == WEFFT_R2C
                                               : problem->kind == WEFFT_R2C2R;
    box array = {.rank = problem->rank, .count = 1};
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        int64_t part = place == WEFFT_AT_LOAD    ? problem->in_shape[axis]
                       : place == WEFFT_AT_STORE ? problem->out_shape[axis]
                                                 : 0;
        array.extents[axis] = part ? part : problem->shape[axis];
        if (is_halved && is_transformed(problem, axis)) {
            array.extents[axis] = problem->shape[axis] / 2 + 1;
            is_halved = false;
        }
        array.strides[axis] = array.count;
        array.count *= array.extents[axis];
    }
    array.span = array.count;
    return array;
}

int64_t box_offset(const box *array, int64_t element) {
    int64_t offset = array->origin;
    for (int axis = array->rank - 1; axis >= 0; element /= array->extents[axis--])
        offset += element % array->extents[axis] * array->strides[axis];
    return offset;
}

/* Half the time it stays dense. `room` is the extent that each axis must have room for. */
static void scramble(random_stream *random, const int64_t *room, box *array) {
    bool tidy = random_one_in(random, 2);
    int first = tidy ? 0 : (int)random_between(random, 0, array->rank - 1);
    array->span = 1;
    for (int i = array->rank - 1; i >= 0; i--) {
        int axis = (first + i) % array->rank;
        bool reversed = !tidy && random_one_in(random, 5);
        array->strides[axis] = reversed ? -array->span : array->span;
        array->origin += reversed ? array->span * (room[axis] - 1) : 0;
        array->span *= room[axis] + (tidy ? 0 : random_between(random, 0, 1));
    }
}

static void choose_shape(random_stream *random, int64_t most_points, wefft_problem *problem) {
    bool round_trip = problem->kind >= WEFFT_C2C2C;
    bool pointwise =
        problem->kind == WEFFT_R2R || (problem->kind == WEFFT_C2C && random_one_in(random, 6));
    int rank = problem->rank = (int)random_between(random, 1, MOST_AXES);
    int surely_transformed = (int)random_between(random, 0, rank - 1);
    int first = (int)random_between(random, 0, rank - 1);
    for (int i = 0; i < rank; i++) {
        int axis = (first + i) % rank;
        int64_t longest = (int64_t)pow((double)most_points, 1.4 / (rank - i + 0.4));
        int64_t length = problem->shape[axis] = random_between(random, 1, longest);
        most_points /= length;
        if (pointwise || (axis != surely_transformed && random_one_in(random, 3))) {
            problem->batch_axes |= 1U << axis;
        } else if (round_trip && random_one_in(random, 2)) {
            problem->in_shape[axis] = random_between(random, 0, length);
            problem->out_shape[axis] = random_one_in(random, 2) ? problem->in_shape[axis]
                                                                : random_between(random, 0, length);
        }
    }
}

static void choose_layouts(random_stream *random, op_case *made) {
    wefft_problem *problem = &made->problem;
    made->in = box_at(problem, WEFFT_AT_LOAD);
    made->out = box_at(problem, WEFFT_AT_STORE);
    bool in_place = made->real_in == made->real_out && random_one_in(random, 3);
    bool alike = in_place && !random_one_in(random, 4);
    scramble(random, alike ? problem->shape : made->in.extents, &made->in);
    scramble(random, made->out.extents, &made->out);
    for (int axis = 0; axis < problem->rank; axis++) {
        made->out.strides[axis] = alike ? made->in.strides[axis] : made->out.strides[axis];
        problem->in_strides[axis] = made->in.strides[axis];
        problem->out_strides[axis] = made->out.strides[axis];
    }
    if (in_place) {
        made->in.origin = made->out.origin = made->in.span + made->out.span;
        made->in.span = made->out.span = 2 * made->in.origin;
        problem->flags |= WEFFT_IN_PLACE;
    }
    if (!made->real_in && !made->real_out && random_one_in(random, 5))
        problem->flags |= WEFFT_SPLIT_INPUT | WEFFT_SPLIT_OUTPUT;
}

static void add_operand(random_stream *random, op_case *made, int64_t origin, int64_t span) {
    operand *array = &made->operands[made->operand_count++];
    *array = (operand){calloc((size_t)(span > 0 ? span : 1), 2 * sizeof(double)), origin, 2 * span};
    for (int64_t i = 0; i < array->count; i++)
        array->scalars[i] = (float)(0.75 + 0.25 * random_signed(random));
}

static void add_op(random_stream *random, wefft_op_place place, op_case *made) {
    wefft_op *op = &made->ops[made->problem.op_count++];
    box array = box_at(&made->problem, place);
    *op = (wefft_op){WEFFT_OP_INIT, .place = place};
    if (random_one_in(random, 2))
        op->kind = (wefft_op_kind)random_between(random, WEFFT_MULTIPLY, WEFFT_MULTIPLY_PHASES);
    bool real = place == WEFFT_AT_LOAD ? made->real_in : place == WEFFT_AT_STORE && made->real_out;
    if (real && op->kind != WEFFT_RUN_CODE)
        op->kind = WEFFT_MULTIPLY_REAL;
    if (op->kind == WEFFT_MULTIPLY_PHASES) {
        op->axes = 1U << random_between(random, 0, array.rank - 1) | 1;
        for (int axis = 0; axis < array.rank; axis++)
            if (op->axes >> axis & 1)
                add_operand(random, made, 0, array.extents[axis]);
        return;
    }
    /* A probe that writes needs an element for each point, so it cannot take the default. */
    bool writes = op->kind == WEFFT_RUN_CODE && place == WEFFT_AT_STORE;
    if (writes || random_one_in(random, 2)) {
        scramble(random, array.extents, &array);
        for (int axis = 0; axis < array.rank; axis++)
            op->strides[axis] = array.strides[axis];
    }
    add_operand(random, made, array.origin * (op->kind == WEFFT_MULTIPLY_REAL ? 1 : 2), array.span);
    if (op->kind != WEFFT_RUN_CODE)
        return;
    op->code = &probe;
    op->settings[0] = random_between(random, 0, array.rank - 1);
    op->settings[1] = writes;
    for (int axis = 0; axis < array.rank; axis++) {
        if (!random_one_in(random, 3))
            continue;
        op->origin[axis] = random_between(random, 0, 9);
        op->shape[axis] = op->origin[axis] + made->problem.shape[axis] + 1;
    }
    made->parameters[made->parameter_count++] = (float)(0.2 * random_signed(random));
    made->sum_count += PROBE_SUMS;
}

static void choose_spectrum_rows(random_stream *random, wefft_problem *problem) {
    for (int axis = 0; axis < problem->rank; axis++) {
        int64_t rows = random_between(random, 1, problem->shape[axis] / 2 + 1);
        while (problem->shape[axis] % rows != 0)
            rows--;
        problem->spectrum_rows[axis] = is_transformed(problem, axis) ? rows : 0;
    }
}

void make_case(random_stream *random, int64_t most_points, op_case *made) {
    static const wefft_kind kinds[] = {WEFFT_C2C,   WEFFT_C2C,   WEFFT_R2C,   WEFFT_C2R,
                                       WEFFT_R2R,   WEFFT_C2C2C, WEFFT_C2C2C, WEFFT_R2C2R,
                                       WEFFT_R2C2R, WEFFT_R2C2R};
    wefft_kind kind = kinds[random_between(random, 0, sizeof kinds / sizeof *kinds - 1)];
    *made = (op_case){.real_in = kind == WEFFT_R2C || kind == WEFFT_R2R || kind == WEFFT_R2C2R,
                      .real_out = kind == WEFFT_C2R || kind == WEFFT_R2R || kind == WEFFT_R2C2R};
    wefft_problem *problem = &made->problem;
    *problem = (wefft_problem){WEFFT_PROBLEM_INIT, .kind = kind, .ops = made->ops};
    problem->precision = random_one_in(random, 2) ? WEFFT_F64 : WEFFT_F32;
    problem->direction = random_one_in(random, 2) ? WEFFT_FORWARD : WEFFT_BACKWARD;
    problem->scale = random_one_in(random, 2) ? 1 : 0.375;
    choose_shape(random, most_points, problem);
    choose_layouts(random, made);
    bool pointwise = problem->batch_axes + 1 == 1U << problem->rank;
    if (kind == WEFFT_C2C && !pointwise && random_one_in(random, 2)) {
        choose_spectrum_rows(random, problem);
        return;
    }
    if (pointwise || random_one_in(random, 2))
        add_op(random, WEFFT_AT_LOAD, made);
    for (int64_t i = kind >= WEFFT_C2C2C ? random_between(random, 1, 2) : 0; i > 0; i--)
        add_op(random, WEFFT_AT_SPECTRUM, made);
    for (int64_t i = random_between(random, 0, 2); i > 0; i--)
        add_op(random, WEFFT_AT_STORE, made);
    if (random_one_in(random, 4))
        problem->flags |= WEFFT_ACCUMULATE;
}

void free_case(op_case *made) {
    for (int i = 0; i < made->operand_count; i++)
        free(made->operands[i].scalars);
}
