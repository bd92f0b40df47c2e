/* Which plans the cache takes for the same, and what it makes of damaged ones. */
#include "api/check.h"
#include "api/packed_plan.h"
#include "api/sample.h"
#include "gpu/drivers/code_object.h"
#include "gpu/drivers/nvidia.h"
#include "gpu/drivers/nvrtc.h"
#include "runtime/memory_cache.h"

#include <limits.h>
#include <stdlib.h>
#include <wefft/op.h>

static wefft_status compile(wf_gpu *gpu, const wf_launch *launch, wf_bytes *image,
                            wf_kernel **kernel) {
    (void)gpu, (void)launch, (void)image;
    *kernel = allocate(1, sizeof **kernel);
    return WEFFT_OK;
}

static void unload(wf_gpu *gpu, wf_kernel *kernel) {
    (void)gpu;
    free(kernel);
}

static const wf_driver DRIVER = {
    .name = "none", .dialect = &wf_cuda_dialect, .compile = compile, .unload = unload};
static wf_gpu gpu = {.driver = &DRIVER,
                     .max_blocks = INT32_MAX,
                     .compiler = {.options = "", .version = "1"},
                     .absent = true};
static wefft_device device = {.holders = 1, .gpu = &gpu};

static const wefft_problem BASE = {WEFFT_PROBLEM_INIT, .rank = 2, .shape = {6, 10}};

static int set_up(void **state) {
    (void)state;
    wf_nvidia_limits(90, &gpu.limits);
    return wf_cache_attach(&gpu, &(wf_disk){.mode = WF_DISK_OFF});
}

static int tear_down(void **state) {
    (void)state;
    wf_cache_detach(&gpu);
    return 0;
}

static bool is_recalled(const wefft_problem *problem, const char *limits) {
    wefft_plan *plan = plan_with_limits(&device, problem, limits);
    bool recalled = plan->recalled.pass_text;
    wefft_plan_destroy(plan);
    return recalled;
}

static char *describe(const wefft_plan *plan) {
    size_t bytes = wefft_plan_describe(plan, WEFFT_DETAIL_SOURCE, NULL, 0) + 1;
    char *text = allocate((int64_t)bytes, 1);
    wefft_plan_describe(plan, WEFFT_DETAIL_SOURCE, text, bytes);
    return text;
}

static void check_is_new_and_comes_back(const wefft_problem *problem, const char *limits) {
    wefft_plan *first = plan_with_limits(&device, problem, limits);
    wefft_plan *second = plan_with_limits(&device, problem, limits);
    assert_true(!first->recalled.pass_text && second->recalled.pass_text);
    char *made = describe(first), *recalled = describe(second);
    assert_string_equal(made, recalled);
    assert_memory_equal(first->workspace_offsets, second->workspace_offsets,
                        sizeof first->workspace_offsets);
    free(made);
    free(recalled);
    wefft_plan_destroy(first);
    wefft_plan_destroy(second);
}

#define CHECK_DIFFERS(change) problem = BASE, (change), check_is_new_and_comes_back(&problem, NULL)

static void every_difference_makes_another_plan(void **state) {
    (void)state;
    wefft_problem problem;
    check_is_new_and_comes_back(&BASE, NULL);
    check_is_new_and_comes_back(&BASE, "tile_bytes=256,cluster=1");
    CHECK_DIFFERS(problem.kind = WEFFT_R2C);
    CHECK_DIFFERS(problem.precision = WEFFT_F16);
    CHECK_DIFFERS(problem.direction = WEFFT_BACKWARD);
    CHECK_DIFFERS(problem.flags = WEFFT_IN_PLACE);
    CHECK_DIFFERS(problem.flags = WEFFT_SPLIT_OUTPUT);
    CHECK_DIFFERS(problem.flags = WEFFT_ACCUMULATE);
    CHECK_DIFFERS(problem.batch_axes = 1);
    CHECK_DIFFERS(problem.shape[0] = 7);
    CHECK_DIFFERS(problem.scale = 2);
    CHECK_DIFFERS((problem.in_strides[0] = 11, problem.in_strides[1] = 1));
    CHECK_DIFFERS((problem.batch_axes = 1, problem.shape[0] = 0));
}

static void ops_are_told_apart_by_their_contents(void **state) {
    (void)state;
    char text[] = "re *= 2;";
    wefft_code code = {.size = sizeof code, .name = "gain", .text = text};
    wefft_op op = {.size = sizeof op, .code = &code};
    wefft_problem problem = BASE;
    problem.ops = &op;
    problem.op_count = 1;
    check_is_new_and_comes_back(&problem, NULL);
    *strchr(text, '2') = '3';
    check_is_new_and_comes_back(&problem, NULL);
    op.settings[1] = 5;
    check_is_new_and_comes_back(&problem, NULL);
    op.strides[0] = 1;
    check_is_new_and_comes_back(&problem, NULL);
    op.place = WEFFT_AT_STORE;
    check_is_new_and_comes_back(&problem, NULL);
    code.sums = 1;
    check_is_new_and_comes_back(&problem, NULL);
    code.text = "re *= 3;";
    assert_true(is_recalled(&problem, NULL));
}

static void scales_and_batches_of_one_share_a_plan(void **state) {
    (void)state;
    wefft_problem problem = BASE;
    problem.scale = 2;
    assert_false(is_recalled(&problem, NULL));
    problem = (wefft_problem){WEFFT_PROBLEM_INIT, .rank = 3, .batch_axes = 1, .shape = {1, 6, 10},
                              .scale = 3};
    wefft_plan *plan = plan_with_limits(&device, &problem, NULL);
    assert_true(plan->recalled.pass_text && plan->passes.scale == 3);
    wefft_plan_destroy(plan);
}

/* Whatever passes for a plan must be safe to bind and launch. */
static bool unpacks(wf_slice packed, const wf_limits *limits, const wf_pass_list *outline) {
    wf_unpacked_plan plan;
    bool accepted = wf_unpack_plan(packed, limits, outline, &plan);
    for (int i = 0; accepted && i < plan.launches.count; i++) {
        const wf_launch *launch = &plan.launches.launches[i];
        assert_in_range(launch->slot_count, 0, outline->slot_count);
        assert_in_range(launch->parameter_count, 0, outline->parameter_count);
        assert_true(launch->threads > 0 && strlen(launch->source) < packed.size);
    }
    free(plan.launches.launches);
    return accepted;
}

static void damaged_plans_are_refused_or_harmless(void **state) {
    (void)state;
    wefft_plan *plan = plan_with_limits(&device, &BASE, NULL);
    wf_choice choice = {0};
    wf_launch_list launches;
    wf_fit fit;
    assert_ok(wf_device_limits(&device, WEFFT_F32, &choice.limits));
    wf_unbuild_for_gpu(plan);
    assert_ok(wf_try_for_gpu(plan, &choice, &launches, &fit));
    wf_bytes packed = wf_pack_plan(plan, &choice, &launches);
    for (size_t size = 0; size <= packed.size; size++)
        assert_int_equal(unpacks((wf_slice){packed.data, size}, &choice.limits, &plan->passes),
                         size == packed.size);
    for (size_t at = 0; at < packed.size; at++) {
        char original = packed.data[at];
        for (int value = 0; value < 256; value += 51) {
            packed.data[at] = (char)value;
            unpacks(wf_slice_of(&packed), &choice.limits, &plan->passes);
        }
        packed.data[at] = original;
    }
    free(packed.data);
    wf_launch_list_free(&launches);
    wefft_plan_destroy(plan);
}

static void a_cubin_tells_its_registers_and_stack(void **state) {
    (void)state;
    const char source[] = "__global__ void pick(float *p, int n) { float a[100];"
                          "for (int i = 0; i < n; i++) a[i] = p[i]; p[0] = a[n / 2]; }";
    wefft_device_close(open_target_or_skip("cuda:sm_90"));
    const int architectures[] = {75, 90, 120};
    for (int i = 0; i < COUNT_OF(architectures); i++) {
        wf_nvrtc nvrtc;
        wf_bytes image = {0};
        wf_kernel_needs needs;
        assert_ok(wf_nvrtc_find(architectures[i], INT_MAX, &nvrtc));
        assert_ok(wf_nvrtc_compile(&nvrtc, "pick", source, &image.data, &image.size));
        assert_int_equal(wf_inspect_code_object(wf_slice_of(&image), &needs), nvrtc.exact);
        assert_int_equal(needs.stack_bytes, nvrtc.exact ? 400 : 0);
        assert_in_range(needs.registers, nvrtc.exact ? 8 : 0, 255);
        for (size_t at = 0; at < image.size; at++) {
            image.data[at] = (char)~image.data[at];
            wf_inspect_code_object(wf_slice_of(&image), &needs);
            assert_true(needs.registers >= 0 && needs.stack_bytes >= 0);
            image.data[at] = (char)~image.data[at];
        }
        free(image.data);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_difference_makes_another_plan),    TEST(ops_are_told_apart_by_their_contents),
        TEST(scales_and_batches_of_one_share_a_plan), TEST(damaged_plans_are_refused_or_harmless),
        TEST(a_cubin_tells_its_registers_and_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
