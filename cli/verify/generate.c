/* Draws shapes, layouts and options at random, with odds that favour the awkward cases. */
#include "generate.h"

#include "layout.h"
#include "random.h"
#include "reference.h"

#include <math.h>
#include <string.h>

/* Enough for several blocks or vectors of short lines, and still quick to check. */
enum { SWEEP_ELEMENTS = 4096 };

static uint32_t precisions_for(const problem_range *range, wefft_kind kind) {
    return range->precisions & (kind == WEFFT_R2R ? 1U << WEFFT_F32 | 1U << WEFFT_F64 : ~0U);
}

uint32_t range_kinds(const problem_range *range) {
    bool has_r2r = range->r2r_kinds != 0 && precisions_for(range, WEFFT_R2R) != 0;
    return (range->kinds & ~(1U << WEFFT_R2R)) | (uint32_t)has_r2r << WEFFT_R2R;
}

/* There is no DCT-I of length 1. */
static uint32_t r2r_kinds_for(const problem_range *range, int64_t length) {
    return range->r2r_kinds & ~((uint32_t)(length == 1) << WEFFT_DCT1);
}

bool range_allows(const problem_range *range, const wefft_problem *problem) {
    for (int axis = 0; problem->kind == WEFFT_R2R && axis < problem->rank; axis++)
        if (!is_batch_axis(problem, axis) &&
            !(r2r_kinds_for(range, problem->shape[axis]) >> problem->r2r_kinds[axis] & 1))
            return false;
    return (range_kinds(range) >> problem->kind & 1) &&
           (precisions_for(range, problem->kind) >> problem->precision & 1);
}

wefft_problem sweep_problem(int64_t length, int64_t max_elements) {
    int64_t batch = (SWEEP_ELEMENTS / length | 1) + 2;
    while (batch > 1 && batch > max_elements / length)
        batch -= 2;
    return (wefft_problem){WEFFT_PROBLEM_INIT, .rank = 2, .batch_axes = 1,
                           .shape = {batch, length}};
}

/* An index with odds in proportion to its weight, among those whose bit is set in `allowed`. */
static int draw_weighted(random_stream *random, const int *weights, int count, uint32_t allowed) {
    int chosen = 0;
    int total = 0;
    for (int i = 0; i < count; i++) {
        if ((allowed >> i & 1) == 0)
            continue;
        total += weights[i];
        if (random_between(random, 1, total) <= weights[i])
            chosen = i;
    }
    return chosen;
}

static void draw_order(random_stream *random, int *order, int count, bool shuffled) {
    for (int i = 0; i < count; i++) {
        int other = shuffled ? (int)random_between(random, 0, i) : i;
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}

/* ---- Shapes ---- */

static int floor_log2(int64_t value) {
    return 63 - __builtin_clzll((unsigned long long)value);
}

static int64_t draw_smooth(random_stream *random, int64_t limit) {
    static const int factors[] = {2, 2, 2, 2, 3, 3, 3, 5, 5, 7, 11, 13};
    int64_t length = 1;
    while (2 * length <= limit) {
        int factor = factors[random_between(random, 0, sizeof factors / sizeof *factors - 1)];
        if (length * factor <= limit)
            length *= factor;
    }
    return length;
}

static int64_t draw_length(random_stream *random, int64_t limit) {
    enum { UNIT, POWER_OF_TWO, SMOOTH, PRIME, ANY, STYLES };
    static const int weights[STYLES] = {1, 2, 5, 2, 3};
    int64_t length = random_between(random, (limit + 1) / 2, limit);
    switch (draw_weighted(random, weights, STYLES, ~0U)) {
    case UNIT:
        return 1;
    case POWER_OF_TWO:
        return INT64_C(1) << floor_log2(limit);
    case SMOOTH:
        return draw_smooth(random, limit);
    case PRIME:
        while (largest_prime_factor(length) != length)
            length--;
        return length;
    default:
        return length;
    }
}

static void draw_axes(random_stream *random, wefft_problem *problem) {
    static const int transformed_weights[WEFFT_MAX_TRANSFORMED_AXES] = {16, 10, 8, 2, 1, 1, 1, 1};
    static const int batch_weights[] = {3, 5, 2, 1};
    int transformed =
        1 + draw_weighted(random, transformed_weights, WEFFT_MAX_TRANSFORMED_AXES, ~0U);
    int batches = draw_weighted(random, batch_weights, 4, ~0U);
    problem->rank = transformed + batches;
    int order[WEFFT_MAX_RANK] = {0};
    draw_order(random, order, problem->rank, random_one_in(random, 2));
    for (int i = 0; i < batches; i++)
        problem->batch_axes |= 1U << order[i];
}

/* Each axis in turn takes about its share of the bits that are left; batch axes take less. */
static void draw_shape(random_stream *random, wefft_problem *problem, int64_t max_elements) {
    int64_t budget = max_elements;
    if (!random_one_in(random, 3))
        budget >>= random_between(random, 0, floor_log2(max_elements) * 2 / 3);
    int order[WEFFT_MAX_RANK] = {0};
    draw_order(random, order, problem->rank, true);
    for (int i = 0; i < problem->rank; i++) {
        int64_t share = (floor_log2(budget) + 1) / (problem->rank - i);
        int64_t bits = is_batch_axis(problem, order[i])
                           ? random_between(random, 1, share + 1)
                           : random_between(random, share / 2 + 1, share * 3 / 2 + 1);
        bool takes_rest = bits > floor_log2(budget) || i == problem->rank - 1;
        int64_t limit = takes_rest ? budget : INT64_C(1) << bits;
        problem->shape[order[i]] = draw_length(random, limit);
        budget /= problem->shape[order[i]];
    }
}

static void draw_r2r_kinds(random_stream *random, const problem_range *range,
                           wefft_problem *problem) {
    /* Type IV has two algorithms. */
    static const int weights[WEFFT_DST4 + 1] = {[WEFFT_DCT1] = 2, 2, 2, 3, 2, 2, 2, 3};
    uint32_t all = (2U << WEFFT_DST4) - (1U << WEFFT_DCT1);
    for (int axis = 0; axis < problem->rank; axis++) {
        if (is_batch_axis(problem, axis))
            continue;
        if ((r2r_kinds_for(range, problem->shape[axis]) & all) == 0)
            problem->shape[axis] = 2;
        problem->r2r_kinds[axis] = draw_weighted(random, weights, WEFFT_DST4 + 1,
                                                 r2r_kinds_for(range, problem->shape[axis]) & all);
    }
}

/* ---- Layouts ---- */

/* Strides without overlap for all the axes but `inner_axis`, which is given stride 1. */
static void draw_strides(random_stream *random, const array_layout *array, int inner_axis,
                         int64_t *strides) {
    bool padded = random_one_in(random, 2);
    bool mirrored = random_one_in(random, 3);
    int order[WEFFT_MAX_RANK] = {0};
    draw_order(random, order, array->rank, random_one_in(random, 2));
    int64_t stride = random_one_in(random, 4) ? random_between(random, 2, 3) : 1;
    if (inner_axis >= 0) {
        strides[inner_axis] = 1;
        stride = array->shape[inner_axis] + (padded ? random_between(random, 0, 3) : 0);
    }
    for (int i = array->rank - 1; i >= 0; i--) {
        int axis = order[i];
        if (axis == inner_axis)
            continue;
        if (array->shape[axis] == 1) {
            strides[axis] = random_between(random, -1000000, 1000000); /* must be ignored */
            continue;
        }
        strides[axis] = mirrored && random_one_in(random, 2) ? -stride : stride;
        stride = stride * array->shape[axis] + (padded ? random_between(random, 0, 3) : 0);
    }
}

static void draw_separate_layouts(random_stream *random, wefft_problem *problem) {
    if (layout_of(problem, SIDE_INPUT).is_complex && random_one_in(random, 5))
        problem->flags |= WEFFT_SPLIT_INPUT;
    if (layout_of(problem, SIDE_OUTPUT).is_complex && random_one_in(random, 5))
        problem->flags |= WEFFT_SPLIT_OUTPUT;
    if (random_one_in(random, 5))
        problem->flags |= WEFFT_OVERWRITE_INPUT;
    array_layout input = layout_of(problem, SIDE_INPUT);
    array_layout output = layout_of(problem, SIDE_OUTPUT);
    if (!random_one_in(random, 3))
        draw_strides(random, &input, -1, problem->in_strides);
    if (!random_one_in(random, 3))
        draw_strides(random, &output, -1, problem->out_strides);
    bool may_repeat_input = is_batch_axis(problem, 0) && !(problem->flags & WEFFT_IN_PLACE);
    if (may_repeat_input && random_one_in(random, 10))
        problem->in_strides[0] = 0;
}

static void draw_shared_layout(random_stream *random, wefft_problem *problem) {
    if (problem->kind == WEFFT_C2C && random_one_in(random, 5))
        problem->flags |= WEFFT_SPLIT_INPUT | WEFFT_SPLIT_OUTPUT;
    if (random_one_in(random, 3))
        return;
    array_layout array = layout_of(problem, SIDE_INPUT);
    draw_strides(random, &array, -1, problem->in_strides);
    memcpy(problem->out_strides, problem->in_strides, sizeof problem->out_strides);
}

/* Each real row lies where its complex row does. */
static void draw_real_in_place(random_stream *random, wefft_problem *problem) {
    int halved = halved_axis(problem);
    if (halved == problem->rank - 1 && random_one_in(random, 3))
        return;
    bool is_r2c = problem->kind == WEFFT_R2C;
    int64_t *complex_strides = is_r2c ? problem->out_strides : problem->in_strides;
    int64_t *real_strides = is_r2c ? problem->in_strides : problem->out_strides;
    array_layout array = layout_of(problem, is_r2c ? SIDE_OUTPUT : SIDE_INPUT);
    draw_strides(random, &array, halved, complex_strides);
    for (int axis = 0; axis < problem->rank; axis++)
        real_strides[axis] = axis == halved ? 1 : 2 * complex_strides[axis];
}

static void draw_layouts(random_stream *random, wefft_problem *problem) {
    bool in_place = random_one_in(random, 4);
    if (in_place)
        problem->flags |= WEFFT_IN_PLACE;
    if (!in_place || random_one_in(random, 4))
        draw_separate_layouts(random, problem);
    else if (halved_axis(problem) < 0)
        draw_shared_layout(random, problem);
    else
        draw_real_in_place(random, problem);
}

static double draw_scale(random_stream *random, const wefft_problem *problem) {
    double size = (double)transform_size(problem);
    const double scales[] = {1 / size, 1 / sqrt(size), -0.75, 3};
    return scales[random_between(random, 0, 3)];
}

wefft_problem random_problem(const problem_range *range, uint64_t seed, int64_t number) {
    static const int kind_weights[] = {4, 3, 3, 4};
    static const int precision_weights[] = {5, 5, 1, 1};
    random_stream random = {.seed = hash_mix(hash_mix(0, seed), (uint64_t)number)};
    wefft_problem problem = {WEFFT_PROBLEM_INIT};
    problem.kind = draw_weighted(&random, kind_weights, 4, range_kinds(range));
    problem.precision =
        draw_weighted(&random, precision_weights, 4, precisions_for(range, problem.kind));
    if (problem.kind != WEFFT_R2R && random_one_in(&random, problem.kind == WEFFT_C2C ? 2 : 4))
        problem.direction = problem.kind == WEFFT_C2R ? WEFFT_FORWARD : WEFFT_BACKWARD;
    draw_axes(&random, &problem);
    draw_shape(&random, &problem, range->max_elements);
    if (problem.kind == WEFFT_R2R)
        draw_r2r_kinds(&random, range, &problem);
    draw_layouts(&random, &problem);
    if (random_one_in(&random, 3))
        problem.scale = draw_scale(&random, &problem);
    if (random_one_in(&random, 8))
        problem.flags |= WEFFT_CALLER_WORKSPACE;
    return problem;
}
