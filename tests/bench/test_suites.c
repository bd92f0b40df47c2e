/* The suites hold valid problems, and repeated runs stay within range. */
#include "bench.h"
#include "layout.h"
#include "pipelines/fixture.h"
#include "problem.h"
#include "suites.h"
#include "timing.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

static bench_problem parse(const char *word) {
    bench_problem problem;
    message error;
    if (!(is_pipeline_word(word) ? bench_pipeline_parse : bench_problem_parse)(word, &problem,
                                                                               &error))
        fail_msg("%s: %s", word, error.text);
    return problem;
}

static int count_valid_words(const char *suite) {
    const char *const *words = bench_suite(suite);
    assert_non_null(words);
    int count = 0;
    for (; words[count]; count++)
        parse(words[count]);
    return count;
}

static void suites_hold_valid_problems(void **state) {
    (void)state;
    assert_int_equal(count_valid_words("gpu"), 102);
    assert_int_equal(count_valid_words("gpu/long"), 13);
    assert_int_equal(count_valid_words("gpu/random"), 200);
    assert_int_equal(count_valid_words("cpu"), 29);
    assert_int_equal(count_valid_words("cpu/random"), 40);
    assert_null(bench_suite("gpu/"));
    assert_null(bench_suite("long"));
}

static void suites_hold_valid_pipelines(void **state) {
    (void)state;
    assert_int_equal(count_valid_words("gpu/pipelines"), 40);
    assert_int_equal(count_valid_words("gpu/pipelines/pme"), 11);
    assert_int_equal(count_valid_words("cpu/pipelines"), 34);
    assert_null(bench_suite("gpu/pipelines/"));
    for (const char *const *word = bench_suite("gpu/pipelines/convolve"); *word; word++)
        assert_int_equal(parse(*word).bytes, 512 << 20);
}

static void the_seed_alone_decides_the_sizes(void **state) {
    (void)state;
    static bench_item first[BENCH_SUITE_CAPACITY], again[BENCH_SUITE_CAPACITY],
        other[BENCH_SUITE_CAPACITY];
    int count = bench_suite_items("gpu/random", 7, first);
    bench_suite_items("gpu/random", 8, other);
    bench_suite_items("gpu/random", 7, again);
    int shared = 0;
    for (int i = 0; i < count; i++) {
        assert_string_equal(first[i].word, again[i].word);
        shared += strcmp(first[i].word, other[i].word) == 0;
    }
    assert_in_range(shared, 0, count / 10);
}

static void random_gpu_problems_fill_the_device(void **state) {
    (void)state;
    static bench_item items[BENCH_SUITE_CAPACITY];
    for (uint64_t seed = 0; seed < 20; seed++) {
        int count = bench_suite_items("gpu/random", seed, items);
        for (int i = 0; i < count; i++)
            assert_in_range(parse(items[i].word).bytes >> 20, 128, 288);
    }
}

/* Repeating a c2c multiplies its data by sqrt(N) each time. */
static void repeats_in_place_cannot_overflow(void **state) {
    (void)state;
    const char *const words[] = {"c2c:f32:2,inplace", "c2c:f32:1024,inplace",
                                 "c2c:f32:64x64x64,inplace"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        bench_problem problem = parse(words[i]);
        int repeats = bench_safe_repeats(&problem);
        assert_true(repeats >= 10);
        assert_true(pow((double)transform_size(&problem.wefft), 0.5 * (repeats + 1)) < 0x1p127);
    }
    bench_problem half = parse("c2c:f16:65536,inplace");
    assert_int_equal(bench_safe_repeats(&half), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(suites_hold_valid_problems),
        cmocka_unit_test(suites_hold_valid_pipelines),
        cmocka_unit_test(the_seed_alone_decides_the_sizes),
        cmocka_unit_test(random_gpu_problems_fill_the_device),
        cmocka_unit_test(repeats_in_place_cannot_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
