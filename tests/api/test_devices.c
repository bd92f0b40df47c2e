/* Opening devices and named targets, and describing their plans. */
#include "api/check.h"
#include "api/device.h"
#include "api/sample.h"
#include "gpu/drivers/nvrtc.h"

#include <limits.h>
#include <stdlib.h>

static const wefft_problem SMALL = {WEFFT_PROBLEM_INIT, .rank = 1, .shape = {12}};

static void bad_names(void **state) {
    (void)state;
    wefft_device *device = NULL;
    assert_invalid(wefft_device_open(NULL, &device), "NULL");
    assert_invalid(wefft_device_open("cpu", NULL), "device is NULL");
    const char *const unknown[] = {"", "gpu", "cpus", "cud", ":0"};
    for (int i = 0; i < COUNT_OF(unknown); i++)
        assert_invalid(wefft_device_open(unknown[i], &device), "is unknown");
    const char *const unnumbered[] = {"cuda:", "cuda:-1", "opencl:0x", "cpu:99999999999",
                                      "cuda:sm_90"};
    for (int i = 0; i < COUNT_OF(unnumbered); i++)
        assert_invalid(wefft_device_open(unnumbered[i], &device), "number");
    assert_invalid(wefft_device_adopt_opencl(NULL, NULL, &device), "context is NULL");
    assert_null(device);
}

static void missing_devices_are_errors(void **state) {
    (void)state;
    wefft_device *device = NULL;
    assert_fails(wefft_device_open("hip:999", &device), WEFFT_ERROR_NO_DEVICE, "HIP");
    assert_fails(wefft_device_open("cpu:1", &device), WEFFT_ERROR_NO_DEVICE, "cpu:1");
    assert_fails(wefft_device_open("auto:999", &device), WEFFT_ERROR_NO_DEVICE, "auto:999");
    assert_fails(wefft_device_open("cuda:999", &device), WEFFT_ERROR_NO_DEVICE, "");
    assert_fails(wefft_device_open("opencl:999", &device), WEFFT_ERROR_NO_DEVICE, "OpenCL");
    assert_null(device);
}

static void auto_opens_a_device_whose_name_opens_it_again(void **state) {
    (void)state;
    wefft_device *best = NULL;
    wefft_device *again = NULL;
    assert_ok(wefft_device_open("auto", &best));
    assert_null(strstr(wefft_device_description(best), "Portable Computing Language"));
    assert_ok(wefft_device_open(wefft_device_name(best), &again));
    assert_string_equal(wefft_device_description(best), wefft_device_description(again));
    wefft_device_close(best);
    wefft_device_close(again);
}

static void cpu_options(void **state) {
    (void)state;
    wefft_device *device = NULL;
    assert_string_equal(wefft_device_name(NULL), "cpu");
    assert_non_null(strstr(wefft_device_description(NULL), "1 thread"));
    assert_invalid(wefft_device_open_cpu(&(wefft_cpu_options){.threads = 2}, &device),
                   "options.size");
    assert_invalid(
        wefft_device_open_cpu(&(wefft_cpu_options){WEFFT_CPU_OPTIONS_INIT, .threads = -2}, &device),
        "options.threads");
    assert_ok(
        wefft_device_open_cpu(&(wefft_cpu_options){WEFFT_CPU_OPTIONS_INIT, .threads = 3}, &device));
    assert_non_null(strstr(wefft_device_description(device), "3 threads"));
    wefft_device_close(device);
}

static char *describe(const wefft_plan *plan, wefft_detail detail) {
    size_t length = wefft_plan_describe(plan, detail, NULL, 0);
    char *text = malloc(length + 1);
    REQUIRE(text);
    assert_int_equal(wefft_plan_describe(plan, detail, text, length + 1), length);
    assert_int_equal(strlen(text), length);
    return text;
}

static void descriptions_are_cut_like_snprintf(void **state) {
    (void)state;
    wefft_plan *plan = plan_with_limits(NULL, &SMALL, NULL);
    char *whole = describe(plan, WEFFT_DETAIL_PASSES);
    assert_non_null(strstr(whole, "bytes moved: 192\n"));
    char cut[] = "########";
    assert_int_equal(wefft_plan_describe(plan, WEFFT_DETAIL_PASSES, cut, 7), strlen(whole));
    assert_memory_equal(cut, "device\0#", sizeof cut);
    free(whole);
    wefft_plan_destroy(plan);
}

static void host_memory_and_messages_for_other_libraries(void **state) {
    (void)state;
    void *memory = NULL;
    assert_int_equal(wefft_alloc_host(NULL, 100, &memory), WEFFT_OK);
    assert_non_null(memory);
    memset(memory, 1, 100);
    wefft_free_host(NULL, memory);
    assert_int_equal(wefft_alloc_host(NULL, -1, &memory), WEFFT_ERROR_INVALID);
    assert_null(memory);
    wefft_set_last_error("100% of a cause");
    assert_string_equal(wefft_last_error(), "100% of a cause");
}

static void bad_targets(void **state) {
    (void)state;
    wefft_device *target = NULL;
    const char *const unknown[] = {
        "cuda", "cuda:0", "cuda:sm_", "cuda:sm_91", "cuda:sm_90x",    "opencl:0",
        "cpu",  "hip",    "hip:0",    "hip:gfx9",   "hip:gfx942:fast"};
    for (int i = 0; i < COUNT_OF(unknown); i++)
        assert_invalid(wefft_device_open_target(unknown[i], &target), "is unknown");
}

static void every_target_compiles(void **state) {
    (void)state;
    const char *const names[] = {"cuda:sm_75", "cuda:sm_80",  "cuda:sm_86", "cuda:sm_89",
                                 "cuda:sm_90", "cuda:sm_100", "cuda:sm_120"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        wefft_device *target = open_target_or_skip(names[i]);
        assert_string_equal(wefft_device_name(target), names[i]);
        wefft_plan *plan = plan_with_limits(target, &SMALL, NULL);
        char *text = describe(plan, WEFFT_DETAIL_SOURCE);
        assert_non_null(strstr(text, "__global__"));
        free(text);
        wefft_plan_destroy(plan);
        wefft_device_close(target);
    }
}

static void a_target_cannot_run(void **state) {
    (void)state;
    wefft_device *target = open_target_or_skip("cuda:sm_90");
    wefft_problem problem = {WEFFT_PROBLEM_INIT, .rank = 1, .shape = {WORKSPACE_LENGTH}};
    wefft_plan *plan = plan_with_limits(target, &problem, TINY_LIMITS);
    assert_true(wefft_plan_workspace_bytes(plan) > 0);
    wefft_buffer buffer;
    assert_fails(wefft_execute(plan, &(wefft_args){WEFFT_ARGS_INIT}), WEFFT_ERROR_UNSUPPORTED,
                 "compiling only");
    assert_fails(wefft_alloc(target, 8, &buffer), WEFFT_ERROR_UNSUPPORTED, "compiling only");
    assert_fails(wefft_wait(target, NULL), WEFFT_ERROR_UNSUPPORTED, "compiling only");
    wefft_plan_destroy(plan);
    wefft_device_close(target);
}

static void a_compile_error_carries_the_log(void **state) {
    (void)state;
    wefft_device *target = open_target_or_skip("cuda:sm_90");
    wf_launch launch = {.name = "broken", .source = "int value = undeclared_name;"};
    wf_kernel *kernel = NULL;
    assert_fails(target->gpu->driver->compile(target->gpu, &launch, NULL, &kernel),
                 WEFFT_ERROR_COMPILE, "undeclared_name");
    wefft_device_close(target);
}

static void an_unknown_card_gets_ptx(void **state) {
    (void)state;
    wefft_device_close(open_target_or_skip("cuda:sm_80"));
    wf_nvrtc compiler;
    assert_fails(wf_nvrtc_find(20, INT_MAX, &compiler), WEFFT_ERROR_NO_DEVICE,
                 "no longer compiles for sm_20");
    assert_fails(wf_nvrtc_find(80, 10, &compiler), WEFFT_ERROR_NO_DEVICE,
                 "too new for a CUDA 10 driver");
    assert_ok(wf_nvrtc_find(81, INT_MAX, &compiler));
    char *image = NULL;
    size_t bytes = 0;
    assert_ok(wf_nvrtc_compile(&compiler, "empty", "__global__ void empty() {}", &image, &bytes));
    assert_non_null(strstr(image, ".target sm_80"));
    free(image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_names),
        cmocka_unit_test(missing_devices_are_errors),
        cmocka_unit_test(auto_opens_a_device_whose_name_opens_it_again),
        cmocka_unit_test(cpu_options),
        cmocka_unit_test(descriptions_are_cut_like_snprintf),
        cmocka_unit_test(host_memory_and_messages_for_other_libraries),
        cmocka_unit_test(bad_targets),
        cmocka_unit_test(every_target_compiles),
        cmocka_unit_test(a_target_cannot_run),
        cmocka_unit_test(a_compile_error_carries_the_log),
        cmocka_unit_test(an_unknown_card_gets_ptx),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
