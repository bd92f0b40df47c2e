/* Runs one step of a plan: its stage, chunk by chunk, and the exchange behind it. */
#ifndef WF_MPI_STEP_H
#define WF_MPI_STEP_H

#include "mpi/plan.h"

typedef struct wm_execution {
    wefft_mpi_plan *plan;
    wefft_args args;
    bool sums_wanted; /* by any rank */
    /* The device's first failure. From then on the rank computes nothing, but still sends and
     * receives, so that no other is left waiting. */
    wefft_status status;
} wm_execution;

/* Returns only the transport's failures. */
wefft_status wm_run_step(wm_execution *run, int stage);

#endif
