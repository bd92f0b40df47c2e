/* Finds hipRTC where users have it, and compiles HIP source with it. */
#define _GNU_SOURCE /* for dladdr */
#include "gpu/drivers/hiprtc.h"

#include "base/error.h"
#include "gpu/drivers/amd.h"
#include "gpu/drivers/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SYMBOL(member, function) {#function, offsetof(wf_nvrtc_api, member), false},
static const wf_symbol SYMBOLS[] = {WF_HIPRTC_FUNCTIONS(SYMBOL)};

void *wf_open_in_rocm(const char *const *files) {
    const char *chosen = getenv("ROCM_PATH");
    const char *roots[] = {chosen && chosen[0] ? chosen : NULL, NULL, "/opt/rocm"};
    void *library = NULL;
    for (const char *const *file = files; *file && !library; file++)
        library = wf_loaded_library(*file);
    for (size_t i = 0; i < sizeof roots / sizeof *roots; i++)
        for (const char *const *file = files; *file && !library; file++)
            library = wf_open_in_toolkit(roots[i], *file);
    return library;
}

/* hiprtcVersion says 9.0 in every release, so the version is taken from the file's name, such as
 * libhiprtc.so.6.3.42134. Returns 100 major + minor, or 0 if the name has none. */
static int read_version(void *library, wf_hiprtc *hiprtc) {
    Dl_info found = {0};
    char path[PATH_MAX] = "";
    if (!dladdr(dlsym(library, "hiprtcCompileProgram"), &found) || !realpath(found.dli_fname, path))
        path[0] = '\0';
    const char *file = strrchr(path, '/'), *suffix = file ? strstr(file, ".so.") : NULL;
    const char *numbers = suffix ? suffix + strlen(".so.") : "of unknown version";
    (void)snprintf(hiprtc->version, sizeof hiprtc->version, "hipRTC %s", numbers);
    char *end = NULL;
    long major = strtol(numbers, &end, 10);
    return *end == '.' ? (int)(100 * major + strtol(end + 1, NULL, 10)) : 0;
}

wefft_status wf_hiprtc_find(const char *architecture, int runtime_major, wf_hiprtc *hiprtc) {
    /* Early in ROCm 5 it was part of the runtime. */
    static const char *const ANY[] = {"libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5",
                                      "libamdhip64.so.5", NULL};
    char own[32];
    (void)snprintf(own, sizeof own, "libhiprtc.so.%d", runtime_major);
    const char *const matching[] = {own, runtime_major == 5 ? "libamdhip64.so.5" : NULL, NULL};
    void *library = wf_open_in_rocm(runtime_major ? matching : ANY);
    if (!library)
        return WF_FAIL(WEFFT_ERROR_NO_DEVICE, "hipRTC (%s) is not " WF_ROCM_PLACES,
                       runtime_major ? own : "libhiprtc.so.7, .6 or .5");
    WF_TRY(wf_bind_symbols(library, "hipRTC", SYMBOLS, sizeof SYMBOLS / sizeof *SYMBOLS,
                           &hiprtc->api));
    /* It would abort. */
    int version = read_version(library, hiprtc), needed = wf_amd_first_rocm(architecture);
    hiprtc->thread_safe = version >= 600;
    if (version > 0 && version < needed)
        return WF_FAIL(WEFFT_ERROR_NO_DEVICE, "%s is too old for %s, which needs ROCm %d.%d",
                       hiprtc->version, architecture, needed / 100, needed % 100);
    return WEFFT_OK;
}

wefft_status wf_hiprtc_compile(const wf_hiprtc *hiprtc, const char *architecture, const char *name,
                               const char *source, wf_bytes *image) {
    char target[96];
    (void)snprintf(target, sizeof target, "--gpu-architecture=%s", architecture);
    /* ROCm 5's compiler crashes if two threads run it at once. */
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    if (!hiprtc->thread_safe)
        pthread_mutex_lock(&turn);
    wefft_status status =
        wf_run_compiler(&hiprtc->api, (const char *[]){target, WF_HIPRTC_OPTION, NULL}, true, name,
                        source, &image->data, &image->size);
    if (!hiprtc->thread_safe)
        pthread_mutex_unlock(&turn);
    return status;
}
