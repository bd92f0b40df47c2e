/* Finds OpenBLAS and calls it. */
#include "gpu/drivers/openblas.h"

#include "base/error.h"
#include "gpu/drivers/library.h"

#include <pthread.h>

enum { ROW_MAJOR = 101, UNTRANSPOSED = 111, SEQUENTIAL_BUILD = 0 };

typedef struct functions {
    wf_host_blas blas;
    int (*threads)(void);
    int (*threading)(void);
} functions;

static const wf_symbol SYMBOLS[] = {
    {"cblas_sgemm", offsetof(functions, blas.multiply_f32), false},
    {"cblas_dgemm", offsetof(functions, blas.multiply_f64), false},
    {"openblas_get_num_threads", offsetof(functions, threads), false},
    {"openblas_get_parallel", offsetof(functions, threading), false}};

/* At a fork OpenBLAS stops its threads, and hangs if a product is using them. Handlers run latest
 * first, so these make the fork wait for the product. */
static pthread_mutex_t threads_lock = PTHREAD_MUTEX_INITIALIZER;
static bool survives_fork;

static void take_threads(void) {
    pthread_mutex_lock(&threads_lock);
}

static void leave_threads(void) {
    pthread_mutex_unlock(&threads_lock);
}

static void watch_forks(void) {
    survives_fork = pthread_atfork(take_threads, leave_threads, leave_threads) == 0;
}

wefft_status wf_host_blas_open(wf_host_blas *blas) {
    functions found = {.blas.name = "OpenBLAS"};
    void *library = wf_open_library("libopenblas.so.0");
    if (!library)
        return WF_FAIL(WEFFT_ERROR_NO_DEVICE, "no OpenBLAS: %s", wefft_last_error());
    WF_TRY(wf_bind_symbols(library, "OpenBLAS", SYMBOLS, sizeof SYMBOLS / sizeof *SYMBOLS, &found));
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    if (!survives_fork)
        return WF_FAIL(WEFFT_ERROR_NO_DEVICE, "no memory to make OpenBLAS safe across a fork");
    *blas = found.blas;
    blas->threads = found.threads();
    blas->is_reentrant = found.threading() != SEQUENTIAL_BUILD; /* which may have no locks */
    return WEFFT_OK;
}

void wf_host_blas_multiply(const wf_host_blas *blas, const wf_host_product *product) {
    const wf_blas_call *shape = &product->shape;
    if (blas->threads > 1)
        take_threads();
    if (shape->precision == WEFFT_F64)
        blas->multiply_f64(ROW_MAJOR, UNTRANSPOSED, UNTRANSPOSED, shape->rows, shape->size,
                           shape->size, shape->factor, product->input, shape->input_pitch,
                           product->matrix, shape->matrix_pitch, shape->adds, product->output,
                           shape->output_pitch);
    else
        blas->multiply_f32(ROW_MAJOR, UNTRANSPOSED, UNTRANSPOSED, shape->rows, shape->size,
                           shape->size, (float)shape->factor, product->input, shape->input_pitch,
                           product->matrix, shape->matrix_pitch, shape->adds, product->output,
                           shape->output_pitch);
    if (blas->threads > 1)
        leave_threads();
}
