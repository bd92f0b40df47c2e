/* What the engine owes to ops: each point is seen once, and sums are accurate and repeatable. */
#include "api/check.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <wefft/op.h>

/* Counts its visits, checks its indices against its offset, and sums the energy. */
WEFFT_DEFINE_CODE(census, 1, 0, 3, integers[0][offset] += 1; sum[0] += 1;
                  sum[1] += offset != (index[0] * setting[1] + index[1]) * setting[2] + index[2];
                  sum[2] += re * re + im * im;)

WEFFT_DEFINE_CODE(halve, 0, 0, 0, re /= 2; im /= 2;)

typedef struct trial {
    wefft_kind kind;
    uint32_t batch_axes;
    int64_t shape[3];
} trial;

/* Widths that leave lanes overlapping, lanes inside lines, folds, and passes without a DFT. */
static const trial TRIALS[] = {
    {WEFFT_C2C, 0, {9, 7, 13}},     {WEFFT_C2C, 3, {1, 3, 1100}},   {WEFFT_C2C, 5, {2, 60, 37}},
    {WEFFT_C2C, 3, {1, 1, 360000}}, {WEFFT_C2C, 3, {1, 5, 1009}},   {WEFFT_C2C, 7, {33, 65, 129}},
    {WEFFT_R2C, 0, {60, 84, 100}},  {WEFFT_R2C, 3, {1, 3, 2250}},   {WEFFT_R2C, 3, {1, 11, 204}},
    {WEFFT_R2C, 3, {1, 1, 600000}}, {WEFFT_R2C, 3, {1, 2, 300007}}, {WEFFT_C2R, 0, {45, 50, 75}},
    {WEFFT_C2R, 3, {1, 2, 4096}},   {WEFFT_R2C2R, 0, {52, 52, 52}}, {WEFFT_R2C2R, 3, {1, 70, 1000}},
    {WEFFT_C2C2C, 1, {30, 27, 110}}};

typedef struct outcome {
    double sums[3];
    double energy; /* of the output, added up in long double */
    int64_t points;
} outcome;

static long double scalar_at(const void *array, wefft_precision precision, int64_t i) {
    return precision == WEFFT_F64 ? ((const double *)array)[i] : ((const float *)array)[i];
}

static void *make_input(wefft_precision precision, int64_t count) {
    void *input = malloc((size_t)count * sizeof(double));
    assert_non_null(input);
    for (int64_t i = 0; i < count; i++) {
        double value = (double)(i * i % 10007) / 10007 - 0.5;
        if (precision == WEFFT_F64)
            ((double *)input)[i] = value;
        else
            ((float *)input)[i] = (float)value;
    }
    return input;
}

static wefft_plan *plan_census(const trial *tried, wefft_precision precision, int threads,
                               int64_t row) {
    const int64_t *shape = tried->shape;
    wefft_op op = {WEFFT_OP_INIT, .place = WEFFT_AT_STORE, .code = &census,
                   .strides = {shape[1] * row, row, 1}, .settings = {0, shape[1], row}};
    wefft_op ops[] = {{WEFFT_OP_INIT, .place = WEFFT_AT_SPECTRUM, .code = &halve}, op};
    bool round_trip = tried->kind >= WEFFT_C2C2C;
    wefft_problem problem = {WEFFT_PROBLEM_INIT,
                             .kind = tried->kind,
                             .precision = precision,
                             .rank = 3,
                             .batch_axes = tried->batch_axes,
                             .shape = {shape[0], shape[1], shape[2]},
                             .scale = 1e-3,
                             .ops = ops + !round_trip,
                             .op_count = 1 + round_trip};
    wefft_device *device;
    wefft_plan *plan;
    assert_ok(wefft_device_open_cpu(
        &(wefft_cpu_options){WEFFT_CPU_OPTIONS_INIT, .threads = threads}, &device));
    assert_ok(wefft_plan_create(device, &problem, &plan));
    wefft_device_close(device);
    return plan;
}

static outcome take_census(const trial *tried, wefft_precision precision, int threads) {
    const int64_t *shape = tried->shape;
    int64_t row = tried->kind == WEFFT_R2C ? shape[2] / 2 + 1 : shape[2];
    int64_t scalars = 2 * shape[0] * shape[1] * shape[2];
    outcome result = {.points = shape[0] * shape[1] * row};
    void *input = make_input(precision, scalars), *output = calloc((size_t)scalars, sizeof(double));
    int *visits = calloc((size_t)result.points, sizeof *visits);
    double sums[3];

    wefft_plan *plan = plan_census(tried, precision, threads, row);
    assert_ok(wefft_execute(plan, &(wefft_args){WEFFT_ARGS_INIT, .in = {.handle = input},
                                                .out = {.handle = output},
                                                .arrays = &(wefft_buffer){.handle = visits},
                                                .array_count = 1, .sums = {.handle = sums}}));
    wefft_plan_destroy(plan);

    for (int64_t i = 0; i < result.points; i++)
        if (visits[i] != 1)
            fail_msg("trial %d: point %d was seen %d times", (int)(tried - TRIALS), (int)i,
                     visits[i]);
    long double energy = 0;
    for (int64_t i = 0; i < scalars; i++)
        energy += scalar_at(output, precision, i) * scalar_at(output, precision, i);
    result.energy = (double)energy;
    for (int i = 0; i < 3; i++)
        result.sums[i] = (double)scalar_at(sums, precision, i);
    free(input);
    free(output);
    free(visits);
    return result;
}

static void each_point_counts_once_and_accurately(void **state) {
    (void)state;
    for (int i = 0; i < 2 * COUNT_OF(TRIALS); i++) {
        outcome seen = take_census(&TRIALS[i / 2], i % 2 ? WEFFT_F64 : WEFFT_F32, 1);
        assert_int_equal(seen.sums[0], seen.points);
        assert_true(seen.sums[1] == 0);
        assert_true(fabs(seen.sums[2] / seen.energy - 1) < (i % 2 ? 4e-15 : 3e-7));
    }
}

static void sums_do_not_depend_on_the_threads(void **state) {
    (void)state;
    for (int i = 0; i < COUNT_OF(TRIALS); i++) {
        outcome serial = take_census(&TRIALS[i], WEFFT_F64, 1);
        for (int threads = 2; threads <= 7; threads += 5) {
            outcome shared = take_census(&TRIALS[i], WEFFT_F64, threads);
            assert_memory_equal(shared.sums, serial.sums, sizeof serial.sums);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_point_counts_once_and_accurately),
                                       cmocka_unit_test(sums_do_not_depend_on_the_threads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
