/* Simulates a problem's launches on random data, and compares with the CPU in double precision. */
#ifndef TESTS_GPU_TRIAL_H
#define TESTS_GPU_TRIAL_H

#include "gpu/launch.h"
#include "verify/random.h"

typedef struct trial {
    wefft_problem problem;
    const wf_launch_list *launches;
    int runs; /* each with its own data, alignment and order of threads */

    /* Items on axis 0, and blocks, that are left out. */
    int64_t first_item, first_block;
} trial;

/* Leaves out all but the last two blocks or clusters, so that the batch can be of any size. The
 * plan must be one pass, with one tile for each item on axis 0. */
void keep_end_of_batch(trial *setup);

/* Returns what went wrong, or NULL. A stray access ends in SIGSEGV, and an overflow in a trap. */
const char *run_trial(const trial *setup, random_stream *random);

#endif
