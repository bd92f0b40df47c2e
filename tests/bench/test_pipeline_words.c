/* The pipelines' words and maps. */
#include "api/check.h"
#include "pipeline.h"
#include "wave_map.h"

#include <stdlib.h>

static pipeline parse(const char *word) {
    pipeline spec;
    message error;
    if (!is_pipeline_word(word) || !pipeline_parse(word, &spec, &error))
        fail_msg("%s is refused", word);
    return spec;
}

static void words_are_read(void **state) {
    (void)state;
    pipeline pme = parse("pme:f64:84x80x72,inplace,sums");
    assert_true(pme.kind == PIPELINE_PME && pme.precision == WEFFT_F64 && pme.batch == 1);
    assert_true(pme.sums && pme.in_place && pme.is_real);
    assert_memory_equal(pme.shape, ((int64_t[]){84, 80, 72}), sizeof pme.shape);

    pipeline lines = parse("convolve:f32:1024,batch=7");
    assert_true(lines.rank == 1 && lines.batch == 7 && !lines.is_real && !lines.padded);
    assert_memory_equal(lines.shape, ((int64_t[]){1, 1, 1024}), sizeof lines.shape);
    assert_true(parse("convolve:f32:8x8,real").is_real);
    assert_true(parse("convolve:f32:8x8,padded").is_real);
    assert_false(is_pipeline_word("c2c:f32:8") || is_pipeline_word("pm:f32:8x8x8") ||
                 is_pipeline_word("pmes:f32:8x8x8"));
}

static void bad_words_name_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"pme", "pipeline:precision:shape"},
        {"pme:f32", "pipeline:precision:shape"},
        {"pme:f16:8x8x8", "f32 or f64"},
        {"pme:f32:8x8", "expected 3 lengths"},
        {"convolve:f32:2x2x2x2", "1 to 3 lengths"},
        {"density:f64:8x0x8", "at least 1"},
        {"pme:f32:8x8x8,batch=2", "pme takes sums or inplace"},
        {"density:f64:8x8x8,sums", "unknown option 'sums'"},
        {"convolve:f32:8,", "unknown option ''"},
        {"convolve:f32:8,batch=0", "positive integer"},
        {"convolve:f32:8,batch=2,batch=3", "twice"},
        {"potential:f64:1x1x5000", "a length is over 4096"},
        {"density:f64:1024x1024x1024", "too large"},
        {"convolve:f32:4000000000x4000000000x4000000000", "too large"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pipeline spec;
        message error = {""};
        if (pipeline_parse(cases[i][0], &spec, &error) || !strstr(error.text, cases[i][1]))
            fail_msg("%s gave \"%s\"", cases[i][0], error.text);
    }
}

static int64_t square_at(const int64_t *shape, int64_t offset) {
    int64_t square = 0;
    for (int axis = 2; axis >= 0; offset /= shape[axis--]) {
        int64_t k = offset % shape[axis];
        k -= 2 * k < shape[axis] ? 0 : shape[axis];
        square += k * k;
    }
    return square;
}

/* Returns the largest |G|^2. Ties come in order of their offsets, so no cell can come twice. */
static int64_t check_sorted(const int64_t *shape, wave_cutoff cutoff, int64_t length) {
    assert_int_equal(wave_map_length(shape, cutoff), length);
    int32_t *map = wave_map_create(shape, cutoff);
    int64_t points = shape_points(shape), previous = -1;
    for (int64_t i = 0; i < length; i++) {
        assert_in_range(map[i], 0, points - 1);
        int64_t key = square_at(shape, map[i]) * points + map[i];
        assert_true(key > previous);
        previous = key;
    }
    free(map);
    return previous / points;
}

static void maps_are_sorted_by_length(void **state) {
    (void)state;
    assert_int_equal(check_sorted((int64_t[]){6, 9, 4}, WAVES_WHOLE_CUBE, 216), 9 + 16 + 4);
    /* A sphere of radius 3 holds 123 lattice points. */
    assert_int_equal(check_sorted((int64_t[]){15, 12, 14}, WAVES_SPHERE, 123), 9);
    assert_int_equal(check_sorted((int64_t[]){1, 1, 1}, WAVES_SPHERE, 1), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(words_are_read),
                                       cmocka_unit_test(bad_words_name_the_cause),
                                       cmocka_unit_test(maps_are_sorted_by_length)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
