/* The 16-bit formats convert exactly, and round to nearest with ties to even. */
#include "scalar.h"
#include "testing.h"

#include <math.h>

static double value_of(wefft_precision precision, unsigned bits) {
    return scalar_load(precision, &(uint16_t){(uint16_t)bits}, 0);
}

static unsigned bits_of(wefft_precision precision, double value) {
    uint16_t bits = 0;
    scalar_store(precision, &bits, 0, value);
    return bits;
}

static void f16_has_its_landmarks(void **state) {
    (void)state;
    assert_true(value_of(WEFFT_F16, 0x3C00) == 1);
    assert_true(value_of(WEFFT_F16, 0xC100) == -2.5);
    assert_true(value_of(WEFFT_F16, 0x0001) == 0x1p-24);
    assert_true(value_of(WEFFT_F16, 0x7BFF) == 65504);
    assert_true(isinf(value_of(WEFFT_F16, 0x7C00)));
    assert_int_equal(bits_of(WEFFT_F16, 65519), 0x7BFF);
    assert_int_equal(bits_of(WEFFT_F16, 65520), 0x7C00);
    assert_int_equal(bits_of(WEFFT_F16, -INFINITY), 0xFC00);
    assert_true(isnan(value_of(WEFFT_F16, bits_of(WEFFT_F16, NAN))));
}

static void bf16_is_the_top_of_a_float(void **state) {
    (void)state;
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
        float wide;
        memcpy(&wide, &(uint32_t){bits << 16}, sizeof wide);
        double value = value_of(WEFFT_BF16, bits);
        assert_true(isnan(wide) ? isnan(value) : value == wide);
    }
}

static void assert_rounding(wefft_precision precision, unsigned largest) {
    for (unsigned bits = 0; bits < largest; bits++) {
        double low = value_of(precision, bits);
        double middle = (low + value_of(precision, bits + 1)) / 2;
        assert_int_equal(bits_of(precision, low), bits);
        assert_int_equal(bits_of(precision, -low), bits | 0x8000);
        assert_int_equal(bits_of(precision, nextafter(middle, 0)), bits);
        assert_int_equal(bits_of(precision, middle), bits + bits % 2);
        assert_int_equal(bits_of(precision, nextafter(middle, INFINITY)), bits + 1);
    }
}

static void stores_round_to_nearest_even(void **state) {
    (void)state;
    assert_rounding(WEFFT_F16, 0x7BFF);
    assert_rounding(WEFFT_BF16, 0x7F7F);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(f16_has_its_landmarks),
        cmocka_unit_test(bf16_is_the_top_of_a_float),
        cmocka_unit_test(stores_round_to_nearest_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
