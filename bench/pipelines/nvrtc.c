/* Finds NVRTC by name and runs it. */
#include "pipelines/nvrtc.h"

#include "library.h"
#include "pipelines/cuda_calls.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct nvrtc_api {
    BENCH_NVRTC_FUNCTIONS(BENCH_MEMBER)
} nvrtc_api;

/* A driver cannot load the code of a later major version. */
static bool load(int driver_major, nvrtc_api *api, message *error) {
    static const char *const files[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2",
                                        "libnvrtc.so", NULL};
    const bench_symbol symbols[] = {BENCH_NVRTC_FUNCTIONS(BENCH_SYMBOL){NULL, NULL}};
    return bench_library_load(files + (driver_major < 13) + (driver_major < 12), symbols, error);
}

static bool check(const nvrtc_api *api, unsigned result, message *error) {
    return result == 0 || FAIL(error, "NVRTC: %s", api->error_string(result));
}

static bool compile(const nvrtc_api *api, bench_nvrtc_program program, int architecture,
                    message *error) {
    char target[48];
    snprintf(target, sizeof target, "--gpu-architecture=sm_%d", architecture);
    /* Molecular dynamics codes build their kernels with fast arithmetic. */
    const char *const options[] = {target, "--use_fast_math"};
    unsigned result = api->compile(program, sizeof options / sizeof *options, options);
    if (result == 0)
        return true;
    size_t bytes = 0;
    char *log = api->log_size(program, &bytes) == 0 ? calloc(bytes + 1, 1) : NULL;
    message_set(error, "NVRTC: %s\n%s", api->error_string(result),
                log && api->log(program, log) == 0 ? log : "");
    free(log);
    return false;
}

static bool fetch(const nvrtc_api *api, bench_nvrtc_program program, char **cubin, message *error) {
    size_t bytes = 0;
    if (!check(api, api->cubin_size(program, &bytes), error))
        return false;
    *cubin = malloc(bytes);
    return *cubin ? check(api, api->cubin(program, *cubin), error) : FAIL(error, "out of memory");
}

bool bench_compile_cuda(const char *source, int architecture, int driver_major, char **cubin,
                        message *error) {
    nvrtc_api api = {0};
    bench_nvrtc_program program = NULL;
    *cubin = NULL;
    if (!load(driver_major, &api, error) ||
        !check(&api, api.create(&program, source, "helper.cu", 0, NULL, NULL), error))
        return false;
    bool ok = compile(&api, program, architecture, error) && fetch(&api, program, cubin, error);
    api.destroy(&program);
    return ok;
}
