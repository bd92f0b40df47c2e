/* A parallel loop over short-lived threads, and the cores and memory that it may fill. */
#ifndef WEFFT_CLI_PARALLEL_H
#define WEFFT_CLI_PARALLEL_H

#include <stdint.h>

/* The number of cores that this process may use. */
int core_count(void);

/* The host's physical memory, or as much as can be addressed if that is less or unknown. */
int64_t memory_bytes(void);

/* Calls task(data, i) for each i in [0, count), handed out in order to at most `jobs` threads, the
 * caller's among them. If threads cannot be started, fewer do the work. */
void parallel_for(int jobs, int64_t count, void (*task)(void *data, int64_t i), void *data);

#endif
