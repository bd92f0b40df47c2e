/* AMD's run-time compiler. tests/hip checks these declarations against AMD's. */
#ifndef WF_GPU_DRIVERS_HIPRTC_H
#define WF_GPU_DRIVERS_HIPRTC_H

#include "base/bytes.h"
#include "gpu/drivers/nvrtc.h"

/* X(member of wf_nvrtc_api, function): these differ from NVRTC's only in name. */
#define WF_HIPRTC_FUNCTIONS(X)                                                                     \
    X(error_string, hiprtcGetErrorString)                                                          \
    X(create, hiprtcCreateProgram)                                                                 \
    X(destroy, hiprtcDestroyProgram)                                                               \
    X(compile, hiprtcCompileProgram)                                                               \
    X(log_size, hiprtcGetProgramLogSize)                                                           \
    X(log, hiprtcGetProgramLog)                                                                    \
    X(cubin_size, hiprtcGetCodeSize)                                                               \
    X(cubin, hiprtcGetCode)

#define WF_HIPRTC_OPTION "-O3"
#define WF_ROCM_PLACES "under ROCM_PATH, on the loader's path, or under /opt/rocm"

typedef struct wf_hiprtc {
    wf_nvrtc_api api;
    char version[96];
    bool thread_safe;
} wf_hiprtc;

/* Whichever of these files, which end with NULL, is loaded already. Otherwise the first of them in
 * the first of those places, or NULL. */
void *wf_open_in_rocm(const char *const *files);

/* Finds the version that goes with the runtime's, or any if `runtime_major` is 0. */
wefft_status wf_hiprtc_find(const char *architecture, int runtime_major, wf_hiprtc *hiprtc);

/* The caller frees the image. */
wefft_status wf_hiprtc_compile(const wf_hiprtc *hiprtc, const char *architecture, const char *name,
                               const char *source, wf_bytes *image);

#endif
