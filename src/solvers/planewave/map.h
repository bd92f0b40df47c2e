/* A caller's map, copied and checked. */
#ifndef WF_SOLVERS_PLANEWAVE_MAP_H
#define WF_SOLVERS_PLANEWAVE_MAP_H

#include <stdbool.h>
#include <wefft/planewave.h>

/* A cube of lower rank gets leading axes of length 1. */
enum { WF_X, WF_Y, WF_Z, WF_CUBE_RANK };

typedef struct wf_map {
    int rank; /* the caller's */
    int32_t shape[WF_CUBE_RANK];
    int32_t count;
    int32_t *index;
    int32_t *mirror; /* or NULL */

    bool index_repeats;
    char clash[96]; /* the first two entries that a scatter would put in one cell, or empty */
} wf_map;

/* The map needs wf_map_free whatever happens. */
wefft_status wf_map_read(const wefft_planewave_map *given, wf_map *map);

void wf_map_free(wf_map *map);

#endif
