/* The calls of the subjects that are a wefft_problem: a batch of shape[0] transforms. */
#include "stress/subject.h"

#include <wefft/op.h>

WEFFT_DEFINE_CODE(damp, 0, 1, 1, sum[0] += re * re; re *= parameter[0]; im *= parameter[0];)

static const wefft_op OPS[] = {{WEFFT_OP_INIT, .place = WEFFT_AT_SPECTRUM, .kind = WEFFT_MULTIPLY},
                               {WEFFT_OP_INIT, .place = WEFFT_AT_STORE, .code = &damp}};

static wefft_status create_transform(const scene *where, void **plan) {
    const subject *self = where->subject;
    wefft_problem problem = {WEFFT_PROBLEM_INIT,
                             .kind = (wefft_kind)self->kind,
                             .precision = self->precision,
                             .flags = self->flags,
                             .rank = 3,
                             .batch_axes = 1,
                             .shape = {where->shape[0], where->shape[1], where->shape[2]}};
    if (problem.kind == WEFFT_R2R) {
        problem.r2r_kinds[1] = WEFFT_DST4;
        problem.r2r_kinds[2] = WEFFT_DCT2;
    }
    if (problem.kind == WEFFT_R2C2R) {
        problem.ops = OPS;
        problem.op_count = 2;
    }
    return wefft_plan_create(where->device, &problem, (wefft_plan **)plan);
}

wefft_status execute_plain(const scene *where, void *plan, wefft_args args, wefft_buffer spare) {
    (void)where, (void)spare;
    return wefft_execute(plan, &args);
}

static wefft_status execute_with_ops(const scene *where, void *plan, wefft_args args,
                                     wefft_buffer spare) {
    args.arrays = &spare;
    args.parameters = &(double){0.75};
    args.array_count = args.parameter_count = 1;
    args.sums = scalars_into(where, args.out, array_scalars(where));
    return wefft_execute(plan, &args);
}

void destroy_plan(void *plan) {
    wefft_plan_destroy(plan);
}

const subject_calls TRANSFORM = {LIBRARY_CALLS(create_transform, execute_plain)};
const subject_calls WITH_OPS = {LIBRARY_CALLS(create_transform, execute_with_ops)};
