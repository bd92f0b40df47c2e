/* Bad problems are refused with a message that names the cause, and odd but valid ones pass. */
#include "api/check.h"
#include "api/limit_overrides.h"
#include "api/validate.h"

#include <math.h>
#include <stdlib.h>

#define PROBLEM(...) (&(wefft_problem){WEFFT_PROBLEM_INIT, __VA_ARGS__})
#define LINE(...) PROBLEM(.rank = 1, .shape = {8}, __VA_ARGS__)
#define TWO_TO(power) (INT64_C(1) << (power))

static wefft_status try_planning(const wefft_problem *problem) {
    static char not_a_plan;
    wefft_plan *plan = (wefft_plan *)&not_a_plan;
    wefft_status status = wefft_plan_create(NULL, problem, &plan);
    assert_int_equal(plan != NULL, status == WEFFT_OK);
    wefft_plan_destroy(plan);
    return status;
}

typedef struct validation {
    wf_problem problem;
    wf_span in_span, out_span;
} validation;

static validation validated(const wefft_problem *problem) {
    wf_request request = {0};
    assert_ok(wf_read_problem(NULL, problem, &request));
    return (validation){request.recipe.stages[0], request.in_span, request.out_span};
}

static void null_arguments(void **state) {
    (void)state;
    assert_invalid(try_planning(NULL), "problem is NULL");
    assert_invalid(wefft_plan_create(NULL, LINE(.scale = 1), NULL), "plan is NULL");
    assert_invalid(wefft_execute(NULL, &(wefft_args){WEFFT_ARGS_INIT}), "plan is NULL");
}

static void size_tags(void **state) {
    (void)state;
    struct {
        wefft_problem problem;
        int64_t future;
    } grown = {{.rank = 1, .shape = {8}, .scale = 3}, 0};
    assert_invalid(try_planning(&grown.problem), "WEFFT_PROBLEM_INIT");
    grown.problem.size = SIZE_MAX;
    assert_invalid(try_planning(&grown.problem), "problem.size");

    grown.problem.size = offsetof(wefft_problem, scale);
    assert_true(validated(&grown.problem).problem.scale == 1);
    grown.problem.size = sizeof grown;
    assert_true(validated(&grown.problem).problem.scale == 3);
    grown.future = 1;
    assert_fails(try_planning(&grown.problem), WEFFT_ERROR_UNSUPPORTED, "does not know");
}

static void bad_choices(void **state) {
    (void)state;
    assert_invalid(try_planning(LINE(.kind = (wefft_kind)6)), "problem.kind is 6");
    assert_invalid(try_planning(LINE(.kind = (wefft_kind)-1)), "problem.kind is -1");
    assert_invalid(try_planning(LINE(.precision = (wefft_precision)4)), "problem.precision");
    assert_invalid(try_planning(LINE(.direction = (wefft_direction)2)), "problem.direction");
    assert_invalid(try_planning(LINE(.flags = 1 << 20)), "unknown bits 0x100000");
    assert_invalid(try_planning(LINE(.kind = WEFFT_R2C, .flags = WEFFT_SPLIT_INPUT)), "is real");
    assert_invalid(try_planning(LINE(.kind = WEFFT_C2R, .flags = WEFFT_SPLIT_OUTPUT)), "is real");
    assert_invalid(try_planning(LINE(.scale = NAN)), "problem.scale");
    assert_invalid(try_planning(LINE(.scale = -INFINITY)), "problem.scale");
    assert_invalid(try_planning(LINE(.scale = 1e300)), "problem.scale");
    assert_ok(try_planning(LINE(.scale = 1e300, .precision = WEFFT_F64)));
    assert_invalid(try_planning(LINE(.scale = -1e-42)), "problem.scale is too small");
    assert_ok(try_planning(LINE(.scale = 1e-300, .precision = WEFFT_F64)));
    assert_invalid(try_planning(LINE(.r2r_kinds = {WEFFT_DCT2})), "kind is not WEFFT_R2R");
}

static void bad_shapes(void **state) {
    (void)state;
    assert_invalid(try_planning(PROBLEM(.rank = 0)), "problem.rank is 0");
    assert_invalid(try_planning(PROBLEM(.rank = WEFFT_MAX_RANK + 1)), "problem.rank is 17");
    assert_invalid(try_planning(PROBLEM(.rank = 2, .shape = {4, 0})), "problem.shape[1] is 0");
    assert_invalid(try_planning(PROBLEM(.rank = 1, .shape = {-5})), "problem.shape[0] is -5");
    assert_invalid(try_planning(PROBLEM(.rank = 2, .batch_axes = 1, .shape = {-1, 4})), "negative");
    assert_invalid(try_planning(LINE(.batch_axes = 1)), "no axis to transform");
    assert_invalid(try_planning(LINE(.batch_axes = 2)), "beyond rank 1");
    assert_fails(try_planning(PROBLEM(.rank = 9, .shape = {2, 2, 2, 2, 2, 2, 2, 2, 2})),
                 WEFFT_ERROR_UNSUPPORTED, "9 transformed axes");
}

static void overflow(void **state) {
    (void)state;
    assert_invalid(try_planning(PROBLEM(.rank = 1, .shape = {INT64_MAX})), "overflow");
    assert_invalid(try_planning(PROBLEM(.rank = 2, .shape = {TWO_TO(32), TWO_TO(32)})), "overflow");
    assert_invalid(try_planning(PROBLEM(.rank = 2, .shape = {TWO_TO(24), TWO_TO(24) + 1})),
                   "overflow");
    assert_invalid(try_planning(LINE(.in_strides = {INT64_MIN})), "in_strides overflow");
    assert_invalid(try_planning(LINE(.out_strides = {INT64_MAX / 4})), "out_strides overflow");
    assert_invalid(
        try_planning(PROBLEM(.rank = 2, .shape = {2, 2}, .in_strides = {TWO_TO(47), -TWO_TO(47)})),
        "overflow");
    validation largest = validated(PROBLEM(.rank = 2, .shape = {TWO_TO(24), TWO_TO(24)}));
    assert_int_equal(largest.out_span.end, 8 * WF_MAX_ELEMENTS);
}

static void defaults(void **state) {
    (void)state;
    wf_problem padded = validated(PROBLEM(.kind = WEFFT_R2C, .flags = WEFFT_IN_PLACE, .rank = 3,
                                          .shape = {60, 84, 100}))
                            .problem;
    assert_int_equal(padded.sign, -1);
    assert_int_equal(padded.axes[0].in_stride, 84 * 102);
    assert_int_equal(padded.axes[0].out_stride, 84 * 51);

    wf_problem batch_last =
        validated(PROBLEM(.kind = WEFFT_C2R, .rank = 3, .batch_axes = 4, .shape = {4, 7, 3}))
            .problem;
    assert_int_equal(batch_last.sign, 1);
    assert_true(!batch_last.axes[0].halved && batch_last.axes[1].halved &&
                !batch_last.axes[2].halved);
    assert_int_equal(batch_last.axes[0].in_stride, 4 * 3);
    assert_int_equal(batch_last.axes[0].out_stride, 7 * 3);

    wf_span reversed = validated(LINE(.in_strides = {-2})).in_span;
    assert_int_equal(reversed.begin, -14 * 8);
    assert_int_equal(reversed.end, 8);
}

static void overlap(void **state) {
    (void)state;
    assert_invalid(try_planning(PROBLEM(.rank = 2, .shape = {4, 4}, .out_strides = {3, 1})),
                   "out_strides make output elements overlap");
    assert_invalid(try_planning(PROBLEM(.rank = 2, .shape = {4, 4}, .out_strides = {0, 1})),
                   "overlap");
    assert_ok(try_planning(PROBLEM(.rank = 2, .shape = {2, 3}, .out_strides = {3, 2})));
    assert_ok(try_planning(PROBLEM(.rank = 2, .shape = {1, 4}, .out_strides = {INT64_MIN, 1})));
    /* Only the n/2+1 stored values need room. */
    assert_ok(try_planning(
        PROBLEM(.kind = WEFFT_R2C, .rank = 2, .shape = {4, 8}, .out_strides = {5, 1})));

    wefft_problem frames = {WEFFT_PROBLEM_INIT, .flags = WEFFT_OVERWRITE_INPUT,
                            .rank = 2,          .batch_axes = 1,
                            .shape = {4, 8},    .in_strides = {2, 1}};
    assert_false(validated(&frames).problem.may_overwrite_input);
    frames.flags = WEFFT_IN_PLACE;
    assert_invalid(try_planning(&frames), "in_strides make the input elements");
    assert_true(validated(LINE(.flags = WEFFT_OVERWRITE_INPUT)).problem.may_overwrite_input);
}

static void tangled_strides_end_the_search(void **state) {
    (void)state;
    assert_ok(wf_read_problem(
        NULL, PROBLEM(.rank = 2, .shape = {1000, 1000}, .out_strides = {1000, 1001}),
        &(wf_request){0}));
    assert_fails(try_planning(PROBLEM(.rank = 2, .shape = {TWO_TO(23), TWO_TO(23)},
                                      .out_strides = {TWO_TO(23), TWO_TO(23) + 1})),
                 WEFFT_ERROR_UNSUPPORTED, "too tangled");
}

enum { SMALL_RANK = 4, SMALL_EXTENT = 4, SMALL_STRIDE = 24 };

static bool overlaps_when_listed(const wf_array *layout) {
    enum { REACH = SMALL_RANK * SMALL_EXTENT * SMALL_STRIDE };
    bool seen[2 * REACH] = {false};
    for (int64_t element = 0;; element++) {
        int64_t place = REACH;
        int64_t rest = element;
        for (int axis = 0; axis < layout->rank; axis++) {
            place += rest % layout->extents[axis] * layout->strides[axis];
            rest /= layout->extents[axis];
        }
        if (rest > 0 || seen[place])
            return rest == 0;
        seen[place] = true;
    }
}

static void overlap_search_is_exact(void **state) {
    (void)state;
    enum { ROUNDS = 50000 };
    unsigned seed = 1;
    int overlapping = 0;
    for (int round = 0; round < ROUNDS; round++) {
        wf_array layout = {.rank = 1 + round % SMALL_RANK};
        for (int axis = 0; axis < layout.rank; axis++) {
            layout.extents[axis] = 1 + rand_r(&seed) % SMALL_EXTENT;
            layout.strides[axis] = rand_r(&seed) % (2 * SMALL_STRIDE + 1) - SMALL_STRIDE;
        }
        bool expected = overlaps_when_listed(&layout);
        assert_int_equal(wf_array_overlap(&layout), expected ? WF_OVERLAPPING : WF_DISJOINT);
        overlapping += expected;
    }
    assert_in_range(overlapping, ROUNDS / 10, ROUNDS / 2);
}

static void limits_only_shrink(void **state) {
    (void)state;
    wf_limits limits = {.tile_bytes = 4096, .max_prime = 13, .fp64 = true, .threads = 256};
    assert_ok(wf_shrink_limits("tile_bytes=512,threads=99999999999,fp64=0", &limits));
    assert_int_equal(limits.tile_bytes, 512);
    assert_int_equal(limits.threads, 256);
    assert_int_equal(limits.max_prime, 13);
    assert_false(limits.fp64);

    assert_invalid(wf_shrink_limits("tile=512", &limits), "unknown name \"tile\"");
    assert_invalid(wf_shrink_limits("tile_bytes=255", &limits), "at least 256");
    const char *const malformed[] = {"threads",    "threads=",   "threads=-1",
                                     "threads=8k", "threads,64", "threads=99999999999999999999"};
    for (int i = 0; i < COUNT_OF(malformed); i++)
        assert_invalid(wf_shrink_limits(malformed[i], &limits), "threads takes a whole number");
}

static void planning_reads_the_limits(void **state) {
    (void)state;
    setenv("WEFFT_LIMITS", "fp64=0", 1);
    assert_fails(try_planning(LINE(.precision = WEFFT_F64)), WEFFT_ERROR_UNSUPPORTED, "f64");
    assert_ok(try_planning(LINE(.precision = WEFFT_F32)));
    setenv("WEFFT_LIMITS", "speed=11", 1);
    assert_invalid(try_planning(LINE(.precision = WEFFT_F32)), "WEFFT_LIMITS");
    unsetenv("WEFFT_LIMITS");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_arguments),
        cmocka_unit_test(size_tags),
        cmocka_unit_test(bad_choices),
        cmocka_unit_test(bad_shapes),
        cmocka_unit_test(overflow),
        cmocka_unit_test(defaults),
        cmocka_unit_test(overlap),
        cmocka_unit_test(tangled_strides_end_the_search),
        cmocka_unit_test(overlap_search_is_exact),
        cmocka_unit_test(limits_only_shrink),
        cmocka_unit_test(planning_reads_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
