/* The reference of `wefft verify`, and the inputs built on it, against the transform's definition.
 */
#include "layout.h"
#include "problem_text.h"
#include "testing.h"
#include "verify/accuracy.h"
#include "verify/known.h"
#include "verify/random.h"
#include "verify/reference_r2r.h"

#include <float.h>
#include <math.h>

/* Of the output's RMS, for any element. On x86 this is a quarter of the roundoff of a double. */
#define TOLERANCE (256 * LDBL_EPSILON)

static wide turn(int64_t numerator, int64_t denominator, int sign) {
    long double angle = sign * 2 * acosl(-1) * (numerator % denominator) / denominator;
    return (wide){cosl(angle), sinl(angle)};
}

static long double distance(wide a, wide b) {
    return hypotl(a.re - b.re, a.im - b.im);
}

static void assert_matches_direct_sum(int64_t length, int sign, int64_t bin_step) {
    wide *input = test_calloc((size_t)length, sizeof(wide));
    wide *output = test_calloc((size_t)length, sizeof(wide));
    random_stream random = {.seed = (uint64_t)length};
    for (int64_t j = 0; j < length; j++)
        input[j] = output[j] = (wide){random_signed(&random), random_signed(&random)};
    assert_true(reference_transform(output, 1, length, 1, sign));
    for (int64_t k = length - 1; k >= 0; k -= bin_step) {
        wide sum = {0, 0};
        for (int64_t j = 0; j < length; j++)
            sum = wide_add(sum, wide_multiply(input[j], turn(j * k, length, sign)));
        assert_true(distance(sum, output[k]) <= TOLERANCE * sqrtl(length));
    }
    test_free(input);
    test_free(output);
}

static void reference_matches_the_direct_sum(void **state) {
    (void)state;
    for (int64_t length = 1; length <= 140; length++) {
        assert_matches_direct_sum(length, -1, 1);
        assert_matches_direct_sum(length, 1, 1);
    }
    const int64_t long_lengths[] = {3721, 4096, 4757, 10007, 30030};
    for (size_t i = 0; i < COUNT(long_lengths); i++)
        assert_matches_direct_sum(long_lengths[i], -1, long_lengths[i] / 10);
}

/* What x[j] adds to y[k], as docs/api.md writes it. */
static long double r2r_term(wefft_r2r_kind kind, int64_t n, int64_t j, int64_t k) {
    long double alternating = k % 2 == 0 ? 1 : -1;
    switch (kind) {
    case WEFFT_DCT1:
        return (j == 0 || j == n - 1 ? 1 : 2) * turn(j * k, 2 * (n - 1), 1).re;
    case WEFFT_DCT2:
        return 2 * turn((2 * j + 1) * k, 4 * n, 1).re;
    case WEFFT_DCT3:
        return j == 0 ? 1 : 2 * turn(j * (2 * k + 1), 4 * n, 1).re;
    case WEFFT_DCT4:
        return 2 * turn((2 * j + 1) * (2 * k + 1), 8 * n, 1).re;
    case WEFFT_DST1:
        return 2 * turn((j + 1) * (k + 1), 2 * (n + 1), 1).im;
    case WEFFT_DST2:
        return 2 * turn((2 * j + 1) * (k + 1), 4 * n, 1).im;
    case WEFFT_DST3:
        return j == n - 1 ? alternating : 2 * turn((j + 1) * (2 * k + 1), 4 * n, 1).im;
    default:
        return 2 * turn((2 * j + 1) * (2 * k + 1), 8 * n, 1).im;
    }
}

/* Of an array of shape [2][length][columns]. */
static void assert_r2r_matches_direct_sum(wefft_r2r_kind kind, int64_t length, int64_t columns) {
    int64_t elements = 2 * length * columns;
    wide *input = test_calloc((size_t)elements, sizeof(wide));
    wide *output = test_calloc((size_t)elements, sizeof(wide));
    random_stream random = {.seed = (uint64_t)length};
    for (int64_t i = 0; i < elements; i++)
        input[i].re = output[i].re = random_signed(&random);
    assert_true(reference_r2r(output, 2, length, columns, kind));
    for (int64_t i = 0; i < elements; i++) {
        int64_t k = i / columns % length;
        wide sum = {0, 0};
        for (int64_t j = 0; j < length; j++)
            sum.re += input[i + (j - k) * columns].re * r2r_term(kind, length, j, k);
        assert_true(distance(sum, output[i]) <= TOLERANCE * sqrtl(length));
    }
    test_free(input);
    test_free(output);
}

static void r2r_reference_matches_the_direct_sums(void **state) {
    (void)state;
    for (wefft_r2r_kind kind = WEFFT_DCT1; kind <= WEFFT_DST4; kind++) {
        for (int64_t length = kind == WEFFT_DCT1 ? 2 : 1; length <= 20; length++)
            assert_r2r_matches_direct_sum(kind, length, 3);
        assert_r2r_matches_direct_sum(kind, 67, 1);
    }
    assert_r2r_matches_direct_sum(WEFFT_DST2, 3, 6000); /* more lines than are padded at once */
}

static wefft_problem parsed(const char *word) {
    wefft_problem problem;
    message error;
    assert_true(problem_parse(word, &problem, &error));
    return problem;
}

/* Of a batch of 2-D transforms. */
static place place_of(const known_data *known, int64_t item, int64_t row, int64_t column) {
    place at = place_moved((place){0, 0, 0}, known->steps[0], item);
    return place_moved(place_moved(at, known->steps[1], row), known->steps[2], column);
}

static wide input_at(const known_data *known, int data_set, place at) {
    double parts[2];
    for (int part = 0; part < 2; part++)
        known_write_input(known, data_set, at, (place){0, 0, 0}, 1, part, &parts[part], 1);
    return (wide){parts[0], parts[1]};
}

/* A c2r input is extended to a Hermitian array, whose transform's real part is the output. */
static wide direct_output(const wefft_problem *problem, const known_data *known, int64_t item,
                          int64_t out_row, int64_t out_column) {
    int64_t rows = problem->shape[1];
    int64_t columns = problem->shape[2];
    wide sum = {0, 0};
    for (int64_t i = 0; i < rows * columns; i++) {
        int64_t row = i / columns;
        int64_t column = i % columns;
        wide x;
        if (problem->kind == WEFFT_C2R && 2 * column > columns) {
            x = input_at(known, 1, place_of(known, item, (rows - row) % rows, columns - column));
            x.im = -x.im;
        } else {
            x = input_at(known, 1, place_of(known, item, row, column));
        }
        int64_t phase = row * out_row * columns + column * out_column * rows;
        sum = wide_add(sum, wide_multiply(x, turn(phase, rows * columns, problem->direction)));
    }
    return wide_multiply(sum, (wide){problem->scale, 0});
}

static void assert_known_output(const wefft_problem *problem, int64_t max_elements) {
    known_data known;
    assert_true(known_init(&known, problem, (known_limits){2, max_elements}, 7));
    int64_t size = transform_size(problem);
    assert_int_equal(known.sizes.outer > 1, size > max_elements);
    for (int64_t i = 0; i < problem->shape[0] * size; i++) {
        int64_t item = i / size;
        int64_t row = i % size / problem->shape[2];
        int64_t column = i % problem->shape[2];
        wide direct = direct_output(problem, &known, item, row, column);
        wide claimed = known_output(&known, known_item_of(&known, 1, item),
                                    place_of(&known, item, row, column));
        if (problem->kind == WEFFT_C2R)
            claimed.im = direct.im;
        assert_true(distance(direct, claimed) <= TOLERANCE * sqrtl(size));
    }
    known_free(&known);
}

static void known_outputs_are_the_transforms_of_the_inputs(void **state) {
    (void)state;
    const char *const words[] = {
        "c2c:f64:7x10,batch=5,backward,scale=0.5", "r2c:f64:10x7,batch=5,forward,scale=1",
        "c2r:f64:7x10,batch=5,backward,scale=1", "c2r:f64:11x6,batch=5,forward,scale=-1"};
    for (size_t i = 0; i < COUNT(words); i++) {
        wefft_problem problem = parsed(words[i]);
        assert_known_output(&problem, 1000); /* a variant for each item */
        assert_known_output(&problem, 200);  /* a cycle of variants */
        assert_known_output(&problem, 50);   /* separable terms */
    }
}

static void the_bound_is_the_documented_one(void **state) {
    (void)state;
    const struct {
        const char *word;
        double bound;
    } cases[] = {
        {"c2c:f32:1", 1.5 * 0x1p-24},
        {"c2c:f64:16,batch=17", 1.5 * 0x1p-53 * 2},
        {"r2c:f32:16x32", 1.5 * 0x1p-24 * 3},
        {"c2c:f32:169", 1.5 * 0x1p-24 * sqrt(log2(169))},
        {"c2r:f32:34x2", 3 * 0x1p-24 * sqrt(log2(68))},
        {"dct2:f32:8", 3 * 0x1p-24 * 2},
        {"dct1+dst1:f64:9x15,batch=3", 3 * 0x1p-53 * 3},
        {"c2c:f16:16", 1.5 * 0x1p-24 * 2 + 2 * 0x1p-11},
        {"c2c:bf16:16", 1.5 * 0x1p-24 * 2 + 2 * 0x1p-8},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        wefft_problem problem = parsed(cases[i].word);
        assert_true(fabs(accuracy_bound(&problem, 2) / cases[i].bound - 1) < 4 * DBL_EPSILON);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reference_matches_the_direct_sum),
        cmocka_unit_test(r2r_reference_matches_the_direct_sums),
        cmocka_unit_test(known_outputs_are_the_transforms_of_the_inputs),
        cmocka_unit_test(the_bound_is_the_documented_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
