/* Convolutions against their definition: the whole product of two polynomials, cropped. */
#include "solvers/harness.h"

#include "scalar.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <wefft/convolution.h>

typedef struct convolution_case {
    wefft_convolution_problem problem;
    strided in, kernel, out;
} convolution_case;

static bool is_batch(const convolution_case *test, int axis) {
    return test->problem.batch_axes >> axis & 1;
}

/* ---- The definition ---- */

/* The shape in which nothing wraps that should not. */
static strided whole_shape(const convolution_case *test) {
    strided whole = test->in;
    for (int axis = 0; axis < whole.rank; axis++)
        if (!is_batch(test, axis) && test->problem.mode != WEFFT_CONVOLUTION_CIRCULAR)
            whole.shape[axis] += test->kernel.shape[axis] - 1;
    return whole;
}

/* Where the output starts in the whole, as SciPy has it: in the middle. */
static int64_t crop_start(const convolution_case *test, const strided *whole, int axis) {
    if (!is_batch(test, axis) && test->problem.mode == WEFFT_CONVOLUTION_CIRCULAR &&
        test->problem.correlate)
        return test->kernel.shape[axis] - 1;
    return (whole->shape[axis] - test->out.shape[axis]) / 2;
}

static wide *padded_spectrum(const convolution_case *test, const strided *array, const wide *values,
                             bool reverse) {
    strided whole = whole_shape(test);
    strided dense = *array;
    make_dense(&dense);
    wide *padded = allocate(element_count(&whole), sizeof(wide));
    for (int64_t i = 0; i < element_count(&whole); i++) {
        int64_t from = 0;
        bool inside = true;
        int64_t rest = i;
        for (int axis = whole.rank - 1; axis >= 0; rest /= whole.shape[axis--]) {
            int64_t index = rest % whole.shape[axis];
            if (is_batch(test, axis))
                index %= array->shape[axis];
            inside &= index < array->shape[axis];
            if (reverse && !is_batch(test, axis))
                index = array->shape[axis] - 1 - index;
            from += index * dense.strides[axis];
        }
        if (inside)
            padded[i] = (wide){values[from].re, reverse ? -values[from].im : values[from].im};
    }
    transform_values(padded, &whole, test->problem.batch_axes, -1);
    return padded;
}

static wide *convolve_exactly(const convolution_case *test, const wide *input, const wide *taps) {
    strided whole = whole_shape(test);
    make_dense(&whole);
    wide *product = padded_spectrum(test, &test->in, input, false);
    wide *factor = padded_spectrum(test, &test->kernel, taps, test->problem.correlate);
    wide scale = {test->problem.scale == 0 ? 1 : test->problem.scale, 0};
    for (int axis = 0; axis < whole.rank; axis++)
        scale.re /= is_batch(test, axis) ? 1 : (long double)whole.shape[axis];
    for (int64_t i = 0; i < element_count(&whole); i++)
        product[i] = wide_multiply(wide_multiply(product[i], factor[i]), scale);
    transform_values(product, &whole, test->problem.batch_axes, 1);

    wide *output = allocate(element_count(&test->out), sizeof(wide));
    for (int64_t i = 0; i < element_count(&test->out); i++) {
        int64_t from = 0;
        int64_t rest = i;
        for (int axis = whole.rank - 1; axis >= 0; rest /= test->out.shape[axis--])
            from += (rest % test->out.shape[axis] + crop_start(test, &whole, axis)) %
                    whole.shape[axis] * whole.strides[axis];
        output[i] = product[from];
    }
    free(product);
    free(factor);
    return output;
}

/* The output's RMS over all random inputs, from the mean number of products in an element. */
static double expected_rms(const convolution_case *test) {
    strided whole = whole_shape(test);
    double products = 1;
    for (int axis = 0; axis < whole.rank; axis++) {
        double most = (double)test->kernel.shape[axis];
        double total = 0;
        for (int64_t i = 0; i < test->out.shape[axis]; i++) {
            int64_t at = crop_start(test, &whole, axis) + i;
            double overlap = fmin((double)(at + 1), (double)(whole.shape[axis] - at));
            total += test->problem.mode == WEFFT_CONVOLUTION_CIRCULAR
                         ? most
                         : fmin(overlap, fmin(most, (double)test->in.shape[axis]));
        }
        products *= is_batch(test, axis) ? 1 : total / (double)test->out.shape[axis];
    }
    double scale = test->problem.scale == 0 ? 1 : fabs(test->problem.scale);
    return scale * sqrt(products) * (test->in.is_complex ? 2 : 1) / 3;
}

/* Three transforms. A linear mode pads to a smooth length, of about the longer array's or more. */
static double relative_bound(const convolution_case *test, int passes) {
    strided circle = test->in;
    for (int axis = 0; axis < circle.rank && test->problem.mode != WEFFT_CONVOLUTION_CIRCULAR;
         axis++)
        circle.shape[axis] = wefft_next_fast_length(
            (int64_t)fmax((double)test->in.shape[axis], (double)test->out.shape[axis]));
    double bound = 3 * transform_bound(&circle, test->problem.batch_axes);
    if (test->in.precision != test->kernel.precision)
        bound += passes * unit_roundoff(test->in.precision);
    return bound;
}

/* ---- Random cases ---- */

static uint32_t choose_flags(random_stream *random, bool is_complex) {
    static const uint32_t PLACEMENTS[] = {0, 0, WEFFT_IN_PLACE, WEFFT_OVERWRITE_INPUT,
                                          WEFFT_ACCUMULATE};
    uint32_t flags = PLACEMENTS[random_between(random, 0, COUNT_OF(PLACEMENTS) - 1)];
    if (is_complex && random_one_in(random, 5))
        flags |= WEFFT_SPLIT_INPUT | WEFFT_SPLIT_OUTPUT;
    return random_one_in(random, 2) ? flags | WEFFT_CALLER_WORKSPACE : flags;
}

static void choose_kernel_shape(random_stream *random, convolution_case *test) {
    wefft_convolution_problem *problem = &test->problem;
    for (int axis = 0; axis < problem->rank; axis++) {
        int64_t n = problem->shape[axis] = test->in.shape[axis];
        const int64_t longest[] = {4, n, n, 2 * n + 2};
        int64_t taps = random_between(random, 1, longest[random_between(random, 0, 3)]);
        if (problem->mode == WEFFT_CONVOLUTION_CIRCULAR && taps > n)
            taps = n;
        if (is_batch(test, axis))
            taps = random_one_in(random, 3) ? n : 1;
        bool may_be_zero = is_batch(test, axis) && taps == 1;
        problem->kernel_shape[axis] = may_be_zero ? random_between(random, 0, 1) : taps;
        test->kernel.shape[axis] = taps;
        const int64_t outputs[] = {[WEFFT_CONVOLUTION_FULL] = n + taps - 1,
                                   [WEFFT_CONVOLUTION_SAME] = n,
                                   [WEFFT_CONVOLUTION_VALID] = llabs(n - taps) + 1,
                                   [WEFFT_CONVOLUTION_CIRCULAR] = n};
        test->out.shape[axis] = is_batch(test, axis) ? n : outputs[problem->mode];
    }
}

/* Dense strides are left to the default. */
static void choose_layout(random_stream *random, strided *array, int64_t *strides) {
    if (!choose_strides(random, array))
        memcpy(strides, array->strides, sizeof array->strides);
}

static convolution_case choose_case(random_stream *random, int64_t most_points) {
    convolution_case test = {.problem = {WEFFT_CONVOLUTION_PROBLEM_INIT}};
    wefft_convolution_problem *problem = &test.problem;
    problem->mode = (wefft_convolution_mode)random_between(random, 0, 3);
    problem->precision =
        (wefft_precision)random_between(random, 0, random_one_in(random, 5) ? 3 : 1);
    problem->is_complex = random_one_in(random, 2);
    problem->correlate = random_one_in(random, 3);
    problem->flags = choose_flags(random, problem->is_complex);
    problem->scale = random_one_in(random, 3) ? -0.3 : 0;
    problem->rank = (int)random_between(random, 1, 3);
    if (random_one_in(random, 2))
        problem->batch_axes = 1U << random_between(random, 0, problem->rank++);

    if (problem->precision > WEFFT_F64)
        problem->flags &= ~(uint32_t)WEFFT_ACCUMULATE;

    test.in = (strided){.rank = problem->rank,
                        .precision = problem->precision,
                        .is_complex = problem->is_complex,
                        .is_split = problem->flags & WEFFT_SPLIT_INPUT};
    choose_shape(random, most_points, &test.in);
    test.kernel = test.out = test.in;
    test.kernel.precision = problem->precision == WEFFT_F64 ? WEFFT_F64 : WEFFT_F32;
    test.kernel.is_split = false;
    choose_kernel_shape(random, &test);
    choose_layout(random, &test.in, problem->in_strides);
    choose_layout(random, &test.out, problem->out_strides);
    choose_layout(random, &test.kernel, problem->kernel_strides);
    return test;
}

static void describe(const convolution_case *test) {
    const wefft_convolution_problem *problem = &test->problem;
    printf("mode %d, precision %d, complex %d, correlate %d, flags %u, batch axes %u,",
           problem->mode, problem->precision, problem->is_complex, problem->correlate,
           problem->flags, problem->batch_axes);
    for (int axis = 0; axis < problem->rank; axis++)
        printf(" %lld*%lld (strides %lld, %lld)", (long long)problem->shape[axis],
               (long long)test->kernel.shape[axis], (long long)test->in.strides[axis],
               (long long)test->out.strides[axis]);
    printf("\n");
}

/* The kernel is gone before the plan runs. */
static wefft_plan *plan_case(wefft_device *device, const convolution_case *test, const wide *taps) {
    image kernel = image_create(&test->kernel, NULL, taps);
    wefft_convolution_problem problem = test->problem;
    problem.kernel = kernel.memory + kernel.origin * kernel.scalar_bytes;
    wefft_plan *plan = NULL;
    trap_exceptions(true);
    wefft_status status = wefft_convolution_plan_create(device, &problem, &plan);
    trap_exceptions(false);
    REQUIRE_OK(status);
    free(kernel.memory);
    return plan;
}

/* `old` is the output to accumulate into, or NULL. */
static void compare_with_definition(wefft_device *device, const convolution_case *test,
                                    const wide *taps, const wide *input, const wide *old) {
    wefft_plan *plan = plan_case(device, test, taps);
    wide *output = run_guarded(&(guarded_run){.device = device,
                                              .plan = plan,
                                              .flags = test->problem.flags,
                                              .in = test->in,
                                              .out = test->out,
                                              .input = input,
                                              .old_output = old});
    wide *exact = convolve_exactly(test, input, taps);
    for (int64_t i = 0; old && i < element_count(&test->out); i++)
        exact[i] = wide_add(exact[i], old[i]);
    double allowed = relative_bound(test, wefft_plan_passes(plan)) * expected_rms(test);
    require_close(output, exact, element_count(&test->out),
                  old ? allowed + unit_roundoff(test->out.precision) : allowed);
    wefft_plan_destroy(plan);
    free(output);
    free(exact);
}

static void random_case(wefft_device *device, random_stream *random, int64_t most_points) {
    convolution_case test = choose_case(random, most_points);
    describe(&test);
    wide *taps = random_values(random, &test.kernel);
    wide *input = random_values(random, &test.in);
    wide *old = test.problem.flags & WEFFT_ACCUMULATE ? random_values(random, &test.out) : NULL;
    compare_with_definition(device, &test, taps, input, old);
    free(taps);
    free(input);
    free(old);
}

/* ---- Fixed checks ---- */

/* Powers of ten show which tap met which input. The linear rows agree with scipy.signal. */
static void known_values(wefft_device *device) {
    static const wide INPUT[] = {{1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}};
    static const wide TAPS[] = {{1, 0}, {10, 0}, {100, 0}, {1000, 0}};
    static const struct {
        wefft_convolution_mode mode;
        bool correlate;
        int inputs, outputs, values[8];
    } ROWS[] = {
        {WEFFT_CONVOLUTION_FULL, false, 5, 8, {1, 12, 123, 1234, 2345, 3450, 4500, 5000}},
        {WEFFT_CONVOLUTION_SAME, false, 5, 5, {12, 123, 1234, 2345, 3450}},
        {WEFFT_CONVOLUTION_SAME, false, 2, 2, {12, 120}},
        {WEFFT_CONVOLUTION_SAME, true, 5, 5, {2100, 3210, 4321, 5432, 543}},
        {WEFFT_CONVOLUTION_VALID, false, 5, 2, {1234, 2345}},
        {WEFFT_CONVOLUTION_VALID, true, 2, 3, {2100, 210, 21}},
        {WEFFT_CONVOLUTION_CIRCULAR, false, 5, 5, {3451, 4512, 5123, 1234, 2345}},
        {WEFFT_CONVOLUTION_CIRCULAR, true, 5, 5, {4321, 5432, 1543, 2154, 3215}},
    };
    for (int i = 0; i < COUNT_OF(ROWS); i++) {
        convolution_case test = {.problem = {WEFFT_CONVOLUTION_PROBLEM_INIT, .mode = ROWS[i].mode,
                                             .rank = 1, .correlate = ROWS[i].correlate,
                                             .shape = {ROWS[i].inputs},
                                             .kernel_shape = {COUNT_OF(TAPS)}},
                                 .in = {.rank = 1, .shape = {ROWS[i].inputs}, .strides = {1}},
                                 .kernel = {.rank = 1, .shape = {COUNT_OF(TAPS)}, .strides = {1}},
                                 .out = {.rank = 1, .shape = {ROWS[i].outputs}, .strides = {1}}};
        wefft_plan *plan = plan_case(device, &test, TAPS);
        wide *output = run_guarded(&(guarded_run){
            .device = device, .plan = plan, .in = test.in, .out = test.out, .input = INPUT});
        for (int j = 0; j < ROWS[i].outputs; j++)
            REQUIRE(fabsl(output[j].re - ROWS[i].values[j]) < 0.01);
        wefft_plan_destroy(plan);
        free(output);
    }
}

/* A bank of filters on one input, and the frames of overlap-save. */
static void overlapping_inputs(wefft_device *device) {
    enum { ITEMS = 3, FRAME = 20, TAPS = 5, OUTPUTS = FRAME - TAPS + 1 };
    for (int hop = 0; hop <= OUTPUTS; hop += OUTPUTS) {
        convolution_case test = {
            .problem = {WEFFT_CONVOLUTION_PROBLEM_INIT, .mode = WEFFT_CONVOLUTION_VALID, .rank = 2,
                        .batch_axes = 1, .shape = {ITEMS, FRAME}, .in_strides = {hop, 1},
                        .kernel_shape = {ITEMS, TAPS}},
            .in = {.rank = 2, .shape = {ITEMS, FRAME}, .strides = {hop, 1}},
            .kernel = {.rank = 2, .shape = {ITEMS, TAPS}, .strides = {TAPS, 1}},
            .out = {.rank = 2, .shape = {ITEMS, OUTPUTS}, .strides = {OUTPUTS, 1}}};
        random_stream random = {0};
        wide *taps = random_values(&random, &test.kernel);
        wide *signal = random_values(&random, &test.in);
        wide frames[ITEMS * FRAME];
        for (int i = 0; i < ITEMS * FRAME; i++)
            frames[i] = signal[i / FRAME * hop + i % FRAME];
        compare_with_definition(device, &test, taps, frames, NULL);
        free(taps);
        free(signal);
    }
}

static void fast_lengths(void) {
    REQUIRE(wefft_next_fast_length(0) == 0 && wefft_next_fast_length(-4) == 0);
    REQUIRE(wefft_next_fast_length(INT64_MAX) == 0);
    REQUIRE(wefft_next_fast_length(1) == 1 && wefft_next_fast_length(255) == 256);
    for (int64_t least = 1; least <= INT64_C(1) << 48; least += 1 + least / 50) {
        int64_t length = wefft_next_fast_length(least);
        REQUIRE(length >= least && length <= least + least / 3);
        REQUIRE(largest_prime_factor(length) <= 7 && wefft_next_fast_length(length) == length);
    }
}

static const float ONES[] = {1, 1, 1, 1, 1, 1, 1, 1};
static const wefft_convolution_problem ROWS_OF_EIGHT = {
    WEFFT_CONVOLUTION_PROBLEM_INIT, .rank = 2, .batch_axes = 1, .shape = {3, 8}, .kernel = ONES,
    .kernel_shape = {0, 2}};

#define REFUSES(change, words)                                                                     \
    do {                                                                                           \
        wefft_convolution_problem problem = ROWS_OF_EIGHT;                                         \
        wefft_plan *plan = (wefft_plan *)&problem;                                                 \
        change;                                                                                    \
        REQUIRE_INVALID(wefft_convolution_plan_create(device, &problem, &plan), words);            \
        REQUIRE(plan == NULL);                                                                     \
    } while (0)

static void bad_input(wefft_device *device) {
    REQUIRE_INVALID(wefft_convolution_plan_create(device, &ROWS_OF_EIGHT, NULL), "plan is NULL");
    REFUSES(problem.size = 0, "WEFFT_CONVOLUTION_PROBLEM_INIT");
    REFUSES(problem.mode = (wefft_convolution_mode)4, "problem.mode is 4");
    REFUSES(problem.rank = 17, "problem.rank");
    REFUSES(problem.batch_axes = 3, "no axis");
    REFUSES(problem.shape[1] = 0, "problem.shape[1]");
    REFUSES(problem.flags = WEFFT_SPLIT_INPUT, "WEFFT_SPLIT_INPUT");
    REFUSES(problem.scale = NAN, "problem.scale");
    REFUSES(problem.kernel = NULL, "problem.kernel is NULL");
    REFUSES(problem.kernel_shape[0] = 2, "0, 1 or 3");
    REFUSES(problem.kernel_shape[1] = 0, "problem.kernel_shape[1] is 0");
    REFUSES(problem.kernel_shape[1] = INT64_MAX, "problem.kernel_shape[1]");
    REFUSES(problem.kernel_shape[1] = INT64_C(1) << 47, "overflow");
    REFUSES(problem.kernel_strides[1] = INT64_MIN, "problem.kernel_strides");
    REFUSES((problem.mode = WEFFT_CONVOLUTION_CIRCULAR, problem.kernel_shape[1] = 9),
            "circular kernel");
    /* Rows of 8 would hold the input, but not the 9 outputs. */
    REFUSES((problem.out_strides[0] = 8, problem.out_strides[1] = 1), "overlap");
}

static void an_empty_batch_needs_no_buffers(wefft_device *device) {
    wefft_convolution_problem problem = ROWS_OF_EIGHT;
    problem.shape[0] = 0;
    wefft_plan *plan = NULL;
    REQUIRE_OK(wefft_convolution_plan_create(device, &problem, &plan));
    REQUIRE_OK(wefft_execute(plan, &(wefft_args){WEFFT_ARGS_INIT}));
    wefft_plan_destroy(plan);
}

static void planning_for_a_named_target(void) {
    wefft_device *target = open_target_if_present("convolution for a named target");
    wefft_plan *plan = NULL;
    if (!target)
        return;
    REQUIRE_OK(wefft_convolution_plan_create(target, &ROWS_OF_EIGHT, &plan));
    REQUIRE(wefft_plan_passes(plan) == 1);
    wefft_plan_destroy(plan);
    wefft_device_close(target);
}

static void fixed_checks(wefft_device *device) {
    known_values(device);
    overlapping_inputs(device);
    fast_lengths();
    bad_input(device);
    an_empty_batch_needs_no_buffers(device);
    planning_for_a_named_target();
}

int main(int argc, char **argv) {
    return run_solver_test(argc, argv, fixed_checks, random_case);
}
