/* The ranks of a plan, and the small collectives by which they agree. */
#ifndef WF_MPI_TEAM_H
#define WF_MPI_TEAM_H

#include <mpi.h>
#include <stdbool.h>
#include <wefft/wefft.h>

typedef struct wm_team {
    MPI_Comm comm; /* a duplicate, so that no message meets one of the caller's */
    int size, me;
} wm_team;

/* MPI reports a failure only under an error handler that returns. */
wefft_status wm_check_mpi(int code);

wefft_status wm_team_create(MPI_Comm comm, wm_team *team);
void wm_team_destroy(wm_team *team);

/* Gives every rank the status and the message of the first that failed. */
wefft_status wm_agree(const wm_team *team, wefft_status status);

/* The same, and sets `wish` if any rank had it set. */
wefft_status wm_agree_and_vote(const wm_team *team, wefft_status status, bool *wish);

/* From rank 0. */
wefft_status wm_broadcast(const wm_team *team, void *data, size_t bytes);

/* `all` gets each rank's `bytes`, in their order. */
wefft_status wm_gather(const wm_team *team, const void *own, size_t bytes, void *all);

/* Item r of `given` goes to rank r, and item r of `taken` comes from it. */
wefft_status wm_swap(const wm_team *team, const void *given, size_t item_bytes, void *taken);

#endif
