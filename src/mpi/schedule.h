/* One part's share of a route: where its data lies at each stage, and what it sends and receives.
 * It is a pure function, and the two ends of a message find it independently. */
#ifndef WF_MPI_SCHEDULE_H
#define WF_MPI_SCHEDULE_H

#include "mpi/route.h"

#include <wefft/op.h>

/* The ring holds the few chunks that are on their way out, so they never leave the cache. */
typedef enum wm_place { WM_IN, WM_OUT, WM_SCRATCH_A, WM_SCRATCH_B, WM_RING, WM_PLACES } wm_place;

enum { WM_RING_SLOTS = 2 };

/* In the ring, each slot has these strides. */
typedef struct wm_array {
    wm_place place;
    wefft_box box;
    int element_bytes;
    int64_t strides[WEFFT_MAX_RANK];
    int64_t bytes; /* its extent, unless it is the caller's; in the ring, that of a slot */
} wm_array;

/* A box in ranges of `length` along an axis that its stage does not transform. */
typedef struct wm_chunking {
    int axis, count;
    int64_t length;
} wm_chunking;

typedef struct wm_message {
    int peer, chunk; /* the sender's chunk */
    bool from_ring;
    wefft_box piece;
} wm_message;

/* In the order of their chunks, at least for each peer. The part's own pieces are among them. */
typedef struct wm_messages {
    int count, capacity;
    wm_message *list;
} wm_messages;

/* A stage takes each chunk from `source` to `result`, and sends it on to the peers' `landing`,
 * which is the next stage's source. */
typedef struct wm_step {
    wm_array source, result, landing;
    bool computes; /* otherwise the result is the source */
    wm_chunking chunks;
    int order[WEFFT_MAX_RANK]; /* of the axes within a message, slowest first */
    wm_messages sends, receives;
} wm_step;

/* The same on all parts. */
typedef struct wm_tuning {
    int64_t chunk_bytes, message_bytes;
    int64_t padding_bytes; /* the most that gaps may add to a scratch array */
} wm_tuning;

typedef struct wm_schedule {
    /* Given. The problem has this part's strides and flags, and its ops are not read. */
    const wm_route *route;
    const wefft_problem *problem;
    int part;
    uint32_t op_places; /* bit p: there is an op at wefft_op_place p */
    wm_tuning tuning;
    bool staged; /* messages pass through dense copies on the host */

    wm_step steps[WM_MAX_STAGES];
    int64_t bytes[WM_PLACES]; /* of each place but the caller's */
    int64_t largest_box_bytes, messages, bytes_sent;
} wm_schedule;

wm_tuning wm_usual_tuning(bool on_gpu);

/* The most that a slot of the ring may take. */
int64_t wm_slot_limit(wm_tuning tuning);

/* Fills in the rest of a schedule, which is to be freed even after a failure. */
wefft_status wm_make_schedule(wm_schedule *schedule);
void wm_free_schedule(wm_schedule *schedule);

/* The stage in which the ops at a place run, or -1. */
int wm_stage_of_ops(const wm_route *route, wefft_op_place place);

wefft_box wm_chunk_box(const wefft_box *box, wm_chunking chunks, int chunk);

/* In bytes, from the start of the array's place to the first point of a piece of a chunk. */
int64_t wm_offset_of(int rank, const wm_array *array, wm_chunking chunks, int chunk,
                     const wefft_box *piece);

#endif
