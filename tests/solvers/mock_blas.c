/* Lends the simulated device a cuBLAS and a hipBLAS in turn. They multiply as the vendors' manuals
 * say, and hold their caller to the rules that keep a run free of allocations. */
#include "gpu/drivers/blas.h"
#include "gpu/drivers/cuda_context.h"
#include "solvers/harness.h"

#include "scalar.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { MOST_SHAPES = 512, CUBLAS_OP_N = 0, HIPBLAS_OP_N = 111 };

typedef struct shape {
    int m, n, k, lda, ldb, ldc, count, adds;
} shape;

typedef struct handle {
    bool has_stream, has_workspace;
    int shape_count;
    shape shapes[MOST_SHAPES]; /* those seen while setting up */
} handle;

static struct { bool opening, in_context, setting_up; } state;

static unsigned create(handle **made) {
    REQUIRE(state.in_context && state.setting_up);
    *made = allocate(1, sizeof **made);
    return 0;
}

static unsigned destroy(handle *blas) {
    REQUIRE(state.in_context && state.setting_up);
    free(blas);
    return 0;
}

static unsigned set_stream(handle *blas) {
    blas->has_stream = true;
    blas->has_workspace = false;
    return 0;
}

/* All of it is the library's to spoil. */
static unsigned set_workspace(handle *blas, void *workspace, size_t bytes) {
    REQUIRE((uintptr_t)workspace % 256 == 0);
    memset(workspace, 0xFF, bytes);
    blas->has_workspace = true;
    return 0;
}

static void require_prepared(handle *blas, shape call) {
    REQUIRE(state.in_context && blas->has_stream && blas->has_workspace);
    REQUIRE(call.lda >= call.m && call.ldb >= call.k && call.ldc >= call.m && call.count > 0);
    for (int i = 0; i < blas->shape_count; i++)
        if (memcmp(&blas->shapes[i], &call, sizeof call) == 0)
            return;
    REQUIRE(state.setting_up && blas->shape_count < MOST_SHAPES);
    blas->shapes[blas->shape_count++] = call;
}

/* C = alpha A B + beta C, by columns. With beta = 0, C is not read. */
static unsigned multiply(handle *blas, wefft_precision precision, shape call, double alpha,
                         double beta, void *const *a, void *const *b, void *const *c) {
    require_prepared(blas, call);
    for (int64_t i = 0; i < (int64_t)call.count * call.n * call.m; i++) {
        int64_t row = i % call.m, column = i / call.m % call.n, item = i / call.m / call.n;
        int64_t place = row + column * call.ldc;
        double sum = 0;
        for (int64_t k = 0; k < call.k; k++)
            sum += scalar_load(precision, a[item], row + k * call.lda) *
                   scalar_load(precision, b[item], k + column * call.ldb);
        double old = beta == 0 ? 0 : beta * scalar_load(precision, c[item], place);
        scalar_store(precision, c[item], place, alpha * sum + old);
    }
    return 0;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types and parameter lists */
#define EXPORT(name, parameters, result)                                                           \
    WEFFT_API unsigned name parameters;                                                            \
    unsigned name parameters {                                                                     \
        return result;                                                                             \
    }

#define EXPORT_PRODUCT(name, real, precision, untransposed)                                        \
    EXPORT(name,                                                                                   \
           (handle * blas, unsigned op_a, unsigned op_b, int m, int n, int k, const real *alpha,   \
            void *const *a, int lda, void *const *b, int ldb, const real *beta, void *const *c,    \
            int ldc, int count),                                                                   \
           op_a != untransposed || op_b != untransposed ||                                         \
               multiply(blas, precision, (shape){m, n, k, lda, ldb, ldc, count, *beta != 0},       \
                        *alpha, *beta, a, b, c))

#define EXPORT_LIBRARY(prefix, suffix, workspace_setter, untransposed)                             \
    EXPORT(prefix##Create##suffix, (handle * *made), create(made))                                 \
    EXPORT(prefix##Destroy##suffix, (handle * blas), destroy(blas))                                \
    EXPORT(prefix##SetStream##suffix, (handle * blas, void *stream),                               \
           ((void)stream, set_stream(blas)))                                                       \
    EXPORT(workspace_setter, (handle * blas, void *workspace, size_t bytes),                       \
           set_workspace(blas, workspace, bytes))                                                  \
    EXPORT_PRODUCT(prefix##SgemmBatched, float, WEFFT_F32, untransposed)                           \
    EXPORT_PRODUCT(prefix##DgemmBatched, double, WEFFT_F64, untransposed)
/* NOLINTEND(bugprone-macro-parentheses) */

EXPORT_LIBRARY(cublas, _v2, cublasSetWorkspace_v2, CUBLAS_OP_N)
EXPORT_LIBRARY(hipblas, , rocblas_set_workspace, HIPBLAS_OP_N)

/* ---- The library's calls, on any other device, go through ---- */

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
__typeof__(wf_blas_open) __real_wf_blas_open, __wrap_wf_blas_open;
__typeof__(wf_cuda_enter) __real_wf_cuda_enter, __wrap_wf_cuda_enter;
__typeof__(wf_cuda_leave) __real_wf_cuda_leave, __wrap_wf_cuda_leave;
void *__real_wf_open_library(const char *file), *__wrap_wf_open_library(const char *file);
__typeof__(__wrap_wf_open_library) __real_wf_loaded_library, __wrap_wf_loaded_library;

static bool is_simulated(const wf_gpu *gpu) {
    return strcmp(gpu->name, "simulated") == 0;
}

wefft_status __wrap_wf_blas_open(wf_gpu *gpu, wf_blas **blas) {
    static int opened;
    if (!is_simulated(gpu))
        return __real_wf_blas_open(gpu, blas);
    const wf_driver *driver = gpu->driver;
    wf_driver renamed = *driver;
    renamed.name = opened++ % 2 ? "hip" : "cuda";
    gpu->driver = &renamed;
    state.opening = true;
    REQUIRE_OK(__real_wf_blas_open(gpu, blas));
    state.opening = false;
    gpu->driver = driver;
    return WEFFT_OK;
}

/* The runtime in use is ROCm 6's, so ROCm 7's hipBLAS must be left alone. */
void *__wrap_wf_loaded_library(const char *file) {
    if (!state.opening)
        return __real_wf_loaded_library(file);
    return strcmp(file, "libamdhip64.so.6") == 0 ? dlopen(NULL, RTLD_NOW) : NULL;
}

void *__wrap_wf_open_library(const char *file) {
    REQUIRE(!state.opening || strcmp(file, "libhipblas.so.3") != 0);
    return state.opening ? dlopen(NULL, RTLD_NOW) : __real_wf_open_library(file);
}

wefft_status __wrap_wf_cuda_enter(const wf_cuda *cuda, wf_cuda_purpose purpose,
                                  wf_cuda_visit *visit) {
    if (!is_simulated(&cuda->gpu))
        return __real_wf_cuda_enter(cuda, purpose, visit);
    REQUIRE(!state.in_context);
    state.in_context = true;
    state.setting_up = purpose == WF_CUDA_SET_UP;
    return WEFFT_OK;
}

void __wrap_wf_cuda_leave(const wf_cuda *cuda, wf_cuda_visit visit) {
    if (is_simulated(&cuda->gpu))
        state.in_context = false;
    else
        __real_wf_cuda_leave(cuda, visit);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
