/* The runs of one check, and the measurement of their output. */
#include "check.h"

#include "arena.h"
#include "min_max.h"
#include "problem_text.h"
#include "scalar.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    /* The error of fewer output elements than this says more of chance than of the transform. */
    POOLED_ELEMENTS = 128,
    QUICK_POOLED_ELEMENTS = 16,
    /* The reference transforms about this many, in a tenth of a second. */
    REFERENCE_ELEMENTS = 1 << 19,
    /* Above this many elements, uploading a second input takes too long. */
    LARGE_ELEMENTS = 1 << 22
};

typedef struct worst_scalar {
    long double error;
    place at;
    int part;
    double actual, exact;
} worst_scalar;

typedef struct trial {
    const wefft_problem *problem;
    const check_options *options;
    wefft_plan *plan;
    array_layout output;
    known_data known;
    arena memory;
    int data_set;    /* of the present run */
    uint64_t digest; /* of the present run's output */
    error_sums sums; /* of all runs */
    worst_scalar worst;
    bool out_of_memory;
} trial;

/* ---- Measuring ---- */

static void measure_output(void *data, const void *window, const element_run *run, int part) {
    trial *test = data;
    known_item item = known_item_of(&test->known, test->data_set, run->first.item);
    long double error_squares = 0;
    long double exact_squares = 0;
    for (int64_t i = 0; i < run->count; i++) {
        place at = place_moved(run->first, run->step, i);
        if (run->step.item != 0)
            item = known_item_of(&test->known, test->data_set, at.item);
        int64_t position = run->position + i * run->stride;
        double actual = scalar_load(test->known.precision, window, position);
        wide value = known_output(&test->known, item, at);
        long double exact = part == 0 ? value.re : value.im;
        long double error = isfinite(actual) ? fabsl(actual - exact) : INFINITY;
        if (error > test->worst.error)
            test->worst = (worst_scalar){error, at, part, actual, (double)exact};
        if (!isfinite(actual))
            return;
        error_squares += error * error;
        exact_squares += exact * exact;
        test->digest =
            hash_mix(test->digest, scalar_bits(window, position, test->output.scalar_bytes));
    }
    test->sums.error_squares += error_squares;
    test->sums.exact_squares += exact_squares;
    test->sums.elements += part == 0 ? run->count : 0;
}

static int64_t index_on_axis(const trial *test, place at, int axis) {
    place step = test->known.steps[axis];
    int64_t length = test->problem->shape[axis];
    if (step.item != 0)
        return at.item / step.item % length;
    if (step.outer != 0)
        return at.outer / step.outer % length;
    return step.core != 0 ? at.core / step.core % length : 0;
}

static message describe_worst(const trial *test) {
    const worst_scalar *worst = &test->worst;
    char indices[WEFFT_MAX_RANK * 24] = "";
    for (int axis = 0; axis < test->problem->rank; axis++) {
        size_t used = strlen(indices);
        snprintf(indices + used, sizeof indices - used, "%s%" PRId64, axis > 0 ? "," : "",
                 index_on_axis(test, worst->at, axis));
    }
    const char *part = worst->part == 0 ? ".re" : ".im";
    int digits = test->problem->precision == WEFFT_F64 ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG;
    message text;
    message_set(&text, "out[%s]%s is %.*g, not %.*g", indices, test->output.is_complex ? part : "",
                digits, worst->actual, digits, worst->exact);
    return text;
}

static bool check_accuracy(trial *test, error_ratios *ratios, message *error) {
    /* The two parts of an element are measured apart, so assume the worst of both. */
    test->sums.largest_error = test->worst.error * (test->output.is_complex ? sqrtl(2) : 1);
    /* Each pass stores once. */
    double bound = accuracy_bound(test->problem, wefft_plan_passes(test->plan));
    *ratios = error_ratios_of(&test->sums, bound);
    if (ratios->l2 <= 1 && ratios->largest <= 1)
        return true;
    return FAIL(error, "the L2 error is %.3g times its bound and the largest %.3g; %s", ratios->l2,
                ratios->largest, describe_worst(test).text);
}

/* ---- Running ---- */

static bool succeeded(trial *test, wefft_status status, message *error) {
    test->out_of_memory = status == WEFFT_ERROR_OUT_OF_MEMORY;
    return status == WEFFT_OK || FAIL(error, "%s", wefft_last_error());
}

typedef struct run_setup {
    int data_set;
    bool input_is_current, with_workspace;
} run_setup;

static bool run_and_measure(trial *test, run_setup setup, message *error) {
    arena *memory = &test->memory;
    test->data_set = setup.data_set;
    test->digest = 0;
    wefft_args args = arena_args(memory, setup.with_workspace);
    if (!arena_fill(memory, setup.data_set, setup.input_is_current, error) ||
        !succeeded(test, test->options->execute(test->plan, &args), error) ||
        !succeeded(test, wefft_wait(memory->device, NULL), error) ||
        !arena_inspect(memory, setup.data_set, measure_output, test, error))
        return false;
    return isfinite(test->worst.error) || FAIL(error, "%s", describe_worst(test).text);
}

/* On failure, says what set this run apart. */
static bool run_once(trial *test, int number, run_setup setup, message *error) {
    setup.with_workspace |= (test->problem->flags & WEFFT_CALLER_WORKSPACE) != 0;
    message cause;
    if (run_and_measure(test, setup, &cause))
        return true;
    const guarded_buffer *buffers = test->memory.buffers;
    return FAIL(error, "%s (run %d, offsets %" PRId64 " in and %" PRId64 " out, %s workspace)",
                cause.text, number + 1, buffers[BUFFER_IN].shift, buffers[BUFFER_OUT].shift,
                setup.with_workspace ? "caller's" : "plan's");
}

static int64_t pooled_elements(const trial *test) {
    return test->options->quick ? QUICK_POOLED_ELEMENTS : POOLED_ELEMENTS;
}

static int count_data_sets(const trial *test) {
    int64_t elements = test->output.elements;
    if (elements == 0 || elements > LARGE_ELEMENTS)
        return 1;
    int64_t distinct = test->known.sizes.item * test->known.sizes.outer * test->known.sizes.core;
    int64_t per_run = min64(elements, distinct);
    int pooled = (int)((pooled_elements(test) + per_run - 1) / per_run);
    return test->options->quick || pooled > 2 ? pooled : 2;
}

/* The first run is aligned and uses the plan's workspace. Later ones bring new data, offsets and
 * the caller's workspace. The last repeats the first, and must give the same bits. A quick check
 * draws the conditions of its first run by lot, so that many of them still cover all. */
static bool run_all(trial *test, random_stream *random, message *error) {
    int data_sets = count_data_sets(test);
    bool quick = test->options->quick;
    uint64_t first_digest = 0;
    for (int set = 0; set < data_sets; set++) {
        bool shifted = set > 0 || (quick && random_one_in(random, 2));
        bool with_workspace = quick ? random_one_in(random, 2) : set % 2 == 1;
        arena_shift(&test->memory, shifted ? random : NULL);
        if (!run_once(test, set, (run_setup){set, false, with_workspace}, error))
            return false;
        first_digest = set == 0 ? test->digest : first_digest;
    }
    if (quick)
        return true;
    arena_shift(&test->memory, NULL);
    run_setup repeat = {0, data_sets == 1 && test->memory.input_is_kept, true};
    if (!run_once(test, data_sets, repeat, error))
        return false;
    return test->digest == first_digest || FAIL(error, "two runs on the same data gave other bits");
}

static bool prepare(trial *test, wefft_device *device, uint64_t seed, message *error) {
    const wefft_problem *problem = test->problem;
    if (problem->precision == WEFFT_F64 && LDBL_MANT_DIG < 64)
        return FAIL(error, "cannot be checked: long double is no wider than double here");
    if (!succeeded(test, wefft_plan_create(device, problem, &test->plan), error))
        return false;
    test->output = layout_of(problem, SIDE_OUTPUT);
    /* Twice over, since a real transform has half as many outputs as points. */
    known_limits limits = {.min_items = 2 * pooled_elements(test) / transform_size(problem) + 2,
                           .max_elements = REFERENCE_ELEMENTS};
    test->out_of_memory = !known_init(&test->known, problem, limits, seed);
    if (test->out_of_memory)
        return FAIL(error, "out of host memory for the reference");
    return arena_init(&test->memory, device, problem, &test->known,
                      wefft_plan_workspace_bytes(test->plan), error);
}

static uint64_t seed_of(const wefft_problem *problem, uint64_t seed) {
    problem_word word = problem_print(problem);
    for (const char *letter = word.text; *letter != '\0'; letter++)
        seed = hash_mix(seed, (unsigned char)*letter);
    return seed;
}

check_result check_problem(wefft_device *device, const wefft_problem *problem,
                           const check_options *options) {
    trial test = {.problem = problem, .options = options};
    random_stream random = {.seed = seed_of(problem, options->seed)};
    check_result result = {.passed = false};
    result.passed = prepare(&test, device, random_bits(&random), &result.cause) &&
                    run_all(&test, &random, &result.cause) &&
                    check_accuracy(&test, &result.ratios, &result.cause);
    result.out_of_memory = test.out_of_memory || test.memory.out_of_memory;
    arena_free(&test.memory);
    known_free(&test.known);
    wefft_plan_destroy(test.plan);
    return result;
}
