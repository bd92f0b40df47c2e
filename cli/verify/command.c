/* `wefft verify`: turns the command line into a list of problems to check. */
#include "bench.h"
#include "campaign.h"
#include "commands.h"
#include "device.h"
#include "generate.h"
#include "options.h"
#include "parallel.h"
#include "problem_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PROBLEMS = 1 << 22, DEFAULT_RANDOM_PROBLEMS = 100 };

typedef struct request {
    operands words;
    const char *device, *sweep, *kinds, *precisions;
    int64_t random, seed, jobs, threads, max_elements;
    bool quick, verbose;
} request;

typedef struct problem_list {
    wefft_problem *items;
    int64_t count, capacity;
} problem_list;

static bool add_problem(problem_list *list, wefft_problem problem, message *error) {
    if (list->count == MAX_PROBLEMS)
        return FAIL(error, "more than %d problems: check them in several runs", MAX_PROBLEMS);
    if (list->count == list->capacity) {
        int64_t capacity = 2 * list->capacity + 64;
        wefft_problem *items = realloc(list->items, (size_t)capacity * sizeof *items);
        if (items == NULL)
            return FAIL(error, "out of memory");
        *list = (problem_list){items, list->count, capacity};
    }
    list->items[list->count++] = problem;
    return true;
}

static bool add_word(problem_list *list, const char *word, const problem_range *range,
                     message *error) {
    wefft_problem problem;
    if (strchr(word, ':') != NULL)
        return problem_parse(word, &problem, error) && add_problem(list, problem, error);
    const char *const *suite = bench_suite(word);
    if (suite == NULL)
        return FAIL(error, "'%s' is neither a suite nor a problem such as c2c:f32:1024", word);
    for (; *suite != NULL; suite++) {
        if (!problem_parse(*suite, &problem, error))
            return false;
        if (range_allows(range, &problem) && !add_problem(list, problem, error))
            return false;
    }
    return true;
}

static bool add_precisions(problem_list *list, wefft_problem problem, const problem_range *range,
                           message *error) {
    for (problem.precision = WEFFT_F32; problem.precision <= WEFFT_BF16; problem.precision++)
        if (range_allows(range, &problem) && !add_problem(list, problem, error))
            return false;
    return true;
}

static bool add_length(problem_list *list, int64_t length, const problem_range *range,
                       message *error) {
    wefft_problem problem = sweep_problem(length, range->max_elements);
    for (problem.kind = WEFFT_C2C; problem.kind <= WEFFT_C2R; problem.kind++)
        if (!add_precisions(list, problem, range, error))
            return false;
    problem.kind = WEFFT_R2R;
    for (wefft_r2r_kind kind = WEFFT_DCT1; kind <= WEFFT_DST4; kind++) {
        problem.r2r_kinds[1] = kind;
        if (!add_precisions(list, problem, range, error))
            return false;
    }
    return true;
}

static bool add_sweep(problem_list *list, const char *text, const problem_range *range,
                      message *error) {
    int64_t ends[2];
    if (integer_list_parse(text, '-', ends, 2) != 2 || ends[0] < 1 || ends[1] < ends[0])
        return FAIL(error, "--sweep %s: expected a rising range of lengths such as 1-512", text);
    for (int64_t step = 0; step <= ends[1] - ends[0]; step++)
        if (!add_length(list, ends[0] + step, range, error))
            return false;
    return true;
}

static bool allow_kind(const char *name, problem_range *range, message *error) {
    wefft_kind kind = WEFFT_C2C;
    wefft_r2r_kind r2r_kind = 0;
    if (!kind_parse(name, &kind, &r2r_kind, error))
        return false;
    range->kinds |= 1U << kind;
    if (kind == WEFFT_R2R)
        range->r2r_kinds |= r2r_kind != 0 ? 1U << r2r_kind : ~0U;
    return true;
}

static bool allow_precision(const char *name, problem_range *range, message *error) {
    wefft_precision precision = WEFFT_F32;
    if (!precision_parse(name, &precision, error))
        return false;
    range->precisions |= 1U << precision;
    return true;
}

/* Reads names joined by commas. */
static bool allow_each(const char *text, bool (*allow)(const char *, problem_range *, message *),
                       problem_range *range, message *error) {
    do {
        char name[16];
        int length = (int)strcspn(text, ",");
        snprintf(name, sizeof name, "%.*s", length, text);
        if (!allow(name, range, error))
            return false;
        text += length;
    } while (*text++ == ',');
    return true;
}

static bool list_problems(const request *asked, problem_list *list, message *error) {
    problem_range range = {.precisions = asked->precisions ? 0 : ~0U,
                           .max_elements = asked->max_elements};
    if (!allow_each(asked->kinds, allow_kind, &range, error) ||
        (asked->precisions && !allow_each(asked->precisions, allow_precision, &range, error)))
        return false;
    if (range_kinds(&range) == 0)
        return FAIL(error, "--precisions needs f32 or f64 for a DCT or DST");
    for (int i = 0; i < asked->words.count; i++)
        if (!add_word(list, asked->words.words[i], &range, error))
            return false;

    problem_range sweep_range = range;
    if (asked->precisions == NULL)
        sweep_range.precisions = 1U << WEFFT_F32 | 1U << WEFFT_F64;
    if (asked->sweep != NULL && !add_sweep(list, asked->sweep, &sweep_range, error))
        return false;

    bool nothing_named = asked->words.count == 0 && asked->sweep == NULL && asked->random == 0;
    for (int64_t i = 0; i < (nothing_named ? DEFAULT_RANDOM_PROBLEMS : asked->random); i++)
        if (!add_problem(list, random_problem(&range, (uint64_t)asked->seed, i), error))
            return false;
    return list->count > 0 || FAIL(error, "--kinds and --precisions leave no problem to check");
}

static bool parse_request(int argc, char **argv, request *asked, message *error) {
    *asked = (request){.device = "auto",
                       .kinds = "c2c,r2c,c2r",
                       .seed = 1,
                       .jobs = core_count(),
                       .threads = 1,
                       .max_elements = 1 << 20};
    const option table[] = {
        {"--device", .text = &asked->device},
        {"--sweep", .text = &asked->sweep},
        {"--random", .integer = &asked->random, .min = 1, .max = MAX_PROBLEMS},
        {"--seed", .integer = &asked->seed, .min = 0, .max = INT64_MAX},
        {"--kinds", .text = &asked->kinds},
        {"--precisions", .text = &asked->precisions},
        {"--max-elements", .integer = &asked->max_elements, .min = 1, .max = INT64_C(1) << 40},
        {"--jobs", .integer = &asked->jobs, .min = 1, .max = 1024},
        {"--threads", .integer = &asked->threads, .min = 1, .max = 1024},
        {"--quick", .flag = &asked->quick},
        {"--verbose", .flag = &asked->verbose},
        {.name = NULL},
    };
    return options_parse(argc, argv, table, &asked->words, error);
}

static bool run(int argc, char **argv, message *error) {
    request asked;
    problem_list list = {NULL, 0, 0};
    wefft_device *device = NULL;
    bool ok = parse_request(argc, argv, &asked, error) && list_problems(&asked, &list, error) &&
              device_open(asked.device, (int)asked.threads, &device, error);
    if (ok) {
        campaign_options options = {
            .check = {.seed = (uint64_t)asked.seed, .quick = asked.quick, .execute = wefft_execute},
            .jobs = (int)asked.jobs,
            .verbose = asked.verbose,
        };
        ok = campaign_run(device, list.items, list.count, &options) == 0;
    }
    wefft_device_close(device);
    free(list.items);
    return ok;
}

const command verify_command = {
    .name = "verify",
    .summary = "check transforms against a higher-precision reference",
    .help =
        "usage: wefft verify [PROBLEM | SUITE]... [options]\n"
        "\n"
        "Checks accuracy, guards around and between the elements, the input, and that runs\n"
        "repeat bit for bit. With nothing named, it checks 100 random problems.\n"
        "\n"
        "  --sweep A-B         each kind at each length from A to B, in f32 and f64\n"
        "  --random N          N problems of random shape, layout and precision\n"
        "  --seed S            for the problems and their data (default 1)\n"
        "  --kinds LIST        of c2c,r2c,c2r (the default), r2r, and single kinds such as dct2\n"
        "  --precisions LIST   only these of f32,f64,f16,bf16\n"
        "  --max-elements N    bounds random problems and a sweep's batch (default 1048576)\n"
        "  --device D          auto (the default), cpu, cuda, hip or opencl, with optional :N\n"
        "  --jobs J            problems checked at once (default: one per core)\n"
        "  --threads T         threads of each transform on the CPU (default 1)\n"
        "  --quick             one run per problem, for sanitizers and simulators\n"
        "  --verbose           print each problem as it starts and ends\n",
    .run = run,
};
