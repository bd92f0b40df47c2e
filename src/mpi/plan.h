/* A distributed plan on one rank. */
#ifndef WF_MPI_PLAN_H
#define WF_MPI_PLAN_H

#include "mpi/local.h"
#include "mpi/transport.h"

#include <wefft/mpi.h>

/* Beyond the schedule's places. The last two are on the host, for a staged plan. */
enum { WM_WORKSPACE = WM_PLACES, WM_SUMS, WM_HOST_RESULT, WM_HOST_LANDING, WM_BUFFERS };

/* What runs one step of the schedule. */
typedef struct wm_runner {
    wm_local local;
    int workspace;           /* which buffer */
    wm_transfers *transfers; /* the step's sends, then its receives */
} wm_runner;

struct wefft_mpi_plan {
    wm_team team;
    wefft_device *device;
    wm_task task;
    wefft_box *tilings[2]; /* by wm_side */
    wm_route route;
    wm_schedule schedule;
    wm_runner runners[WM_MAX_STAGES];
    wefft_buffer buffers[WM_BUFFERS]; /* the caller's two are set by each execution */
    int64_t bytes[WM_BUFFERS];
    wm_board *board;    /* it holds the ring, if it can */
    bool *ring_sources; /* by rank: whether pieces come from its ring */
    double *sums_by_rank;
    wefft_buffer pme_table;
    wefft_mpi_facts facts;
};

/* Whether a rank's own pieces are copied directly. On a device, the transport does that too. */
static inline bool wm_copies_own_pieces(const wefft_mpi_plan *plan) {
    return plan->task.on_cpu || plan->task.staged;
}

/* What a solver that is built on these plans brings to planning. */
typedef struct wm_preparation {
    wefft_status status; /* a failure so far, which the other ranks have yet to hear of */
    uint64_t hash;       /* of whatever else the ranks must share */
} wm_preparation;

wefft_status wm_plan_create(wefft_device *device, MPI_Comm comm, wm_preparation prepared,
                            const wefft_problem *problem, const wefft_box *in, const wefft_box *out,
                            wefft_mpi_plan **plan);

/* `status` is a failure so far, likewise. */
wefft_status wm_execute(wefft_mpi_plan *plan, wefft_status status, const wefft_args *args);

#endif
