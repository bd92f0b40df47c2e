/* All that an exchange asks of the network. transport.c answers with MPI; NCCL could as well. */
#ifndef WF_MPI_TRANSPORT_H
#define WF_MPI_TRANSPORT_H

#include "mpi/board.h"
#include "mpi/region.h"

/* Numbered transfers, each defined once and started in every execution. Between two ranks, sends
 * meet receives in the order in which they were started. */
typedef struct wm_transfers wm_transfers;

/* Whether transfers can take addresses in the memory of this back end, such as "cuda". */
bool wm_transport_reaches(const char *back_end);

wefft_status wm_transfers_create(const wm_team *team, const wm_board *board, int count,
                                 wm_transfers **transfers);
void wm_transfers_destroy(wm_transfers *transfers);

/* The region has fewer than 2^31 bytes. The receives from one peer have consecutive numbers. */
wefft_status wm_transfer_define(wm_transfers *transfers, int number, const wm_message *message,
                                bool outgoing, const wm_region *region);

wefft_status wm_transfer_start(wm_transfers *transfers, int number, void *address);

/* For those from `first` up to `end` that were started. Meanwhile the others move on too. */
wefft_status wm_transfers_wait(wm_transfers *transfers, int first, int end);

/* Lets all of them move on, without waiting. */
wefft_status wm_transfers_poll(wm_transfers *transfers);

#endif
