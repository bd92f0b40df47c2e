/* Intel's MKL as a contender, through its DFTI interface. */
#include "library.h"
#include "peers.h"

#include <dlfcn.h>

enum {
    DFTI_NUMBER_OF_TRANSFORMS = 7,
    DFTI_CONJUGATE_EVEN_STORAGE = 10,
    DFTI_PLACEMENT = 11,
    DFTI_INPUT_STRIDES = 12,
    DFTI_OUTPUT_STRIDES = 13,
    DFTI_INPUT_DISTANCE = 14,
    DFTI_OUTPUT_DISTANCE = 15,
    DFTI_COMPLEX = 32,
    DFTI_REAL = 33,
    DFTI_SINGLE = 35,
    DFTI_DOUBLE = 36,
    DFTI_COMPLEX_COMPLEX = 39,
    DFTI_INPLACE = 43,
    DFTI_NOT_INPLACE = 44,
    MKL_THREADING_SEQUENTIAL = 1,
    MKL_THREADING_GNU = 3
};

typedef long dfti_compute(void *descriptor, void *in, ...);

static struct {
    long (*create)(void **descriptor, int precision, int domain, long rank, ...);
    long (*set)(void *descriptor, int parameter, ...);
    long (*commit)(void *descriptor);
    dfti_compute *forward, *backward;
    long (*destroy)(void **descriptor);
    char *(*error_text)(long status);
    int (*set_threading)(int layer);
    void (*set_threads)(int threads);
    void (*version)(char *text, int capacity);
} mkl;

static const bench_symbol symbols[] = {
    {"DftiCreateDescriptor", &mkl.create},
    {"DftiSetValue", &mkl.set},
    {"DftiCommitDescriptor", &mkl.commit},
    {"DftiComputeForward", &mkl.forward},
    {"DftiComputeBackward", &mkl.backward},
    {"DftiFreeDescriptor", &mkl.destroy},
    {"DftiErrorMessage", &mkl.error_text},
    {"MKL_Set_Threading_Layer", &mkl.set_threading},
    {"MKL_Set_Num_Threads", &mkl.set_threads},
    {"MKL_Get_Version_String", &mkl.version},
    {NULL, NULL},
};

static bool open_mkl(const bench_site *site, message *report) {
    static const char *const files[] = {"libmkl_rt.so.3", "libmkl_rt.so.2", "libmkl_rt.so", NULL};
    if (!bench_library_load(files, symbols, report))
        return false;
    /* MKL's GNU layer expects the program to have brought OpenMP. */
    if (site->threads > 1 && !dlopen("libgomp.so.1", RTLD_NOW | RTLD_GLOBAL))
        return FAIL(report, "%s", dlerror());
    mkl.set_threading(site->threads > 1 ? MKL_THREADING_GNU : MKL_THREADING_SEQUENTIAL);
    mkl.set_threads(site->threads);
    char version[256] = "";
    mkl.version(version, (int)sizeof version - 1);
    message_set(report, "%s", version);
    return true;
}

static bool check(long status, message *error) {
    return status == 0 || FAIL(error, "%s", mkl.error_text(status));
}

static long create_descriptor(const bench_problem *problem, void **descriptor) {
    int precision = problem->wefft.precision == WEFFT_F32 ? DFTI_SINGLE : DFTI_DOUBLE;
    int domain = problem->wefft.kind == WEFFT_C2C ? DFTI_COMPLEX : DFTI_REAL;
    long lengths[WEFFT_MAX_TRANSFORMED_AXES] = {0};
    for (int i = 0; i < problem->rank; i++)
        lengths[i] = problem->axes[i].length;
    if (problem->rank == 1)
        return mkl.create(descriptor, precision, domain, 1, lengths[0]);
    return mkl.create(descriptor, precision, domain, problem->rank, lengths);
}

static bool set_layout(void *descriptor, const bench_problem *problem, message *error) {
    /* Each list starts with an offset. */
    long in_strides[1 + WEFFT_MAX_TRANSFORMED_AXES] = {0};
    long out_strides[1 + WEFFT_MAX_TRANSFORMED_AXES] = {0};
    for (int i = 0; i < problem->rank; i++) {
        in_strides[1 + i] = problem->axes[i].in_stride;
        out_strides[1 + i] = problem->axes[i].out_stride;
    }
    int placement = problem->in_place ? DFTI_INPLACE : DFTI_NOT_INPLACE;
    return check(mkl.set(descriptor, DFTI_PLACEMENT, placement), error) &&
           check(mkl.set(descriptor, DFTI_INPUT_STRIDES, in_strides), error) &&
           check(mkl.set(descriptor, DFTI_OUTPUT_STRIDES, out_strides), error) &&
           (problem->wefft.kind == WEFFT_C2C ||
            check(mkl.set(descriptor, DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_COMPLEX), error));
}

static bool set_batch(void *descriptor, bench_axis batch, message *error) {
    return check(mkl.set(descriptor, DFTI_NUMBER_OF_TRANSFORMS, (long)batch.length), error) &&
           check(mkl.set(descriptor, DFTI_INPUT_DISTANCE, (long)batch.in_stride), error) &&
           check(mkl.set(descriptor, DFTI_OUTPUT_DISTANCE, (long)batch.out_stride), error);
}

static void destroy(void *state) {
    mkl.destroy(&state);
}

static bool make_plan(const bench_site *site, const bench_problem *problem, bench_plan *plan,
                      message *error) {
    (void)site;
    if (bench_is_half(problem))
        return FAIL(error, "no half precision");
    if (!check(create_descriptor(problem, &plan->state), error))
        return false;
    bool ok = set_layout(plan->state, problem, error) &&
              (problem->batch.length == 1 || set_batch(plan->state, problem->batch, error)) &&
              check(mkl.commit(plan->state), error);
    if (!ok)
        destroy(plan->state);
    return ok;
}

static bool run(const bench_site *site, const bench_problem *problem, void *state, message *error) {
    dfti_compute *compute = problem->forward ? mkl.forward : mkl.backward;
    return check(compute(state, site->in.handle, bench_output(site, problem)), error);
}

const bench_peer bench_mkl_peer = {
    .name = "mkl", .open = open_mkl, .plan = make_plan, .run = run, .destroy = destroy};
