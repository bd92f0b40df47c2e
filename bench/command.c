/* `wefft bench`: reads the command line, then plans, races and reports each row. */
#include "bench.h"

#include "json.h"
#include "options.h"
#include "parallel.h"
#include "pipelines/fixture.h"
#include "planning.h"
#include "problem.h"
#include "progress.h"
#include "race.h"
#include "rz/rz.h"
#include "table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: wefft bench [PROBLEM | SUITE]... [options]\n"
    "Races wefft against the other FFT libraries that it finds, and against a plain copy.\n\n"
    "  SUITE        gpu or cpu (the default, to suit the device), one class such as gpu/long,\n"
    "               gpu/random or cpu/random; gpu/pipelines or cpu/pipelines, or one class of\n"
    "               those such as gpu/pipelines/pme\n"
    "               gpu/pipelines/rz, or rz:f64:NRxNZ: the cylindrical transform, run on its own\n"
    "  --device D   auto, cpu, cuda, hip or opencl, with an optional :N\n"
    "  --peers a,b  cufft, cufft-dropin, vkfft, fftw, fftw-dropin, mkl, ducc,\n"
    "               the path of a module, or just copy\n"
    "  --json FILE  also write the results there\n"
    "  --threads N  the threads of every contender on the CPU (default 1)\n"
    "  --seed N     for the sizes of the random suites (default 1)\n"
    "  --jobs N     the threads that make a GPU's plans (default: one per core)\n";

enum { MAX_ROWS = 2048, MAX_THREADS = 1024 };

typedef struct settings {
    const char *device, *peers, *json_path;
    int64_t threads, seed, jobs;
    bool help;
    operands words;
} settings;

typedef struct benchmark {
    settings settings;
    FILE *json;
    bench_arena arena;
    bench_roster roster;
    int count, finished;
    bench_item items[MAX_ROWS + BENCH_SUITE_CAPACITY];
    bench_problem problems[MAX_ROWS];
    bench_row *rows;
} benchmark;

static bool read_settings(int argc, char **argv, settings *chosen, message *error) {
    *chosen = (settings){
        .device = "auto", .threads = 1, .seed = BENCH_DEFAULT_SEED, .jobs = core_count()};
    const option table[] = {
        {"--device", .text = &chosen->device},
        {"--peers", .text = &chosen->peers},
        {"--json", .text = &chosen->json_path},
        {"--threads", .integer = &chosen->threads, .min = 1, .max = MAX_THREADS},
        {"--seed", .integer = &chosen->seed, .min = 0, .max = INT64_MAX},
        {"--jobs", .integer = &chosen->jobs, .min = 1, .max = MAX_THREADS},
        {"--help", .flag = &chosen->help},
        {0},
    };
    return options_parse(argc, argv, table, &chosen->words, error);
}

static bool add_items(benchmark *run, const char *word, message *error) {
    bench_item *next = &run->items[run->count];
    int added = bench_suite_items(word, (uint64_t)run->settings.seed, next);
    if (added == 0) {
        if (!strchr(word, ':'))
            return FAIL(error, "'%s' is neither a suite nor a PROBLEM; see --help", word);
        if (strlen(word) >= sizeof next->word)
            return FAIL(error, "the problem '%.40s...' is too long", word);
        next->class_name = "given";
        snprintf(next->word, sizeof next->word, "%s", word);
        added = 1;
    }
    run->count += added;
    return run->count <= MAX_ROWS || FAIL(error, "there are more than %d problems", MAX_ROWS);
}

static bool read_problems(benchmark *run, message *error) {
    const operands *words = &run->settings.words;
    bool on_cpu = run->arena.site.backend == &bench_cpu_backend;
    if (words->count == 0 && !add_items(run, on_cpu ? "cpu" : "gpu", error))
        return false;
    for (int i = 0; i < words->count; i++)
        if (!add_items(run, words->words[i], error))
            return false;
    message cause;
    for (int i = 0; i < run->count; i++) {
        const char *word = run->items[i].word;
        if (is_pipeline_word(word)) {
            if (!bench_pipeline_parse(word, &run->problems[i], error))
                return false;
        } else if (!bench_problem_parse(word, &run->problems[i], &cause)) {
            return FAIL(error, "%s: %s", word, cause.text);
        }
    }
    return true;
}

/* An in-place real array is padded, so that form is never the smaller. */
static int64_t largest_array_bytes(const benchmark *run) {
    int64_t largest = 0;
    for (int i = 0; i < run->count; i++) {
        int64_t bytes = bench_problem_in_place(&run->problems[i]).bytes;
        largest = bytes > largest ? bytes : largest;
    }
    return largest;
}

static bool make_rows(benchmark *run, message *error) {
    run->rows = calloc((size_t)run->count, sizeof *run->rows);
    if (!run->rows)
        return FAIL(error, "out of memory");
    for (int i = 0; i < run->count; i++)
        bench_row_init(&run->rows[i], &run->items[i], &run->problems[i], &run->roster);
    return true;
}

/* The file is opened first, so that a bad path does not cost a whole run. */
static bool open_json(benchmark *run, message *error) {
    const char *path = run->settings.json_path;
    run->json = path ? fopen(path, "w") : NULL;
    return !path || run->json || FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

static bool close_json(benchmark *run, message *error) {
    if (!run->json)
        return true;
    bool failed = ferror(run->json) != 0;
    return (fclose(run->json) == 0 && !failed) ||
           FAIL(error, "cannot write %s: %s", run->settings.json_path, strerror(errno));
}

static bool prepare(benchmark *run, message *error) {
    const settings *chosen = &run->settings;
    return bench_arena_open(&run->arena, chosen->device, (int)chosen->threads, error) &&
           read_problems(run, error) &&
           bench_arena_allocate(&run->arena, largest_array_bytes(run), error) &&
           bench_roster_open(&run->arena.site, chosen->peers, &run->roster, error) &&
           make_rows(run, error) && open_json(run, error);
}

static bool plan_everything(benchmark *run, message *error) {
    double start = seconds_now();
    int jobs = (int)run->settings.jobs;
    if (!bench_plan_rows(&run->arena, run->rows, run->count, jobs, error))
        return false;
    printf("All plans took %.1f s on %d threads.\n", seconds_now() - start, jobs);
    return true;
}

static bool race_rows(benchmark *run, bench_table *table, message *error) {
    bool plans_ahead = run->arena.site.backend->plans_ahead;
    if (plans_ahead && !plan_everything(run, error))
        return false;
    for (; run->finished < run->count; run->finished++) {
        bench_row *row = &run->rows[run->finished];
        if (!plans_ahead && !bench_plan_rows(&run->arena, row, 1, 1, error))
            return false;
        if (!bench_race(&run->arena, row, error))
            return false;
        bench_table_add(table, row);
        bench_destroy_plans(row);
    }
    return true;
}

static bool check_rows(const benchmark *run, message *error) {
    int failed = 0;
    for (int i = 0; i < run->count; i++)
        failed += bench_row_failed(&run->rows[i]);
    return failed == 0 ||
           FAIL(error, "in %d of %d rows wefft failed or a peer disagreed", failed, run->count);
}

static bool run_benchmark(benchmark *run, message *error) {
    if (!prepare(run, error))
        return false;
    bench_table table = bench_table_begin(&run->arena.site, &run->roster, run->rows, run->count);
    bool raced = race_rows(run, &table, error);
    bench_table_summarize(&table, run->rows, run->finished);
    if (run->json)
        bench_write_json(run->json, &run->arena.site, &run->roster, run->rows, run->finished);
    return close_json(run, error) && raced && check_rows(run, error);
}

static bool run_rz_benchmark(benchmark *run, message *error) {
    const settings *chosen = &run->settings;
    if (!bench_arena_open(&run->arena, chosen->device, (int)chosen->threads, error) ||
        !open_json(run, error))
        return false;
    bool raced =
        bench_race_rz(&run->arena, chosen->words.words, chosen->words.count, run->json, error);
    return close_json(run, error) && raced;
}

static void destroy_benchmark(benchmark *run) {
    for (int i = 0; run->rows && i < run->count; i++)
        bench_destroy_plans(&run->rows[i]);
    bench_arena_close(&run->arena);
    free(run->rows);
    free(run);
}

static bool run_command(int argc, char **argv, message *error) {
    settings chosen;
    if (!read_settings(argc, argv, &chosen, error))
        return false;
    if (chosen.help) {
        fputs(help, stdout);
        return true;
    }
    benchmark *run = calloc(1, sizeof *run);
    if (!run)
        return FAIL(error, "out of memory");
    run->settings = chosen;
    bool is_rz = false;
    for (int i = 0; i < chosen.words.count; i++)
        is_rz |= bench_is_rz_word(chosen.words.words[i]);
    bool ok = (is_rz ? run_rz_benchmark : run_benchmark)(run, error);
    destroy_benchmark(run);
    return ok;
}

int bench_command(int argc, char **argv) {
    /* Planning times are cold ones, unless the user names a cache. */
    setenv("WEFFT_CACHE", "off", false);
    message error = {""};
    if (run_command(argc, argv, &error))
        return EXIT_SUCCESS;
    fflush(stdout);
    fprintf(stderr, "wefft: %s\n", error.text);
    return EXIT_FAILURE;
}
