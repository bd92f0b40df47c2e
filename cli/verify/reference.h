/* A discrete Fourier transform in long double that shares no code with the library. */
#ifndef WEFFT_CLI_VERIFY_REFERENCE_H
#define WEFFT_CLI_VERIFY_REFERENCE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct wide {
    long double re, im;
} wide;

static inline wide wide_add(wide a, wide b) {
    return (wide){a.re + b.re, a.im + b.im};
}

static inline wide wide_multiply(wide a, wide b) {
    return (wide){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* Transforms, in place and with exp(sign 2 pi i jk/length), the middle axis of a dense array of
 * shape [before][length][after]. Takes O(n log n) for every length. False if memory ran out. */
bool reference_transform(wide *data, int64_t before, int64_t length, int64_t after, int sign);

/* Of a positive number; 1 for 1. */
int64_t largest_prime_factor(int64_t n);

#endif
