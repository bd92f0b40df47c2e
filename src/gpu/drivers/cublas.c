/* cuBLAS's names, and the context in which it is called. */
#include "base/error.h"
#include "gpu/drivers/blas_vendor.h"
#include "gpu/drivers/cuda_context.h"
#include "gpu/drivers/library.h"

#define SYMBOL(member, function, suffix, ...)                                                      \
    {"cublas" #function suffix, offsetof(wf_blas_api, member), false},
static const wf_symbol SYMBOLS[] = {WF_BLAS_FUNCTIONS(SYMBOL)};

static const char *const FILES[] = {"libcublas.so.13", "libcublas.so.12", "libcublas.so.11", NULL};

static wefft_status within(wf_gpu *gpu, bool sets_up, wefft_status (*task)(void *, void *),
                           void *data) {
    const wf_cuda *cuda = (const wf_cuda *)gpu;
    wf_cuda_visit visit;
    WF_TRY(wf_cuda_enter(cuda, sets_up ? WF_CUDA_SET_UP : WF_CUDA_ENQUEUE, &visit));
    wefft_status status = task(data, cuda->table_stream);
    wf_cuda_leave(cuda, visit);
    return status;
}

const wf_blas_vendor wf_cublas = {.name = "cuBLAS",
                                  .driver_name = "cuda",
                                  .files = FILES,
                                  .root_variable = "CUDA_HOME",
                                  .root = "/usr/local/cuda",
                                  .symbols = SYMBOLS,
                                  .untransposed = 0,
                                  .within = within};
