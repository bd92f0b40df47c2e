/* The unfused definition: plain loops, around plain dense transforms in double precision, which
 * `wefft verify` checks. */
#include "ops/case.h"

#include <stdio.h>
#include <stdlib.h>

typedef double complex value;

/* The next of each thing that the ops take. */
typedef struct cursor {
    operand *array;
    const double *parameter;
    long double *sum; /* in double, adding many terms in a row would err more than the library */
} cursor;

static void find_index(const box *array, int64_t element, int64_t *index) {
    for (int axis = array->rank - 1; axis >= 0; element /= array->extents[axis--])
        index[axis] = element % array->extents[axis];
}

static int64_t op_offset(const wefft_problem *problem, const wefft_op *op, const box *array,
                         const int64_t *index) {
    bool pointwise = problem->batch_axes + 1 == 1U << problem->rank;
    int64_t dense = 0, strided = 0;
    for (int axis = 0; axis < array->rank; axis++) {
        strided += index[axis] * op->strides[axis];
        if (pointwise || !(problem->batch_axes >> axis & 1))
            dense = dense * array->extents[axis] + index[axis];
    }
    return op->strides[0] ? strided : dense;
}

static value entry_of(const operand *array, int64_t offset) {
    const double *scalars = array->scalars + array->origin + 2 * offset;
    return scalars[0] + I * scalars[1];
}

/* index[axis] / shape[axis], as the op's code sees them. */
static double fraction(const wefft_problem *problem, const wefft_op *op, int64_t axis,
                       int64_t index) {
    return (double)(op->origin[axis] + index) /
           (double)(op->shape[axis] ? op->shape[axis] : problem->shape[axis]);
}

static value run_probe(const wefft_problem *problem, const wefft_op *op, const cursor *next,
                       const int64_t *index, int64_t offset, value given) {
    int64_t axis = op->settings[0];
    double weight = *next->parameter * (fraction(problem, op, 0, index[0] + 1) +
                                        fraction(problem, op, axis, index[axis]));
    next->sum[0] += creal(given * conj(given));
    next->sum[1] += 1;
    double re = creal(given) * (1 + weight) + cimag(given) * creal(entry_of(next->array, offset));
    next->array->scalars[next->array->origin + 2 * offset + 1] += (double)op->settings[1];
    return re + I * (cimag(given) * (1 - weight) + re / 4);
}

static value run_op(const wefft_problem *problem, const wefft_op *op, const cursor *next,
                    const box *array, int64_t element, value given) {
    int64_t index[MOST_AXES] = {0};
    find_index(array, element, index);
    int64_t offset = op_offset(problem, op, array, index);
    switch (op->kind) {
    case WEFFT_RUN_CODE:
        return run_probe(problem, op, next, index, offset, given);
    case WEFFT_MULTIPLY:
        return given * entry_of(next->array, offset);
    case WEFFT_MULTIPLY_CONJUGATE:
        return given * conj(entry_of(next->array, offset));
    case WEFFT_MULTIPLY_REAL:
        return given * next->array->scalars[next->array->origin + offset];
    case WEFFT_MULTIPLY_PHASES:
        break;
    }
    for (int axis = 0, table = 0; axis < array->rank; axis++)
        if (op->axes >> axis & 1)
            given *= entry_of(next->array + table++, index[axis]);
    return given;
}

static void run_ops(const op_case *given, wefft_op_place place, bool real, cursor *next,
                    value *data) {
    const wefft_problem *problem = &given->problem;
    box array = box_at(problem, place);
    for (const wefft_op *op = given->ops; op < given->ops + problem->op_count; op++) {
        if (op->place != place)
            continue;
        for (int64_t i = 0; i < array.count; i++) {
            value result = run_op(problem, op, next, &array, i, data[i]);
            data[i] = real ? creal(result) : result;
        }
        next->array += op->kind == WEFFT_MULTIPLY_PHASES ? __builtin_popcount(op->axes) : 1;
        next->parameter += op->kind == WEFFT_RUN_CODE;
        next->sum += op->kind == WEFFT_RUN_CODE ? PROBE_SUMS : 0;
    }
}

/* Pads with zeros or crops, and frees `data`. */
static value *resize(value *data, const box *from, const box *to) {
    value *resized = calloc((size_t)to->count, sizeof *resized);
    for (int64_t i = 0; i < to->count; i++) {
        int64_t index[MOST_AXES] = {0}, element = 0;
        bool inside = true;
        find_index(to, i, index);
        for (int axis = 0; axis < to->rank; axis++) {
            inside &= index[axis] < from->extents[axis];
            element += index[axis] * from->strides[axis];
        }
        resized[i] = inside ? data[element] : 0;
    }
    free(data);
    return resized;
}

/* Moves each bin to its place in rows, or back, and frees `data`. */
static value *reorder(const wefft_problem *problem, value *data, bool into_rows) {
    box array = box_at(problem, WEFFT_AT_STORE);
    value *moved = calloc((size_t)array.count, sizeof *moved);
    for (int64_t i = 0; i < array.count; i++) {
        int64_t index[MOST_AXES] = {0}, place = 0;
        find_index(&array, i, index);
        for (int axis = 0; axis < array.rank; axis++) {
            int64_t rows = problem->spectrum_rows[axis] ? problem->spectrum_rows[axis] : 1;
            place += (index[axis] % rows * (array.extents[axis] / rows) + index[axis] / rows) *
                     array.strides[axis];
        }
        moved[into_rows ? place : i] = data[into_rows ? i : place];
    }
    free(data);
    return moved;
}

/* Reals are held as complex values, so their strides are doubled. Frees `data`. */
static value *transform(const wefft_problem *whole, wefft_kind kind, int direction, value *data,
                        const box *given, const box *wanted) {
    wefft_problem problem = {WEFFT_PROBLEM_INIT,     .kind = kind,
                             .precision = WEFFT_F64, .direction = (wefft_direction)direction,
                             .rank = whole->rank,    .batch_axes = whole->batch_axes};
    for (int axis = 0; axis < whole->rank; axis++)
        problem.shape[axis] = whole->shape[axis];
    box in = box_at(&problem, WEFFT_AT_LOAD), out = box_at(&problem, WEFFT_AT_STORE);
    for (int axis = 0; axis < whole->rank; axis++) {
        problem.in_strides[axis] = in.strides[axis] * (kind == WEFFT_R2C ? 2 : 1);
        problem.out_strides[axis] = out.strides[axis] * (kind == WEFFT_C2R ? 2 : 1);
    }
    data = resize(data, given, &in);
    value *result = calloc((size_t)out.count, sizeof *result);
    wefft_plan *plan = NULL;
    if (wefft_plan_create(NULL, &problem, &plan) != WEFFT_OK ||
        wefft_execute(plan, &(wefft_args){WEFFT_ARGS_INIT, .in = {.handle = data},
                                          .out = {.handle = result}}) != WEFFT_OK) {
        printf("the reference failed: %s\n", wefft_last_error());
        exit(EXIT_FAILURE);
    }
    wefft_plan_destroy(plan);
    free(data);
    return resize(result, &out, wanted);
}

double complex *define_result(op_case *given, const double complex *input, long double *sums) {
    const wefft_problem *problem = &given->problem;
    box in = box_at(problem, WEFFT_AT_LOAD), out = box_at(problem, WEFFT_AT_STORE);
    value *data = calloc((size_t)in.count, sizeof *data);
    for (int64_t i = 0; i < in.count; i++)
        data[i] = input[i];
    cursor next = {given->operands, given->parameters, NULL};
    next.sum = sums;
    run_ops(given, WEFFT_AT_LOAD, given->real_in, &next, data);
    if (problem->kind >= WEFFT_C2C2C) {
        box spectrum = box_at(problem, WEFFT_AT_SPECTRUM);
        data = transform(problem, given->real_in ? WEFFT_R2C : WEFFT_C2C, problem->direction, data,
                         &in, &spectrum);
        run_ops(given, WEFFT_AT_SPECTRUM, false, &next, data);
        data = transform(problem, given->real_in ? WEFFT_C2R : WEFFT_C2C, -problem->direction, data,
                         &spectrum, &out);
    } else if (problem->batch_axes + 1 != 1U << problem->rank) {
        bool backward = problem->kind == WEFFT_C2C && problem->direction == WEFFT_BACKWARD;
        data = backward ? reorder(problem, data, false) : data;
        data = transform(problem, problem->kind, problem->direction, data, &in, &out);
        data = backward ? data : reorder(problem, data, true);
    }
    for (int64_t i = 0; i < out.count; i++)
        data[i] *= problem->scale;
    run_ops(given, WEFFT_AT_STORE, given->real_out, &next, data);
    return data;
}
