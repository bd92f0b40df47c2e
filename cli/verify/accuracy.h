/* The library's accuracy bound, and the error statistics that are held against it. */
#ifndef WEFFT_CLI_VERIFY_ACCURACY_H
#define WEFFT_CLI_VERIFY_ACCURACY_H

#include <wefft/wefft.h>

/* The most relative L2 error on random input. Half storage adds its roundoff for each of the
 * `narrowing_stores`. */
double accuracy_bound(const wefft_problem *problem, int narrowing_stores);

typedef struct error_sums {
    long double error_squares, exact_squares;
    long double largest_error; /* no element is further than this from its exact value */
    int64_t elements;
} error_sums;

/* Both errors as fractions of what the bound allows them; above 1 is a failure. */
typedef struct error_ratios {
    double l2, largest;
} error_ratios;

error_ratios error_ratios_of(const error_sums *sums, double bound);

#endif
