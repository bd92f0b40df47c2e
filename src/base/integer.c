/* Divisors and modular arithmetic. */
#include "base/integer.h"

int64_t wf_gcd(int64_t a, int64_t b) {
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

int64_t wf_smallest_factor(int64_t n) {
    for (int64_t factor = 2; factor <= n / factor; factor++)
        if (n % factor == 0)
            return factor;
    return n;
}

int64_t wf_smooth_part(int64_t n, int max_prime) {
    int64_t rough = n;
    for (int factor = 2; factor <= max_prime && rough > 1; factor++)
        while (rough % factor == 0)
            rough /= factor;
    return n / rough;
}

int64_t wf_multiply_mod(int64_t a, int64_t b, int64_t modulus) {
    int64_t product;
    if (!__builtin_mul_overflow(a, b, &product))
        return product % modulus;
    __extension__ typedef unsigned __int128 wide;
    return (int64_t)((wide)a * (wide)b % (wide)modulus);
}
