/* A piece of an array as bytes: nested loops around one run. */
#ifndef WF_MPI_REGION_H
#define WF_MPI_REGION_H

#include "mpi/schedule.h"

typedef struct wm_region {
    int64_t run_bytes;
    int depth;
    int64_t counts[WEFFT_MAX_RANK], steps[WEFFT_MAX_RANK]; /* innermost first; steps in bytes */
} wm_region;

/* Visits the piece's points with its axes in `order`, in runs that are as long as can be. */
wm_region wm_region_of(int rank, const wm_array *array, const wefft_box *piece, const int *order);

/* Between two regions of the same piece, in host memory. */
void wm_copy_region(char *to, const wm_region *landing, const char *from, const wm_region *source);

#endif
