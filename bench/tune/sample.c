/* Times many shapes of many passes on a CUDA device: the data to which src/gpu/model.c is fitted.
 *
 *     wefft_sample FILE SHAPES ROUTES PROBLEM...
 *
 * Each problem is planned ROUTES times, once with the model's prices and then with noisy ones.
 * Each distinct pass is run in SHAPES shapes, the model's favourite and others at random. */
#include "api/plan.h"
#include "backend.h"
#include "gpu/chain.h"
#include "gpu/generate.h"
#include "parallel.h"
#include "pipeline_plans.h"
#include "plan/planner.h"
#include "problem_text.h"
#include "record.h"
#include "runtime/program.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PASSES = 4096, MOST_CANDIDATES = 4096, ROUNDS = 3, COMPARED_SCALARS = 4096 };
static const int64_t BUFFER_BYTES = INT64_C(5) << 30;

typedef struct subject {
    const char *word;
    const wefft_plan *plan; /* for its ops and constants */
    wf_pass_list list;      /* of the passes in one launch */
    wf_limits limits;
} subject;

typedef struct trial {
    const subject *of;
    wf_candidate shapes[WF_MAX_CHAIN];
    wf_gpu_program *program;
} trial;

static bench_site site;
static wefft_buffer counters;
static subject subjects[MOST_PASSES];
static int subject_count;
static uint64_t random_state = 1;

static void require(bool condition, const char *cause) {
    if (!condition) {
        (void)fprintf(stderr, "wefft_sample: %s\n", cause);
        exit(1);
    }
}

static double random_fraction(void) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return ldexp((double)(random_state >> 11), -53);
}

static double noisy_cost(const wf_pass *pass, const wf_limits *limits) {
    return wf_gpu_pass_cost(pass, limits) * (pass->step_count ? 1 + 0.7 * random_fraction() : 1);
}

static void add_subjects(const char *word, const wefft_plan *plan, wf_pass_cost *cost) {
    wf_limits limits;
    wf_pass_list list;
    require(!wf_device_limits(site.device, plan->passes.precision, &limits) &&
                !wf_plan_recipe(&plan->request.recipe, &limits, cost, &list),
            wefft_last_error());
    for (int i = 0, length; i < list.pass_count && subject_count < MOST_PASSES; i += length) {
        length = wf_chain_length(&list, i);
        wf_pass *first = &list.passes[i], *last = first + length - 1;
        /* A pass in place runs on whatever the output holds, so it is not compared. */
        first->source.slot = length == 1 && first->in_place ? WF_OUTPUT : WF_INPUT;
        if (length == 1)
            last->destination.slot = WF_OUTPUT;
        first->source.cached = last->destination.cached = false;
        bool is_new = true;
        for (int j = 0; j < subject_count; j++)
            is_new &= !same_pass(subjects[j].list.passes, first);
        if (!is_new)
            continue;
        subject *added = &subjects[subject_count++];
        *added = (subject){word, plan, list, limits};
        added->list.passes = first;
        added->list.pass_count = length;
    }
}

typedef struct planned_word {
    const char *word;
    pipeline_plans made;
} planned_word;

static void plan_word(void *words, int64_t number) {
    planned_word *next = (planned_word *)words + number;
    message error;
    if (is_pipeline_word(next->word)) {
        pipeline spec;
        pipeline_tables tables;
        require(pipeline_parse(next->word, &spec, &error) &&
                    pipeline_tables_create(&spec, &tables, &error) &&
                    pipeline_plans_create(site.device, &spec, &tables, &next->made, &error),
                error.text);
        pipeline_tables_free(&tables);
        return;
    }
    wefft_problem problem;
    require(problem_parse(next->word, &problem, &error), error.text);
    problem.flags |= WEFFT_CALLER_WORKSPACE;
    require(!wefft_plan_create(site.device, &problem, next->made.plans), wefft_last_error());
    next->made.count = 1;
}

/* Gives a chain's passes the threads of one of them, and the fewest resident blocks of any. */
static bool reconcile(const subject *of, const wf_profile *profiles, wf_candidate *shapes) {
    int count = of->list.pass_count, resident = 0;
    int threads = shapes[(int)(random_fraction() * count)].shape.threads;
    for (int i = 0; count > 1 && i < 2 * count; i++) {
        wf_candidate *next = &shapes[i % count];
        wf_rounds rounds;
        next->shape.threads = threads;
        next->shape.most_resident = resident;
        wf_list_rounds(&profiles[i % count], &next->shape, &rounds);
        next->estimate =
            wf_estimate_shape(&profiles[i % count], &next->shape, &rounds, &of->limits);
        resident = next->estimate.resident;
        if (resident == 0)
            return false;
    }
    return true;
}

static int add_trials(const subject *of, int wanted, trial *trials) {
    /* The second list has no clusters, whose many shapes would crowd out the others. */
    static wf_candidate lists[WF_MAX_CHAIN][2][MOST_CANDIDATES];
    int sizes[WF_MAX_CHAIN][2], count = of->list.pass_count;
    wf_profile profiles[WF_MAX_CHAIN];
    wf_limits unclustered = of->limits;
    unclustered.cluster = 1;
    trials[0] = (trial){.of = of};
    for (int i = 0; i < count; i++) {
        wf_profile_pass(&of->list.passes[i], &profiles[i]);
        sizes[i][0] = wf_choose_shapes(&profiles[i], &of->limits, lists[i][0], MOST_CANDIDATES);
        sizes[i][1] = wf_choose_shapes(&profiles[i], &unclustered, lists[i][1], MOST_CANDIDATES);
    }
    if (count > 1 ? !wf_choose_chain_shapes(profiles, count, &of->limits, trials[0].shapes)
                  : !wf_choose_shapes(profiles, &of->limits, trials[0].shapes, 1))
        return 0;
    double cutoff = 1.5 * wf_chain_seconds(trials[0].shapes, count);
    int added = 1;
    for (int attempt = 0; attempt < 100 * wanted && added < wanted; attempt++) {
        trial *next = &trials[added];
        *next = (trial){.of = of};
        for (int i = 0; i < count; i++) {
            int which = attempt % 2 && sizes[i][1] > 0;
            next->shapes[i] = lists[i][which][(int)(pow(random_fraction(), 4) * sizes[i][which])];
        }
        bool is_new = true;
        for (int i = 0; i < added; i++)
            is_new &= trials[i].shapes[0].estimate.seconds != next->shapes[0].estimate.seconds;
        added += is_new && reconcile(of, profiles, next->shapes) &&
                 wf_chain_seconds(next->shapes, count) < cutoff;
    }
    return added;
}

static void build_trial(void *trials, int64_t number) {
    trial *next = (trial *)trials + number;
    const wf_pass_list *list = &next->of->list;
    wf_gpu *gpu = site.device->gpu;
    wf_launch_list launches = {.count = 1, .launches = calloc(1, sizeof(wf_launch))};
    require(launches.launches, "out of memory");
    wf_fit fit;
    if (!wf_generate_launch(list, 0, list->pass_count, next->shapes, &next->of->limits,
                            gpu->driver->dialect, launches.launches) &&
        wf_gpu_program_create(gpu, &launches, list->precision, 1, &next->program, &fit))
        (void)fprintf(stderr, "%s: %s\n", next->of->word, wefft_last_error());
    wf_launch_list_free(&launches);
}

/* Whatever is not a constant of the plan lies in the workspace or, if it is only read, the input.
 */
static wf_run run_of(const wefft_plan *plan) {
    wefft_buffer arrays[WF_MAX_BINDINGS];
    double parameters[WEFFT_MAX_PARAMETERS];
    for (int i = 0; i < WF_MAX_BINDINGS; i++)
        arrays[i] = (wefft_buffer){site.in.handle, BUFFER_BYTES / 2};
    for (int i = 0; i < WEFFT_MAX_PARAMETERS; i++)
        parameters[i] = 0.01 * (i + 1);
    wefft_args args = {.in = site.in,
                       .out = site.out,
                       .in_imag = {site.in.handle, BUFFER_BYTES / 2},
                       .out_imag = {site.out.handle, BUFFER_BYTES / 2},
                       .queue = site.queue,
                       .arrays = arrays,
                       .parameters = parameters,
                       .parameter_count = plan->passes.parameter_count};
    wf_run run;
    wf_bind_run(plan, &args, site.workspace, &run);
    run.data[WF_SCRATCH_B] = counters;
    return run;
}

static double time_trial(const trial *next) {
    const bench_backend *backend = site.backend;
    wf_run run = run_of(next->of->plan);
    int repeats = (int)ceil(2e-4 / next->shapes[0].estimate.seconds);
    message error;
    void *graph = NULL;
    bool ok = true;
    if (next->of->list.passes->source.slot == WF_OUTPUT)
        ok =
            backend->copy(&site, site.out, site.in, wf_pass_traffic(next->of->list.passes), &error);
    ok = ok && backend->recorder->begin(&site, &error);
    for (int i = 0; ok && i < repeats; i++)
        require(!wf_gpu_program_run(next->program, &run), wefft_last_error());
    ok = ok && backend->recorder->end(&site, &graph, &error);
    for (int round = 0; ok && round <= ROUNDS; round++)
        ok = backend->recorder->replay(&site, graph, &error) &&
             backend->clock->mark(&site, round, &error);
    ok = ok && backend->wait(&site, &error);
    double best = INFINITY, seconds = 0;
    for (int round = 0; ok && round < ROUNDS; round++) {
        ok = backend->clock->seconds(round, &seconds, &error);
        best = fmin(best, seconds / repeats);
    }
    require(ok, error.text);
    backend->recorder->destroy(graph);
    return best;
}

/* Every shape of a pass must give the first one's results. Half storage and ops are not compared.
 */
static bool agrees_with_first(const trial *next, bool is_first) {
    static double first[COMPARED_SCALARS], now[COMPARED_SCALARS];
    const wf_view *view = &next->of->list.passes[next->of->list.pass_count - 1].destination;
    wefft_precision storage = view->storage;
    require(!wefft_download(site.device, is_first ? first : now, site.out, sizeof now),
            wefft_last_error());
    double error = 0, size = 0;
    for (int i = 0; !is_first && storage == wf_arithmetic(storage) && i < COMPARED_SCALARS; i++) {
        double a = storage == WEFFT_F64 ? first[i] : ((float *)first)[i];
        double b = storage == WEFFT_F64 ? now[i] : ((float *)now)[i];
        error += (a - b) * (a - b);
        size += a * a;
    }
    return next->of->list.passes->source.slot == WF_OUTPUT || next->of->list.op_count > 0 ||
           !(error > 1e-10 * size);
}

/* These bits are modest numbers in each of the precisions. */
static void fill_input(void) {
    enum { WORDS = 1 << 20 };
    static uint16_t block[WORDS];
    for (int i = 0; i < WORDS; i++)
        block[i] = (uint16_t)((0x3f80 + (int)(random_fraction() * 0x80)) | (random_fraction() < 0.5)
                                                                               << 15);
    message error;
    require(!wefft_upload(site.device, site.in, block, sizeof block), wefft_last_error());
    for (int64_t filled = sizeof block; filled < BUFFER_BYTES; filled *= 2) {
        wefft_buffer rest = {site.in.handle, filled};
        int64_t bytes = filled < BUFFER_BYTES - filled ? filled : BUFFER_BYTES - filled;
        require(site.backend->copy(&site, rest, site.in, bytes, &error), error.text);
    }
}

static void open_site(void) {
    message error;
    site.backend = &bench_cuda_backend;
    require(!wefft_device_open("cuda", &site.device) &&
                !wefft_alloc(site.device, BUFFER_BYTES, &site.in) &&
                !wefft_alloc(site.device, BUFFER_BYTES, &site.out) &&
                !wefft_alloc(site.device, BUFFER_BYTES, &site.workspace) &&
                !wefft_alloc(site.device, 1 << 20, &counters),
            wefft_last_error());
    require(site.backend->open(&site, &error), error.text);
    fill_input();
}

static void run_trials(const trial *trials, int count, FILE *file) {
    const subject *previous = NULL;
    for (const trial *next = trials; next < trials + count; next++) {
        if (!next->of || !next->program || wf_gpu_program_spills(next->program))
            continue;
        double seconds = time_trial(next);
        bool agrees = agrees_with_first(next, next->of != previous);
        if (!agrees)
            (void)fprintf(stderr, "%s: two shapes DISAGREE\n", next->of->word);
        for (int i = 0; agrees && i < next->of->list.pass_count; i++) {
            static record sample;
            sample = (record){.pass = next->of->list.passes[i],
                              .limits = next->of->limits,
                              .shape = next->shapes[i].shape,
                              .passes_left = next->of->list.pass_count - 1 - i,
                              .seconds = seconds};
            if (next->of->list.op_count > 0)
                memcpy(sample.ops, next->of->list.ops,
                       (size_t)next->of->list.op_count * sizeof(wf_op));
            (void)snprintf(sample.problem, sizeof sample.problem, "%s", next->of->word);
            require(write_record(file, &sample), "cannot write the samples");
        }
        previous = next->of;
    }
}

int main(int argc, char **argv) {
    require(argc > 4, "usage: wefft_sample FILE SHAPES ROUTES PROBLEM...");
    int shapes = (int)strtol(argv[2], NULL, 10), routes = (int)strtol(argv[3], NULL, 10);
    FILE *file = fopen(argv[1], "wb");
    require(file && shapes > 0, "cannot open the file, or no shapes were asked for");
    open_site();
    int word_count = argc - 4;
    planned_word *words = calloc((size_t)word_count, sizeof *words);
    require(words, "out of memory");
    for (int i = 0; i < word_count; i++)
        words[i].word = argv[4 + i];
    parallel_for(core_count(), word_count, plan_word, words);
    for (const planned_word *next = words; next < words + word_count; next++)
        for (int i = 0; i < next->made.count; i++)
            for (int route = 0; route < routes; route++)
                add_subjects(next->word, next->made.plans[i],
                             route ? noisy_cost : wf_gpu_pass_cost);
    free(words);

    trial *trials = calloc((size_t)subject_count * (size_t)shapes + 1, sizeof *trials);
    require(trials, "out of memory");
    int count = 0;
    for (int i = 0; i < subject_count; i++)
        count += add_trials(&subjects[i], shapes, trials + count);
    (void)fprintf(stderr, "%d passes, %d kernels\n", subject_count, count);
    parallel_for(core_count(), count, build_trial, trials);
    run_trials(trials, count, file);
    free(trials);
    return fclose(file) != 0;
}
