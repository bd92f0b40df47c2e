/* Takes the values from libm, and finds the zeros by Newton's method. */
#define _DEFAULT_SOURCE
#include "solvers/rz/bessel.h"

#include <math.h>

/* From within 1/2 of a zero, each step at least doubles the correct digits. */
enum { NEWTON_STEPS = 6 };

double wf_bessel(int order, double x) {
    return jn(order, x);
}

static double refine_zero(int order, double x) {
    for (int step = 0; step < NEWTON_STEPS; step++) {
        double value = jn(order, x);
        x -= value / (order / x * value - jn(order + 1, x));
    }
    return x;
}

/* The function is positive up to x = order, and its zeros are more than 3 apart. */
void wf_bessel_zeros(int order, int64_t count, double *zeros) {
    int64_t found = 0;
    if (order > 0)
        zeros[found++] = 0;
    double sign = 1;
    for (int64_t x = order + 1; found < count; x++) {
        if (sign * jn(order, (double)x) > 0)
            continue;
        zeros[found++] = refine_zero(order, (double)x - 0.5);
        sign = -sign;
    }
}
