/* The rules of execution on the device that the command line names: buffers and workspace. */
#include "api/check.h"
#include "api/sample.h"

#include <pthread.h>
#include <stdlib.h>

enum { GUARD_BYTES = 512 };

static wefft_device *device;
static sample simple, simple_in_place, prime;

static wefft_plan *plan_with_flags(const sample *data, uint32_t flags) {
    wefft_problem problem = data->problem;
    problem.flags |= flags;
    return plan_with_limits(device, &problem, TINY_LIMITS);
}

static void memory_helpers(void **state) {
    (void)state;
    wefft_buffer buffer;
    char text[] = "........";
    assert_invalid(wefft_alloc(device, -1, &buffer), "bytes is -1");
    assert_fails(wefft_alloc(device, INT64_C(1) << 60, &buffer), WEFFT_ERROR_OUT_OF_MEMORY,
                 "1152921504606846976 bytes");
    assert_null(buffer.handle);
    assert_invalid(wefft_upload(device, buffer, text, 8), "`to` is missing");
    assert_ok(wefft_alloc(device, 0, &buffer));
    wefft_free(device, buffer);

    assert_ok(wefft_alloc(device, 8, &buffer));
    assert_invalid(wefft_download(device, NULL, buffer, 8), "`to` is NULL");
    assert_ok(wefft_upload(device, buffer, "abcdefgh", 8));
    assert_ok(wefft_upload(device, (wefft_buffer){buffer.handle, 3}, "XY", 2));
    assert_ok(wefft_download(device, text, (wefft_buffer){buffer.handle, 1}, 6));
    assert_string_equal(text, "bcXYfg..");
    wefft_free(device, buffer);
}

/* Executes with one field of the run's arguments changed. */
#define assert_refused(field, value, words)                                                        \
    do {                                                                                           \
        wefft_args changed = run.args;                                                             \
        changed.field = (value);                                                                   \
        assert_invalid(wefft_execute(plan, &changed), words);                                      \
        assert_true(trial_is_untouched(&run));                                                     \
    } while (0)

static void bad_arguments_touch_nothing(void **state) {
    (void)state;
    wefft_plan *plan = plan_with_flags(&simple, 0);
    trial run = trial_create(device, &simple, 0, 8);
    assert_invalid(wefft_execute(plan, NULL), "args is NULL");
    assert_refused(size, 0, "WEFFT_ARGS_INIT");
    assert_refused(in.handle, NULL, "args.in is missing");
    assert_refused(out.handle, NULL, "args.out is missing");
    assert_refused(out, run.args.in, "lacks WEFFT_IN_PLACE");
    assert_refused(in.offset, 6, "args.in is misaligned");
    assert_refused(out.offset, 1, "args.out is misaligned");
    assert_refused(in_imag, run.args.in, "args.in_imag is set");
    assert_refused(wait_count, -1, "args.wait_count");
    assert_refused(wait_count, 1, "args.wait_");
    if (strncmp(wefft_device_name(device), "opencl", strlen("opencl")) != 0)
        assert_refused(done_event, &(void *){NULL}, "events are for OpenCL");
    trial_destroy(&run);
    wefft_plan_destroy(plan);
}

static void split_arrays_need_their_own_imaginary_parts(void **state) {
    (void)state;
    wefft_plan *plan = plan_with_flags(&simple, WEFFT_SPLIT_OUTPUT);
    trial run = trial_create(device, &simple, 0, 0);
    assert_refused(out_imag.handle, NULL, "args.out_imag is missing");
    assert_refused(out_imag, run.args.out, "args.out starts at the same place as args.out_imag");
    assert_refused(out_imag, run.args.in, "lacks WEFFT_IN_PLACE");
    trial_destroy(&run);
    wefft_plan_destroy(plan);
}

static void in_place_output_is_the_input_or_empty(void **state) {
    (void)state;
    wefft_plan *plan = plan_with_flags(&simple_in_place, 0);
    trial run = trial_create(device, &simple_in_place, 0, 8);
    assert_refused(out.offset, 0, "the plan is in place");
    assert_ok(wefft_execute(plan, &run.args));
    assert_true(trial_is_right(&run));
    trial_load(&run);
    assert_ok(wefft_execute(
        plan, &(wefft_args){.size = offsetof(wefft_args, out), .in = run.args.in, .out = {&run}}));
    assert_true(trial_is_right(&run));
    trial_destroy(&run);
    wefft_plan_destroy(plan);
}

static void scalar_alignment_is_enough(void **state) {
    (void)state;
    wefft_plan *plan = plan_with_flags(&simple, 0);
    for (int scalars = 0; scalars < 4; scalars++) {
        trial run = trial_create(device, &simple, scalars, scalars * (int64_t)sizeof(float));
        assert_ok(wefft_execute(plan, &run.args));
        assert_true(trial_is_right(&run));
        trial_destroy(&run);
    }
    wefft_plan_destroy(plan);
}

static void an_empty_batch_needs_no_buffers(void **state) {
    (void)state;
    wefft_problem problem = {WEFFT_PROBLEM_INIT, .rank = 2, .batch_axes = 1, .shape = {0, 1009}};
    wefft_plan *plan = plan_with_limits(device, &problem, NULL);
    assert_int_equal(wefft_plan_passes(plan), 0);
    assert_int_equal(wefft_plan_workspace_bytes(plan), 0);
    assert_ok(wefft_execute(plan, &(wefft_args){WEFFT_ARGS_INIT}));
    wefft_plan_destroy(plan);
}

static void a_missing_or_short_workspace_is_refused(void **state) {
    (void)state;
    wefft_plan *plan = plan_with_flags(&prime, WEFFT_CALLER_WORKSPACE);
    trial run = trial_create(device, &prime, 0, 0);
    trial_add_workspace(&run, plan, 0);
    assert_refused(workspace.handle, NULL, "args.workspace is missing");
    assert_refused(workspace.handle, run.args.out.handle, "args.workspace ");
    assert_refused(workspace_bytes, run.args.workspace_bytes - 1, "args.workspace_bytes");
    trial_destroy(&run);
    wefft_plan_destroy(plan);
}

static void a_workspace_is_used_within_its_bounds_at_any_offset(void **state) {
    (void)state;
    wefft_plan *plan = plan_with_flags(&prime, 0);
    int64_t bytes = wefft_plan_workspace_bytes(plan);
    wefft_buffer whole;
    assert_ok(wefft_alloc(device, GUARD_BYTES + bytes + GUARD_BYTES, &whole));
    trial run = trial_create(device, &prime, 0, 0);
    for (int64_t offset = 0; offset < GUARD_BYTES; offset += 68) {
        fill_with_nan(device, whole, GUARD_BYTES + bytes + GUARD_BYTES);
        trial_load(&run);
        wefft_args args = run.args;
        args.workspace = (wefft_buffer){whole.handle, offset};
        args.workspace_bytes = bytes;
        assert_ok(wefft_execute(plan, &args));
        assert_true(trial_is_right(&run));
        assert_true(is_all_nan(device, whole, offset));
        assert_false(is_all_nan(device, args.workspace, bytes));
        assert_true(is_all_nan(device, (wefft_buffer){whole.handle, offset + bytes}, GUARD_BYTES));
    }
    trial_destroy(&run);
    wefft_free(device, whole);
    wefft_plan_destroy(plan);
}

static void *fail_differently(void *unused) {
    REQUIRE(wefft_execute(NULL, NULL) == WEFFT_ERROR_INVALID);
    return unused;
}

static void messages_belong_to_threads(void **state) {
    (void)state;
    pthread_t thread;
    wefft_status status = wefft_alloc(device, 1, NULL);
    REQUIRE(pthread_create(&thread, NULL, fail_differently, NULL) == 0);
    pthread_join(thread, NULL);
    assert_invalid(status, "buffer is NULL");
}

/* The last test: it closes the device. */
static void a_plan_keeps_its_device_open(void **state) {
    (void)state;
    wefft_plan *plan = plan_with_flags(&simple, 0);
    trial run = trial_create(device, &simple, 0, 0);
    wefft_device_close(device);
    assert_ok(wefft_execute(plan, &run.args));
    assert_true(trial_is_right(&run));
    trial_destroy(&run);
    wefft_plan_destroy(plan);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_helpers),
        cmocka_unit_test(bad_arguments_touch_nothing),
        cmocka_unit_test(split_arrays_need_their_own_imaginary_parts),
        cmocka_unit_test(in_place_output_is_the_input_or_empty),
        cmocka_unit_test(scalar_alignment_is_enough),
        cmocka_unit_test(an_empty_batch_needs_no_buffers),
        cmocka_unit_test(a_missing_or_short_workspace_is_refused),
        cmocka_unit_test(a_workspace_is_used_within_its_bounds_at_any_offset),
        cmocka_unit_test(messages_belong_to_threads),
        cmocka_unit_test(a_plan_keeps_its_device_open),
    };
    device = open_or_skip(argc > 1 ? argv[1] : "cpu");
    simple = sample_create(12, 20, 0);
    simple_in_place = sample_create(12, 20, WEFFT_IN_PLACE);
    prime = sample_create(WORKSPACE_LENGTH, 3, 0);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    sample_destroy(&simple);
    sample_destroy(&simple_in_place);
    sample_destroy(&prime);
    return failures;
}
