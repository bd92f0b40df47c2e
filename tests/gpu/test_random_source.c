/* usage: test_random_source [PROBLEMS [SEED]]
 * Plans random problems of any size for GPUs whose compiler does nothing, which is quick enough to
 * take the planner and the generator through many of them, even under a sanitizer. */
#include "api/check.h"
#include "api/device.h"
#include "gpu/drivers/nvidia.h"
#include "problem_text.h"
#include "runtime/memory_cache.h"
#include "verify/generate.h"

#include <stdlib.h>

static int64_t problem_count = 100;
static uint64_t seed = 1;

static wefft_status check_launch(wf_gpu *gpu, const wf_launch *launch, wf_bytes *image,
                                 wf_kernel **kernel) {
    static wf_kernel fitting, too_large = {.fit = WF_BLOCK_TOO_LARGE};
    const wf_limits *card = &gpu->limits;
    (void)image;
    if (launch->threads < 1 || launch->threads > card->threads || launch->cluster > card->cluster ||
        launch->local_bytes > card->tile_bytes || launch->blocks % launch->cluster != 0 ||
        !strstr(launch->source, launch->name)) {
        wefft_set_last_error("a launch breaks the card's limits");
        return WEFFT_ERROR_DRIVER;
    }
    /* As a real card may, this one makes the planner start over. */
    *kernel = launch->threads > 512 ? &too_large : &fitting;
    return WEFFT_OK;
}

static void unload(wf_gpu *gpu, wf_kernel *kernel) {
    (void)gpu, (void)kernel;
}

static char *plan_and_describe(wefft_device *device, const wefft_problem *problem) {
    wefft_plan *plan = NULL;
    if (wefft_plan_create(device, problem, &plan) != WEFFT_OK)
        fail_msg("%s: %s", problem_print(problem).text, wefft_last_error());
    size_t length = wefft_plan_describe(plan, WEFFT_DETAIL_SOURCE, NULL, 0);
    char *text = test_malloc(length + 1);
    assert_int_equal(wefft_plan_describe(plan, WEFFT_DETAIL_SOURCE, text, length + 1), length);
    wefft_plan_destroy(plan);
    return text;
}

/* The second plan comes from the cache. */
static void check_problem(wefft_device *device, const wefft_problem *problem) {
    char *fresh = plan_and_describe(device, problem),
         *recalled = plan_and_describe(device, problem);
    if (strcmp(fresh, recalled) != 0)
        fail_msg("%s: the cached plan differs", problem_print(problem).text);
    test_free(fresh);
    test_free(recalled);
}

static void check_card(const wf_dialect *dialect, wf_limits limits) {
    const wf_driver driver = {
        .name = "mute", .dialect = dialect, .compile = check_launch, .unload = unload};
    wf_gpu gpu = {.driver = &driver,
                  .name = "mute",
                  .limits = limits,
                  .max_blocks = INT32_MAX,
                  .compiler = {.options = "", .version = "1"},
                  .absent = true};
    wefft_device device = {.holders = 1, .gpu = &gpu};
    assert_ok(wf_cache_attach(&gpu, &(wf_disk){.mode = WF_DISK_OFF}));
    for (int64_t number = 0; number < problem_count; number++) {
        problem_range range = {.kinds = 1 << WEFFT_C2C | 1 << WEFFT_R2C | 1 << WEFFT_C2R,
                               .r2r_kinds = number % 4 == 3 ? 0xFF << WEFFT_DCT1 : 0,
                               .precisions = 0xF,
                               .max_elements = number % 10 ? 100000 : 2000000};
        wefft_problem problem = random_problem(&range, seed + (uint64_t)limits.threads, number);
        check_problem(&device, &problem);
    }
    wf_cache_detach(&gpu);
}

static void for_an_h100(void **state) {
    (void)state;
    wf_limits limits;
    assert_true(wf_nvidia_limits(90, &limits));
    check_card(&wf_cuda_dialect, limits);
}

static void for_a_small_opencl_card(void **state) {
    (void)state;
    check_card(&wf_opencl_dialect, (wf_limits){.tile_bytes = 16384,
                                               .fp64 = true,
                                               .threads = 64,
                                               .lanes = 64,
                                               .processors = 4,
                                               .processor_bytes = 32768,
                                               .cache_bytes = 1 << 20,
                                               .cluster = 1});
}

int main(int argc, char **argv) {
    if (argc > 1)
        problem_count = strtoll(argv[1], NULL, 10);
    if (argc > 2)
        seed = strtoull(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(for_an_h100),
                                       cmocka_unit_test(for_a_small_opencl_card)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
