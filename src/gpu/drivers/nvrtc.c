/* Finds NVRTC where users have it, and compiles CUDA source with it. */
#include "gpu/drivers/nvrtc.h"

#include "base/error.h"
#include "gpu/drivers/library.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_ARCHITECTURES = 128 };

#define SYMBOL(member, function, ...) {#function, offsetof(wf_nvrtc_api, member), false},
static const wf_symbol SYMBOLS[] = {WF_NVRTC_FUNCTIONS(SYMBOL)};

static const char *const FILES[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2",
                                    "libnvrtc.so"};

typedef struct search {
    int architecture, driver_major;
    wf_nvrtc best;    /* architecture 0 until one is usable */
    wf_nvrtc refused; /* the latest unusable one; major 0 if there was none */
} search;

/* NVRTC opens this companion by its bare name, which finds it only if it is loaded already or
 * lies on the loader's path. */
static void preload_builtins(const char *root, const wf_nvrtc *nvrtc) {
    char file[64];
    (void)snprintf(file, sizeof file, "libnvrtc-builtins.so.%d.%d", nvrtc->major, nvrtc->minor);
    (void)wf_open_in_toolkit(root, file);
}

/* The newest known architecture that is no newer than the wanted one, or 0. */
static int nearest_architecture(const wf_nvrtc_api *api, int wanted) {
    int known[MAX_ARCHITECTURES];
    int count = 0;
    if (api->count_architectures(&count) != WF_NVRTC_SUCCESS || count > MAX_ARCHITECTURES ||
        api->list_architectures(known) != WF_NVRTC_SUCCESS)
        return 0;
    int nearest = 0;
    for (int i = 0; i < count; i++)
        if (known[i] <= wanted && known[i] > nearest)
            nearest = known[i];
    return nearest;
}

static void consider(search *state, const char *root, const char *file) {
    wf_nvrtc found = {0};
    void *library = wf_open_in_toolkit(root, file);
    if (!library ||
        wf_bind_symbols(library, file, SYMBOLS, sizeof SYMBOLS / sizeof *SYMBOLS, &found.api) !=
            WEFFT_OK ||
        found.api.version(&found.major, &found.minor) != WF_NVRTC_SUCCESS)
        return;
    found.architecture = nearest_architecture(&found.api, state->architecture);
    found.exact = found.architecture == state->architecture;
    if (found.architecture == 0 || found.major > state->driver_major) {
        state->refused = found;
    } else if (found.architecture > state->best.architecture) {
        state->best = found;
        if (root)
            preload_builtins(root, &found);
    }
}

static void search_toolkit(search *state, const char *root) {
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES && !state->best.exact; i++)
        consider(state, root, FILES[i]);
}

static wefft_status explain_failure(const search *state) {
    const wf_nvrtc *refused = &state->refused;
    if (refused->major == 0)
        return WF_FAIL(WEFFT_ERROR_NO_DEVICE,
                       "NVRTC 11.2 or later (libnvrtc.so) is not on the loader's path, nor under "
                       "CUDA_HOME, CUDA_PATH or /usr/local/cuda");
    if (refused->architecture == 0)
        return WF_FAIL(WEFFT_ERROR_NO_DEVICE, "NVRTC %d.%d no longer compiles for sm_%d",
                       refused->major, refused->minor, state->architecture);
    return WF_FAIL(WEFFT_ERROR_NO_DEVICE, "NVRTC %d.%d is too new for a CUDA %d driver",
                   refused->major, refused->minor, state->driver_major);
}

wefft_status wf_nvrtc_find(int architecture, int driver_major, wf_nvrtc *nvrtc) {
    search state = {.architecture = architecture, .driver_major = driver_major};
    const char *roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), "/usr/local/cuda"};
    search_toolkit(&state, NULL);
    for (size_t i = 0; i < sizeof roots / sizeof *roots; i++)
        if (roots[i] && roots[i][0])
            search_toolkit(&state, roots[i]);
    if (state.best.architecture == 0)
        return explain_failure(&state);
    *nvrtc = state.best;
    return WEFFT_OK;
}

static wefft_status check(const wf_nvrtc_api *api, unsigned result) {
    if (result == WF_NVRTC_SUCCESS)
        return WEFFT_OK;
    if (result == WF_NVRTC_ERROR_OUT_OF_MEMORY)
        return WF_OUT_OF_HOST_MEMORY();
    return WF_FAIL(WEFFT_ERROR_COMPILE, "%s", api->error_string(result));
}

static void append_log(const wf_nvrtc_api *api, wf_nvrtc_program program, const char *name) {
    size_t bytes = 0;
    (void)api->log_size(program, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (log && bytes > 0)
        (void)api->log(program, log);
    wf_set_error("cannot compile %s: %s\n%s", name, wefft_last_error(), log ? log : "");
    free(log);
}

static wefft_status fetch_image(const wf_nvrtc_api *api, wf_nvrtc_program program, bool binary,
                                char **image, size_t *bytes) {
    WF_TRY(check(api, (binary ? api->cubin_size : api->ptx_size)(program, bytes)));
    char *fetched = malloc(*bytes);
    if (!fetched)
        return WF_OUT_OF_HOST_MEMORY();
    wefft_status status = check(api, (binary ? api->cubin : api->ptx)(program, fetched));
    if (status == WEFFT_OK)
        *image = fetched;
    else
        free(fetched);
    return status;
}

wefft_status wf_run_compiler(const wf_nvrtc_api *api, const char *const *options, bool binary,
                             const char *name, const char *source, char **image,
                             size_t *image_bytes) {
    wf_nvrtc_program program = NULL;
    WF_TRY(check(api, api->create(&program, source, name, 0, NULL, NULL)));
    int option_count = 0;
    while (options[option_count])
        option_count++;
    wefft_status status = check(api, api->compile(program, option_count, options));
    if (status == WEFFT_OK)
        status = fetch_image(api, program, binary, image, image_bytes);
    else
        append_log(api, program, name);
    (void)api->destroy(&program);
    return status;
}

wefft_status wf_nvrtc_compile(const wf_nvrtc *nvrtc, const char *name, const char *source,
                              char **image, size_t *image_bytes) {
    char target[48];
    (void)snprintf(target, sizeof target, "--gpu-architecture=%s_%d",
                   nvrtc->exact ? "sm" : "compute", nvrtc->architecture);
    /* It skips the declarations of textures and the device runtime, and changes no code. */
    bool has_minimal = 100 * nvrtc->major + nvrtc->minor >= 1204;
    const char *options[] = {target, WF_NVRTC_OPTION, has_minimal ? "--minimal" : NULL, NULL};
    return wf_run_compiler(&nvrtc->api, options, nvrtc->exact, name, source, image, image_bytes);
}
