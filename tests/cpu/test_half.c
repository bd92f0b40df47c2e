/* The 16-bit conversions against the tools' own, at every value and on both sides of every tie. */
#include "api/check.h"
#include "cpu/kernels/half.h"
#include "scalar.h"

#include <math.h>

static void check_narrowing(wefft_precision format, uint16_t (*narrow)(float), float value) {
    uint16_t expected;
    scalar_store(format, &expected, 0, value);
    assert_int_equal(narrow(value), expected);
}

static void check_format(wefft_precision format, float (*widen)(uint16_t),
                         uint16_t (*narrow)(float)) {
    for (int bits = 0; bits <= UINT16_MAX; bits++) {
        uint16_t stored[2] = {(uint16_t)bits, (uint16_t)(bits - 1)};
        double value = scalar_load(format, stored, 0);
        if (isnan(value)) {
            assert_true(isnan(widen(stored[0])) && isnan(widen(narrow(widen(stored[0])))));
            continue;
        }
        assert_int_equal(wf_bits_of_float(widen(stored[0])), wf_bits_of_float((float)value));
        assert_int_equal(narrow((float)value), bits);
        if (value == 0 || isinf(value))
            continue;
        double half_step = (value - scalar_load(format, stored, 1)) / 2;
        for (int side = -1; side <= 1; side += 2) {
            float tie = (float)(value + side * half_step);
            check_narrowing(format, narrow, tie);
            check_narrowing(format, narrow, nextafterf(tie, 0));
            check_narrowing(format, narrow, nextafterf(tie, 2 * tie));
        }
    }
}

static void f16_rounds_to_nearest_even(void **state) {
    (void)state;
    check_format(WEFFT_F16, wf_widen_f16, wf_narrow_f16);
}

static void bf16_rounds_to_nearest_even(void **state) {
    (void)state;
    check_format(WEFFT_BF16, wf_widen_bf16, wf_narrow_bf16);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(f16_rounds_to_nearest_even),
                                       cmocka_unit_test(bf16_rounds_to_nearest_even)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
