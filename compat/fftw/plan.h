/* What an fftw_plan points to. */
#ifndef WEFFT_COMPAT_FFTW_PLAN_H
#define WEFFT_COMPAT_FFTW_PLAN_H

#include "problem.h"

typedef struct plan plan;

/* Logs the cause and gives NULL on failure. */
plan *plan_create(const problem *whole);

/* These also take the plans of the real library: see foreign.h. */
void plan_destroy(plan *self);
void plan_run(plan *self);
void plan_run_on(plan *self, const arrays *data);

/* NULL for a plan that is NULL or the real library's. */
const problem *plan_problem(const plan *self);

#endif
