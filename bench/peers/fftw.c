/* FFTW as a contender, planned with FFTW_MEASURE through its guru interface. */
#include "library.h"
#include "peers.h"

#include <stdio.h>
#include <stdlib.h>

enum { FFTW_MEASURE = 0, FFTW_DESTROY_INPUT = 1, NAME_CAPACITY = 64 };

typedef struct fftw_axis {
    ptrdiff_t length, in_stride, out_stride;
} fftw_axis;

typedef void *real_planner(int rank, const fftw_axis *axes, int batch_rank, const fftw_axis *batch,
                           void *in, void *out, unsigned flags);

/* FFTW has one library for each precision. */
typedef struct fftw_library {
    const char *suffix, *version;
    void *(*plan_c2c)(int rank, const fftw_axis *axes, int batch_rank, const fftw_axis *batch,
                      void *in, void *out, int sign, unsigned flags);
    real_planner *plan_r2c, *plan_c2r;
    void (*execute)(void *plan);
    void (*destroy)(void *plan);
    int (*init_threads)(void);
    void (*set_threads)(int threads);
} fftw_library;

static fftw_library f32_library = {.suffix = "f"}, f64_library = {.suffix = ""};

typedef struct fftw_state {
    const fftw_library *library;
    void *plan;
} fftw_state;

/* `part` and the names of the symbols are spelled without the precision's prefix. */
static bool load(const fftw_library *library, const char *part, const bench_symbol *symbols,
                 message *error) {
    char file[NAME_CAPACITY];
    snprintf(file, sizeof file, "libfftw3%s%s.so.3", library->suffix, part);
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
        {"execute", &library->execute},
        {"destroy_plan", &library->destroy},
        {NULL, NULL},
    };
    return load(library, "", symbols, error) &&
           (threads == 1 || start_threads(library, threads, error));
}

static bool open_fftw(const bench_site *site, message *report) {
    if (!open_library(&f32_library, site->threads, report) ||
        !open_library(&f64_library, site->threads, report))
        return false;
    message_set(report, "%s, FFTW_MEASURE", f32_library.version);
    return true;
}

static fftw_axis axis_for_fftw(bench_axis axis) {
    return (fftw_axis){axis.length, axis.in_stride, axis.out_stride};
}

static void *plan_guru(const fftw_library *library, const bench_site *site,
                       const bench_problem *problem) {
    fftw_axis axes[WEFFT_MAX_TRANSFORMED_AXES];
    for (int i = 0; i < problem->rank; i++)
        axes[i] = axis_for_fftw(problem->axes[i]);
    fftw_axis batch = axis_for_fftw(problem->batch);
    void *in = site->in.handle;
    void *out = bench_output(site, problem);
    unsigned flags = FFTW_MEASURE | (problem->overwrites_input ? FFTW_DESTROY_INPUT : 0);
    if (problem->wefft.kind == WEFFT_C2C)
        return library->plan_c2c(problem->rank, axes, 1, &batch, in, out, problem->forward ? -1 : 1,
                                 flags);
    real_planner *planner = problem->forward ? library->plan_r2c : library->plan_c2r;
    return planner(problem->rank, axes, 1, &batch, in, out, flags);
}

static bool make_plan(const bench_site *site, const bench_problem *problem, bench_plan *plan,
                      message *error) {
    if (bench_is_half(problem))
        return FAIL(error, "no half precision");
    fftw_state *state = malloc(sizeof *state);
    if (!state)
        return FAIL(error, "out of memory");
    state->library = problem->wefft.precision == WEFFT_F32 ? &f32_library : &f64_library;
    state->plan = plan_guru(state->library, site, problem);
    if (!state->plan) {
        free(state);
        return FAIL(error, "its planner refused");
    }
    plan->state = state;
    return true;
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

const bench_peer bench_fftw_peer = {
    .name = "fftw", .open = open_fftw, .plan = make_plan, .run = run, .destroy = destroy};
