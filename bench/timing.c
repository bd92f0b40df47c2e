/* Takes the samples. All rounds are enqueued before any is read, so a GPU never waits for the
 * host inside a sample. */
#include "timing.h"

#include "layout.h"
#include "progress.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_RUNNERS = 1 + BENCH_MAX_PEERS, MAX_REPEATS = 100000, WARM_UP_ROUNDS = 1 };

_Static_assert(2 * MAX_RUNNERS * (WARM_UP_ROUNDS + BENCH_MAX_ROUNDS) <= BENCH_MAX_MARKS,
               "every sample needs two marks");

typedef struct runner {
    bench_entry *entry;
    void *recording; /* of one sample, if the back end makes them */
} runner;

typedef struct stopwatch {
    const bench_arena *arena;
    const bench_site *site;
    int repeats, runner_count;
    runner runners[MAX_RUNNERS];
    double host_marks[BENCH_MAX_MARKS];
} stopwatch;

static bool mark(stopwatch *watch, int index, message *error) {
    const bench_backend *backend = watch->site->backend;
    if (backend->clock)
        return backend->clock->mark(watch->site, index, error);
    bool ok = backend->wait(watch->site, error);
    watch->host_marks[index] = seconds_now();
    return ok;
}

static bool read_sample(const stopwatch *watch, int sample, double *seconds, message *error) {
    const bench_device_clock *clock = watch->site->backend->clock;
    int start = 2 * sample;
    if (clock)
        return clock->seconds(start, seconds, error);
    *seconds = watch->host_marks[start + 1] - watch->host_marks[start];
    return true;
}

static void run_repeats(const stopwatch *watch, bench_entry *entry) {
    for (int i = 0; i < watch->repeats && entry->outcome == BENCH_RACING; i++)
        if (!entry->peer->run(watch->site, &entry->problem, entry->plan.state, &entry->reason))
            entry->outcome = BENCH_SKIPPED;
}

static bool take_sample(stopwatch *watch, const runner *next, int sample, message *error) {
    const bench_site *site = watch->site;
    const bench_problem *problem = &next->entry->problem;
    if (problem->overwrites_input && !bench_arena_restore(watch->arena, site->in, problem, error))
        return false;
    if (!mark(watch, 2 * sample, error))
        return false;
    if (!next->recording)
        run_repeats(watch, next->entry);
    else if (!site->backend->recorder->replay(site, next->recording, error))
        return false;
    return mark(watch, 2 * sample + 1, error);
}

/* A run multiplies the L2 norm by at most sqrt(2N), and a DCT or DST by twice that for each axis.
 * Two more such factors cover the norm of the input, which for a c2r is itself a transform. */
int bench_safe_repeats(const bench_problem *problem) {
    static const double max_exponents[] = {
        [WEFFT_F32] = 127, [WEFFT_F64] = 1023, [WEFFT_F16] = 15, [WEFFT_BF16] = 127};
    if (!problem->overwrites_input)
        return MAX_REPEATS;
    double growth_bits = 0.5 * log2(2.0 * (double)transform_size(&problem->wefft));
    if (problem->wefft.kind == WEFFT_R2R)
        growth_bits += problem->rank;
    /* PME multiplies a grid's mean by N, and the other bins by up to 2^8 times that. */
    if (problem->fixture)
        growth_bits = 2 * growth_bits + 8;
    return (int)fmax(1, max_exponents[problem->wefft.precision] / growth_bits - 2);
}

/* Every contender repeats as often as wefft needs to fill a sample. */
static bool choose_repeats(stopwatch *watch, message *error) {
    const bench_backend *backend = watch->site->backend;
    const runner *wefft = &watch->runners[0];
    double seconds = 0;
    watch->repeats = 1;
    if (!take_sample(watch, wefft, 0, error) || !take_sample(watch, wefft, 1, error) ||
        !backend->wait(watch->site, error) || !read_sample(watch, 1, &seconds, error))
        return false;
    double wanted = ceil(backend->sample_seconds / fmax(seconds, 1e-9));
    watch->repeats = (int)fmin(wanted, bench_safe_repeats(&wefft->entry->problem));
    return true;
}

static void record(const stopwatch *watch, runner *next) {
    const bench_recorder *recorder = watch->site->backend->recorder;
    bench_entry *entry = next->entry;
    bool ok = recorder->begin(watch->site, &entry->reason);
    if (ok) {
        run_repeats(watch, entry);
        message later_failure;
        ok = recorder->end(watch->site, &next->recording,
                           entry->outcome == BENCH_RACING ? &entry->reason : &later_failure);
    }
    if (!ok)
        entry->outcome = BENCH_SKIPPED;
}

static int compare_doubles(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double bench_median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static bool collect(const stopwatch *watch, int runner_index, message *error) {
    const bench_backend *backend = watch->site->backend;
    double samples[BENCH_MAX_ROUNDS] = {0};
    for (int round = 0; round < backend->rounds; round++) {
        int sample = (WARM_UP_ROUNDS + round) * watch->runner_count + runner_index;
        if (!read_sample(watch, sample, &samples[round], error))
            return false;
    }
    double median = bench_median(samples, backend->rounds);
    double best = samples[0];
    watch->runners[runner_index].entry->seconds =
        (backend->takes_best ? best : median) / watch->repeats;
    return true;
}

static bool run_rounds(stopwatch *watch, message *error) {
    const bench_backend *backend = watch->site->backend;
    int samples = (WARM_UP_ROUNDS + backend->rounds) * watch->runner_count;
    for (int sample = 0; sample < samples; sample++)
        if (!take_sample(watch, &watch->runners[sample % watch->runner_count], sample, error))
            return false;
    if (!backend->wait(watch->site, error))
        return false;
    for (int i = 0; i < watch->runner_count; i++)
        if (!collect(watch, i, error))
            return false;
    return true;
}

bool bench_time_heat(const bench_arena *arena, bench_heat *heat, message *error) {
    const bench_recorder *recorder = arena->site.backend->recorder;
    stopwatch watch = {.arena = arena, .site = &arena->site};
    watch.runners[watch.runner_count++].entry = &heat->wefft;
    for (int i = 0; i < BENCH_MAX_PEERS; i++)
        if (heat->peers[i].outcome == BENCH_RACING)
            watch.runners[watch.runner_count++].entry = &heat->peers[i];

    if (!bench_arena_restore(arena, arena->site.in, &heat->wefft.problem, error) ||
        !choose_repeats(&watch, error))
        return false;
    bool records = recorder && (watch.repeats > 1 || heat->wefft.problem.fixture);
    for (int i = 0; records && i < watch.runner_count; i++)
        record(&watch, &watch.runners[i]);
    bool ok = run_rounds(&watch, error);
    for (int i = 0; records && i < watch.runner_count; i++)
        if (watch.runners[i].recording)
            recorder->destroy(watch.runners[i].recording);
    return ok;
}
