/* Makes up the problems of sweeps and random tests. */
#ifndef WEFFT_CLI_VERIFY_GENERATE_H
#define WEFFT_CLI_VERIFY_GENERATE_H

#include <wefft/wefft.h>

typedef struct problem_range {
    uint32_t kinds, precisions; /* bit i allows the enumerator i; neither is 0 */
    int64_t max_elements;       /* of the shape, batch axes included */
} problem_range;

/* A dense transform of one length, with a batch that fills no block or vector evenly. */
wefft_problem sweep_problem(wefft_kind kind, wefft_precision precision, int64_t length,
                            int64_t max_elements);

/* A valid problem of any shape and layout. The same arguments give the same one everywhere. */
wefft_problem random_problem(const problem_range *range, uint64_t seed, int64_t number);

#endif
