/* PROBLEM words mean what docs/cli.md says, and every problem has one. */
#include "layout.h"
#include "problem_text.h"
#include "testing.h"
#include "verify/generate.h"

static wefft_problem parsed(const char *word) {
    wefft_problem problem;
    message error;
    if (!problem_parse(word, &problem, &error))
        fail_msg("%s", error.text);
    return problem;
}

static void assert_same(const wefft_problem *a, const wefft_problem *b) {
    assert_int_equal(a->size, b->size);
    assert_int_equal(a->kind, b->kind);
    assert_int_equal(a->precision, b->precision);
    assert_int_equal(a->direction, b->direction);
    assert_int_equal(a->flags, b->flags);
    assert_int_equal(a->rank, b->rank);
    assert_int_equal(a->batch_axes, b->batch_axes);
    assert_memory_equal(a->shape, b->shape, sizeof a->shape);
    assert_memory_equal(a->in_strides, b->in_strides, sizeof a->in_strides);
    assert_memory_equal(a->out_strides, b->out_strides, sizeof a->out_strides);
    assert_true(a->scale == b->scale);
    assert_memory_equal(a->r2r_kinds, b->r2r_kinds, sizeof a->r2r_kinds);
}

static void words_have_their_meaning(void **state) {
    (void)state;
    const struct {
        const char *word;
        wefft_problem problem;
    } cases[] = {
        {"r2c:f32:84x84x72",
         {WEFFT_PROBLEM_INIT, .kind = WEFFT_R2C, .rank = 3, .shape = {84, 84, 72}}},
        {"c2c:f64:1024,stride=256,batch=256",
         {WEFFT_PROBLEM_INIT, .precision = WEFFT_F64, .rank = 2, .batch_axes = 1,
          .shape = {256, 1024}, .in_strides = {1, 256}, .out_strides = {1, 256}}},
        {"c2r:bf16:3x4x5,batch=2,axes=0+2,forward,scale=-0.5,split-in",
         {WEFFT_PROBLEM_INIT, .kind = WEFFT_C2R, .precision = WEFFT_BF16,
          .direction = WEFFT_FORWARD, .flags = WEFFT_SPLIT_INPUT, .rank = 4, .batch_axes = 5,
          .shape = {2, 3, 4, 5}, .scale = -0.5}},
        {"c2c:f16:3x4,backward,inplace,split,istrides=-4/1,ostrides=1/3",
         {WEFFT_PROBLEM_INIT, .precision = WEFFT_F16, .direction = WEFFT_BACKWARD,
          .flags = WEFFT_IN_PLACE | WEFFT_SPLIT_INPUT | WEFFT_SPLIT_OUTPUT, .rank = 2,
          .shape = {3, 4}, .in_strides = {-4, 1}, .out_strides = {1, 3}}},
        {"dct2:f32:3x4,batch=2",
         {WEFFT_PROBLEM_INIT, .kind = WEFFT_R2R, .rank = 3, .batch_axes = 1, .shape = {2, 3, 4},
          .r2r_kinds = {0, WEFFT_DCT2, WEFFT_DCT2}}},
        {"dst1+dct4:f32:3x4x5,axes=0+2",
         {WEFFT_PROBLEM_INIT, .kind = WEFFT_R2R, .rank = 3, .batch_axes = 2, .shape = {3, 4, 5},
          .r2r_kinds = {WEFFT_DST1, 0, WEFFT_DCT4}}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        wefft_problem problem = parsed(cases[i].word);
        assert_same(&problem, &cases[i].problem);
    }
}

static void assert_round_trip(const wefft_problem *problem) {
    wefft_problem again = parsed(problem_print(problem).text);
    assert_same(problem, &again);
}

static void every_problem_has_a_word(void **state) {
    (void)state;
    problem_range range = {
        .kinds = ~0U, .r2r_kinds = ~0U, .precisions = ~0U, .max_elements = 1 << 20};
    for (int number = 0; number < 5000; number++) {
        wefft_problem problem = random_problem(&range, 1, number);
        assert_round_trip(&problem);
    }
    wefft_problem longest = {WEFFT_PROBLEM_INIT,
                             .precision = WEFFT_BF16,
                             .direction = WEFFT_BACKWARD,
                             .flags = 27,
                             .rank = WEFFT_MAX_RANK,
                             .batch_axes = 2,
                             .scale = -1.2345678901234567e-123};
    for (int axis = 0; axis < WEFFT_MAX_RANK; axis++)
        longest.shape[axis] = longest.in_strides[axis] = longest.out_strides[axis] = INT64_MIN;
    assert_round_trip(&longest);
    assert_round_trip(&(wefft_problem){WEFFT_PROBLEM_INIT, .rank = 2, .batch_axes = 3});
}

static void errors_name_the_cause(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"", "kind:precision:shape"},
        {"c2c:1024", "kind:precision:shape"},
        {"r2r:f32:8", "unknown kind 'r2r'"},
        {"dct5:f32:8", "unknown kind 'dct5'"},
        {"dct2+:f32:8x8", "unknown kind ''"},
        {"dct2+c2c:f32:8x8", "'c2c' cannot be joined"},
        {"r2c+dct2:f32:8x8", "'r2c' cannot be joined"},
        {"dct2+dst2:f32:8,batch=2", "2 kinds for 1 transformed axes"},
        {"c2c:f80:8", "unknown precision 'f80'"},
        {"c2c:f32:", "shape ''"},
        {"c2c:f32:8x", "shape '8x'"},
        {"c2c:f32:8.5", "shape '8.5'"},
        {"c2c:f32:99999999999999999999", "64-bit"},
        {"c2c:f32:1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1", "1 to 16"},
        {"c2c:f32:1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1,batch=2", "more than 16 axes"},
        {"c2c:f32:8,", "unknown option ''"},
        {"c2c:f32:8,fast", "unknown option 'fast'"},
        {"c2c:f32:8,size=2", "unknown option 'size='"},
        {"c2c:f32:8,batch=two", "batch=two"},
        {"c2c:f32:8,batch=2,batch=3", "twice"},
        {"c2c:f32:8,forward,backward", "twice"},
        {"c2c:f32:8x8,axes=2", "axes 0 to 1"},
        {"c2c:f32:8x8,stride=2", "1-D"},
        {"c2c:f32:8,stride=0", "other than 0"},
        {"c2c:f32:8,stride=2,istrides=3", "cannot be combined"},
        {"c2c:f32:8,batch=2,istrides=1", "expected 2"},
        {"c2c:f32:8,scale=nan", "finite"},
        {"c2c:f32:8,scale=", "finite"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        wefft_problem problem;
        message error;
        assert_false(problem_parse(cases[i][0], &problem, &error));
        assert_mentions(error.text, cases[i][1]);
    }
}

static void extents_cover_the_arrays(void **state) {
    (void)state;
    const struct {
        const char *word;
        array_side side;
        int64_t elements, lowest, span;
    } cases[] = {
        {"r2c:f32:3x8", SIDE_INPUT, 24, 0, 24},
        {"r2c:f32:3x8", SIDE_OUTPUT, 15, 0, 30},
        {"r2c:f32:3x8,inplace", SIDE_INPUT, 24, 0, 28},
        {"dct2:f32:3x8,inplace", SIDE_OUTPUT, 24, 0, 24},
        {"c2r:f32:8x3,axes=0,split-in", SIDE_INPUT, 15, 0, 15},
        {"c2c:f32:3x4,istrides=-5/1", SIDE_INPUT, 12, -20, 28},
        {"c2c:f32:1x4,istrides=9223372036854775807/1", SIDE_INPUT, 4, 0, 8},
        {"c2c:f32:4,batch=0,ostrides=1/9223372036854775807", SIDE_OUTPUT, 0, 0, 0},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        wefft_problem problem = parsed(cases[i].word);
        array_layout layout = layout_of(&problem, cases[i].side);
        assert_int_equal(layout.elements, cases[i].elements);
        assert_int_equal(layout.lowest, cases[i].lowest);
        assert_int_equal(layout.span, cases[i].span);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_have_their_meaning),
        cmocka_unit_test(every_problem_has_a_word),
        cmocka_unit_test(errors_name_the_cause),
        cmocka_unit_test(extents_cover_the_arrays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
