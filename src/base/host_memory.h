/* Refuses work that this machine cannot hold, before any of it is done. An allocation that succeeds
 * proves little: the next may fail after minutes of filling, or the system may end the process. */
#ifndef WF_BASE_HOST_MEMORY_H
#define WF_BASE_HOST_MEMORY_H

#include <wefft/wefft.h>

/* Fails if `bytes` exceed the physical memory or the process's limits, whatever is in use.
 * `purpose` completes "... bytes are needed for". */
wefft_status wf_require_host_memory(int64_t bytes, const char *purpose);

#endif
