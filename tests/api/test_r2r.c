/* What WEFFT_R2R refuses, what its plans cost, and its conventions. `wefft verify` does the rest.
 */
#include "api/check.h"

#include <math.h>
#include <stdbool.h>

#define R2R(...) (&(wefft_problem){WEFFT_PROBLEM_INIT, .kind = WEFFT_R2R, __VA_ARGS__})

static wefft_status try_plan(const wefft_problem *problem) {
    wefft_plan *plan = NULL;
    wefft_status status = wefft_plan_create(NULL, problem, &plan);
    assert_int_equal(plan != NULL, status == WEFFT_OK);
    wefft_plan_destroy(plan);
    return status;
}

static void bad_problems_name_their_cause(void **state) {
    (void)state;
    assert_invalid(try_plan(R2R(.rank = 2, .shape = {4, 4}, .r2r_kinds = {WEFFT_DCT2})),
                   "r2r_kinds[1] is 0");
    assert_invalid(try_plan(R2R(.rank = 1, .shape = {4}, .r2r_kinds = {WEFFT_DST4 + 1})),
                   "r2r_kinds[0] is 9");
    assert_invalid(try_plan(R2R(.rank = 2, .batch_axes = 1, .shape = {0, 4})), "r2r_kinds[1] is 0");
    assert_invalid(try_plan(R2R(.rank = 1, .shape = {1}, .r2r_kinds = {WEFFT_DCT1})),
                   "DCT-I needs a length of at least 2");
    assert_invalid(try_plan(R2R(.direction = WEFFT_BACKWARD, .rank = 1, .shape = {4},
                                .r2r_kinds = {WEFFT_DCT2})),
                   "inverse kind");
    assert_fails(try_plan(R2R(.rank = 1, .shape = {1 << 30}, .r2r_kinds = {WEFFT_DCT2})),
                 WEFFT_ERROR_UNSUPPORTED, "longest DCT or DST");
    for (wefft_precision half = WEFFT_F16; half <= WEFFT_BF16; half++)
        assert_fails(
            try_plan(R2R(.precision = half, .rank = 1, .shape = {4}, .r2r_kinds = {WEFFT_DCT2})),
            WEFFT_ERROR_UNSUPPORTED, "needs f32 or f64");
}

static void the_kind_of_a_batch_axis_is_ignored(void **state) {
    (void)state;
    assert_ok(
        try_plan(R2R(.rank = 2, .batch_axes = 1, .shape = {3, 4}, .r2r_kinds = {99, WEFFT_DCT2})));
}

static void assert_cost(const wefft_problem *problem, int passes, bool has_workspace) {
    wefft_plan *plan = NULL;
    assert_ok(wefft_plan_create(NULL, problem, &plan));
    assert_int_equal(wefft_plan_passes(plan), passes);
    assert_int_equal(wefft_plan_workspace_bytes(plan) > 0, has_workspace);
    wefft_plan_destroy(plan);
}

static void only_moved_lines_go_through_the_workspace(void **state) {
    (void)state;
    wefft_problem *cube = R2R(.rank = 3, .shape = {12, 1, 16}, .flags = WEFFT_IN_PLACE,
                              .r2r_kinds = {WEFFT_DST3, WEFFT_DCT4, WEFFT_DCT2});
    assert_cost(cube, 2, false);
    memcpy(cube->out_strides, (int64_t[]){1, 1, 12}, 3 * sizeof(int64_t));
    assert_cost(cube, 2, true);
    cube->batch_axes = 1;
    assert_cost(cube, 2, true);
    cube->flags = 0;
    assert_cost(cube, 1, false);
}

/* scipy.fft.dct and dst of (1, 2, 4). */
static void the_sums_are_those_of_scipy(void **state) {
    (void)state;
    const double expected[][3] = {
        [WEFFT_DCT1] = {9, -3, 1},
        [WEFFT_DCT2] = {14, -5.196152422706632, 1},
        [WEFFT_DCT3] = {8.464101615137755, -7, 1.535898384862245},
        [WEFFT_DCT4] = {6.830831138144493, -7.071067811865476, 5.416617575771397},
        [WEFFT_DST1] = {11.07106781186548, -6, 3.071067811865476},
        [WEFFT_DST2] = {9, -5.196152422706632, 6},
        [WEFFT_DST3] = {8.464101615137753, -2, 1.535898384862246},
        [WEFFT_DST4] = {11.07347182526378, -1.414213562373095, 1.173976888652112},
    };
    for (wefft_r2r_kind kind = WEFFT_DCT1; kind <= WEFFT_DST4; kind++) {
        double line[] = {1, 2, 4};
        wefft_plan *plan = NULL;
        assert_ok(wefft_plan_create(NULL,
                                    R2R(.precision = WEFFT_F64, .flags = WEFFT_IN_PLACE, .rank = 1,
                                        .shape = {3}, .r2r_kinds = {kind}),
                                    &plan));
        assert_ok(wefft_execute(plan, &(wefft_args){WEFFT_ARGS_INIT, .in = {line, 0}}));
        wefft_plan_destroy(plan);
        for (int k = 0; k < 3; k++)
            assert_true(fabs(line[k] - expected[kind][k]) < 1e-14);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_problems_name_their_cause),
        cmocka_unit_test(the_kind_of_a_batch_axis_is_ignored),
        cmocka_unit_test(only_moved_lines_go_through_the_workspace),
        cmocka_unit_test(the_sums_are_those_of_scipy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
