/* Makes up the problems of sweeps and random tests. */
#ifndef WEFFT_CLI_VERIFY_GENERATE_H
#define WEFFT_CLI_VERIFY_GENERATE_H

#include <stdbool.h>
#include <wefft/wefft.h>

typedef struct problem_range {
    /* Bit i allows the enumerator i. Only `r2r_kinds` allows WEFFT_R2R, and only in f32 and f64. */
    uint32_t kinds, r2r_kinds, precisions;
    int64_t max_elements; /* of the shape, batch axes included */
} problem_range;

bool range_allows(const problem_range *range, const wefft_problem *problem);

/* A dense c2c of one length, on axis 1, with a batch that fills no block or vector evenly. */
wefft_problem sweep_problem(int64_t length, int64_t max_elements);

/* The kinds that the range allows in one of its precisions, as bits. */
uint32_t range_kinds(const problem_range *range);

/* A valid problem of any shape and layout, from a range that has kinds. The same arguments give the
 * same one everywhere. */
wefft_problem random_problem(const problem_range *range, uint64_t seed, int64_t number);

#endif
