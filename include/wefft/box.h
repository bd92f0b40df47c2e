/* A part of an array, as wefft/mpi.h takes it. This header needs no MPI. */
#ifndef WEFFT_BOX_H
#define WEFFT_BOX_H

#include <wefft/wefft.h>

/* Along axis a, the count[a] indices from start[a] on. It is empty if any count is 0. */
typedef struct wefft_box {
    int64_t start[WEFFT_MAX_RANK], count[WEFFT_MAX_RANK];
} wefft_box;

#endif
