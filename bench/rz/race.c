/* Checks and times each size, and prints a row for it. */
#include "device.h"
#include "progress.h"
#include "timing.h"
#include "vendor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 7, REPEATS = 4, MOST_SIZES = 64, MOST_NR = 1 << 14, MOST_NZ = 1 << 24 };
enum { WEFFT, SEQUENCE, GEMMS, CONTENDERS };

typedef struct size {
    int64_t nr, nz;
} size;

static const size SUITE[] = {{64, 160}, {128, 64}, {256, 1056}, {512, 160}, {512, 4160}};
static const char SIZE_PREFIX[] = "rz:f64:";

typedef struct contender {
    bool (*run)(const void *state, message *error); /* NULL if it is absent */
    const void *state;
    double called, replayed; /* seconds, or NaN */
} contender;

typedef struct heat {
    bench_arena *arena;
    bench_rz_data data;
    wefft_plan *plan;
    wefft_buffer fields[BENCH_RZ_FIELDS];
    bench_rz_vendor *vendor;
    contender contenders[CONTENDERS];
} heat;

bool bench_is_rz_word(const char *word) {
    return strcmp(word, "gpu/pipelines/rz") == 0 || strcmp(word, "cpu/pipelines/rz") == 0 ||
           strncmp(word, "rz:", 3) == 0;
}

static bool read_size(const char *word, size *read, message *error) {
    char *end = NULL;
    *read = (size){0, 0};
    if (strncmp(word, SIZE_PREFIX, strlen(SIZE_PREFIX)) == 0)
        read->nr = strtoll(word + strlen(SIZE_PREFIX), &end, 10);
    if (end && *end == 'x')
        read->nz = strtoll(end + 1, &end, 10);
    return (end && !*end && read->nr > 0 && read->nr <= MOST_NR && read->nz > 0 &&
            read->nz <= MOST_NZ) ||
           FAIL(error, "'%s' is not rz:f64:NRxNZ, with NR from 1 to %d and NZ from 1 to %d", word,
                MOST_NR, MOST_NZ);
}

static bool read_sizes(char *const *words, int word_count, size *sizes, int *count,
                       message *error) {
    for (int i = 0; i < word_count; i++) {
        bool is_suite = strchr(words[i], '/');
        int added = is_suite ? (int)(sizeof SUITE / sizeof *SUITE) : 1;
        if (!bench_is_rz_word(words[i]))
            return FAIL(error, "the rz race has a table of its own: run '%s' apart from it",
                        words[i]);
        if (*count + added > MOST_SIZES)
            return FAIL(error, "there are more than %d sizes", MOST_SIZES);
        if (is_suite)
            memcpy(sizes + *count, SUITE, sizeof SUITE);
        else if (!read_size(words[i], sizes + *count, error))
            return false;
        *count += added;
    }
    return true;
}

static bool run_wefft(const void *state, message *error) {
    const heat *race = state;
    const bench_site *site = &race->arena->site;
    wefft_args args = {WEFFT_ARGS_INIT,
                       .arrays = race->fields,
                       .array_count = BENCH_RZ_FIELDS,
                       .out = site->out,
                       .workspace = site->workspace,
                       .workspace_bytes = wefft_plan_workspace_bytes(race->plan),
                       .queue = site->queue};
    return library_ok(wefft_execute(race->plan, &args), error);
}

static bool prepare_wefft(heat *race, message *error) {
    const bench_site *site = &race->arena->site;
    int64_t plane_bytes = race->data.grid.nr * race->data.grid.nz * (int64_t)sizeof(double);
    wefft_rz_field fields[BENCH_RZ_FIELDS];
    wefft_buffer place = site->in;
    for (int field = 0; field < BENCH_RZ_FIELDS; field++) {
        fields[field] = (wefft_rz_field){.component = bench_rz_component(field)};
        race->fields[field] = place;
        for (int plane = 0; plane < BENCH_RZ_PLANES; plane++, place.offset += plane_bytes)
            if (!library_ok(wefft_upload(site->device, place,
                                         bench_rz_plane(&race->data, field, plane), plane_bytes),
                            error))
                return false;
    }
    wefft_rz_problem problem = {WEFFT_RZ_PROBLEM_INIT, .flags = WEFFT_CALLER_WORKSPACE,
                                .fields = fields, .field_count = BENCH_RZ_FIELDS};
    wefft_rz_basis *basis = NULL;
    bool ok =
        library_ok(wefft_rz_basis_create(site->device, &race->data.grid, &basis), error) &&
        library_ok(wefft_rz_plan_create(basis, &problem, &race->plan), error) &&
        bench_arena_reserve_workspace(race->arena, wefft_plan_workspace_bytes(race->plan), error);
    wefft_rz_basis_destroy(basis);
    race->contenders[WEFFT] = (contender){.run = run_wefft, .state = race};
    return ok;
}

static void prepare_vendor(heat *race) {
    message reason;
    if (race->arena->site.backend != &bench_cuda_backend)
        return;
    if (!bench_rz_vendor_create(race->arena, &race->data, &race->vendor, &reason)) {
        printf("cuBLAS and cuFFT: skipped: %s\n", reason.text);
        return;
    }
    race->contenders[SEQUENCE] = (contender){.run = bench_rz_run_sequence, .state = race->vendor};
    race->contenders[GEMMS] = (contender){.run = bench_rz_run_gemms, .state = race->vendor};
}

/* The output starts as a copy of the fields, so that one contender cannot pass on another's work.
 */
static bool check_contender(const heat *race, int number, message *error) {
    const bench_site *site = &race->arena->site;
    const contender *next = &race->contenders[number];
    int64_t bytes = race->data.grid.nr * race->data.grid.nz * BENCH_RZ_FIELDS * BENCH_RZ_MODES *
                    (int64_t)sizeof(double[2]);
    message cause;
    return !next->run ||
           (site->backend->copy(site, site->out, site->in, bytes, &cause) &&
            next->run(next->state, &cause) && site->backend->wait(site, &cause) &&
            bench_rz_check(site, &race->data, number != WEFFT, &cause)) ||
           FAIL(error, "%s: %s", number == WEFFT ? "wefft" : "the per-plane sequence", cause.text);
}

static bool repeat(const contender *next, message *error) {
    bool ok = true;
    for (int i = 0; ok && i < REPEATS; i++)
        ok = next->run(next->state, error);
    return ok;
}

/* Replays the recording, if there is one, and otherwise makes the calls. */
static bool enqueue_sample(const bench_site *site, const contender *next, void *recording,
                           message *error) {
    return recording ? site->backend->recorder->replay(site, recording, error)
                     : repeat(next, error);
}

/* A GPU is still busy with a first, untimed run when the clock starts. */
static bool take_sample(const bench_site *site, const contender *next, void *recording,
                        double *seconds, message *error) {
    const bench_device_clock *clock = site->backend->clock;
    if (clock)
        return enqueue_sample(site, next, recording, error) && clock->mark(site, 0, error) &&
               enqueue_sample(site, next, recording, error) && clock->mark(site, 1, error) &&
               site->backend->wait(site, error) && clock->seconds(0, seconds, error);
    double start = seconds_now();
    bool ok = repeat(next, error) && site->backend->wait(site, error);
    *seconds = seconds_now() - start;
    return ok;
}

static bool time_runs(const bench_site *site, const contender *next, void *recording,
                      double *seconds, message *error) {
    double samples[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        if (!take_sample(site, next, recording, &samples[round], error))
            return false;
    *seconds = bench_median(samples, ROUNDS) / REPEATS;
    return true;
}

static bool time_replays(const bench_site *site, contender *next, message *error) {
    const bench_recorder *recorder = site->backend->recorder;
    void *recording = NULL;
    message later_failure;
    if (!recorder->begin(site, error))
        return false;
    bool ok = repeat(next, error);
    ok = recorder->end(site, &recording, ok ? error : &later_failure) && ok &&
         time_runs(site, next, recording, &next->replayed, error);
    if (recording)
        recorder->destroy(recording);
    return ok;
}

static bool run_heat(heat *race, message *error) {
    const bench_site *site = &race->arena->site;
    if (!bench_rz_data_fill(&race->data, error) || !prepare_wefft(race, error))
        return false;
    prepare_vendor(race);
    if (!check_contender(race, WEFFT, error) || !check_contender(race, SEQUENCE, error))
        return false;
    for (int i = 0; i < CONTENDERS; i++) {
        contender *next = &race->contenders[i];
        next->called = next->replayed = NAN;
        if (next->run && !time_runs(site, next, NULL, &next->called, error))
            return false;
        if (!next->run || !site->backend->recorder || time_replays(site, next, error))
            continue;
        if (i == WEFFT)
            return false;
        printf("a peer's graph: skipped: %s\n", error->text);
    }
    return true;
}

static void print_number(double value, int decimals) {
    if (isnan(value))
        printf(" %9s", "-");
    else
        printf(" %9.*f", decimals, value);
}

static void print_row(const heat *race, bool replayed) {
    double seconds[CONTENDERS];
    for (int i = 0; i < CONTENDERS; i++)
        seconds[i] = replayed ? race->contenders[i].replayed : race->contenders[i].called;
    if (isnan(seconds[WEFFT]))
        return;
    printf("%5lld %6lld  %-6s", (long long)race->data.grid.nr, (long long)race->data.grid.nz,
           replayed ? "graph" : "calls");
    for (int i = 0; i < CONTENDERS; i++)
        print_number(1e6 * seconds[i], 1);
    for (int i = SEQUENCE; i < CONTENDERS; i++)
        print_number(seconds[i] / seconds[WEFFT], 2);
    char plan[1024];
    wefft_plan_describe(race->plan, WEFFT_DETAIL_PASSES, plan, sizeof plan);
    const char *products = strstr(plan, "\nproducts ");
    const char *route = products ? strstr(products, ": ") : NULL;
    route = route && !replayed ? route + 1 : "";
    printf(" %.*s\n", (int)strcspn(route, "\n"), route);
    fflush(stdout);
}

static void write_json_row(FILE *json, const heat *race, bool is_first) {
    static const char *const NAMES[] = {"wefft", "sequence", "gemms"};
    fprintf(json, "%s\n{\"nr\": %lld, \"nz\": %lld", is_first ? "" : ",",
            (long long)race->data.grid.nr, (long long)race->data.grid.nz);
    for (int i = 0; i < CONTENDERS; i++) {
        if (!isnan(race->contenders[i].called))
            fprintf(json, ", \"%s_seconds\": %.4e", NAMES[i], race->contenders[i].called);
        if (!isnan(race->contenders[i].replayed))
            fprintf(json, ", \"%s_graph_seconds\": %.4e", NAMES[i], race->contenders[i].replayed);
    }
    fputs("}", json);
}

static bool race_size(bench_arena *arena, size chosen, FILE *json, bool is_first, message *error) {
    heat race = {.arena = arena,
                 .data.grid = {WEFFT_RZ_GRID_INIT, .precision = WEFFT_F64, .modes = BENCH_RZ_MODES,
                               .nr = chosen.nr, .nz = chosen.nz, .radius = 1}};
    bool ok = run_heat(&race, error);
    if (ok) {
        print_row(&race, false);
        print_row(&race, true);
    }
    if (ok && json)
        write_json_row(json, &race, is_first);
    bench_rz_vendor_destroy(race.vendor);
    wefft_plan_destroy(race.plan);
    bench_rz_data_free(&race.data);
    return ok;
}

bool bench_race_rz(bench_arena *arena, char *const *words, int count, FILE *json, message *error) {
    size sizes[MOST_SIZES];
    int size_count = 0;
    if (!read_sizes(words, count, sizes, &size_count, error))
        return false;
    int64_t cells = 0;
    for (const size *next = sizes; next < sizes + size_count; next++)
        cells = next->nr * next->nz > cells ? next->nr * next->nz : cells;
    if (!bench_arena_allocate(
            arena, cells * BENCH_RZ_FIELDS * BENCH_RZ_MODES * (int64_t)sizeof(double[2]), error))
        return false;

    wefft_device *device = arena->site.device;
    printf("%s: %s\n11 fields and 2 modes forward in f64: microseconds, and each peer's time over "
           "wefft's\n",
           wefft_device_name(device), wefft_device_description(device));
    printf("%5s %6s  %-6s %9s %9s %9s %9s %9s  %s\n", "nr", "nz", "run as", "wefft", "per-plane",
           "GEMMs", "per-plane", "GEMMs", "wefft's products");
    if (json)
        fprintf(json, "{\"device\": \"%s\", \"rz\": [", wefft_device_name(device));
    bool ok = true;
    for (int i = 0; ok && i < size_count; i++)
        ok = race_size(arena, sizes[i], json, i == 0, error);
    if (json)
        fputs("\n]}\n", json);
    return ok;
}
