/* cuFFT and wefft's drop-in for it, through cufftXtMakePlanMany, which covers every precision. */
#include "library.h"
#include "peers.h"

#include <stdlib.h>

enum { MAX_RANK = 3, CUFFT_FORWARD = -1, CUFFT_INVERSE = 1 };

/* The values of cudaDataType. */
static const struct {
    int real, complex_pair;
} data_types[] = {
    [WEFFT_F32] = {0, 4},
    [WEFFT_F64] = {1, 5},
    [WEFFT_F16] = {2, 6},
    [WEFFT_BF16] = {14, 15},
};

typedef struct cufft_api {
    int (*version)(int *version);
    int (*create)(int *handle);
    int (*set_auto_allocation)(int handle, int enabled);
    int (*make_plan)(int handle, int rank, long long *lengths, long long *in_embed,
                     long long in_stride, long long in_distance, int in_type, long long *out_embed,
                     long long out_stride, long long out_distance, int out_type, long long batch,
                     size_t *workspace_bytes, int execution_type);
    int (*set_stream)(int handle, void *stream);
    int (*set_workspace)(int handle, void *workspace);
    int (*execute)(int handle, void *in, void *out, int direction);
    int (*destroy)(int handle);
} cufft_api;

static cufft_api real_cufft, dropin_cufft;

typedef struct cufft_state {
    const cufft_api *cufft;
    int handle;
    bool bound; /* to the stream and the workspace */
} cufft_state;

static bool check(int result, const char *function, message *error) {
    return result == 0 || FAIL(error, "%s gave cufftResult %d", function, result);
}

static bool load(const char *const *files, cufft_api *cufft, message *error) {
    const bench_symbol symbols[] = {
        {"cufftGetVersion", &cufft->version},
        {"cufftCreate", &cufft->create},
        {"cufftSetAutoAllocation", &cufft->set_auto_allocation},
        {"cufftXtMakePlanMany", &cufft->make_plan},
        {"cufftSetStream", &cufft->set_stream},
        {"cufftSetWorkArea", &cufft->set_workspace},
        {"cufftXtExec", &cufft->execute},
        {"cufftDestroy", &cufft->destroy},
        {NULL, NULL},
    };
    return bench_library_load(files, symbols, error);
}

/* NULL unless the library depends on wefft, which tells the drop-in from the real one. */
static const char *wefft_version_behind(const char *const *files) {
    const char *(*version)(void) = NULL;
    const bench_symbol symbols[] = {{"wefft_version", &version}, {NULL, NULL}};
    message ignored;
    return bench_library_load(files, symbols, &ignored) ? version() : NULL;
}

static bool open_real(const bench_site *site, message *report) {
    static const char *const files[] = {"libcufft.so.12", "libcufft.so.11", "libcufft.so",
                                        "/usr/local/cuda/lib64/libcufft.so", NULL};
    (void)site;
    int version = 0;
    if (!load(files, &real_cufft, report) ||
        !check(real_cufft.version(&version), "cufftGetVersion", report))
        return false;
    if (wefft_version_behind(files))
        return FAIL(report, "the loader gives wefft's drop-in in its place");
    message_set(report, "cuFFT %d.%d.%d", version / 1000, version % 1000 / 100, version % 100);
    return true;
}

/* Opened by its path, it stays apart from the real library in spite of their equal names. */
static bool open_dropin(const bench_site *site, message *report) {
    (void)site;
    char path[BENCH_PATH_CAPACITY];
    bench_path_from_program("../lib/wefft/cufft/libcufft.so.12", path);
    const char *const files[] = {path, NULL};
    if (!load(files, &dropin_cufft, report))
        return false;
    const char *version = wefft_version_behind(files);
    if (!version)
        return FAIL(report, "the file in its place is not wefft's");
    message_set(report, "cuFFT's interface on wefft %s", version);
    return true;
}

/* cuFFT describes an array as part of a larger dense one, so each stride must divide the last. */
static bool embed(int64_t outer_stride, int64_t stride, long long *length) {
    *length = stride > 0 ? outer_stride / stride : 0;
    return *length > 0 && outer_stride % stride == 0;
}

static bool plan_many(const cufft_state *state, const bench_problem *problem,
                      size_t *workspace_bytes, message *error) {
    const bench_axis *axes = problem->axes;
    long long lengths[MAX_RANK] = {axes[0].length};
    long long in_embed[MAX_RANK] = {axes[0].length};
    long long out_embed[MAX_RANK] = {axes[0].length};
    for (int i = 1; i < problem->rank; i++) {
        lengths[i] = axes[i].length;
        if (!embed(axes[i - 1].in_stride, axes[i].in_stride, &in_embed[i]) ||
            !embed(axes[i - 1].out_stride, axes[i].out_stride, &out_embed[i]))
            return FAIL(error, "its interface cannot express these strides");
    }
    int real = data_types[problem->wefft.precision].real;
    int pair = data_types[problem->wefft.precision].complex_pair;
    int in_type = problem->wefft.kind == WEFFT_R2C ? real : pair;
    int out_type = problem->wefft.kind == WEFFT_C2R ? real : pair;
    bench_axis last = axes[problem->rank - 1];
    bench_axis batch = problem->batch;
    /* Without embeds it assumes the dense layout, as most of its users' plans do. */
    int result = state->cufft->make_plan(
        state->handle, problem->rank, lengths, problem->dense ? NULL : in_embed, last.in_stride,
        batch.in_stride, in_type, problem->dense ? NULL : out_embed, last.out_stride,
        batch.out_stride, out_type, batch.length, workspace_bytes, pair);
    return check(result, "cufftXtMakePlanMany", error);
}

static void destroy(void *state) {
    const cufft_state *plan = state;
    plan->cufft->destroy(plan->handle);
    free(state);
}

static bool make_plan(const cufft_api *cufft, const bench_problem *problem, bench_plan *plan,
                      message *error) {
    if (problem->rank > MAX_RANK)
        return FAIL(error, "more than %d axes", MAX_RANK);
    cufft_state *state = calloc(1, sizeof *state);
    if (!state)
        return FAIL(error, "out of memory");
    state->cufft = cufft;
    if (!check(cufft->create(&state->handle), "cufftCreate", error)) {
        free(state);
        return false;
    }
    size_t workspace_bytes = 0;
    if (!check(cufft->set_auto_allocation(state->handle, 0), "cufftSetAutoAllocation", error) ||
        !plan_many(state, problem, &workspace_bytes, error)) {
        destroy(state);
        return false;
    }
    *plan = (bench_plan){.state = state, .workspace_bytes = (int64_t)workspace_bytes};
    return true;
}

static bool bind_to_site(cufft_state *state, const bench_site *site, message *error) {
    state->bound =
        check(state->cufft->set_stream(state->handle, site->queue), "cufftSetStream", error) &&
        check(state->cufft->set_workspace(state->handle, site->workspace.handle),
              "cufftSetWorkArea", error);
    return state->bound;
}

static bool run(const bench_site *site, const bench_problem *problem, void *state, message *error) {
    cufft_state *plan = state;
    if (!plan->bound && !bind_to_site(plan, site, error))
        return false;
    int direction = problem->forward ? CUFFT_FORWARD : CUFFT_INVERSE;
    return check(
        plan->cufft->execute(plan->handle, site->in.handle, bench_output(site, problem), direction),
        "cufftXtExec", error);
}

static bool plan_real(const bench_site *site, const bench_problem *problem, bench_plan *plan,
                      message *error) {
    (void)site;
    return make_plan(&real_cufft, problem, plan, error);
}

static bool plan_dropin(const bench_site *site, const bench_problem *problem, bench_plan *plan,
                        message *error) {
    (void)site;
    return make_plan(&dropin_cufft, problem, plan, error);
}

const bench_peer bench_cufft_peer = {
    .name = "cufft", .open = open_real, .plan = plan_real, .run = run, .destroy = destroy};

const bench_peer bench_cufft_dropin_peer = {.name = "cufft-dropin",
                                            .only_on_request = true,
                                            .open = open_dropin,
                                            .plan = plan_dropin,
                                            .run = run,
                                            .destroy = destroy};
