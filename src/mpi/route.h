/* A distributed transform as stages, with an exchange between each and the next. A route is a pure
 * function of the problem and of everyone's boxes, so all parts find the same one. */
#ifndef WF_MPI_ROUTE_H
#define WF_MPI_ROUTE_H

#include "mpi/boxes.h"

/* Each part transforms some axes of its box. */
typedef struct wm_stage {
    const wefft_box *tiling; /* of either side: wm_stage_box corrects a halved axis */
    uint32_t axes;           /* none if it only holds the caller's boxes */
    bool real_in, real_out;
    bool turns;     /* it is a round trip along its axes */
    bool returning; /* it comes after the turn */
} wm_stage;

enum { WM_MAX_STAGES = 2 * WEFFT_MAX_TRANSFORMED_AXES + 3 };

typedef struct wm_route {
    wm_domain real, complex; /* the same unless an axis is halved */
    int halved;              /* that axis, or -1 */
    int scalar_bytes;
    int stage_count, turn; /* the stage that turns, or -1 */
    wm_stage stages[WM_MAX_STAGES];
    int grid_count;
    wefft_box *grids[WM_MAX_STAGES]; /* the tilings that are not the caller's */
} wm_route;

typedef enum wm_side { WM_BEFORE, WM_AFTER } wm_side;

uint32_t wm_transformed_axes(const wefft_problem *problem);
bool wm_is_round_trip(wefft_kind kind);

/* Of a valid problem's input or output. */
wm_domain wm_domain_of(const wefft_problem *problem, wm_side side, int parts);

/* The tilings must outlive the route, which is to be freed even after a failure. */
wefft_status wm_find_route(const wefft_problem *problem, int parts, const wefft_box *in,
                           const wefft_box *out, wm_route *route);
void wm_free_route(wm_route *route);

wefft_box wm_stage_box(const wm_route *route, int stage, wm_side side, int part);
int wm_stage_element_bytes(const wm_route *route, int stage, wm_side side);

/* Where a part holds a round trip's spectrum. */
wefft_box wm_spectrum_box(const wm_route *route, int part);

#endif
