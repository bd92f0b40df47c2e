/* FFTW and wefft's drop-in for it as contenders, planned through the guru interface. */
#include "layout.h"
#include "library.h"
#include "peers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FFTW_MEASURE = 0, FFTW_DESTROY_INPUT = 1, FFTW_ESTIMATE = 64, NAME_CAPACITY = 64 };

typedef struct fftw_axis {
    ptrdiff_t length, in_stride, out_stride;
} fftw_axis;

typedef void *real_planner(int rank, const fftw_axis *axes, int batch_rank, const fftw_axis *batch,
                           void *in, void *out, unsigned flags);

/* FFTW has one library for each precision. */
typedef struct fftw_library {
    bool is_dropin;
    const char *suffix, *version;
    void *(*plan_c2c)(int rank, const fftw_axis *axes, int batch_rank, const fftw_axis *batch,
                      void *in, void *out, int sign, unsigned flags);
    real_planner *plan_r2c, *plan_c2r;
    void *(*plan_r2r)(int rank, const fftw_axis *axes, int batch_rank, const fftw_axis *batch,
                      void *in, void *out, const int *kinds, unsigned flags);
    void (*execute)(void *plan);
    void (*destroy)(void *plan);
    int (*init_threads)(void);
    void (*set_threads)(int threads);
} fftw_library;

enum { F32, F64, PRECISIONS };

static fftw_library real_fftw[PRECISIONS] = {{.suffix = "f"}, {.suffix = ""}};
static fftw_library dropin_fftw[PRECISIONS] = {{true, .suffix = "f"}, {true, .suffix = ""}};

typedef struct fftw_state {
    const fftw_library *library;
    void *plan;
} fftw_state;

/* Opened by its path, the drop-in stays apart from the real library in spite of their equal names.
 * Its companions would not, so the entry points for threads come from its main file. */
static void find_file(const fftw_library *library, const char *part,
                      char file[BENCH_PATH_CAPACITY]) {
    if (!library->is_dropin) {
        snprintf(file, BENCH_PATH_CAPACITY, "libfftw3%s%s.so.3", library->suffix, part);
        return;
    }
    char relative[NAME_CAPACITY];
    snprintf(relative, sizeof relative, "../lib/wefft/fftw/libfftw3%s.so.3", library->suffix);
    bench_path_from_program(relative, file);
}

/* `part` and the names of the symbols are spelled without the precision's prefix. */
static bool load(const fftw_library *library, const char *part, const bench_symbol *symbols,
                 message *error) {
    char file[BENCH_PATH_CAPACITY];
    find_file(library, part, file);
    for (; symbols->name; symbols++) {
        char name[NAME_CAPACITY];
        snprintf(name, sizeof name, "fftw%s_%s", library->suffix, symbols->name);
        if (!bench_library_load((const char *[]){file, NULL},
                                (bench_symbol[]){{name, symbols->pointer}, {NULL, NULL}}, error))
            return false;
    }
    return true;
}

static bool start_threads(fftw_library *library, int threads, message *error) {
    const bench_symbol symbols[] = {
        {"init_threads", &library->init_threads},
        {"plan_with_nthreads", &library->set_threads},
        {NULL, NULL},
    };
    if (!load(library, "_threads", symbols, error))
        return false;
    if (!library->init_threads())
        return FAIL(error, "its threads did not start");
    library->set_threads(threads);
    return true;
}

static bool open_library(fftw_library *library, int threads, message *error) {
    const bench_symbol symbols[] = {
        {"version", &library->version},
        {"plan_guru64_dft", &library->plan_c2c},
        {"plan_guru64_dft_r2c", &library->plan_r2c},
        {"plan_guru64_dft_c2r", &library->plan_c2r},
        {"plan_guru64_r2r", &library->plan_r2r},
        {"execute", &library->execute},
        {"destroy_plan", &library->destroy},
        {NULL, NULL},
    };
    return load(library, "", symbols, error) &&
           (threads == 1 || start_threads(library, threads, error));
}

static bool estimates(void) {
    const char *value = getenv("WEFFT_BENCH_FFTW_ESTIMATE");
    return value && strcmp(value, "1") == 0;
}

static bool open_libraries(fftw_library *libraries, int threads, message *report) {
    for (fftw_library *library = libraries; library < libraries + PRECISIONS; library++) {
        if (!open_library(library, threads, report))
            return false;
        if (!library->is_dropin && strstr(library->version, "wefft"))
            return FAIL(report, "the loader gives wefft's drop-in in its place");
    }
    message_set(report, "%s, FFTW_%s", libraries[F32].version,
                estimates() ? "ESTIMATE" : "MEASURE");
    return true;
}

static bool open_real(const bench_site *site, message *report) {
    return open_libraries(real_fftw, site->threads, report);
}

static bool open_dropin(const bench_site *site, message *report) {
    return open_libraries(dropin_fftw, site->threads, report);
}

static fftw_axis axis_for_fftw(bench_axis axis) {
    return (fftw_axis){axis.length, axis.in_stride, axis.out_stride};
}

/* The values of FFTW_REDFT00 and its fellows, for the transformed axes. */
static void list_r2r_kinds(const wefft_problem *problem, int *kinds) {
    static const int values[] = {
        [WEFFT_DCT1] = 3, [WEFFT_DCT2] = 5, [WEFFT_DCT3] = 4, [WEFFT_DCT4] = 6,
        [WEFFT_DST1] = 7, [WEFFT_DST2] = 9, [WEFFT_DST3] = 8, [WEFFT_DST4] = 10};
    for (int axis = 0; axis < problem->rank; axis++)
        if (!is_batch_axis(problem, axis))
            *kinds++ = values[problem->r2r_kinds[axis]];
}

static void *plan_guru(const fftw_library *library, const bench_site *site,
                       const bench_problem *problem) {
    fftw_axis axes[WEFFT_MAX_TRANSFORMED_AXES];
    for (int i = 0; i < problem->rank; i++)
        axes[i] = axis_for_fftw(problem->axes[i]);
    fftw_axis batch = axis_for_fftw(problem->batch);
    void *in = site->in.handle;
    void *out = bench_output(site, problem);
    unsigned flags = (estimates() ? FFTW_ESTIMATE : FFTW_MEASURE) |
                     (problem->overwrites_input ? FFTW_DESTROY_INPUT : 0);
    if (problem->wefft.kind == WEFFT_C2C)
        return library->plan_c2c(problem->rank, axes, 1, &batch, in, out, problem->forward ? -1 : 1,
                                 flags);
    if (problem->wefft.kind == WEFFT_R2R) {
        int kinds[WEFFT_MAX_TRANSFORMED_AXES];
        list_r2r_kinds(&problem->wefft, kinds);
        return library->plan_r2r(problem->rank, axes, 1, &batch, in, out, kinds, flags);
    }
    real_planner *planner = problem->forward ? library->plan_r2c : library->plan_c2r;
    return planner(problem->rank, axes, 1, &batch, in, out, flags);
}

static bool make_plan(const fftw_library *libraries, const bench_site *site,
                      const bench_problem *problem, bench_plan *plan, message *error) {
    if (bench_is_half(problem))
        return FAIL(error, "no half precision");
    fftw_state *state = malloc(sizeof *state);
    if (!state)
        return FAIL(error, "out of memory");
    state->library = &libraries[problem->wefft.precision == WEFFT_F32 ? F32 : F64];
    state->plan = plan_guru(state->library, site, problem);
    if (!state->plan) {
        free(state);
        return FAIL(error, "its planner refused");
    }
    plan->state = state;
    return true;
}

static bool plan_real(const bench_site *site, const bench_problem *problem, bench_plan *plan,
                      message *error) {
    return make_plan(real_fftw, site, problem, plan, error);
}

static bool plan_dropin(const bench_site *site, const bench_problem *problem, bench_plan *plan,
                        message *error) {
    return make_plan(dropin_fftw, site, problem, plan, error);
}

static bool run(const bench_site *site, const bench_problem *problem, void *state, message *error) {
    (void)site, (void)problem, (void)error;
    const fftw_state *fftw = state;
    fftw->library->execute(fftw->plan);
    return true;
}

static void destroy(void *state) {
    fftw_state *fftw = state;
    fftw->library->destroy(fftw->plan);
    free(fftw);
}

const bench_peer bench_fftw_peer = {.name = "fftw",
                                    .open = open_real,
                                    .plan = plan_real,
                                    .run = run,
                                    .destroy = destroy,
                                    .has_r2r = true};

const bench_peer bench_fftw_dropin_peer = {.name = "fftw-dropin",
                                           .only_on_request = true,
                                           .open = open_dropin,
                                           .plan = plan_dropin,
                                           .run = run,
                                           .destroy = destroy,
                                           .has_r2r = true};
