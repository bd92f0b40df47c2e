/* Shares the checks among threads, within a budget of memory, and keeps the score. */
#include "campaign.h"

#include "layout.h"
#include "min_max.h"
#include "parallel.h"
#include "problem_text.h"
#include "progress.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>

typedef struct record {
    double ratio;
    const wefft_problem *problem;
} record;

typedef struct campaign {
    wefft_device *device;
    const wefft_problem *problems;
    int64_t count;
    const campaign_options *options;
    int64_t memory_budget;

    pthread_mutex_t lock; /* for the rest, and for the output */
    pthread_cond_t memory_released;
    int64_t memory_in_use;
    int64_t passed, failed;
    record worst_l2, worst_largest;
} campaign;

/* The device's memory is not known. If it is the smaller, checks are repeated one at a time. */
static int64_t memory_budget(void) {
    return min64(memory_bytes() / 4, INT64_C(32) << 30);
}

/* Input, output and two workspaces. In floating point, since the shape is not validated yet. */
static int64_t memory_estimate(const wefft_problem *problem, int64_t most) {
    double bytes = 4.0 * scalar_bytes(problem->precision) * (problem->kind == WEFFT_C2C ? 2 : 1);
    for (int axis = 0; axis < problem->rank; axis++)
        bytes *= (double)problem->shape[axis];
    return (int64_t)fmin(fabs(bytes), (double)most);
}

static check_result check_within(campaign *run, const wefft_problem *problem, int64_t bytes) {
    pthread_mutex_lock(&run->lock);
    while (run->memory_in_use + bytes > run->memory_budget)
        pthread_cond_wait(&run->memory_released, &run->lock);
    run->memory_in_use += bytes;
    if (run->options->verbose) {
        progress_clear();
        printf("start  %s\n", problem_print(problem).text);
        fflush(stdout);
    }
    pthread_mutex_unlock(&run->lock);

    check_result result = check_problem(run->device, problem, &run->options->check);

    pthread_mutex_lock(&run->lock);
    run->memory_in_use -= bytes;
    pthread_cond_broadcast(&run->memory_released);
    pthread_mutex_unlock(&run->lock);
    return result;
}

static void keep_worst(record *worst, double ratio, const wefft_problem *problem) {
    if (ratio > worst->ratio)
        *worst = (record){ratio, problem};
}

static void report(campaign *run, const wefft_problem *problem, const check_result *result,
                   double seconds) {
    pthread_mutex_lock(&run->lock);
    *(result->passed ? &run->passed : &run->failed) += 1;
    keep_worst(&run->worst_l2, result->ratios.l2, problem);
    keep_worst(&run->worst_largest, result->ratios.largest, problem);
    progress_clear();
    if (!result->passed)
        printf("FAILED %s\n       %s\n", problem_print(problem).text, result->cause.text);
    else if (run->options->verbose)
        printf("passed %s  L2 %.2f, largest %.2f, %.2f s\n", problem_print(problem).text,
               result->ratios.l2, result->ratios.largest, seconds);
    fflush(stdout);
    progress_show("verify", run->passed + run->failed, run->count);
    pthread_mutex_unlock(&run->lock);
}

static void check_one(void *data, int64_t index) {
    campaign *run = data;
    const wefft_problem *problem = &run->problems[index];
    double start = seconds_now();
    check_result result = check_within(run, problem, memory_estimate(problem, run->memory_budget));
    if (result.out_of_memory && run->options->jobs > 1)
        result = check_within(run, problem, run->memory_budget);
    report(run, problem, &result, seconds_now() - start);
}

static void print_record(const char *measure, record worst) {
    if (worst.problem != NULL)
        printf("worst %s: %.3g of the bound, in %s\n", measure, worst.ratio,
               problem_print(worst.problem).text);
}

int64_t campaign_run(wefft_device *device, const wefft_problem *problems, int64_t count,
                     const campaign_options *options) {
    campaign run = {.device = device,
                    .problems = problems,
                    .count = count,
                    .options = options,
                    .memory_budget = memory_budget(),
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .memory_released = PTHREAD_COND_INITIALIZER};
    double start = seconds_now();
    progress_show("verify", 0, count);
    parallel_for(options->jobs, count, check_one, &run);
    progress_clear();
    printf("device %s (%s), seed %" PRIu64 ", %.1f s\n", wefft_device_name(device),
           wefft_device_description(device), options->check.seed, seconds_now() - start);
    print_record("L2 error", run.worst_l2);
    print_record("element", run.worst_largest);
    printf("%" PRId64 " passed, %" PRId64 " failed\n", run.passed, run.failed);
    return run.failed;
}
