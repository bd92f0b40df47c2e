/* An op that writes a signal or its spectrum to a dense array, or compares an array with either.
 *
 * Along an axis of length n, with c = n mod 2 + 2 f for an f that differs between batch items:
 *
 *     chirp   exp(i pi j (j + c) / n), whose bins are sqrt(n) exp(i pi (n - (2k - c)^2) / 4n)
 *     tone    exp(2 pi i f j / n)
 *     level   (1 + chirp) / 2, whose real part lies in [0, 1]
 *
 * A real signal is the real part.
 *
 * A cube's chirp takes few distinct values, so their rounding errors would add up in a few bins: at
 * 1292^3 in f32, to 0.86 of what a bin is allowed, even in an exact transform. A dither as wide as
 * the rounding spreads them. */
#ifndef WEFFT_TESTS_FAULTS_CLOSED_FORM_H
#define WEFFT_TESTS_FAULTS_CLOSED_FORM_H

#include <wefft/op.h>

#define CHIRP 0
#define TONE 1
#define LEVEL 2

/* The op's orders are 64-bit numbers, each in two integers. */
#define HALF 1073741824
#define ORDER(i) ((wide)integers[0][2 * (wide)(i)] * HALF + integers[0][2 * (wide)(i) + 1])
#define FIRST_SCALAR 0
#define SCALARS 1 /* those beyond are NaN */
#define IS_CHECK 2
#define IS_SPECTRUM 3
#define IS_REAL 4 /* the signal */
#define SIGNAL 5
#define SEED 6
#define POINTS 7
#define RANK 8
#define BATCH_AXES 9
#define LENGTH(axis) (10 + (axis))
#define EXTENT(axis) (10 + MAX_RANK + (axis))
#define MAX_RANK 4

/* a b mod m, up to its sign, for numbers of up to 40 bits. */
#define TIMES(a, b, m) (((a) * ((b) / 1048576) % (m)*1048576 + (a) * ((b) % 1048576)) % (m))

/* Phases are exact integers, in units of 1/(8 POINTS) of a turn. The spectrum of a real part is the
 * mean of bin k and the conjugate of bin -k. The parameters are the scale and the largest error. */
// clang-format off
WEFFT_DEFINE_CODE(closed_form, 1, 2, 4, // NOLINT(readability-function-cognitive-complexity)
    const wide scalar = ORDER(FIRST_SCALAR) + index[0], turn = 8 * ORDER(POINTS);
    const int is_spectrum = (int)ORDER(IS_SPECTRUM), shape_of = (int)ORDER(SIGNAL);
    const int is_complex = is_spectrum || !ORDER(IS_REAL), is_imaginary = is_complex && scalar % 2;
    const int terms = is_spectrum && ORDER(IS_REAL) ? 2 : 1, is_inside = scalar < ORDER(SCALARS);
    wide place[MAX_RANK] = {0}, rest = is_complex ? scalar / 2 : scalar, item = 0;
    int is_origin = 1;
    for (int axis = MAX_RANK - 1; axis >= 0; axis--) {
        if (is_inside && axis < ORDER(RANK)) {
            place[axis] = rest % ORDER(EXTENT(axis));
            rest /= ORDER(EXTENT(axis));
            if (ORDER(BATCH_AXES) >> axis & 1)
                item = (item * ORDER(EXTENT(axis)) + place[axis]) % 251;
            else
                is_origin &= place[axis] == 0;
        }
    }
    double exact = 0;
    for (int term = 0; is_inside && term < terms; term++) {
        wide phase = 0;
        double size = 1;
        for (int axis = 0; axis < MAX_RANK; axis++) {
            if (axis < ORDER(RANK) && !(ORDER(BATCH_AXES) >> axis & 1)) {
                const wide n = ORDER(LENGTH(axis)), f = (n - n / 3 + item + ORDER(SEED) + axis) % n;
                const wide j = term && place[axis] ? n - place[axis] : place[axis];
                const wide c = n % 2 + 2 * f;
                wide own = 0;
                if (!is_spectrum)
                    own = TIMES(j, shape_of == TONE ? 8 * f : 4 * (j + c), 8 * n);
                else if (shape_of == TONE)
                    size *= j == f;
                else
                    own = n - TIMES(2 * j - c, 2 * j - c, 8 * n);
                phase += own * (ORDER(POINTS) / n);
            }
        }
        if (is_spectrum)
            size *= shape_of == TONE ? (double)ORDER(POINTS) : sqrt((double)ORDER(POINTS));
        /* A cosine is the sine a quarter turn on, and every sine is one of the first quarter. */
        phase = ((is_imaginary ? phase : phase + turn / 4) % turn + turn) % turn;
        size *= (phase > turn / 2) != (term && is_imaginary) ? -1 : 1;
        phase -= phase > turn / 2 ? turn / 2 : 0;
        phase = phase > turn / 4 ? turn / 2 - phase : phase;
        exact += size / terms * sin(6.283185307179586477 * ((double)phase / (double)turn));
    }
    if (shape_of == LEVEL && !is_imaginary)
        exact += is_spectrum ? (double)(is_origin * ORDER(POINTS)) : 1;
    exact *= (double)parameter[0] / (shape_of == LEVEL ? 2 : 1);
    const double error = ((double)re - exact) / (double)parameter[1];
    if (!ORDER(IS_CHECK)) {
        unsigned noise = (unsigned)(scalar ^ scalar >> 32) * 2654435761U;
        noise = (noise ^ noise >> 15) * 2246822519U;
        const double dither = sizeof(real) == 4 ? (noise / 2147483648.0 - 1) / 16777216 : 0;
        re = is_inside ? (real)(exact * (1 + dither)) : sqrt(-parameter[1]);
    } else if (is_inside) {
        sum[0] += 1;
        sum[1] += (real)!(fabs(error) <= 1);
        sum[2] += (real)(error * error);
        sum[3] += (real)(exact / (double)parameter[1] * (exact / (double)parameter[1]));
    } else {
        sum[1] += (real)(re == re);
    })
// clang-format on

enum { VISITED, WRONG, ERROR_SQUARES, EXACT_SQUARES, SUMS, ORDERS = EXTENT(MAX_RANK) };

#endif
