/* Checks that a problem can be raced, and spells out its defaults. */
#include "problem.h"

#include "layout.h"
#include "problem_text.h"

#include <string.h>

/* Far beyond any memory, and far from overflowing a count of bytes. */
static const double max_elements = 0x1p48;

static bool check_extent(const wefft_problem *problem, message *error) {
    double elements = 1;
    double reach = 0;
    for (int axis = 0; axis < problem->rank; axis++) {
        double length = (double)problem->shape[axis];
        if (length < 1)
            return FAIL(error, "every length must be at least 1");
        if (problem->in_strides[axis] < 0 || problem->out_strides[axis] < 0)
            return FAIL(error, "negative strides cannot be raced");
        elements *= length;
        reach += length * ((double)problem->in_strides[axis] + (double)problem->out_strides[axis]);
    }
    return (elements < max_elements && reach < max_elements) || FAIL(error, "it is too large");
}

static bool check_raceable(const wefft_problem *problem, message *error) {
    int batch_axes = 0;
    for (int axis = 0; axis < problem->rank; axis++)
        batch_axes += is_batch_axis(problem, axis);
    int transformed_axes = problem->rank - batch_axes;
    if (batch_axes > 1 || transformed_axes < 1 || transformed_axes > WEFFT_MAX_TRANSFORMED_AXES)
        return FAIL(error, "a race needs 1 to %d transformed axes and at most one batch axis",
                    WEFFT_MAX_TRANSFORMED_AXES);
    if (problem->flags & (WEFFT_SPLIT_INPUT | WEFFT_SPLIT_OUTPUT))
        return FAIL(error, "split arrays cannot be raced");
    if (problem->scale != 0)
        return FAIL(error, "a scale cannot be raced");
    if ((problem->kind == WEFFT_R2C && problem->direction == WEFFT_BACKWARD) ||
        (problem->kind == WEFFT_C2R && problem->direction == WEFFT_FORWARD))
        return FAIL(error, "real transforms are raced in their usual direction only");
    return check_extent(problem, error);
}

static int64_t in_elements(const array_layout *layout, int64_t scalars) {
    return layout->is_complex ? scalars / 2 : scalars;
}

static bool is_dense(const wefft_problem *problem) {
    for (int axis = 0; axis < problem->rank; axis++)
        if (problem->in_strides[axis] != 0 || problem->out_strides[axis] != 0)
            return false;
    return problem->batch_axes <= 1;
}

bench_problem bench_problem_from(wefft_problem given) {
    array_layout in = layout_of(&given, SIDE_INPUT);
    array_layout out = layout_of(&given, SIDE_OUTPUT);
    int64_t span = in.span > out.span ? in.span : out.span;
    bench_problem problem = {
        .wefft = given,
        .batch = {1, in_elements(&in, span), in_elements(&out, span)},
        .forward = given.kind != WEFFT_C2R && given.direction != WEFFT_BACKWARD,
        .in_place = (given.flags & WEFFT_IN_PLACE) != 0,
        .dense = is_dense(&given),
        .overwrites_input = (given.flags & (WEFFT_IN_PLACE | WEFFT_OVERWRITE_INPUT)) != 0,
        .bytes = span * in.scalar_bytes,
    };
    for (int i = 0; i < given.rank; i++) {
        bench_axis axis = {given.shape[i], in_elements(&in, in.strides[i]),
                           in_elements(&out, out.strides[i])};
        if (!is_batch_axis(&given, i))
            problem.axes[problem.rank++] = axis;
        else if (axis.length > 1)
            problem.batch = axis;
    }
    return problem;
}

bool bench_problem_parse(const char *word, bench_problem *problem, message *error) {
    wefft_problem given;
    if (!problem_parse(word, &given, error) || !check_raceable(&given, error))
        return false;
    /* The peers destroy the input of a c2r, so wefft may too. */
    if (given.kind == WEFFT_C2R && !(given.flags & WEFFT_IN_PLACE))
        given.flags |= WEFFT_OVERWRITE_INPUT;
    *problem = bench_problem_from(given);
    return true;
}

bench_problem bench_problem_in_place(const bench_problem *problem) {
    wefft_problem in_place = problem->wefft;
    in_place.flags = WEFFT_IN_PLACE;
    return bench_problem_from(in_place);
}

bench_problem bench_problem_mirror(const bench_problem *c2r) {
    wefft_problem r2c = c2r->wefft;
    r2c.kind = WEFFT_R2C;
    r2c.direction = WEFFT_FORWARD;
    memcpy(r2c.in_strides, c2r->wefft.out_strides, sizeof r2c.in_strides);
    memcpy(r2c.out_strides, c2r->wefft.in_strides, sizeof r2c.out_strides);
    return bench_problem_from(r2c);
}
