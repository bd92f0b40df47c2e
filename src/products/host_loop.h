/* The library's own matrix product on the CPU. */
#ifndef WF_PRODUCTS_HOST_LOOP_H
#define WF_PRODUCTS_HOST_LOOP_H

#include "gpu/drivers/openblas.h"

/* The rows that are worked on together: each piece of the matrix is fetched once for them. */
enum { WF_HOST_LOOP_ROWS = 96 };

/* As wf_host_blas_multiply, for a padded matrix. Unless `other` is NULL, the input is
 * input + other_factor * other. */
void wf_host_loop_multiply(const wf_host_product *product, const void *other, int64_t other_pitch,
                           int other_factor);

#endif
