/* The CUDA helpers of the unfused pipelines compile with NVRTC and, run on the host with a fiber
 * for each thread, give what the solvers give. */
#include "api/check.h"
#include "gpu/fiber.h"
#include "peers/peers.h"
#include "pipelines/kernel_source.h"
#include "pipelines/nvrtc.h"
#include "planning.h"
#include "race.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* So few that tiny problems take several points a thread, and blocks that go round the items. */
enum { RESIDENT_THREADS = 300 };

static const char *const WORDS[] = {
    "pme:f32:16x12x44,sums", "pme:f64:9x7x23,sums,inplace", "potential:f64:16x12x14,batch=9",
    "density:f32:9x10x15",   "convolve:f32:100,batch=13",   "convolve:f64:9x7x10,padded,batch=2",
};

/* What the kernels use of CUDA. All of a block's threads meet at every shuffle. */
static const char PRELUDE[] =
    "#include <math.h>\n"
    "typedef struct { float x, y; } float2;\n"
    "typedef struct { double x, y; } double2;\n"
    "#define __global__\n#define __device__\n#define __forceinline__\n#define __shared__ static\n"
    "#define __launch_bounds__(threads)\n#define __threadfence()\n"
    "static struct { unsigned x; } threadIdx, blockIdx;\n"
    "static void (*yield)(void);\n"
    "static void __syncthreads(void) { unsigned me = threadIdx.x; yield(); threadIdx.x = me; }\n"
    "static double __shfl_xor_sync(unsigned mask, double value, int step) {\n"
    "    static double lanes[1024];\n"
    "    lanes[threadIdx.x] = value;\n"
    "    __syncthreads();\n"
    "    value = lanes[threadIdx.x ^ step];\n"
    "    __syncthreads();\n"
    "    return value;\n"
    "}\n"
    "static void atomicAdd(double *total, double value) { *total += value; }\n"
    "static unsigned atomicInc(unsigned *count, unsigned most) {\n"
    "    unsigned old = *count;\n"
    "    *count = old >= most ? 0 : old + 1;\n"
    "    return old;\n"
    "}\n";

static const char ENTRY[] =
    "void run_thread(unsigned block, unsigned thread, void **p, void (*pause)(void)) {\n"
    "    blockIdx.x = block, threadIdx.x = thread, yield = pause;\n"
    "    helper(p[0], p[1], p[2], p[3], p[4], *(constant_block *)p[5]);\n"
    "}\n";

typedef struct host_build {
    bench_kernel_source source;
    void *library;
    void (*run_thread)(unsigned block, unsigned thread, void **parameters, void (*pause)(void));
} host_build;

static struct {
    const host_build *kernel;
    unsigned block, thread;
    void **parameters;
} current;

static bool formula_ran[BENCH_FORMULAS];

static bool build_for_host(const bench_site *site, const bench_helper *helper, void **state,
                           message *error) {
    (void)site, (void)error;
    host_build *made = test_calloc(1, sizeof *made);
    bench_write_kernel(helper, RESIDENT_THREADS, &made->source);
    char path[] = "./helper-XXXXXX", command[256];
    assert_int_equal(close(mkstemp(path)), 0);
    snprintf(command, sizeof command, TEST_CC " -w -shared -fPIC -x c - -lm -o %s", path);
    FILE *compiler = popen(command, "w"); /* NOLINT(cert-env33-c) */
    assert_non_null(compiler);
    fprintf(compiler, "%s%s%s", PRELUDE, made->source.text, ENTRY);
    int status = pclose(compiler);
    made->library = dlopen(path, RTLD_NOW);
    unlink(path);
    assert_int_equal(status, 0);
    assert_non_null(made->library);
    void *entry = dlsym(made->library, "run_thread");
    memcpy(&made->run_thread, &entry, sizeof entry);
    *state = made;
    return true;
}

static void unload(void *state) {
    dlclose(((host_build *)state)->library);
    test_free(state);
}

static void thread_body(void) {
    current.kernel->run_thread(current.block, current.thread, current.parameters, fiber_pause);
}

static void run_block(void) {
    fiber *threads[BENCH_KERNEL_THREADS];
    for (int i = 0; i < BENCH_KERNEL_THREADS; i++)
        threads[i] = fiber_create(thread_body);
    int ended = 0;
    while (ended == 0)
        for (current.thread = 0; current.thread < BENCH_KERNEL_THREADS; current.thread++)
            ended += fiber_resume(threads[current.thread]);
    assert_int_equal(ended, BENCH_KERNEL_THREADS); /* or some thread missed a barrier */
    for (int i = 0; i < BENCH_KERNEL_THREADS; i++)
        fiber_free(threads[i]);
}

static bool simulate(const bench_site *site, const bench_helper *helper, void *state, void *to,
                     const void *from, message *error) {
    (void)site, (void)error;
    host_build *kernel = state;
    void *parameters[BENCH_KERNEL_PARAMETERS] = {
        to, (void *)from, helper->table, helper->map, helper->sums, &kernel->source.constants};
    current.kernel = kernel;
    current.parameters = parameters;
    for (current.block = 0; current.block < kernel->source.blocks; current.block++)
        run_block();
    current.parameters = NULL;
    formula_ran[helper->formula] = true;
    return true;
}

/* A word with sums is raced twice, since a reduction must leave its totals cleared. The unfused
 * side uses wefft's transforms and these helpers. */
static bench_outcome race(const char *word, bench_helper_runner helpers) {
    static bench_row row;
    bench_item item = {.class_name = "test"};
    bench_roster roster = {.peer_count = 1, .peers = {&bench_wefft_peer}};
    bench_backend backend = bench_cpu_backend;
    bench_arena arena = {0};
    bench_problem problem;
    message error = {""};
    helpers.clear = bench_cpu_helpers.clear;
    backend.helpers = &helpers;
    backend.rounds = 1;
    backend.sample_seconds = 1e-9;
    snprintf(item.word, sizeof item.word, "%s", word);
    assert_true(bench_pipeline_parse(word, &problem, &error));
    assert_true(bench_arena_open(&arena, "cpu", 1, &error));
    arena.site.backend = &backend;
    memset(&row, 0, sizeof row);
    bench_row_init(&row, &item, &problem, &roster);
    if (!bench_arena_allocate(&arena, problem.bytes, &error) ||
        !bench_plan_rows(&arena, &row, 1, 1, &error) || !bench_race(&arena, &row, &error))
        fail_msg("%s", error.text);
    const bench_heat *heat = &row.heats[BENCH_AS_GIVEN];
    if (row.fixture.spec.sums && heat->peers[0].outcome == BENCH_RACING)
        assert_true(bench_race(&arena, &row, &error));
    if (heat->wefft.outcome != BENCH_RACING || heat->peers[0].outcome == BENCH_SKIPPED)
        fail_msg("%s: %s%s", word, heat->wefft.reason.text, heat->peers[0].reason.text);
    bench_destroy_plans(&row);
    bench_arena_close(&arena);
    return heat->peers[0].outcome;
}

static void simulated_kernels_agree_with_the_solvers(void **state) {
    (void)state;
    bench_helper_runner helpers = {.prepare = build_for_host, .destroy = unload, .run = simulate};
    for (int i = 0; i < COUNT_OF(WORDS); i++)
        if (race(WORDS[i], helpers) != BENCH_RACING)
            fail_msg("%s: the results differ", WORDS[i]);
    for (int formula = 0; formula < BENCH_FORMULAS; formula++)
        assert_true(formula_ran[formula]);
}

/* The output stays right: the sums are left out, or the list is doubled and then halved. */
static bool run_with_wrong_by_product(const bench_site *site, const bench_helper *helper,
                                      void *state, void *to, const void *from, message *error) {
    bench_helper wrong = *helper;
    wrong.sums = NULL;
    if (helper->formula == BENCH_GATHER)
        wrong.constants[0] *= helper->constants[0] == 1 ? 0.5 : 2;
    return bench_cpu_helpers.run(site, &wrong, state, to, from, error);
}

static void wrong_sums_and_lists_are_caught(void **state) {
    (void)state;
    bench_helper_runner helpers = {.run = run_with_wrong_by_product};
    assert_int_equal(race("pme:f32:8x6x10", helpers), BENCH_RACING);
    assert_int_equal(race("pme:f32:8x6x10,sums", helpers), BENCH_DISAGREES);
    assert_int_equal(race("density:f64:8x6x10", helpers), BENCH_DISAGREES);
}

static void check_compiles(bench_formula formula, wefft_precision precision, void *sums) {
    bench_helper helper = {formula, precision, 2, {160, 160, 81}, {160, 160, 160}, .sums = sums};
    bench_kernel_source source;
    bench_write_kernel(&helper, 132 * 2048, &source);
    char *cubin = NULL;
    message error;
    if (!bench_compile_cuda(source.text, 90, 13, &cubin, &error))
        fail_msg("formula %d: %s", formula, error.text);
    assert_memory_equal(cubin, "\177ELF", 4);
    free(cubin);
}

static void kernels_compile(void **state) {
    wefft_device *target = open_target_or_skip("cuda:sm_90");
    for (wefft_precision precision = WEFFT_F32; precision <= WEFFT_F64; precision++) {
        for (bench_formula formula = BENCH_WIDEN; formula < BENCH_FORMULAS; formula++)
            check_compiles(formula, precision, NULL);
        check_compiles(BENCH_SOLVE, precision, state);
    }
    char *cubin = NULL;
    message error;
    assert_false(bench_compile_cuda("int i = missing;", 90, 13, &cubin, &error));
    assert_non_null(strstr(error.text, "missing"));
    wefft_device_close(target);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(simulated_kernels_agree_with_the_solvers),
                                       cmocka_unit_test(wrong_sums_and_lists_are_caught),
                                       cmocka_unit_test(kernels_compile)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
