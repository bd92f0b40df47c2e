/* cuFFT as a contender, through cufftXtMakePlanMany, which covers every precision. */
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

static struct {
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
} cufft;

static const bench_symbol symbols[] = {
    {"cufftGetVersion", &cufft.version},
    {"cufftCreate", &cufft.create},
    {"cufftSetAutoAllocation", &cufft.set_auto_allocation},
    {"cufftXtMakePlanMany", &cufft.make_plan},
    {"cufftSetStream", &cufft.set_stream},
    {"cufftSetWorkArea", &cufft.set_workspace},
    {"cufftXtExec", &cufft.execute},
    {"cufftDestroy", &cufft.destroy},
    {NULL, NULL},
};

typedef struct cufft_state {
    int handle;
    bool bound; /* to the stream and the workspace */
} cufft_state;

static bool check(int result, const char *function, message *error) {
    return result == 0 || FAIL(error, "%s gave cufftResult %d", function, result);
}

static bool open_cufft(const bench_site *site, message *report) {
    static const char *const files[] = {"libcufft.so.12", "libcufft.so.11", "libcufft.so",
                                        "/usr/local/cuda/lib64/libcufft.so", NULL};
    (void)site;
    int version = 0;
    if (!bench_library_load(files, symbols, report) ||
        !check(cufft.version(&version), "cufftGetVersion", report))
        return false;
    message_set(report, "cuFFT %d.%d.%d", version / 1000, version % 1000 / 100, version % 100);
    return true;
}

/* cuFFT describes an array as part of a larger dense one, so each stride must divide the last. */
static bool embed(int64_t outer_stride, int64_t stride, long long *length) {
    *length = stride > 0 ? outer_stride / stride : 0;
    return *length > 0 && outer_stride % stride == 0;
}

static bool plan_many(int handle, const bench_problem *problem, size_t *workspace_bytes,
                      message *error) {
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
    int result = cufft.make_plan(handle, problem->rank, lengths, problem->dense ? NULL : in_embed,
                                 last.in_stride, batch.in_stride, in_type,
                                 problem->dense ? NULL : out_embed, last.out_stride,
                                 batch.out_stride, out_type, batch.length, workspace_bytes, pair);
    return check(result, "cufftXtMakePlanMany", error);
}

static void destroy(void *state) {
    cufft.destroy(((cufft_state *)state)->handle);
    free(state);
}

static bool make_plan(const bench_site *site, const bench_problem *problem, bench_plan *plan,
                      message *error) {
    (void)site;
    if (problem->rank > MAX_RANK)
        return FAIL(error, "more than %d axes", MAX_RANK);
    cufft_state *state = calloc(1, sizeof *state);
    if (!state)
        return FAIL(error, "out of memory");
    if (!check(cufft.create(&state->handle), "cufftCreate", error)) {
        free(state);
        return false;
    }
    size_t workspace_bytes = 0;
    if (!check(cufft.set_auto_allocation(state->handle, 0), "cufftSetAutoAllocation", error) ||
        !plan_many(state->handle, problem, &workspace_bytes, error)) {
        destroy(state);
        return false;
    }
    *plan = (bench_plan){.state = state, .workspace_bytes = (int64_t)workspace_bytes};
    return true;
}

static bool bind_to_site(cufft_state *state, const bench_site *site, message *error) {
    state->bound = check(cufft.set_stream(state->handle, site->queue), "cufftSetStream", error) &&
                   check(cufft.set_workspace(state->handle, site->workspace.handle),
                         "cufftSetWorkArea", error);
    return state->bound;
}

static bool run(const bench_site *site, const bench_problem *problem, void *state, message *error) {
    cufft_state *plan = state;
    if (!plan->bound && !bind_to_site(plan, site, error))
        return false;
    int direction = problem->forward ? CUFFT_FORWARD : CUFFT_INVERSE;
    return check(
        cufft.execute(plan->handle, site->in.handle, bench_output(site, problem), direction),
        "cufftXtExec", error);
}

const bench_peer bench_cufft_peer = {
    .name = "cufft", .open = open_cufft, .plan = make_plan, .run = run, .destroy = destroy};
