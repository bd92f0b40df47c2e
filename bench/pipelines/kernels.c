/* The helpers as CUDA kernels, on the site's stream. */
#include "backend.h"
#include "library.h"
#include "pipelines/cuda_calls.h"
#include "pipelines/kernel_source.h"
#include "pipelines/nvrtc.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct driver_api {
    BENCH_CUDA_FUNCTIONS(BENCH_MEMBER)
} driver_api;

static driver_api cuda;
static bool has_driver;
static message driver_failure;

typedef struct kernel {
    bench_kernel_source source;
    bench_cu_module module;
    bench_cu_function function;
} kernel;

static void load_driver(void) {
    static const char *const files[] = {"libcuda.so.1", NULL};
    driver_api *api = &cuda;
    const bench_symbol symbols[] = {BENCH_CUDA_FUNCTIONS(BENCH_SYMBOL){NULL, NULL}};
    has_driver = bench_library_load(files, symbols, &driver_failure);
}

static bool find_driver(message *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_driver);
    return has_driver || FAIL(error, "%s", driver_failure.text);
}

static bool check(unsigned result, const char *action, message *error) {
    return bench_cuda_check((int)result, action, error);
}

static bool query(const bench_site *site, unsigned attribute, int *value, message *error) {
    return check(cuda.attribute(value, attribute, site->cuda_device), "querying the device", error);
}

static bool build(const bench_site *site, const bench_helper *helper, kernel *made,
                  message *error) {
    int version = 0, major = 0, minor = 0, processors = 0, threads = 0;
    if (!find_driver(error) || !check(cuda.version(&version), "querying the driver", error) ||
        !query(site, BENCH_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major, error) ||
        !query(site, BENCH_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor, error) ||
        !query(site, BENCH_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &processors, error) ||
        !query(site, BENCH_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, &threads, error))
        return false;
    bench_write_kernel(helper, processors * threads, &made->source);
    char *cubin = NULL;
    bool ok =
        bench_compile_cuda(made->source.text, 10 * major + minor, version / 1000, &cubin, error) &&
        check(cuda.load(&made->module, cubin), "loading a helper kernel", error) &&
        check(cuda.find(&made->function, made->module, "helper"), "finding a helper kernel", error);
    free(cubin);
    return ok;
}

static void destroy(void *state) {
    kernel *made = state;
    if (made->module)
        cuda.unload(made->module);
    free(made);
}

static bool prepare(const bench_site *site, const bench_helper *helper, void **state,
                    message *error) {
    kernel *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL(error, "out of memory");
    if (!build(site, helper, made, error)) {
        destroy(made);
        return false;
    }
    *state = made;
    return true;
}

static bool run(const bench_site *site, const bench_helper *helper, void *state, void *to,
                const void *from, message *error) {
    kernel *made = state;
    void *table = helper->table, *map = helper->map, *sums = helper->sums;
    void *parameters[BENCH_KERNEL_PARAMETERS] = {&to,  &from, &table,
                                                 &map, &sums, &made->source.constants};
    return check(cuda.launch(made->function, made->source.blocks, 1, 1, BENCH_KERNEL_THREADS, 1, 1,
                             0, site->queue, parameters, NULL),
                 "launching a helper kernel", error);
}

static bool clear(const bench_site *site, void *array, int64_t bytes, message *error) {
    return find_driver(error) &&
           check(cuda.fill_words((uintptr_t)array, 0, (size_t)bytes / 4, site->queue),
                 "clearing an array", error);
}

const bench_helper_runner bench_cuda_helpers = {
    .prepare = prepare, .destroy = destroy, .run = run, .clear = clear};
