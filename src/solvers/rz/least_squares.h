/* The pseudo-inverse of a dense matrix, and the norm that a condition number needs. */
#ifndef WF_SOLVERS_RZ_LEAST_SQUARES_H
#define WF_SOLVERS_RZ_LEAST_SQUARES_H

#include <wefft/wefft.h>

/* The matrix is `count` columns of `length` >= count values, one after another, and the result is
 * `count` rows of that length. Dependent columns give values that are huge or not finite. */
wefft_status wf_pseudo_invert(const double *columns, int64_t count, int64_t length, double *rows);

/* The largest singular value, from below and within a few percent. `scratch` holds 2 * length. */
double wf_estimate_norm(const double *vectors, int64_t count, int64_t length, double *scratch);

#endif
