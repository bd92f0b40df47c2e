/* Regular tilings: slabs and pencils. */
#ifndef WF_MPI_GRID_H
#define WF_MPI_GRID_H

#include "mpi/boxes.h"

/* Part i * cuts[1] + j has piece i of axes[0] and piece j of axes[1]. Part 0 has the largest box.
 * An axis of -1 is none, and then only its first piece holds anything. */
typedef struct wm_grid {
    int axes[2], cuts[2];
} wm_grid;

wefft_box wm_grid_box(const wm_domain *domain, wm_grid grid, int part);
int64_t wm_largest_volume(const wm_domain *domain, wm_grid grid);

/* The best grid that leaves some axes whole, between two tilings of which either may be NULL. */
wm_grid wm_choose_grid(const wm_domain *domain, uint32_t whole_axes, const wefft_box *before,
                       const wefft_box *after);

/* For a caller's data: slabs if they are even enough, since they save an exchange. */
wm_grid wm_propose_grid(const wm_domain *domain, uint32_t whole_axes);

#endif
