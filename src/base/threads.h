/* Runs a few long tasks, such as compilations, each on a thread of its own. */
#ifndef WF_BASE_THREADS_H
#define WF_BASE_THREADS_H

#include <wefft/wefft.h>

/* Returns the status, and sets the message, of the first task that failed. All of them run. */
wefft_status wf_run_side_by_side(int count, wefft_status (*task)(void *data, int number),
                                 void *data);

#endif
