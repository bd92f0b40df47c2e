/* Runs a case over all ranks, against the same transform in one process. */
#ifndef WEFFT_CLI_MPI_CHECK_H
#define WEFFT_CLI_MPI_CHECK_H

#include "cases.h"

#include <wefft/pme.h>

/* On success, `worst` is the largest error as a fraction of its bound. */
bool check_case(wefft_device *device, const test_case *given, double *worst, message *error);

/* The same for two results in the same boxes, or one that holds the whole array. Each may err by
 * `bound`, and the errors are measured against at least `least_rms`. */
double compare_parts(const part *found, const part *expected, double bound, double least_rms);

/* For PME cases. */
wefft_pme_problem pme_problem_of(const wefft_problem *trip);
extern const wefft_pme_step sample_pme_step;

#endif
