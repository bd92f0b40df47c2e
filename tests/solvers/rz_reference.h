/* The cylindrical transforms by their definition, in long double. */
#ifndef WEFFT_TESTS_SOLVERS_RZ_REFERENCE_H
#define WEFFT_TESTS_SOLVERS_RZ_REFERENCE_H

#include "solvers/harness.h"

#include <wefft/rz.h>

/* Transforms one mode of a scalar, or of a vector's two components, in place. Each is [nz][nr]
 * complex values, and `second` is NULL for a scalar. Returns the RMS error to allow in the results,
 * if the input's parts lie within [-1, 1]. */
long double reference_rz(const wefft_rz_grid *grid, int mode, bool forward, bool cell_centred,
                         wide *first, wide *second);

#endif
