/* A seeded random problem with ops, and its result by the definition. */
#ifndef TESTS_OPS_CASE_H
#define TESTS_OPS_CASE_H

#include "verify/random.h"

#include <complex.h>
#include <wefft/op.h>

enum { MOST_AXES = 4, MOST_OPS = 5, PROBE_SUMS = 2 };

/* An array's shape, and where its elements lie among `span` of them. */
typedef struct box {
    int rank;
    int64_t extents[MOST_AXES], strides[MOST_AXES];
    int64_t count, origin, span;
} box;

/* An op's array, in scalars, with room for complex elements. */
typedef struct operand {
    double *scalars;
    int64_t origin, count;
} operand;

typedef struct op_case {
    wefft_problem problem;
    wefft_op ops[MOST_OPS];
    box in, out;
    bool real_in, real_out;
    int operand_count, parameter_count, sum_count;
    operand operands[WEFFT_MAX_ARRAYS];
    double parameters[MOST_OPS];
} op_case;

/* Weighs each value by its index, a parameter, a setting and an array, and sums the values' squares
 * and their number. With setting 1 it also counts its visits in the array. */
extern const wefft_code *const probe_code;

void make_case(random_stream *random, int64_t most_points, op_case *made);
void free_case(op_case *made);

box box_at(const wefft_problem *problem, wefft_op_place place);
int64_t box_offset(const box *array, int64_t element);

/* From dense input to dense output, which the caller frees. It updates the operands and adds to the
 * sums. WEFFT_ACCUMULATE is left to the caller. */
double complex *define_result(op_case *given, const double complex *input, long double *sums);

#endif
