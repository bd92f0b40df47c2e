/* Converts between float and the two 16-bit storage formats, rounding to nearest even. */
#ifndef WF_CPU_KERNELS_HALF_H
#define WF_CPU_KERNELS_HALF_H

#include <stdint.h>
#include <string.h>

static inline uint32_t wf_bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float wf_float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t wf_shift_to_nearest_even(uint32_t bits, int shift) {
    return (bits + (1U << (shift - 1)) - 1 + ((bits >> shift) & 1)) >> shift;
}

static inline float wf_widen_bf16(uint16_t stored) {
    return wf_float_of_bits((uint32_t)stored << 16);
}

static inline uint16_t wf_narrow_bf16(float value) {
    uint32_t bits = wf_bits_of_float(value);
    if ((bits & 0x7fffffff) > 0x7f800000)
        return 0x7fc0;
    return (uint16_t)wf_shift_to_nearest_even(bits, 16);
}

/* The difference between the exponent biases of float and f16, in a float's exponent field. */
enum { WF_F16_REBIAS = (127 - 15) << 23 };

static inline float wf_widen_f16(uint16_t stored) {
    uint32_t sign = (stored & 0x8000U) << 16, magnitude = stored & 0x7fffU;
    if (magnitude < 0x400)
        return wf_float_of_bits(sign | wf_bits_of_float((float)magnitude * 0x1p-24F));
    if (magnitude >= 0x7c00)
        return wf_float_of_bits(sign | 0x7f800000 | magnitude << 13);
    return wf_float_of_bits(sign | ((magnitude << 13) + WF_F16_REBIAS));
}

static inline uint16_t wf_narrow_f16(float value) {
    uint32_t sign = (wf_bits_of_float(value) >> 16) & 0x8000;
    uint32_t magnitude = wf_bits_of_float(value) & 0x7fffffff;
    if (magnitude > 0x7f800000)
        return 0x7e00;
    if (magnitude >= wf_bits_of_float(65520.0F))
        return (uint16_t)(sign | 0x7c00);
    if (magnitude >= wf_bits_of_float(0x1p-14F))
        return (uint16_t)(sign | wf_shift_to_nearest_even(magnitude - WF_F16_REBIAS, 13));
    /* Next to one half, a float's last bit is worth the smallest subnormal f16. */
    return (uint16_t)(sign | (wf_bits_of_float(wf_float_of_bits(magnitude) + 0.5F) & 0x7ff));
}

#endif
