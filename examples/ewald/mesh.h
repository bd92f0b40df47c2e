/* Between the charges and a dense grid, with B-splines of an order up to 12. */
#ifndef EXAMPLES_EWALD_MESH_H
#define EXAMPLES_EWALD_MESH_H

#include "system.h"

#include <stdint.h>

/* Both add to what is there. */
void spread_charges(const charges *system, int order, const int64_t shape[3], double *grid);
void gather_forces(const charges *system, int order, const int64_t shape[3],
                   const double *potential, double (*forces)[3]);

#endif
