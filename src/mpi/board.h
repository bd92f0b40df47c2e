/* A rank's ring in memory that the other ranks of its host can read. They then fetch their pieces
 * with one copy and in their own time, where MPI would take two copies and both ranks' attention.
 */
#ifndef WF_MPI_BOARD_H
#define WF_MPI_BOARD_H

#include "mpi/team.h"

typedef struct wm_board wm_board;

/* Collective. `sources` tells, for each rank, whether this one would read its board. Where memory
 * cannot be shared, or `bytes` is 0, there is just no board: that is no failure. */
wefft_status wm_board_create(const wm_team *team, int64_t bytes, const bool *sources,
                             wm_board **board);
void wm_board_destroy(wm_board *board);

/* That of any rank, or NULL if this one cannot reach it. Only its own may be written. */
char *wm_board_memory(const wm_board *board, int rank);

bool wm_board_is_read_by(const wm_board *board, int rank);

#endif
