/* PME by the formulas of docs/pme.md, in long double and one step after another. */
#ifndef WEFFT_TESTS_SOLVERS_PME_REFERENCE_H
#define WEFFT_TESTS_SOLVERS_PME_REFERENCE_H

#include "solvers/harness.h"

#include <wefft/pme.h>

typedef struct pme_answer {
    wide *potential; /* to be freed */
    long double sums[WEFFT_PME_SUM_COUNT];

    /* The errors that the bounds allow on random input: the potential's RMS, and any one sum. */
    long double potential_error, sum_error;
} pme_answer;

pme_answer solve_exactly(const wefft_pme_problem *problem, const wefft_pme_step *step,
                         const wide *grid);

#endif
