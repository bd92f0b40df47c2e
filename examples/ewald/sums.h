/* Ewald's sums, term by term. Each returns an energy in K, and adds to the forces. */
#ifndef EXAMPLES_EWALD_SUMS_H
#define EXAMPLES_EWALD_SUMS_H

#include "system.h"

/* The screened pairs, less what the reciprocal sum counts within each atom and molecule. beta times
 * the cell's width must be at least 4.5. */
double real_space_sum(const charges *system, double beta, double (*forces)[3]);

/* What the mesh approximates. */
double reciprocal_sum(const charges *system, double beta, double (*forces)[3]);

#endif
