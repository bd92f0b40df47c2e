/* The ordinary plans that run one rank's stages. */
#ifndef WF_MPI_LOCAL_H
#define WF_MPI_LOCAL_H

#include "mpi/task.h"

/* Either may be NULL: `last` serves a last chunk that is shorter than the others. */
typedef struct wm_local {
    wefft_plan *usual, *last;
    wm_operands first, count; /* what the stage's ops take */
} wm_local;

/* As libwefft would, since messages may reach the caller's arrays with no plan in between. */
wefft_status wm_check_strides(const wefft_problem *problem, wm_side side, const wefft_box *box);

wefft_status wm_local_create(wefft_device *device, const wm_task *task, const wm_schedule *schedule,
                             int stage, wm_local *local);
void wm_local_destroy(wm_local *local);

int64_t wm_local_workspace_bytes(const wm_local *local);

#endif
