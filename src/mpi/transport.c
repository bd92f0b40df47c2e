/* Transfers as MPI's point-to-point messages, with a datatype for each region. */
#include "mpi/transport.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

typedef struct transfer {
    MPI_Datatype type; /* of the whole region, or MPI_BYTE */
    int count, peer;
    bool outgoing;
} transfer;

struct wm_transfers {
    MPI_Comm comm;
    int count;
    MPI_Request *requests;
    transfer list[];
};

bool wm_transport_reaches(const char *back_end) {
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
    if (strcmp(back_end, "cuda") == 0)
        return MPIX_Query_cuda_support();
#endif
#if defined(MPIX_ROCM_AWARE_SUPPORT)
    if (strcmp(back_end, "hip") == 0)
        return MPIX_Query_rocm_support();
#endif
    return strcmp(back_end, "cpu") == 0;
}

wefft_status wm_transfers_create(const wm_team *team, int count, wm_transfers **transfers) {
    wm_transfers *made = *transfers = calloc(1, sizeof *made + (size_t)count * sizeof(transfer));
    if (made)
        made->requests = calloc((size_t)count + 1, sizeof(MPI_Request));
    if (!made || !made->requests)
        return WF_OUT_OF_HOST_MEMORY();
    made->comm = team->comm;
    made->count = count;
    for (int i = 0; i < count; i++) {
        made->list[i].type = MPI_BYTE;
        made->requests[i] = MPI_REQUEST_NULL;
    }
    return WEFFT_OK;
}

static void release(MPI_Datatype type) {
    if (type != MPI_BYTE)
        MPI_Type_free(&type);
}

void wm_transfers_destroy(wm_transfers *transfers) {
    if (!transfers)
        return;
    int ended = 0;
    MPI_Finalized(&ended);
    for (int i = 0; i < transfers->count && !ended; i++)
        release(transfers->list[i].type);
    free(transfers->requests);
    free(transfers);
}

wefft_status wm_transfer_define(wm_transfers *transfers, int number, int peer, bool outgoing,
                                const wm_region *region) {
    transfer *entry = &transfers->list[number];
    *entry = (transfer){MPI_BYTE, (int)region->run_bytes, peer, outgoing};
    for (int level = 0; level < region->depth; level++) {
        MPI_Datatype outer;
        WF_TRY(wm_check_mpi(MPI_Type_create_hvector((int)region->counts[level], entry->count,
                                                    region->steps[level], entry->type, &outer)));
        release(entry->type);
        entry->type = outer;
        entry->count = 1;
    }
    return region->depth > 0 ? wm_check_mpi(MPI_Type_commit(&entry->type)) : WEFFT_OK;
}

wefft_status wm_transfer_start(wm_transfers *transfers, int number, void *address) {
    const transfer *entry = &transfers->list[number];
    MPI_Request *request = &transfers->requests[number];
    MPI_Comm comm = transfers->comm;
    return wm_check_mpi(
        entry->outgoing
            ? MPI_Isend(address, entry->count, entry->type, entry->peer, 0, comm, request)
            : MPI_Irecv(address, entry->count, entry->type, entry->peer, 0, comm, request));
}

wefft_status wm_transfers_wait(wm_transfers *transfers, int first, int end) {
    for (int i = first; i < end; i++)
        WF_TRY(wm_check_mpi(MPI_Wait(&transfers->requests[i], MPI_STATUS_IGNORE)));
    return WEFFT_OK;
}

wefft_status wm_transfers_poll(wm_transfers *transfers) {
    int done = 0;
    return wm_check_mpi(
        MPI_Testall(transfers->count, transfers->requests, &done, MPI_STATUSES_IGNORE));
}
