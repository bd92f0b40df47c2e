/* A CUDA context: opening it, and making it current for a moment. HIP is mostly the same interface
 * under other names, so a HIP device is a wf_cuda too, with a vendor of its own. */
#ifndef WF_GPU_DRIVERS_CUDA_CONTEXT_H
#define WF_GPU_DRIVERS_CUDA_CONTEXT_H

#include "gpu/drivers/cuda_api.h"
#include "gpu/drivers/driver.h"
#include "gpu/drivers/nvrtc.h"

typedef struct wf_cuda_vendor wf_cuda_vendor;

typedef struct wf_cuda {
    wf_gpu gpu;
    const wf_cuda_vendor *vendor;
    wf_cuda_api api;
    wf_nvrtc compiler;
    int device;
    wf_cu_context context;
    bool holds_primary;
    wf_cu_stream table_stream; /* non-blocking, so planning waits for none of the caller's work */
} wf_cuda;

/* As in wf_driver. */
wefft_status wf_cuda_open(int index, bool gpus_only, wf_gpu **gpu);
wefft_status wf_cuda_adopt(void *context, void *device, wf_gpu **gpu);
wefft_status wf_cuda_open_target(const char *architecture, wf_gpu **gpu);
void wf_cuda_close(wf_gpu *gpu);

/* The end of opening: gives the GPU if the status is good, and otherwise closes it. */
wefft_status wf_cuda_hand_over(wf_cuda *cuda, wefft_status status, wf_gpu **gpu);
wefft_status wf_cuda_create_table_stream(wf_cuda *cuda);

/* Turns a result into a status and a message. `action` follows "CUDA cannot". */
wefft_status wf_cuda_check(const wf_cuda *cuda, wf_cu_result result, const char *action);

/* A capture on any thread forbids allocation and waits, and is ruined by them, unless the calling
 * thread declares them unrelated to it: WF_CUDA_SET_UP does. */
typedef enum wf_cuda_purpose { WF_CUDA_ENQUEUE, WF_CUDA_SET_UP } wf_cuda_purpose;

/* What wf_cuda_leave must put back. */
typedef struct wf_cuda_visit {
    bool switched, relaxed;
    int device; /* the caller's, under HIP */
    unsigned capture_mode;
} wf_cuda_visit;

wefft_status wf_cuda_enter(const wf_cuda *cuda, wf_cuda_purpose purpose, wf_cuda_visit *visit);
void wf_cuda_leave(const wf_cuda *cuda, wf_cuda_visit visit);

/* Where the two differ. */
struct wf_cuda_vendor {
    const char *name;
    const char *(*reason_for)(const wf_cuda *cuda, wf_cu_result result); /* may give NULL */
    wefft_status (*make_current)(const wf_cuda *cuda, wf_cuda_visit *visit);
    void (*switch_back)(const wf_cuda *cuda, const wf_cuda_visit *visit);
    wefft_status (*compile)(const wf_cuda *cuda, const wf_launch *launch, wf_bytes *image);
    void (*prepare_unloading)(const wf_cuda *cuda); /* may be NULL */
};

#endif
