/* The threads that new plans get. */
#ifndef WEFFT_COMPAT_FFTW_THREADING_H
#define WEFFT_COMPAT_FFTW_THREADING_H

#include "interface.h"

/* A program's own loop, which calls work(jobs + i * job_bytes) for each i below `count`. */
typedef void job_loop(void *(*work)(char *), char *jobs, size_t job_bytes, int count, void *data);

typedef struct threading {
    _Atomic int count;
    job_loop *loop; /* NULL for wefft's pool */
    void *loop_data;
} threading;

/* The only name that the main library exports for its companions alone. */
WEFFT_API threading *FFTW(wefft_threading)(void);

/* The CPU, with the threads that are set now. */
wefft_status threading_open_device(wefft_device **device);

#endif
