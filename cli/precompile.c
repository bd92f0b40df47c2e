/* `wefft precompile`: fills a directory with plans for a GPU that need not be present. */
#include "commands.h"
#include "device.h"
#include "options.h"
#include "parallel.h"
#include "pipeline_plans.h"
#include "problem_text.h"
#include "progress.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct task {
    const char *word;
    bool is_pipeline;
    pipeline spec;
    wefft_problem problem;
    bool ok;
    message error;
} task;

typedef struct batch {
    wefft_device *device;
    bool variants;
    int count;
    task *tasks;
} batch;

static bool plan_pipeline(wefft_device *device, const pipeline *spec, message *error) {
    pipeline_tables tables;
    pipeline_plans made = {0};
    bool ok = pipeline_tables_create(spec, &tables, error) &&
              pipeline_plans_create(device, spec, &tables, &made, error);
    pipeline_plans_destroy(&made);
    pipeline_tables_free(&tables);
    return ok;
}

static wefft_status plan_problem(wefft_device *device, const wefft_problem *problem) {
    wefft_plan *plan = NULL;
    wefft_status status = wefft_plan_create(device, problem, &plan);
    wefft_plan_destroy(plan);
    return status;
}

/* The other placement and, of a c2c, the other direction. Not every layout works in place. */
static bool plan_variants(wefft_device *device, const wefft_problem *problem, message *error) {
    enum { OTHER_PLACEMENT = 1, OTHER_DIRECTION = 2 };
    int count = problem->kind == WEFFT_C2C ? 4 : 2;
    for (int number = 1; number < count; number++) {
        wefft_problem variant = *problem;
        if (number & OTHER_PLACEMENT)
            variant.flags ^= WEFFT_IN_PLACE;
        if (number & OTHER_DIRECTION)
            variant.direction =
                problem->direction == WEFFT_BACKWARD ? WEFFT_FORWARD : WEFFT_BACKWARD;
        wefft_status status = plan_problem(device, &variant);
        bool impossible = status == WEFFT_ERROR_INVALID || status == WEFFT_ERROR_UNSUPPORTED;
        if (!(impossible && (number & OTHER_PLACEMENT)) && !library_ok(status, error))
            return false;
    }
    return true;
}

static void run_task(void *data, int64_t number) {
    const batch *work = data;
    task *job = &work->tasks[number];
    progress_show("compiling", number, work->count);
    if (job->is_pipeline)
        job->ok = plan_pipeline(work->device, &job->spec, &job->error);
    else
        job->ok = library_ok(plan_problem(work->device, &job->problem), &job->error) &&
                  (!work->variants || plan_variants(work->device, &job->problem, &job->error));
}

static bool parse_words(char **words, batch *work, message *error) {
    for (int i = 0; i < work->count; i++) {
        task *job = &work->tasks[i];
        job->word = words[i];
        job->is_pipeline = is_pipeline_word(job->word);
        if (job->is_pipeline ? !pipeline_parse(job->word, &job->spec, error)
                             : !problem_parse(job->word, &job->problem, error))
            return false;
    }
    return true;
}

static bool report(const batch *work, const char *directory, message *error) {
    int failures = 0;
    progress_clear();
    for (const task *job = work->tasks; job < work->tasks + work->count; job++) {
        if (!job->ok)
            fprintf(stderr, "wefft: %s: %s\n", job->word, job->error.text);
        failures += !job->ok;
    }
    if (failures)
        return FAIL(error, "%d of %d problems could not be precompiled", failures, work->count);
    printf("%d problem%s for %s (%s)\nTo use them: export WEFFT_CACHE=read-only:%s\n", work->count,
           work->count == 1 ? "" : "s", wefft_device_name(work->device),
           wefft_device_description(work->device), directory);
    return true;
}

static bool run(int argc, char **argv, message *error) {
    const char *target = NULL;
    const char *directory = NULL;
    int64_t jobs = core_count();
    batch work = {0};
    const option table[] = {
        {"--target", .text = &target},
        {"--out", .text = &directory},
        {"--variants", .flag = &work.variants},
        {"--jobs", .integer = &jobs, .min = 1, .max = 1024},
        {.name = NULL},
    };
    operands rest;
    if (!options_parse(argc, argv, table, &rest, error))
        return false;
    if (rest.count == 0)
        return FAIL(error, "expected one or more problems, such as r2c:f32:84x84x72");
    if (target == NULL || directory == NULL)
        return FAIL(error, "%s is missing", target ? "--out DIR" : "--target, such as cuda:sm_90,");
    work.count = rest.count;
    work.tasks = calloc((size_t)rest.count, sizeof *work.tasks);
    if (work.tasks == NULL)
        return FAIL(error, "out of memory");
    bool ok = parse_words(rest.words, &work, error) &&
              library_ok(wefft_device_open_precompiler(target, directory, &work.device), error);
    if (ok) {
        parallel_for((int)jobs, work.count, run_task, &work);
        ok = report(&work, directory, error);
    }
    wefft_device_close(work.device);
    free(work.tasks);
    return ok;
}

const command precompile_command = {
    .name = "precompile",
    .summary = "compile plans into a directory, for jobs that then need no compiler",
    .help = "usage: wefft precompile PROBLEM... --target T --out DIR [--variants] [--jobs N]\n"
            "\n"
            "  PROBLEM      a transform, or a pipeline such as pme:f32:96x96x96\n"
            "  --target T   a GPU that need not be present: cuda:sm_90, hip:gfx942\n"
            "  --out DIR    made if need be; a job reads it with WEFFT_CACHE=read-only:DIR\n"
            "  --variants   both placements, and both directions of a c2c, as a cuFFT plan has\n"
            "  --jobs N     problems to compile at once (default: one for each core)\n",
    .run = run,
};
