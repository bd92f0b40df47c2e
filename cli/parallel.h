/* A parallel loop over short-lived threads. */
#ifndef WEFFT_CLI_PARALLEL_H
#define WEFFT_CLI_PARALLEL_H

#include <stdint.h>

/* The number of cores that this process may use. */
int core_count(void);

/* Calls task(data, i) for each i in [0, count), handed out in order to at most `jobs` threads, the
 * caller's among them. If threads cannot be started, fewer do the work. */
void parallel_for(int jobs, int64_t count, void (*task)(void *data, int64_t i), void *data);

#endif
