/* Transfers as MPI's point-to-point messages, with a datatype for each region. Where the
 * receiver can read the sender's board, only a notice travels, and a receipt comes back. */
#include "mpi/transport.h"

#include "base/error.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

enum { DATA_TAG, RECEIPT_TAG };

/* Where on the sender's board a piece lies. */
typedef struct notice {
    int64_t offset;
    wm_region region;
} notice;

typedef struct fetch {
    notice notice;
    wm_region landing;
    char *address; /* of the landing, from the receive's start until the piece is fetched */
} fetch;

typedef struct transfer {
    MPI_Datatype type; /* of the whole region, or MPI_BYTE */
    int count, peer;
    bool outgoing;
    fetch *fetch; /* NULL unless it goes by the board */
} transfer;

struct wm_transfers {
    const wm_team *team;
    const wm_board *board;
    int count;
    MPI_Request *requests;
    int *completed; /* room for the numbers of all */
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

wefft_status wm_transfers_create(const wm_team *team, const wm_board *board, int count,
                                 wm_transfers **transfers) {
    wm_transfers *made = *transfers = calloc(1, sizeof *made + (size_t)count * sizeof(transfer));
    if (!made)
        return WF_OUT_OF_HOST_MEMORY();
    made->requests = calloc((size_t)count + 1, sizeof(MPI_Request));
    made->completed = calloc((size_t)count + 1, sizeof(int));
    if (!made->requests || !made->completed)
        return WF_OUT_OF_HOST_MEMORY();
    made->team = team;
    made->board = board;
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
    for (int i = 0; i < transfers->count; i++) {
        if (!ended)
            release(transfers->list[i].type);
        free(transfers->list[i].fetch);
    }
    free(transfers->requests);
    free(transfers->completed);
    free(transfers);
}

static bool goes_by_board(const wm_transfers *transfers, const wm_message *message, bool outgoing) {
    return message->from_ring && message->peer != transfers->team->me &&
           (outgoing ? wm_board_is_read_by(transfers->board, message->peer)
                     : wm_board_memory(transfers->board, message->peer) != NULL);
}

wefft_status wm_transfer_define(wm_transfers *transfers, int number, const wm_message *message,
                                bool outgoing, const wm_region *region) {
    transfer *entry = &transfers->list[number];
    *entry = (transfer){MPI_BYTE, (int)region->run_bytes, message->peer, outgoing, NULL};
    if (goes_by_board(transfers, message, outgoing)) {
        entry->fetch = calloc(1, sizeof *entry->fetch);
        if (!entry->fetch)
            return WF_OUT_OF_HOST_MEMORY();
        *(outgoing ? &entry->fetch->notice.region : &entry->fetch->landing) = *region;
        return WEFFT_OK;
    }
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

/* The send is complete when the receipt has come, and by then so is the notice. */
static wefft_status post_notice(const wm_transfers *transfers, const transfer *entry,
                                const char *address, MPI_Request *receipt) {
    MPI_Comm comm = transfers->team->comm;
    notice *posted = &entry->fetch->notice;
    posted->offset = address - wm_board_memory(transfers->board, transfers->team->me);
    atomic_thread_fence(memory_order_release);
    WF_TRY(wm_check_mpi(MPI_Irecv(NULL, 0, MPI_BYTE, entry->peer, RECEIPT_TAG, comm, receipt)));
    MPI_Request sent;
    int code = MPI_Isend(posted, sizeof *posted, MPI_BYTE, entry->peer, DATA_TAG, comm, &sent);
    /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Request_free */
    return wm_check_mpi(code == MPI_SUCCESS ? MPI_Request_free(&sent) : code);
}

wefft_status wm_transfer_start(wm_transfers *transfers, int number, void *address) {
    const transfer *entry = &transfers->list[number];
    MPI_Request *request = &transfers->requests[number];
    MPI_Comm comm = transfers->team->comm;
    int count = entry->count;
    if (entry->fetch && entry->outgoing)
        return post_notice(transfers, entry, address, request);
    if (entry->fetch) {
        entry->fetch->address = address;
        address = &entry->fetch->notice;
        count = sizeof(notice);
    }
    return wm_check_mpi(
        entry->outgoing
            ? MPI_Isend(address, count, entry->type, entry->peer, DATA_TAG, comm, request)
            : MPI_Irecv(address, count, entry->type, entry->peer, DATA_TAG, comm, request));
}

static bool awaits_fetch(const transfer *entry, int peer) {
    return entry->peer == peer && entry->fetch && entry->fetch->address;
}

/* A notice has come. Receipts go back in order, so the peer's earlier pieces are fetched first. */
static wefft_status fetch_up_to(wm_transfers *transfers, int last) {
    int peer = transfers->list[last].peer, first = last + 1;
    while (first > 0 && awaits_fetch(&transfers->list[first - 1], peer))
        first--;
    for (int number = first; number <= last; number++) {
        fetch *piece = transfers->list[number].fetch;
        WF_TRY(wm_check_mpi(MPI_Wait(&transfers->requests[number], MPI_STATUS_IGNORE)));
        atomic_thread_fence(memory_order_acquire);
        wm_copy_region(piece->address, &piece->landing,
                       wm_board_memory(transfers->board, peer) + piece->notice.offset,
                       &piece->notice.region);
        piece->address = NULL;
        atomic_thread_fence(memory_order_release);
        WF_TRY(wm_check_mpi(MPI_Send(NULL, 0, MPI_BYTE, peer, RECEIPT_TAG, transfers->team->comm)));
    }
    return WEFFT_OK;
}

static wefft_status move_on(wm_transfers *transfers, bool waits) {
    int count = 0;
    WF_TRY(wm_check_mpi((waits ? MPI_Waitsome : MPI_Testsome)(
        transfers->count, transfers->requests, &count, transfers->completed, MPI_STATUSES_IGNORE)));
    atomic_thread_fence(memory_order_acquire);
    for (int i = 0; count != MPI_UNDEFINED && i < count; i++)
        WF_TRY(fetch_up_to(transfers, transfers->completed[i]));
    return WEFFT_OK;
}

wefft_status wm_transfers_wait(wm_transfers *transfers, int first, int end) {
    for (int i = first; i < end; i++)
        while (transfers->requests[i] != MPI_REQUEST_NULL)
            WF_TRY(move_on(transfers, true));
    return WEFFT_OK;
}

wefft_status wm_transfers_poll(wm_transfers *transfers) {
    return move_on(transfers, false);
}
