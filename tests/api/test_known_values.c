/* Transforms whose answers are known in closed form, and on which FFT libraries have gone wrong.
 * They run on the device that the command line names. */
#include "api/check.h"
#include "api/sample.h"

#include <float.h>
#include <math.h>

#define PROBLEM(...) (&(wefft_problem){WEFFT_PROBLEM_INIT, __VA_ARGS__})

static wefft_device *device;

/* `output` is uploaded first, so that gaps can be checked. */
static void transform_from(const wefft_problem *problem, const void *input, size_t input_bytes,
                           int64_t input_offset, void *output, size_t output_bytes) {
    wefft_plan *plan = plan_with_limits(device, problem, NULL);
    wefft_buffer in;
    wefft_buffer out;
    assert_ok(wefft_alloc(device, (int64_t)input_bytes, &in));
    assert_ok(wefft_alloc(device, (int64_t)output_bytes, &out));
    assert_ok(wefft_upload(device, in, input, (int64_t)input_bytes));
    assert_ok(wefft_upload(device, out, output, (int64_t)output_bytes));
    wefft_args args = {WEFFT_ARGS_INIT, .in = {in.handle, in.offset + input_offset}, .out = out};
    assert_ok(wefft_execute(plan, &args));
    assert_ok(wefft_download(device, output, out, (int64_t)output_bytes));
    wefft_free(device, in);
    wefft_free(device, out);
    wefft_plan_destroy(plan);
}

static void transform(const wefft_problem *problem, const void *input, size_t input_bytes,
                      void *output, size_t output_bytes) {
    transform_from(problem, input, input_bytes, 0, output, output_bytes);
}

/* To within two units in the last place of the largest value. */
static void assert_values(const float *values, const double *expected, int count) {
    double largest = 0;
    for (int i = 0; i < count; i++)
        largest = fmax(largest, fabs(expected[i]));
    for (int i = 0; i < count; i++)
        if (!(fabs(values[i] - expected[i]) <= 2 * FLT_EPSILON * largest))
            fail_msg("value %d is %.9g, not %.9g", i, values[i], expected[i]);
}

static void signs_and_scale(void **state) {
    (void)state;
    const float impulse[] = {0, 0, 1, 0, 0, 0, 0, 0};
    float output[8] = {0};
    transform(PROBLEM(.rank = 1, .shape = {4}), impulse, sizeof impulse, output, sizeof output);
    assert_values(output, (double[]){1, 0, 0, -1, -1, 0, 0, 1}, 8);
    transform(PROBLEM(.rank = 1, .shape = {4}, .direction = WEFFT_BACKWARD, .scale = 3), impulse,
              sizeof impulse, output, sizeof output);
    assert_values(output, (double[]){3, 0, 0, 3, -3, 0, 0, -3}, 8);
}

static void r2c_with_the_batch_innermost(void **state) {
    (void)state;
    const float input[] = {2, 7, 3, -21, -1, 11, 4, 1};
    float output[12] = {0};
    transform(PROBLEM(.kind = WEFFT_R2C, .rank = 2, .batch_axes = 1, .shape = {2, 4},
                      .in_strides = {1, 2}, .out_strides = {1, 2}),
              input, sizeof input, output, sizeof output);
    assert_values(output, (double[]){8, 0, -2, 0, 3, 1, -4, 22, -6, 0, 38, 0}, 12);
}

static void r2c_of_a_prefix_leaves_the_gaps(void **state) {
    (void)state;
    const float input[] = {0, 1, 2, 3, 4, 5, 6, 7};
    float output[] = {9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9};
    transform(PROBLEM(.kind = WEFFT_R2C, .rank = 1, .shape = {4}, .out_strides = {2}), input,
              sizeof input, output, sizeof output);
    assert_values(output, (double[]){6, 0, 9, 9, -2, 2, 9, 9, -2, 0, 9, 9}, 12);
}

static void c2r_ignores_the_imaginary_part_at_nyquist(void **state) {
    (void)state;
    const float input[] = {0, 0, 0, 1, 0, 2, 0, 3, 0, 4};
    float output[8] = {0};
    transform(PROBLEM(.kind = WEFFT_C2R, .rank = 1, .shape = {8}, .scale = 1.0 / 8), input,
              sizeof input, output, sizeof output);
    double outer = sqrt(0.5) + 0.5;
    double inner = sqrt(0.5) - 0.5;
    assert_values(output, (double[]){0, -outer, 0.5, -inner, 0, inner, -0.5, outer}, 8);
}

static void c2r_ignores_the_imaginary_part_at_zero(void **state) {
    (void)state;
    enum { LENGTH = 8192 };
    static const float input[LENGTH + 2] = {1, 100};
    static float output[LENGTH];
    transform(PROBLEM(.kind = WEFFT_C2R, .rank = 1, .shape = {LENGTH}), input, sizeof input, output,
              sizeof output);
    for (int i = 0; i < LENGTH; i++)
        assert_values(&output[i], (double[]){1}, 1);
}

static void a_unit_last_axis_is_the_halved_one(void **state) {
    (void)state;
    const float input[] = {0, 1, 2, 3};
    float output[8] = {0};
    transform(PROBLEM(.kind = WEFFT_R2C, .rank = 2, .shape = {4, 1}), input, sizeof input, output,
              sizeof output);
    assert_values(output, (double[]){6, 0, -2, 2, -2, 0, -2, -2}, 8);
}

static void unit_axes_may_have_any_stride(void **state) {
    (void)state;
    const float input[] = {1, 2, 3, 4};
    for (int unit = 0; unit < 2; unit++) {
        wefft_problem problem = {WEFFT_PROBLEM_INIT, .rank = 2, .shape = {2, 2},
                                 .in_strides = {1, 1}, .out_strides = {1, 1}};
        problem.shape[unit] = 1;
        problem.in_strides[unit] = INT64_MIN;
        problem.out_strides[unit] = INT64_MAX;
        float output[4] = {0};
        transform(&problem, input, sizeof input, output, sizeof output);
        assert_values(output, (double[]){4, 6, -2, -2}, 4);
    }
}

static void inputs_may_overlap(void **state) {
    (void)state;
    const float signal[] = {0, 1, 2, 3, 4, 5};
    float output[12] = {0};
    transform(PROBLEM(.kind = WEFFT_R2C, .rank = 2, .batch_axes = 1, .shape = {2, 4},
                      .in_strides = {2, 1}),
              signal, sizeof signal, output, sizeof output);
    assert_values(output, (double[]){6, 0, -2, 2, -2, 0, 14, 0, -2, 2, -2, 0}, 12);
}

static void batch_items_do_not_mix(void **state) {
    (void)state;
    enum { LENGTH = 11, ITEMS = 3, OUTPUTS = 2 * (LENGTH / 2 + 1) };
    const wefft_problem *problem =
        PROBLEM(.kind = WEFFT_R2C, .rank = 2, .batch_axes = 1, .shape = {ITEMS, LENGTH});
    float input[ITEMS][LENGTH] = {{1, 5, -2, 7}, {3, 3, 1}, {0, -4, 8, 1, 6}};
    float clean[ITEMS][OUTPUTS] = {{0}};
    float spoilt[ITEMS][OUTPUTS] = {{0}};
    transform(problem, input, sizeof input, clean, sizeof clean);
    input[1][4] = NAN;
    transform(problem, input, sizeof input, spoilt, sizeof spoilt);
    assert_true(isnan(spoilt[1][0]));
    assert_memory_equal(clean[0], spoilt[0], sizeof clean[0]);
    assert_memory_equal(clean[2], spoilt[2], sizeof clean[2]);
}

/* The slice starts at an odd number of doubles, where a pair of them is not aligned. */
static void r2c_of_the_second_slice(void **state) {
    (void)state;
    enum { SIDE = 35, POINTS = SIDE * SIDE * SIDE, BINS = SIDE * SIDE * (SIDE / 2 + 1) };
    static double input[2][POINTS], output[BINS][2];
    for (int i = 0; i < POINTS; i++)
        input[0][i] = NAN;
    input[1][1] = 1;
    transform_from(
        PROBLEM(.kind = WEFFT_R2C, .precision = WEFFT_F64, .rank = 3, .shape = {SIDE, SIDE, SIDE}),
        input, sizeof input, sizeof input[0], output, sizeof output);
    for (int i = 0; i < BINS; i++) {
        long double angle = 2 * acosl(-1) * (i % (SIDE / 2 + 1)) / SIDE;
        assert_true(hypotl(output[i][0] - cosl(angle), output[i][1] + sinl(angle)) <=
                    4 * DBL_EPSILON);
    }
}

/* The unscaled sum, 131072, is beyond f16. */
static void f16_is_scaled_before_it_is_narrowed(void **state) {
    (void)state;
    enum { SIDE = 64, POINTS = SIDE * SIDE * SIDE, F16_HALF = 0x3800, F16_MAGNITUDE = 0x7FFF };
    static uint16_t input[POINTS];
    static uint16_t output[SIDE * SIDE * (SIDE + 2)];
    for (int i = 0; i < POINTS; i++)
        input[i] = F16_HALF;
    transform(PROBLEM(.kind = WEFFT_R2C, .precision = WEFFT_F16, .rank = 3,
                      .shape = {SIDE, SIDE, SIDE}, .scale = 1.0 / POINTS),
              input, sizeof input, output, sizeof output);
    assert_int_equal(output[0], F16_HALF);
    for (int i = 1; i < COUNT_OF(output); i++)
        assert_int_equal(output[i] & F16_MAGNITUDE, 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signs_and_scale),
        cmocka_unit_test(r2c_with_the_batch_innermost),
        cmocka_unit_test(r2c_of_a_prefix_leaves_the_gaps),
        cmocka_unit_test(c2r_ignores_the_imaginary_part_at_nyquist),
        cmocka_unit_test(c2r_ignores_the_imaginary_part_at_zero),
        cmocka_unit_test(a_unit_last_axis_is_the_halved_one),
        cmocka_unit_test(unit_axes_may_have_any_stride),
        cmocka_unit_test(inputs_may_overlap),
        cmocka_unit_test(batch_items_do_not_mix),
        cmocka_unit_test(r2c_of_the_second_slice),
        cmocka_unit_test(f16_is_scaled_before_it_is_narrowed),
    };
    device = open_or_skip(argc > 1 ? argv[1] : "cpu");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    wefft_device_close(device);
    return failures;
}
