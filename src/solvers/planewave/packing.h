/* A packing: which cells of the cube a pipeline keeps, and the place of each in its workspace.
 *
 * The kept cells lie in a box, which is made of columns along x. Either all of them are kept, or
 * only the sticks: the columns that the map occupies. Places are in the order [x][column]. */
#ifndef WF_SOLVERS_PLANEWAVE_PACKING_H
#define WF_SOLVERS_PLANEWAVE_PACKING_H

#include "solvers/planewave/map.h"

/* All that a packing depends on, beside the map. */
typedef struct wf_packing_key {
    uint32_t transformed; /* bit a stands for axis a */
    bool real;            /* only the lower half of the last transformed axis is kept */
    bool with_mirror;     /* the mirror map's cells count as occupied */
    bool cropped;         /* the box is the least around the occupied cells */
} wf_packing_key;

typedef struct wf_packing {
    wf_packing_key key;
    int halved; /* an axis, or -1 */
    int32_t extents[WF_CUBE_RANK];
    int32_t origin[WF_CUBE_RANK]; /* cell k lies at (k - origin) mod n in the box */
    int32_t *sticks;              /* a table of the box's columns, or NULL if all are kept */
    int32_t columns;              /* those kept */
    int32_t pitch;                /* the places from one x to the next */
} wf_packing;

/* The packing needs wf_packing_free whatever happens. */
wefft_status wf_pack(const wf_map *map, wf_packing_key key, wf_packing *packing);

void wf_packing_free(wf_packing *packing);

/* A table says where its points' values are. An entry is 0 for none, i + 1 for element i, and
 * -(i + 1) for that element's conjugate. */
typedef enum wf_lookup {
    WF_SCATTERED,          /* by place: what the scatter puts at its G, from the list */
    WF_SCATTERED_OPPOSITE, /* by place: the conjugate of what the scatter puts at -G */
    WF_GATHERED,           /* by place: the list's element that the gather takes from it */
    WF_PLACES,             /* by element of the list: the place that the gather takes it from */
    WF_STICKS,             /* by column of the box: its stick */
    /* The tour visits each place once: as the list first reaches them, and then the others. */
    WF_TOUR,          /* by visit: its place */
    WF_TOUR_TERM,     /* by visit: WF_SCATTERED of its place */
    WF_TOUR_OPPOSITE, /* by visit: WF_SCATTERED_OPPOSITE of its place */
    WF_TOUR_UNKEPT,   /* the same, but only where -G is not in the kept half */
    WF_LOOKUP_COUNT
} wf_lookup;

/* Whether the list goes through the cube in shells, as one that is sorted by |G| does. */
bool wf_walks_shells(const wf_map *map, const wf_packing *packing);

int64_t wf_lookup_length(const wf_map *map, const wf_packing *packing, wf_lookup kind);

/* The caller frees the table. NULL if memory ran out. */
int32_t *wf_make_lookup(const wf_map *map, const wf_packing *packing, wf_lookup kind);

#endif
