/* Runs a launch in the host dialect as an unfriendly GPU might.
 *
 * Clusters start in order, a random number of them are in flight, and their blocks advance at very
 * different speeds. A thread runs until it must wait, and the threads of a block take their turns
 * in random order, so a missing barrier or wait gives a wrong result. Local memory starts as NaN.
 *
 * Every store is seen at once by all threads: fences and cache hints are not checked. */
#ifndef TESTS_GPU_SIMULATOR_H
#define TESTS_GPU_SIMULATOR_H

#include "gpu/host_kernel.h"
#include "verify/random.h"

/* Runs the blocks from `first_block` on. Returns what went wrong, or NULL. */
const char *simulate_launch(const wf_launch *launch, const host_kernel *kernel,
                            const kernel_arguments *arguments, int64_t first_block,
                            random_stream *random);

#endif
