/* The library's own threads. They start when first needed, sleep when idle, and survive fork. */
#ifndef WF_CPU_POOL_H
#define WF_CPU_POOL_H

#include <wefft/wefft.h>

/* The calling thread takes tasks too, and takes them all if no thread can be started. */
wefft_parallel_for wf_pool_for;

#endif
