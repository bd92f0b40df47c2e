/* exp(-s) for s >= 0, to about one unit in the last place, in a form that compilers vectorise: no
 * call, no branch, no table, and no floating-point exception other than inexact.
 *
 * With n the integer nearest to -s / ln 2, it is 2^n times the Taylor series at -s - n ln 2. From a
 * limit on it is 0, since the subnormal numbers that would soon follow are slow on many CPUs. */
#ifndef WF_SOLVERS_DECAY_H
#define WF_SOLVERS_DECAY_H

#include <float.h>
#include <stdint.h>

enum { WF_DECAY_LIMIT_F32 = 70, WF_DECAY_LIMIT_F64 = 640 };

static const double WF_INVERSE_FACTORIALS[] = {1,
                                               1,
                                               1.0 / 2,
                                               1.0 / 6,
                                               1.0 / 24,
                                               1.0 / 120,
                                               1.0 / 720,
                                               1.0 / 5040,
                                               1.0 / 40320,
                                               1.0 / 362880,
                                               1.0 / 3628800,
                                               1.0 / 39916800,
                                               1.0 / 479001600,
                                               1.0 / 6227020800};

/* ln 2 in two parts, of which the first is short enough that n times it is exact. */
#define WF_LN2_HEAD (45426.0 / 65536)
#define WF_LN2_TAIL 1.42860682030941723212e-6

/* Numbers that are not negative have the order of their bits, and masks cannot become branches.
 * Adding `rounder` leaves n in the lowest bits. */
#define WF_DEFINE_DECAY(name, real, word, digits, degree, limit)                                   \
    static inline __attribute__((always_inline)) real name(real s) {                               \
        typedef union {                                                                            \
            real value;                                                                            \
            word bits;                                                                             \
        } number;                                                                                  \
        const real rounder = (real)((word)3 << ((digits)-2));                                      \
        const number end = {(limit)};                                                              \
        number x = {s};                                                                            \
        const word in_range = -((x.bits - end.bits) >> (8 * sizeof(word) - 1));                    \
        x.bits &= in_range;                                                                        \
        const number rounded = {rounder - x.value * (real)(1 / (WF_LN2_HEAD + WF_LN2_TAIL))};      \
        const real minus_n = rounder - rounded.value;                                              \
        const real r = (minus_n * (real)WF_LN2_HEAD - x.value) + minus_n * (real)WF_LN2_TAIL;      \
        number series = {(real)WF_INVERSE_FACTORIALS[degree]};                                     \
        _Pragma("GCC unroll 16") for (int k = (degree)-1; k >= 0; k--) series.value =              \
            series.value * r + (real)WF_INVERSE_FACTORIALS[k];                                     \
        series.bits = (series.bits + (rounded.bits << ((digits)-1))) & in_range;                   \
        return series.value;                                                                       \
    }

WF_DEFINE_DECAY(wf_decay_f32, float, uint32_t, FLT_MANT_DIG, 7, WF_DECAY_LIMIT_F32)
WF_DEFINE_DECAY(wf_decay_f64, double, uint64_t, DBL_MANT_DIG, 13, WF_DECAY_LIMIT_F64)

/* What the two names mean in an op's text. */
#define WF_DECAY_PREAMBLE                                                                          \
    "#define wf_decay_f32(s) exp(-(s))\n"                                                          \
    "#define wf_decay_f64(s) exp(-(s))\n"

#endif
