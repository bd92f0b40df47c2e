/* Hands back the plans that FFTW's MPI library makes. It builds them from the internals of the
 * real library, which must be loaded after this one, but runs them through the public names. */
#ifndef WEFFT_COMPAT_FFTW_FOREIGN_H
#define WEFFT_COMPAT_FFTW_FOREIGN_H

#include "problem.h"

void foreign_run(void *foreign_plan);
void foreign_run_on(void *foreign_plan, const arrays *data);
void foreign_destroy(void *foreign_plan);

#endif
