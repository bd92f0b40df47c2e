/* The kernel cache and GPU programs, over a driver that only counts. */
#include "api/check.h"
#include "api/device.h"
#include "api/sample.h"
#include "base/error.h"
#include "gpu/drivers/nvidia.h"
#include "runtime/kernel_cache.h"
#include "runtime/program.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { THREADS = 8, KERNELS_KEPT = 4, PATIENCE_MILLISECONDS = 20000 };

static atomic_int loads, unloads, most_threads_accepted;
static int loads_to_meet; /* each load lasts until this many have begun */
static int thread_limit;

static void sleep_a_millisecond(void) {
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static wefft_status compile(wf_gpu *gpu, const wf_launch *launch, wf_bytes *image,
                            wf_kernel **kernel) {
    (void)image;
    (void)gpu;
    loads++;
    for (int waited = 0; loads < loads_to_meet; waited++) {
        REQUIRE(waited < PATIENCE_MILLISECONDS);
        sleep_a_millisecond();
    }
    sleep_a_millisecond();
    if (strcmp(launch->source, "broken") == 0)
        return WF_FAIL(WEFFT_ERROR_COMPILE, "the log of a broken kernel");
    *kernel = malloc(sizeof **kernel);
    REQUIRE(*kernel);
    bool fits = launch->threads <= thread_limit;
    if (fits && launch->threads > most_threads_accepted)
        most_threads_accepted = launch->threads;
    **kernel = (wf_kernel){.fit = fits ? WF_FITS : WF_BLOCK_TOO_LARGE,
                           .bytes = WF_IDLE_BYTES / KERNELS_KEPT - 100};
    return WEFFT_OK;
}

static void unload(wf_gpu *gpu, wf_kernel *kernel) {
    (void)gpu;
    unloads++;
    free(kernel);
}

static const wf_driver COUNTING_DRIVER = {
    .name = "counter", .dialect = &wf_cuda_dialect, .compile = compile, .unload = unload};
static wf_gpu gpu;

static void attach(wf_gpu *attached, uint64_t context) {
    *attached = (wf_gpu){.driver = &COUNTING_DRIVER,
                         .name = "counter",
                         .max_blocks = INT32_MAX,
                         .compiler = {.options = "", .version = "1"},
                         .absent = true,
                         .identity = {context}};
    REQUIRE(wf_nvidia_limits(80, &attached->limits));
    REQUIRE_OK(wf_cache_attach(attached, &(wf_disk){.mode = WF_DISK_OFF}));
}

static int set_up(void **state) {
    (void)state;
    loads = unloads = most_threads_accepted = loads_to_meet = 0;
    thread_limit = 1024;
    attach(&gpu, 1);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    wf_cache_detach(&gpu);
    return 0;
}

static wf_cached *acquire(wf_gpu *from, int number) {
    char source[16];
    snprintf(source, sizeof source, "kernel %d", number);
    wf_cached *kernel = NULL;
    REQUIRE_OK(wf_kernel_acquire(from, &(wf_launch){.source = source}, &kernel));
    return kernel;
}

static void use(wf_gpu *from, int number) {
    wf_cache_release(from, acquire(from, number));
}

static void kernels_are_shared_within_a_context_only(void **state) {
    (void)state;
    wf_gpu same;
    wf_gpu other;
    attach(&same, 1);
    attach(&other, 2);
    use(&same, 0);
    wf_cache_detach(&same);
    use(&gpu, 0);
    assert_int_equal(loads, 1);
    use(&other, 0);
    assert_int_equal(loads, 2);
    wf_cache_detach(&other);
    assert_int_equal(unloads, 1);
}

static void the_least_recent_idle_kernel_is_evicted(void **state) {
    (void)state;
    wf_cached *held = acquire(&gpu, -1);
    for (int number = 1; number <= 20; number++) {
        use(&gpu, 0);
        use(&gpu, number);
    }
    assert_int_equal(loads, 22);
    assert_int_equal(loads - unloads, KERNELS_KEPT + 1);
    assert_ptr_equal(acquire(&gpu, -1), held);
    wf_cache_release(&gpu, held);
    wf_cache_release(&gpu, held);
}

static void *use_number(void *number) {
    use(&gpu, *(int *)number);
    return NULL;
}

static void use_on_threads(int different_numbers) {
    pthread_t threads[THREADS];
    int numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i % different_numbers;
        REQUIRE(pthread_create(&threads[i], NULL, use_number, &numbers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void each_source_compiles_once_and_beside_the_others(void **state) {
    (void)state;
    loads_to_meet = 3;
    use_on_threads(3);
    assert_int_equal(loads, 3);
}

static wefft_status create_program(wf_launch *launches, int count) {
    wf_gpu_program *program = NULL;
    wf_fit fit = WF_FITS;
    wefft_status status =
        wf_gpu_program_create(&gpu, &(wf_launch_list){.count = count, .launches = launches},
                              WEFFT_F32, 1, &program, &fit);
    wf_gpu_program_destroy(program);
    return status;
}

static void a_program_compiles_side_by_side(void **state) {
    (void)state;
    wf_launch launches[] = {{.source = "a"}, {.source = "b"}, {.source = "a"}, {.source = "c"}};
    loads_to_meet = 3;
    assert_ok(create_program(launches, COUNT_OF(launches)));
    assert_int_equal(loads, 3);
}

static void a_failure_on_another_thread_is_reported_and_not_kept(void **state) {
    (void)state;
    wf_launch launches[] = {{.source = "a"}, {.source = "broken"}, {.source = "broken"}};
    assert_fails(create_program(launches, COUNT_OF(launches)), WEFFT_ERROR_COMPILE, "the log of");
    assert_int_equal(loads, 3);
}

static void too_many_blocks_are_refused(void **state) {
    (void)state;
    wf_launch launch = {.source = "a", .blocks = INT64_C(1) << 31};
    assert_fails(create_program(&launch, 1), WEFFT_ERROR_UNSUPPORTED, "2147483648 blocks");
}

static void planning_starts_over_until_the_blocks_fit(void **state) {
    (void)state;
    wefft_device device = {.holders = 1, .gpu = &gpu};
    wefft_problem problem = {WEFFT_PROBLEM_INIT, .rank = 2, .batch_axes = 1, .shape = {9999, 1024}};
    wefft_plan *plan = NULL;
    thread_limit = 16;
    assert_ok(wefft_plan_create(&device, &problem, &plan));
    assert_true(loads > 1);
    assert_in_range(most_threads_accepted, 1, 16);
    wefft_plan_destroy(plan);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(kernels_are_shared_within_a_context_only),
        TEST(the_least_recent_idle_kernel_is_evicted),
        TEST(each_source_compiles_once_and_beside_the_others),
        TEST(a_program_compiles_side_by_side),
        TEST(a_failure_on_another_thread_is_reported_and_not_kept),
        TEST(too_many_blocks_are_refused),
        TEST(planning_starts_over_until_the_blocks_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
