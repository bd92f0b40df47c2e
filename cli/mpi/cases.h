/* What `wefft-mpi verify` checks: a problem, with this rank's share of seeded random boxes. */
#ifndef WEFFT_CLI_MPI_CASES_H
#define WEFFT_CLI_MPI_CASES_H

#include "part.h"
#include "verify/random.h"

typedef struct test_case {
    uint64_t seed;
    wefft_problem problem; /* with no strides and no ops */
    bool is_pme;
    uint32_t op_places; /* bit p: a probe runs at wefft_op_place p */
    part in, out;       /* not yet allocated */
    char text[1500];
} test_case;

/* Takes a plain transform or `pme:PRECISION:AxBxC`. Strides in the word are refused. */
bool parse_problem(const char *word, wefft_problem *problem, bool *is_pme, message *error);

/* Each depends only on its arguments and on the number of ranks. */
bool named_case(const char *word, uint64_t seed, test_case *made, message *error);
void random_case(uint64_t seed, int64_t most_elements, test_case *made);

#endif
