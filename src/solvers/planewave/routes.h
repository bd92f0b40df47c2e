/* The three routes between the list and the grid's stage:
 *
 *     box:     list -->               [grid] --> [gather]                 --> list
 *     sticks:  list --> [backward x]  [grid] --> [forward x] [gather]     --> list
 *     tour:    list --> [tour]        [grid] --> [tour]                   --> list
 *
 * A tour is a stage that only moves the places of the box, in the list's order. */
#ifndef WF_SOLVERS_PLANEWAVE_ROUTES_H
#define WF_SOLVERS_PLANEWAVE_ROUTES_H

#include "solvers/planewave/basis.h"
#include "solvers/planewave/task.h"

/* A request that is being written. */
typedef struct wf_builder {
    const wefft_planewave_basis *basis;
    const wf_planewave_task *task;
    wf_request *request;
    wf_shared_packing *shared;
    const wf_packing *packing;
    wf_slot workspace;     /* [band][x][column] */
    wf_slot stick_table;   /* 0 until it is bound */
    int64_t band_elements; /* of the workspace */
    double scale;
    wf_problem *latest; /* the last stage so far that can carry the scale */
} wf_builder;

typedef struct wf_route {
    /* Adds the stages before the grid's, and then that one with the ops that load it. */
    wefft_status (*from_list)(wf_builder *b, wf_problem *grid);
    /* Adds the ops that store the grid's stage, which is the latest, and the stages after it. */
    wefft_status (*to_list)(wf_builder *b);
    bool loads_in_one_stage; /* the way from the list needs no workspace */
} wf_route;

/* The builder must have its packing. */
const wf_route *wf_choose_route(const wf_builder *b);

/* A stage whose only axis so far is the batch. */
wf_problem wf_start_stage(const wf_builder *b, int rank, int sign);

/* A copy with the axes [band][element of the list]. */
wf_problem wf_list_stage(const wf_builder *b);

/* Appends the stage, and makes it the latest. */
void wf_append_stage(wf_builder *b, const wf_problem *stage);

#endif
