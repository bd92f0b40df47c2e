/* Bessel functions of the first kind, for orders from 0 up. */
#ifndef WF_SOLVERS_RZ_BESSEL_H
#define WF_SOLVERS_RZ_BESSEL_H

#include <stdint.h>

double wf_bessel(int order, double x);

/* The first `count` zeros. From order 1 on they start with 0. */
void wf_bessel_zeros(int order, int64_t count, double *zeros);

#endif
