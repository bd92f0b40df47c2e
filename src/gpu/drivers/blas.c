/* Finds a GPU's BLAS and calls it. The handle keeps its default mathematics, which has no TF32. */
#include "gpu/drivers/blas.h"

#include "base/error.h"
#include "base/integer.h"
#include "gpu/drivers/blas_api.h"
#include "gpu/drivers/cuda_context.h"
#include "gpu/drivers/library.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { SYMBOL_COUNT = sizeof(wf_blas_api) / sizeof(void (*)(void)) };

#define CUBLAS_SYMBOL(member, cublas, suffix, ...)                                                 \
    {#cublas suffix, offsetof(wf_blas_api, member), false},
#define HIPBLAS_SYMBOL(member, cublas, suffix, hipblas, ...)                                       \
    {#hipblas, offsetof(wf_blas_api, member), false},

typedef struct blas_file {
    const char *name;
    const char *runtime; /* if not NULL, one that must be in use: it would load a second */
} blas_file;

typedef struct wf_blas_vendor {
    const char *name, *driver_name;   /* the driver's GPUs are wf_cudas */
    blas_file files[4];               /* newest first; ends with an empty one */
    const char *root_variable, *root; /* where the toolkit is, if not on the loader's path */
    wf_symbol symbols[SYMBOL_COUNT];
    unsigned untransposed;
} wf_blas_vendor;

static const wf_blas_vendor VENDORS[] = {
    {.name = "cuBLAS",
     .driver_name = "cuda",
     .files = {{"libcublas.so.13", NULL}, {"libcublas.so.12", NULL}, {"libcublas.so.11", NULL}},
     .root_variable = "CUDA_HOME",
     .root = "/usr/local/cuda",
     .symbols = {WF_BLAS_FUNCTIONS(CUBLAS_SYMBOL)},
     .untransposed = WF_CUBLAS_OP_N},
    {.name = "hipBLAS",
     .driver_name = "hip",
     .files = {{"libhipblas.so.3", "libamdhip64.so.7"}, {"libhipblas.so.2", "libamdhip64.so.6"}},
     .root_variable = "ROCM_PATH",
     .root = "/opt/rocm",
     .symbols = {WF_BLAS_FUNCTIONS(HIPBLAS_SYMBOL)},
     .untransposed = WF_HIPBLAS_OP_N}};

struct wf_blas {
    wf_gpu *gpu;
    const wf_blas_vendor *vendor;
    wf_blas_api api;
    wf_blas_handle handle; /* NULL on a named target */
    pthread_mutex_t lock;  /* the stream and the workspace are state of the handle */
};

static wefft_status check(const wf_blas *blas, unsigned result, const char *action) {
    return result == 0 ? WEFFT_OK
                       : WF_FAIL(WEFFT_ERROR_DRIVER, "%s cannot %s (status %u)", blas->vendor->name,
                                 action, result);
}

static wefft_status within_context(const wf_blas *blas, wf_cuda_purpose purpose,
                                   wefft_status (*task)(void *data), void *data) {
    const wf_cuda *cuda = (const wf_cuda *)blas->gpu;
    wf_cuda_visit visit;
    WF_TRY(wf_cuda_enter(cuda, purpose, &visit));
    wefft_status status = task(data);
    wf_cuda_leave(cuda, visit);
    return status;
}

/* ---- Opening ---- */

static void *open_file(const wf_blas_vendor *vendor, const char *file) {
    const char *roots[] = {getenv(vendor->root_variable), vendor->root};
    void *library = wf_open_library(file);
    for (size_t i = 0; i < sizeof roots / sizeof *roots && !library; i++)
        if (roots[i] && *roots[i])
            library = wf_open_in_toolkit(roots[i], file);
    return library;
}

/* A library that is newer than the driver loads, but makes no handle. */
static wefft_status create_handle(void *data) {
    wf_blas *blas = data;
    const wf_blas_vendor *vendor = blas->vendor;
    for (const blas_file *file = vendor->files; file->name; file++) {
        if (file->runtime && !wf_loaded_library(file->runtime))
            continue;
        void *library = open_file(vendor, file->name);
        wf_blas_handle handle = NULL;
        if (library &&
            wf_bind_symbols(library, file->name, vendor->symbols, SYMBOL_COUNT, &blas->api) ==
                WEFFT_OK &&
            blas->api.create(&handle) == 0) {
            blas->handle = handle;
            return WEFFT_OK;
        }
    }
    return WF_FAIL(WEFFT_ERROR_NO_DEVICE,
                   "no %s that starts is on the loader's path, or under %s or %s", vendor->name,
                   vendor->root_variable, vendor->root);
}

wefft_status wf_blas_open(wf_gpu *gpu, wf_blas **blas) {
    const wf_blas_vendor *vendor = NULL;
    for (size_t i = 0; i < sizeof VENDORS / sizeof *VENDORS; i++)
        if (strcmp(VENDORS[i].driver_name, gpu->driver->name) == 0)
            vendor = &VENDORS[i];
    if (!vendor)
        return WF_FAIL(WEFFT_ERROR_NO_DEVICE, "wefft knows no BLAS for %s", gpu->name);
    wf_blas *opened = malloc(sizeof *opened);
    if (!opened)
        return WF_OUT_OF_HOST_MEMORY();
    *opened = (wf_blas){.gpu = gpu, .vendor = vendor, .lock = PTHREAD_MUTEX_INITIALIZER};
    wefft_status status =
        gpu->absent ? WEFFT_OK : within_context(opened, WF_CUDA_SET_UP, create_handle, opened);
    if (status == WEFFT_OK)
        *blas = opened;
    else
        wf_blas_close(opened);
    return status;
}

static wefft_status destroy_handle(void *data) {
    const wf_blas *blas = data;
    (void)blas->api.destroy(blas->handle);
    return WEFFT_OK;
}

void wf_blas_close(wf_blas *blas) {
    if (!blas)
        return;
    if (blas->handle)
        (void)within_context(blas, WF_CUDA_SET_UP, destroy_handle, blas);
    pthread_mutex_destroy(&blas->lock);
    free(blas);
}

const char *wf_blas_name(const wf_blas *blas) {
    return blas->vendor->name;
}

/* ---- Calls ---- */

typedef struct batch {
    wf_blas *blas;
    const wf_blas_call *calls;
    int count;
    char *workspace;
    void *queue;
} batch;

/* The BLAS stores by columns, and so sees the transposed product: matrix * input. */
static unsigned multiply(const wf_blas *blas, const wf_blas_call *call, void *const *pointers) {
    const void *matrices = pointers, *inputs = pointers + call->count,
               *outputs = pointers + 2 * (ptrdiff_t)call->count;
    unsigned plain = blas->vendor->untransposed;
    if (call->precision == WEFFT_F64)
        return blas->api.multiply_f64(
            blas->handle, plain, plain, call->size, call->rows, call->size, &(double){call->factor},
            matrices, call->matrix_pitch, inputs, call->input_pitch, &(double){call->adds}, outputs,
            call->output_pitch, call->count);
    return blas->api.multiply_f32(blas->handle, plain, plain, call->size, call->rows, call->size,
                                  &(float){(float)call->factor}, matrices, call->matrix_pitch,
                                  inputs, call->input_pitch, &(float){call->adds}, outputs,
                                  call->output_pitch, call->count);
}

/* Runs on different streams must not share the handle's own scratch, so each brings one. Setting
 * the stream makes the handle forget it. */
static wefft_status enqueue(void *data) {
    const batch *work = data;
    const wf_blas *blas = work->blas;
    WF_TRY(check(blas, blas->api.set_stream(blas->handle, work->queue), "use the stream"));
    WF_TRY(check(blas,
                 blas->api.set_workspace(blas->handle, work->workspace, WF_BLAS_SCRATCH_BYTES),
                 "use the workspace"));
    void *const *pointers = (void *const *)(work->workspace + WF_BLAS_SCRATCH_BYTES);
    for (const wf_blas_call *call = work->calls; call < work->calls + work->count; call++) {
        WF_TRY(check(blas, multiply(blas, call, pointers), "multiply"));
        pointers += (ptrdiff_t)WF_BLAS_OPERANDS * call->count;
    }
    return WEFFT_OK;
}

wefft_status wf_blas_run(wf_blas *blas, const wf_blas_call *calls, int count, char *workspace,
                         void *queue) {
    batch work = {blas, calls, count, NULL, queue};
    work.workspace = workspace;
    pthread_mutex_lock(&blas->lock);
    wefft_status status = within_context(blas, WF_CUDA_ENQUEUE, enqueue, &work);
    pthread_mutex_unlock(&blas->lock);
    return status;
}

/* ---- The rehearsal ---- */

static wefft_status enqueue_and_wait(void *data) {
    batch *work = data;
    wf_gpu *gpu = work->blas->gpu;
    work->queue = ((const wf_cuda *)gpu)->table_stream;
    WF_TRY(enqueue(work));
    return gpu->driver->wait(gpu, work->queue);
}

/* Every product reads `source` and writes `target`, since the results do not matter. */
static wefft_status rehearse_on(batch *work, void *source, void *target) {
    wf_gpu *gpu = work->blas->gpu;
    size_t bytes = WF_BLAS_SCRATCH_BYTES;
    for (int i = 0; i < work->count; i++)
        bytes += (size_t)work->calls[i].count * sizeof(void *[WF_BLAS_OPERANDS]);
    char *contents = calloc(bytes, 1);
    if (!contents)
        return WF_OUT_OF_HOST_MEMORY();
    void **pointer = (void **)(contents + WF_BLAS_SCRATCH_BYTES);
    for (const wf_blas_call *call = work->calls; call < work->calls + work->count; call++)
        for (int i = 0; i < WF_BLAS_OPERANDS * call->count; i++)
            *pointer++ = i < 2 * call->count ? source : target;
    void *workspace = NULL;
    wefft_status status = gpu->driver->alloc(gpu, (int64_t)bytes, contents, &workspace);
    free(contents);
    WF_TRY(status);
    work->workspace = workspace;
    status = within_context(work->blas, WF_CUDA_SET_UP, enqueue_and_wait, work);
    gpu->driver->free(gpu, workspace);
    return status;
}

wefft_status wf_blas_rehearse(wf_blas *blas, const wf_blas_call *calls, int count) {
    wf_gpu *gpu = blas->gpu;
    if (gpu->absent)
        return WEFFT_OK;
    int64_t bytes = 0;
    for (const wf_blas_call *call = calls; call < calls + count; call++) {
        int64_t scalars = wf_max(call->rows * wf_max(call->input_pitch, call->output_pitch),
                                 (int64_t)call->size * call->matrix_pitch);
        bytes = wf_max(bytes, wf_round_up(scalars * wf_scalar_bytes(call->precision), 256));
    }
    void *planes = NULL;
    WF_TRY(gpu->driver->alloc(gpu, 2 * bytes, NULL, &planes));
    batch work = {.blas = blas, .calls = calls, .count = count};
    wefft_status status = rehearse_on(&work, planes, (char *)planes + bytes);
    gpu->driver->free(gpu, planes);
    return status;
}
