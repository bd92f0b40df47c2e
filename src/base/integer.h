/* Integer helpers that the planner and both engines share. */
#ifndef WF_BASE_INTEGER_H
#define WF_BASE_INTEGER_H

#include <stdint.h>

static inline int64_t wf_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t wf_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t wf_abs(int64_t a) {
    return a < 0 ? -a : a;
}

static inline int64_t wf_ceil_div(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}

static inline int64_t wf_round_up(int64_t a, int64_t multiple) {
    return wf_ceil_div(a, multiple) * multiple;
}

int64_t wf_gcd(int64_t a, int64_t b);

/* The smallest prime that divides n >= 2. */
int64_t wf_smallest_factor(int64_t n);

/* The largest divisor of n that has no prime factor above max_prime. */
int64_t wf_smooth_part(int64_t n, int max_prime);

/* a b mod modulus, for a, b >= 0, with no overflow. */
int64_t wf_multiply_mod(int64_t a, int64_t b, int64_t modulus);

#endif
