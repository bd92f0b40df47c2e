/* Converts between double and the four storage formats. */
#include "scalar.h"

#include <math.h>

/* A 16-bit format laid out as in IEEE 754: sign, exponent, fraction. */
typedef struct half_format {
    int fraction_bits, bias;
} half_format;

enum { HALF_SIGN = 0x8000 };

static half_format half_format_of(wefft_precision precision) {
    return precision == WEFFT_F16 ? (half_format){10, 15} : (half_format){7, 127};
}

static unsigned half_infinity(half_format format) {
    return (unsigned)(2 * format.bias + 1) << format.fraction_bits;
}

static double half_to_double(half_format format, unsigned bits) {
    unsigned magnitude = bits & (HALF_SIGN - 1);
    double sign = bits == magnitude ? 1 : -1;
    if (magnitude >= half_infinity(format))
        return magnitude == half_infinity(format) ? sign * INFINITY : NAN;
    /* Subnormal numbers share the smallest exponent, and lack the leading 1. */
    int exponent = (int)(magnitude >> format.fraction_bits);
    int steps_up = exponent > 0 ? exponent - 1 : 0;
    unsigned significand = magnitude - ((unsigned)steps_up << format.fraction_bits);
    return sign * ldexp(significand, steps_up + 1 - format.bias - format.fraction_bits);
}

static unsigned half_from_double(half_format format, double value) {
    unsigned sign = signbit(value) ? HALF_SIGN : 0;
    if (isnan(value))
        return HALF_SIGN - 1;
    if (value == 0)
        return sign;
    int exponent = ilogb(value);
    if (exponent > format.bias)
        return sign | half_infinity(format);
    if (exponent < 1 - format.bias)
        exponent = 1 - format.bias;
    /* A significand that rounds up to a power of two carries into the exponent. */
    unsigned significand = (unsigned)lrint(ldexp(fabs(value), format.fraction_bits - exponent));
    return sign | (((unsigned)(exponent + format.bias - 1) << format.fraction_bits) + significand);
}

double scalar_load(wefft_precision precision, const void *array, int64_t index) {
    if (precision == WEFFT_F32)
        return ((const float *)array)[index];
    if (precision == WEFFT_F64)
        return ((const double *)array)[index];
    return half_to_double(half_format_of(precision), ((const uint16_t *)array)[index]);
}

void scalar_store(wefft_precision precision, void *array, int64_t index, double value) {
    if (precision == WEFFT_F32)
        ((float *)array)[index] = (float)value;
    else if (precision == WEFFT_F64)
        ((double *)array)[index] = value;
    else
        ((uint16_t *)array)[index] = (uint16_t)half_from_double(half_format_of(precision), value);
}

double unit_roundoff(wefft_precision precision) {
    if (precision == WEFFT_F32)
        return 0x1p-24;
    if (precision == WEFFT_F64)
        return 0x1p-53;
    return ldexp(0.5, -half_format_of(precision).fraction_bits);
}
