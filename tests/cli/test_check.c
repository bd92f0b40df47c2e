/* `wefft verify` can fail: each kind of fault, added to a correct transform, is caught and named.
 */
#include "layout.h"
#include "problem_text.h"
#include "testing.h"
#include "verify/check.h"

#include <math.h>

/* Spoils a finished f32 transform on the CPU. `run` counts from 0. */
typedef void fault(const wefft_args *args, int run);

static fault *present_fault;
static int runs_done;
static int64_t output_scalars;

static float *floats(wefft_buffer buffer) {
    return (float *)((char *)buffer.handle + buffer.offset);
}

static wefft_status faulty_execute(const wefft_plan *plan, const wefft_args *args) {
    wefft_status status = wefft_execute(plan, args);
    if (present_fault != NULL)
        present_fault(args, runs_done++);
    return status;
}

static check_result check_with(const char *word, fault *spoil) {
    wefft_problem problem;
    message error;
    assert_true(problem_parse(word, &problem, &error));
    output_scalars = layout_of(&problem, SIDE_OUTPUT).span;
    present_fault = spoil;
    runs_done = 0;
    return check_problem(NULL, &problem, &(check_options){.execute = faulty_execute});
}

static void assert_caught(const char *word, fault *spoil, const char *cause) {
    assert_true(check_with(word, NULL).passed);
    check_result result = check_with(word, spoil);
    assert_false(result.passed);
    assert_mentions(result.cause.text, cause);
}

/* Ten roundoffs, where the bound is five. */
static void inflate_all(const wefft_args *args, int run) {
    (void)run;
    for (int64_t i = 0; i < output_scalars; i++)
        floats(args->out)[i] *= 1 + 10 * 0x1p-24F;
}

static void nudge_one(const wefft_args *args, int run) {
    (void)run;
    floats(args->out)[2 * (3 * 1024 + 5) + 1] += 2e-4F;
}

static void conjugate(const wefft_args *args, int run) {
    (void)run;
    for (int64_t i = 1; i < output_scalars; i += 2)
        floats(args->out)[i] *= -1;
}

static void lose_last(const wefft_args *args, int run) {
    (void)run;
    floats(args->out)[output_scalars - 1] = NAN;
}

static void wrong_values_are_caught(void **state) {
    (void)state;
    assert_caught("c2c:f32:1024", inflate_all, "times its bound");
    assert_true(check_with("c2c:f32:1024", inflate_all).ratios.largest < 1);
    assert_caught("c2c:f32:3", conjugate, "times its bound");
    assert_caught("r2c:f32:6x8", lose_last, "out[5,4].im is nan");
    assert_caught("c2c:f32:1024,batch=64", nudge_one, "out[3,5].im");
    assert_true(check_with("c2c:f32:1024,batch=64", nudge_one).ratios.l2 < 1);
}

static void write_before(const wefft_args *args, int run) {
    (void)run;
    floats(args->out)[-1] = 0;
}

static void write_after(const wefft_args *args, int run) {
    (void)run;
    floats(args->out)[output_scalars] = 0;
}

static void copy_gap(const wefft_args *args, int run) {
    (void)run;
    memcpy(floats(args->out) + 2, floats(args->in) + 2, sizeof(float));
}

static void write_input(const wefft_args *args, int run) {
    (void)run;
    floats(args->in)[3] = 7;
}

static void write_after_workspace(const wefft_args *args, int run) {
    (void)run;
    if (args->workspace.handle != NULL)
        floats(args->workspace)[args->workspace_bytes / 4] = 0;
}

static void stray_writes_are_caught(void **state) {
    (void)state;
    assert_caught("c2c:f32:12", write_before, "a guard was overwritten: scalar -1 of `out`");
    assert_caught("c2c:f32:12,inplace", write_after, "a guard was overwritten: scalar 24 of `in`");
    assert_caught("c2c:f32:12,stride=2", copy_gap, "a guard was overwritten: scalar 2 of `out`");
    assert_caught("c2r:f32:12", write_input, "the input was changed: scalar 3");
    assert_true(check_with("c2r:f32:12,overwrite", write_input).passed);
    /* A prime whose convolution is too long for one tile, so that it needs a workspace. */
    assert_caught("c2c:f32:300007", write_after_workspace, "of `workspace`");
}

static void flip_a_bit_late(const wefft_args *args, int run) {
    if (run == 2)
        floats(args->out)[7] = nextafterf(floats(args->out)[7], 0);
}

static void repeat_first_result(const wefft_args *args, int run) {
    static float first[512];
    if (run == 0)
        memcpy(first, floats(args->out), sizeof first);
    memcpy(floats(args->out), first, sizeof first);
}

static void need_alignment(const wefft_args *args, int run) {
    if ((uintptr_t)floats(args->in) % 16 != 0 || (uintptr_t)floats(args->out) % 16 != 0)
        conjugate(args, run);
}

static void faults_of_later_runs_are_caught(void **state) {
    (void)state;
    assert_caught("c2c:f32:256", flip_a_bit_late, "other bits");
    assert_caught("c2c:f32:256", repeat_first_result, "times its bound");
    assert_caught("c2c:f32:16", need_alignment, "times its bound");
}

static void spoil_a_twentieth(const wefft_args *args, int run) {
    (void)run;
    memset(floats(args->out) + output_scalars / 3, 0, (size_t)output_scalars / 20 * sizeof(float));
}

static void sampling_reaches_the_middle_and_the_end(void **state) {
    (void)state;
    assert_caught("c2c:f32:2048x2304", lose_last, "out[2047,2303].im");
    assert_false(check_with("c2c:f32:2048x2304", spoil_a_twentieth).passed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_values_are_caught),
        cmocka_unit_test(stray_writes_are_caught),
        cmocka_unit_test(faults_of_later_runs_are_caught),
        cmocka_unit_test(sampling_reaches_the_middle_and_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
