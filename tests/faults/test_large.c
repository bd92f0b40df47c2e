/* Checks every element of transforms too large for any reference, without leaving the device: an op
 * writes a signal whose spectrum has a closed form, and later compares the result with that.
 *
 * usage: test_large DEVICE [tone:|level:]PROBLEM...     for dense c2c, r2c and c2r problems
 *
 * The default is the chirp, since each of its bins is as large as any other. */
#include "api/sample.h"
#include "closed_form.h"
#include "layout.h"
#include "parallel.h"
#include "problem_text.h"
#include "progress.h"
#include "verify/accuracy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The op covers an array in chunks, so its own indices are small and its counts exact in f32. */
enum { LARGE_CHUNK = 1 << 24, SMALL_CHUNK = 1 << 10 };

typedef struct large_case {
    const char *word;
    wefft_device *device;
    int signal;
    wefft_problem problem;
    int64_t chunk;
    wefft_plan *plan, *op_plan;
    message error;

    wefft_buffer orders, sums, arrays[2], workspace;
    int seed;
    double worst_ratio;
} large_case;

static bool succeeded(large_case *test, wefft_status status) {
    return status == WEFFT_OK || FAIL(&test->error, "%s", wefft_last_error());
}

/* ---- Planning ---- */

static void read_case(const char *word, wefft_device *device, large_case *test) {
    static const char *const prefixes[] = {[TONE] = "tone:", [LEVEL] = "level:"};
    *test = (large_case){.word = word, .device = device};
    for (int signal = TONE; signal <= LEVEL; signal++) {
        if (strncmp(word, prefixes[signal], strlen(prefixes[signal])) == 0) {
            test->signal = signal;
            word += strlen(prefixes[signal]);
        }
    }
    REQUIRE(problem_parse(word, &test->problem, &test->error) && test->problem.rank <= MAX_RANK);
    REQUIRE(test->problem.kind == WEFFT_C2C || !(test->problem.flags & WEFFT_IN_PLACE));
    test->problem.flags |= WEFFT_CALLER_WORKSPACE;
}

static void plan_case(void *cases, int64_t number) {
    large_case *test = (large_case *)cases + number;
    if (!succeeded(test, wefft_plan_create(test->device, &test->problem, &test->plan)))
        return;
    bool is_small = layout_of(&test->problem, SIDE_INPUT).span < LARGE_CHUNK / 128;
    test->chunk = is_small ? SMALL_CHUNK : LARGE_CHUNK;
    wefft_op op = {WEFFT_OP_INIT, .place = WEFFT_AT_STORE, .code = &closed_form};
    wefft_problem pointwise = {
        WEFFT_PROBLEM_INIT,      .kind = WEFFT_R2R, .precision = test->problem.precision,
        .flags = WEFFT_IN_PLACE, .rank = 1,         .batch_axes = 1,
        .shape = {test->chunk},  .ops = &op,        .op_count = 1};
    (void)succeeded(test, wefft_plan_create(test->device, &pointwise, &test->op_plan));
}

/* ---- Running the op ---- */

typedef struct sweep {
    wefft_buffer buffer;
    int64_t room; /* in scalars */
    int64_t orders[ORDERS];
    double scale, largest_error;
    double sums[SUMS];
    int64_t first_wrong_chunk;
} sweep;

/* With at least one scalar to spare, as a guard. */
static int64_t room_for(const large_case *test, int64_t scalars) {
    return (scalars / test->chunk + 1) * test->chunk;
}

static bool run_chunk(large_case *test, sweep *task, int64_t first) {
    int32_t halves[ORDERS][2];
    task->orders[FIRST_SCALAR] = first;
    for (int i = 0; i < ORDERS; i++) {
        halves[i][0] = (int32_t)(task->orders[i] / HALF);
        halves[i][1] = (int32_t)(task->orders[i] % HALF);
    }
    wefft_args args = {WEFFT_ARGS_INIT,
                       .in = {task->buffer.handle, first * scalar_bytes(test->problem.precision)},
                       .arrays = &test->orders,
                       .array_count = 1,
                       .parameters = (double[]){task->scale, task->largest_error},
                       .parameter_count = 2,
                       .sums = test->sums};
    union {
        float f32[SUMS];
        double f64[SUMS];
    } sums;
    if (!succeeded(test, wefft_upload(test->device, test->orders, halves, sizeof halves)) ||
        !succeeded(test, wefft_execute(test->op_plan, &args)) ||
        !succeeded(test, wefft_download(test->device, &sums, test->sums, sizeof sums)))
        return false;
    if (task->sums[WRONG] == 0)
        task->first_wrong_chunk = first;
    for (int i = 0; i < SUMS; i++)
        task->sums[i] += test->problem.precision == WEFFT_F64 ? sums.f64[i] : sums.f32[i];
    return true;
}

static bool run_sweep(large_case *test, sweep *task) {
    memset(task->sums, 0, sizeof task->sums);
    for (int64_t first = 0; first < task->room; first += test->chunk)
        if (!run_chunk(test, task, first))
            return false;
    return true;
}

static bool spoil(large_case *test, wefft_buffer buffer, int64_t scalars) {
    return run_sweep(test,
                     &(sweep){buffer, room_for(test, scalars), {[POINTS] = 1}, .largest_error = 1});
}

/* ---- Checking ---- */

static bool is_backward(const wefft_problem *problem) {
    return problem->kind == WEFFT_C2R || problem->direction == WEFFT_BACKWARD;
}

/* The errors of a peak are spread over few bins, so they are measured against it and not the RMS.
 */
static sweep sweep_over(const large_case *test, array_side side, double bound) {
    const wefft_problem *problem = &test->problem;
    array_layout layout = layout_of(problem, side);
    double points = (double)transform_size(problem);
    bool is_spectrum = (side == SIDE_INPUT) == is_backward(problem);
    sweep task = {test->arrays[side],
                  room_for(test, layout.span),
                  {[SCALARS] = layout.span,
                   [IS_SPECTRUM] = is_spectrum,
                   [IS_REAL] = problem->kind != WEFFT_C2C,
                   [SIGNAL] = test->signal,
                   [SEED] = test->seed,
                   [POINTS] = transform_size(problem),
                   [RANK] = problem->rank,
                   [BATCH_AXES] = problem->batch_axes},
                  .scale = 1};
    for (int axis = 0; axis < problem->rank; axis++) {
        task.orders[LENGTH(axis)] = problem->shape[axis];
        task.orders[EXTENT(axis)] = layout.shape[axis];
    }
    if (side == SIDE_OUTPUT)
        task.scale = (problem->scale != 0 ? problem->scale : 1) * (is_spectrum ? 1 : points);
    double yardstick = !is_spectrum ? 10 : test->signal == CHIRP ? 10 * sqrt(points) : points;
    task.largest_error = bound * task.scale * yardstick;
    return task;
}

static bool check_array(large_case *test, array_side side, double bound) {
    sweep task = sweep_over(test, side, bound);
    task.orders[IS_CHECK] = true;
    if (!run_sweep(test, &task))
        return false;
    double ratio = sqrt(task.sums[ERROR_SQUARES] / task.sums[EXACT_SQUARES]) / bound;
    if (task.sums[VISITED] == (double)task.orders[SCALARS] && task.sums[WRONG] == 0 && ratio <= 1) {
        test->worst_ratio = fmax(test->worst_ratio, ratio);
        return true;
    }
    return FAIL(&test->error,
                "run %d, %s: of %lld scalars %.0f were seen and %.0f are wrong, first in the chunk "
                "at %lld; the L2 error is %.3g times its bound",
                test->seed + 1, side == SIDE_INPUT ? "input" : "output",
                (long long)task.orders[SCALARS], task.sums[VISITED], task.sums[WRONG],
                (long long)task.first_wrong_chunk, ratio);
}

/* Shows that the check can fail, by changing the last scalar to about 3. */
static bool notices_a_wrong_scalar(large_case *test, double bound) {
    static const uint16_t three[] = {0x4008, 0x4008, 0x4008, 0x4008};
    array_layout layout = layout_of(&test->problem, SIDE_OUTPUT);
    wefft_buffer last = {test->arrays[SIDE_OUTPUT].handle, (layout.span - 1) * layout.scalar_bytes};
    return succeeded(test, wefft_upload(test->device, last, three, layout.scalar_bytes)) &&
           (!check_array(test, SIDE_OUTPUT, bound) || FAIL(&test->error, "a wrong value passed"));
}

static bool run_once(large_case *test, int64_t workspace_scalars, double bound) {
    bool in_place = test->problem.flags & WEFFT_IN_PLACE;
    sweep input = sweep_over(test, SIDE_INPUT, bound);
    wefft_args args = {WEFFT_ARGS_INIT, .in = test->arrays[SIDE_INPUT],
                       .out = test->arrays[SIDE_OUTPUT], .workspace = test->workspace,
                       .workspace_bytes = wefft_plan_workspace_bytes(test->plan)};
    return spoil(test, test->workspace, workspace_scalars) &&
           (in_place || spoil(test, args.out, layout_of(&test->problem, SIDE_OUTPUT).span)) &&
           run_sweep(test, &input) && succeeded(test, wefft_execute(test->plan, &args)) &&
           check_array(test, SIDE_OUTPUT, bound) &&
           (in_place || check_array(test, SIDE_INPUT, bound));
}

static bool allocate_scalars(large_case *test, int64_t scalars, wefft_buffer *buffer) {
    int64_t bytes = room_for(test, scalars) * scalar_bytes(test->problem.precision);
    return succeeded(test, wefft_alloc(test->device, bytes, buffer));
}

/* All but the very largest run twice, on different data. */
static bool run_case(large_case *test) {
    const wefft_problem *problem = &test->problem;
    int64_t in = layout_of(problem, SIDE_INPUT).span, out = layout_of(problem, SIDE_OUTPUT).span;
    int64_t workspace = wefft_plan_workspace_bytes(test->plan) / scalar_bytes(problem->precision);
    bool in_place = problem->flags & WEFFT_IN_PLACE;
    double bound = accuracy_bound(problem, wefft_plan_passes(test->plan));
    bool ok = succeeded(test, wefft_alloc(test->device, sizeof(int64_t[ORDERS]), &test->orders)) &&
              succeeded(test, wefft_alloc(test->device, sizeof(double[SUMS]), &test->sums)) &&
              allocate_scalars(test, workspace, &test->workspace) &&
              allocate_scalars(test, in, &test->arrays[SIDE_INPUT]) &&
              (in_place || allocate_scalars(test, out, &test->arrays[SIDE_OUTPUT]));
    wefft_buffer owned[] = {test->orders, test->sums, test->workspace, test->arrays[0],
                            test->arrays[1]};
    if (in_place)
        test->arrays[SIDE_OUTPUT] = test->arrays[SIDE_INPUT];
    for (int run = 0; ok && run < (in < HALF ? 2 : 1); run++) {
        test->seed = run;
        ok = run_once(test, workspace, bound);
    }
    ok = ok && (in >= HALF || notices_a_wrong_scalar(test, bound));
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        wefft_free(test->device, owned[i]);
    return ok;
}

int main(int argc, char **argv) {
    REQUIRE(argc > 2);
    wefft_device *device = open_or_skip(argv[1]);
    int count = argc - 2, failures = 0;
    large_case *cases = allocate(count, sizeof *cases);
    for (int i = 0; i < count; i++)
        read_case(argv[2 + i], device, &cases[i]);
    double start = seconds_now();
    parallel_for(core_count(), count, plan_case, cases);
    printf("planned in %.1f s\n", seconds_now() - start);
    for (large_case *test = cases; test < cases + count; test++) {
        start = seconds_now();
        if (test->op_plan && run_case(test)) {
            printf("passed %s: %d passes, L2 error %.2f of the bound, %.1f s\n", test->word,
                   wefft_plan_passes(test->plan), test->worst_ratio, seconds_now() - start);
        } else {
            printf("FAILED %s: %s\n", test->word, test->error.text);
            failures++;
        }
        fflush(stdout);
        wefft_plan_destroy(test->plan);
        wefft_plan_destroy(test->op_plan);
    }
    printf("%d passed, %d failed\n", count - failures, failures);
    free(cases);
    wefft_device_close(device);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
