/* A valid plane-wave problem with every default filled in. */
#ifndef WF_SOLVERS_PLANEWAVE_TASK_H
#define WF_SOLVERS_PLANEWAVE_TASK_H

#include "api/request.h"
#include "solvers/planewave/map.h"

/* A stage's axis 0 is the batch, and its axis 1 + a is the cube's axis a. */
enum { WF_STAGE_RANK = 1 + WF_CUBE_RANK };

typedef struct wf_planewave_task {
    wefft_planewave_kind kind;
    wefft_precision precision;
    bool real_grid, accumulate;
    uint32_t transformed; /* bit a stands for the cube's axis a */
    int64_t batch;
    double scale;
    int64_t list_distance;
    int64_t grid_strides[WEFFT_MAX_RANK]; /* by a stage's axes; 0 where there is only one index */
    wf_span grid_span;                    /* in bytes */
} wf_planewave_task;

/* The request gets what it says of the caller's two arrays, but no stage. */
wefft_status wf_read_planewave_task(const wf_map *map, const wefft_planewave_problem *given,
                                    wf_planewave_task *task, wf_request *request);

#endif
