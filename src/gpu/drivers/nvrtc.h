/* NVIDIA's run-time compiler. tests/api checks these declarations against the toolkit's. */
#ifndef WF_GPU_DRIVERS_NVRTC_H
#define WF_GPU_DRIVERS_NVRTC_H

#include <stdbool.h>
#include <wefft/wefft.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier): NVIDIA's tag */
typedef struct _nvrtcProgram *wf_nvrtc_program;

#define WF_NVRTC_CONSTANTS(X) X(NVRTC_SUCCESS, 0) X(NVRTC_ERROR_OUT_OF_MEMORY, 1)

/* X(member, function, result, parameters...) */
#define WF_NVRTC_FUNCTIONS(X)                                                                      \
    X(error_string, nvrtcGetErrorString, const char *, unsigned)                                   \
    X(version, nvrtcVersion, unsigned, int *, int *)                                               \
    X(count_architectures, nvrtcGetNumSupportedArchs, unsigned, int *)                             \
    X(list_architectures, nvrtcGetSupportedArchs, unsigned, int *)                                 \
    X(create, nvrtcCreateProgram, unsigned, wf_nvrtc_program *, const char *, const char *, int,   \
      const char *const *, const char *const *)                                                    \
    X(destroy, nvrtcDestroyProgram, unsigned, wf_nvrtc_program *)                                  \
    X(compile, nvrtcCompileProgram, unsigned, wf_nvrtc_program, int, const char *const *)          \
    X(log_size, nvrtcGetProgramLogSize, unsigned, wf_nvrtc_program, size_t *)                      \
    X(log, nvrtcGetProgramLog, unsigned, wf_nvrtc_program, char *)                                 \
    X(cubin_size, nvrtcGetCUBINSize, unsigned, wf_nvrtc_program, size_t *)                         \
    X(cubin, nvrtcGetCUBIN, unsigned, wf_nvrtc_program, char *)                                    \
    X(ptx_size, nvrtcGetPTXSize, unsigned, wf_nvrtc_program, size_t *)                             \
    X(ptx, nvrtcGetPTX, unsigned, wf_nvrtc_program, char *)

#define WF_NVRTC_CONSTANT(name, value) WF_##name = (value),
enum { WF_NVRTC_CONSTANTS(WF_NVRTC_CONSTANT) };

#define WF_NVRTC_MEMBER(member, function, result, ...) result (*(member))(__VA_ARGS__);
typedef struct wf_nvrtc_api {
    WF_NVRTC_FUNCTIONS(WF_NVRTC_MEMBER)
} wf_nvrtc_api;

#define WF_NVRTC_OPTION "--std=c++17"

/* One version of NVRTC, set up for one card. */
typedef struct wf_nvrtc {
    wf_nvrtc_api api;
    int major, minor;
    int architecture; /* the card's, or the nearest older one that this version knows */
    bool exact;       /* true: it makes cubins; false: PTX, which the driver finishes */
} wf_nvrtc;

/* Finds a version that knows the architecture, or failing that an older architecture. Versions
 * after `driver_major` are passed over, since the driver could not load their code. */
wefft_status wf_nvrtc_find(int architecture, int driver_major, wf_nvrtc *nvrtc);

/* The caller frees `image`. */
wefft_status wf_nvrtc_compile(const wf_nvrtc *nvrtc, const char *name, const char *source,
                              char **image, size_t *image_bytes);

/* The same through any compiler with this interface, to a `binary` or else to PTX. The options
 * end with NULL. */
wefft_status wf_run_compiler(const wf_nvrtc_api *api, const char *const *options, bool binary,
                             const char *name, const char *source, char **image,
                             size_t *image_bytes);

#endif
