/* Cuts stages into chunks and messages, and gives their data two scratch arrays and a ring. */
#include "mpi/schedule.h"

#include "base/error.h"
#include "base/integer.h"

#include <stdlib.h>

enum {
    /* A chunk should fit a core's cache, or fill a GPU. */
    CPU_CHUNK_BYTES = 512 << 10,
    GPU_CHUNK_BYTES = 16 << 20,
    /* A chunk grows for more peers than this, so that its messages do not shrink further. */
    PEERS_PER_CHUNK = 8,
    /* A plane that is up to this many times the usual chunk still goes through the ring. */
    CHUNKS_PER_SLOT = 4,
    /* MPI counts in ints. */
    MESSAGE_BYTES = 1 << 30,
    /* Chunks along the last axis are a multiple of this wide, to use whole cache lines. */
    LEAST_WIDTH = 16,
    /* On a CPU, rows that lie a multiple of this apart fall into the same few sets of a cache. */
    ALIASING_BYTES = 4096,
    GAP_BYTES = 256,
    CPU_PADDING_BYTES = 1 << 20
};

wm_tuning wm_usual_tuning(bool on_gpu) {
    return (wm_tuning){on_gpu ? GPU_CHUNK_BYTES : CPU_CHUNK_BYTES, MESSAGE_BYTES,
                       on_gpu ? 0 : CPU_PADDING_BYTES};
}

int64_t wm_slot_limit(wm_tuning tuning) {
    return CHUNKS_PER_SLOT * tuning.chunk_bytes;
}

int wm_stage_of_ops(const wm_route *route, wefft_op_place place) {
    if (place == WEFFT_AT_SPECTRUM)
        return route->turn;
    return place == WEFFT_AT_LOAD ? 0 : route->stage_count - 1;
}

static bool has_ops(const wm_schedule *schedule, int stage) {
    for (wefft_op_place place = WEFFT_AT_LOAD; place <= WEFFT_AT_STORE; place++)
        if ((schedule->op_places >> place & 1) && wm_stage_of_ops(schedule->route, place) == stage)
            return true;
    return false;
}

/* ---- Chunks ---- */

/* By the first part that holds anything, so that all agree without counting for each other. */
static int64_t chunk_bytes_of(const wm_schedule *schedule, int stage) {
    const wm_route *route = schedule->route;
    int peers = 0;
    for (int part = 0; part < route->real.parts && !peers && stage + 1 < route->stage_count;
         part++) {
        wefft_box box = wm_stage_box(route, stage, WM_AFTER, part);
        for (int peer = 0; peer < route->real.parts && box.count[0] > 0; peer++) {
            wefft_box wanted = wm_stage_box(route, stage + 1, WM_BEFORE, peer);
            peers += wm_shared_volume(route->real.rank, &box, &wanted) > 0;
        }
    }
    return schedule->tuning.chunk_bytes * wf_max(peers, PEERS_PER_CHUNK) / PEERS_PER_CHUNK;
}

/* An op's origin is compiled in, so its stage stays whole. So does a lone stage, where in place one
 * chunk's output could lie on another's input. */
static wm_chunking cut_into_chunks(const wm_schedule *schedule, int stage, const wefft_box *box,
                                   int64_t chunk_bytes) {
    const wm_route *route = schedule->route;
    int rank = route->real.rank, axis = -1;
    int64_t bytes = wm_volume(rank, box) * wm_stage_element_bytes(route, stage, WM_AFTER);
    for (int next = 0; next < rank; next++)
        if (!wm_has_axis(route->stages[stage].axes, next) &&
            (axis < 0 || (bytes > wm_slot_limit(schedule->tuning) * box->count[axis] &&
                          box->count[next] > box->count[axis])))
            axis = next;
    if (bytes == 0 || axis < 0 || route->stage_count == 1 || has_ops(schedule, stage))
        return (wm_chunking){.axis = -1, .count = bytes > 0};
    int64_t extent = box->count[axis];
    int64_t length = wf_max(chunk_bytes / (bytes / extent), 1);
    length = wf_ceil_div(extent, wf_ceil_div(extent, length));
    if (axis == rank - 1)
        length = wf_min(wf_round_up(length, LEAST_WIDTH), extent);
    return (wm_chunking){axis, (int)wf_ceil_div(extent, length), length};
}

wefft_box wm_chunk_box(const wefft_box *box, wm_chunking chunks, int chunk) {
    wefft_box part = *box;
    if (chunks.axis >= 0) {
        int64_t skipped = chunk * chunks.length;
        part.start[chunks.axis] += skipped;
        part.count[chunks.axis] = wf_min(chunks.length, box->count[chunks.axis] - skipped);
    }
    return part;
}

/* For any part's box, in a stage that is not the last. */
static bool uses_ring(const wm_schedule *schedule, int stage, const wefft_box *box,
                      wm_chunking chunks) {
    const wm_route *route = schedule->route;
    wefft_box chunk = wm_chunk_box(box, chunks, 0);
    int64_t bytes =
        wm_volume(route->real.rank, &chunk) * wm_stage_element_bytes(route, stage, WM_AFTER);
    return schedule->steps[stage].computes && bytes <= wm_slot_limit(schedule->tuning);
}

/* ---- Messages ---- */

/* Cuts a piece along its slowest axes, so that each message is within the limit. */
static wefft_status add_messages(const wm_schedule *schedule, const wm_step *step,
                                 wm_message message, wm_messages *messages) {
    int rank = schedule->route->real.rank;
    int64_t volume = wm_volume(rank, &message.piece);
    int64_t limit = wf_max(schedule->tuning.message_bytes / step->result.element_bytes, 1);
    if (volume == 0)
        return WEFFT_OK;
    wm_chunking cuts[WEFFT_MAX_RANK];
    int64_t count = 1;
    for (int i = 0; i < rank; i++) {
        int64_t extent = message.piece.count[step->order[i]];
        volume /= extent;
        int64_t length = wf_min(wf_max(limit / volume, 1), extent);
        cuts[i] = (wm_chunking){step->order[i], (int)wf_ceil_div(extent, length), length};
        count *= cuts[i].count;
    }
    if (count > INT32_MAX / 2 - messages->count)
        return WF_UNSUPPORTED("an exchange needs more than 2^30 messages");
    if (messages->count + count > messages->capacity) {
        messages->capacity = 2 * (messages->count + (int)count);
        wm_message *list = realloc(messages->list, (size_t)messages->capacity * sizeof *list);
        if (!list)
            return WF_OUT_OF_HOST_MEMORY();
        messages->list = list;
    }
    for (int number = 0; number < count; number++) {
        wm_message *added = &messages->list[messages->count++];
        *added = message;
        for (int i = 0, below = (int)count; i < rank; i++) {
            below /= cuts[i].count;
            added->piece = wm_chunk_box(&added->piece, cuts[i], number / below % cuts[i].count);
        }
    }
    return WEFFT_OK;
}

/* Each part starts with a different peer, and ends with itself. */
static wefft_status list_sends(wm_schedule *schedule, int stage) {
    const wm_route *route = schedule->route;
    wm_step *step = &schedule->steps[stage];
    int rank = route->real.rank;
    for (int chunk = 0; chunk < step->chunks.count; chunk++) {
        wefft_box held = wm_chunk_box(&step->result.box, step->chunks, chunk);
        for (int ahead = 1; ahead <= route->real.parts; ahead++) {
            int peer = (schedule->part + ahead) % route->real.parts, before = step->sends.count;
            wefft_box wanted = wm_stage_box(route, stage + 1, WM_BEFORE, peer);
            wm_message message = {peer, chunk, step->result.place == WM_RING,
                                  wm_intersection(rank, &held, &wanted)};
            WF_TRY(add_messages(schedule, step, message, &step->sends));
            if (peer == schedule->part)
                continue;
            schedule->messages += step->sends.count - before;
            schedule->bytes_sent += wm_volume(rank, &message.piece) * step->result.element_bytes;
        }
    }
    return WEFFT_OK;
}

static wefft_status list_receives(wm_schedule *schedule, int stage, int64_t chunk_bytes) {
    const wm_route *route = schedule->route;
    wm_step *step = &schedule->steps[stage];
    int rank = route->real.rank;
    for (int peer = 0; peer < route->real.parts; peer++) {
        wefft_box box = wm_stage_box(route, stage, WM_AFTER, peer);
        if (wm_shared_volume(rank, &box, &step->landing.box) == 0)
            continue;
        wm_chunking chunks = cut_into_chunks(schedule, stage, &box, chunk_bytes);
        bool from_ring = uses_ring(schedule, stage, &box, chunks);
        for (int chunk = 0; chunk < chunks.count; chunk++) {
            wefft_box held = wm_chunk_box(&box, chunks, chunk);
            wm_message message = {peer, chunk, from_ring,
                                  wm_intersection(rank, &held, &step->landing.box)};
            WF_TRY(add_messages(schedule, step, message, &step->receives));
        }
    }
    return WEFFT_OK;
}

/* The axes that are about to be cut go first, which makes each peer's share of a slot one range.
 * The last axis stays last, or else the landing would be written a point at a time. */
static void choose_order(const wm_route *route, int stage, int *order) {
    int rank = route->real.rank, count = 0;
    uint32_t first = 0;
    if (stage + 1 < route->stage_count) {
        const wm_domain *domain = route->stages[stage].real_out ? &route->real : &route->complex;
        first = route->stages[stage].axes & ~(1U << (rank - 1)) &
                ~wm_whole_axes(domain, route->stages[stage + 1].tiling);
    }
    for (int pass = 0; pass < 2; pass++)
        for (int axis = 0; axis < rank; axis++)
            if (wm_has_axis(first, axis) == (pass == 0))
                order[count++] = axis;
}

/* ---- Places ---- */

/* `order` may be NULL, for C order. */
static void make_dense(int rank, const int64_t *counts, const int *order, wm_array *array) {
    int64_t elements = 1;
    for (int i = rank - 1; i >= 0; i--) {
        int axis = order ? order[i] : i;
        array->strides[axis] = elements;
        elements *= counts[axis];
    }
    array->bytes = elements * array->element_bytes;
}

/* Leaves a gap after each row of the fastest axis that would alias, if there is room for them. */
static void spread_rows(int rank, int64_t room, wm_array *array) {
    int axis = rank - 1;
    while (axis >= 0 && array->strides[axis] * array->element_bytes % ALIASING_BYTES != 0)
        axis--;
    if (axis < 0 || array->bytes == 0)
        return;
    int64_t row = array->strides[axis], gap = GAP_BYTES / array->element_bytes;
    int64_t rows = array->bytes / (row * array->element_bytes);
    if (rows == 1 || rows * GAP_BYTES > room)
        return;
    for (; axis >= 0; axis--)
        array->strides[axis] += array->strides[axis] / row * gap;
    array->bytes += rows * GAP_BYTES;
}

static wm_array array_at(const wm_schedule *schedule, int stage, wm_side side, wm_place place) {
    const wm_route *route = schedule->route;
    int rank = route->real.rank;
    wm_array array = {.place = place,
                      .box = wm_stage_box(route, stage, side, schedule->part),
                      .element_bytes = wm_stage_element_bytes(route, stage, side)};
    make_dense(rank, array.box.count, NULL, &array);
    if (place == WM_SCRATCH_A || place == WM_SCRATCH_B)
        spread_rows(rank, schedule->tuning.padding_bytes, &array);
    const int64_t *given =
        place == WM_IN ? schedule->problem->in_strides : schedule->problem->out_strides;
    bool is_given = false;
    for (int axis = 0; axis < rank && place <= WM_OUT; axis++)
        is_given |= given[axis] != 0;
    for (int axis = 0; axis < rank && is_given; axis++)
        array.strides[axis] = array.box.count[axis] > 1 ? given[axis] : array.strides[axis];
    return array;
}

static wm_place other_scratch(wm_place place) {
    return place == WM_SCRATCH_A ? WM_SCRATCH_B : WM_SCRATCH_A;
}

static bool keeps_type(const wm_stage *stage) {
    return stage->real_in == stage->real_out;
}

static wm_array place_result(const wm_schedule *schedule, int stage) {
    const wm_route *route = schedule->route;
    const wm_step *step = &schedule->steps[stage];
    if (stage == route->stage_count - 1)
        return array_at(schedule, stage, WM_AFTER, WM_OUT);
    if (!step->computes)
        return step->source;
    wm_array slot = array_at(schedule, stage, WM_AFTER, WM_RING);
    wefft_box chunk = wm_chunk_box(&slot.box, step->chunks, 0);
    make_dense(route->real.rank, chunk.count, step->order, &slot);
    if (uses_ring(schedule, stage, &slot.box, step->chunks))
        return slot;
    if (step->source.place != WM_IN && keeps_type(&route->stages[stage]))
        return step->source;
    return array_at(schedule, stage, WM_AFTER, other_scratch(step->source.place));
}

/* If it has to be the source, nothing can be received until the stage has read all of that. */
static wm_array place_landing(const wm_schedule *schedule, int stage) {
    const wm_route *route = schedule->route;
    const wm_step *step = &schedule->steps[stage];
    bool output_is_busy = stage == 0 && (schedule->problem->flags & WEFFT_IN_PLACE);
    wm_place place = other_scratch(step->source.place);
    if (stage + 2 == route->stage_count && keeps_type(&route->stages[stage + 1]) &&
        !output_is_busy && !schedule->staged)
        place = WM_OUT;
    else if (place == step->result.place ||
             (schedule->staged && place == WM_SCRATCH_B && step->result.place == WM_RING))
        place = other_scratch(place);
    return array_at(schedule, stage + 1, WM_BEFORE, place);
}

static void reserve(wm_schedule *schedule, const wm_array *array, int slots) {
    int64_t box_bytes = wm_volume(schedule->route->real.rank, &array->box) * array->element_bytes;
    schedule->largest_box_bytes = wf_max(schedule->largest_box_bytes, box_bytes);
    if (array->place > WM_OUT)
        schedule->bytes[array->place] = wf_max(schedule->bytes[array->place], slots * array->bytes);
}

static wefft_status make_step(wm_schedule *schedule, int stage) {
    const wm_route *route = schedule->route;
    wm_step *step = &schedule->steps[stage];
    bool is_last = stage == route->stage_count - 1;
    step->source = stage > 0 ? step[-1].landing : array_at(schedule, 0, WM_BEFORE, WM_IN);
    step->computes = route->stages[stage].axes || has_ops(schedule, stage) || schedule->staged ||
                     (is_last && step->source.place != WM_OUT);
    wefft_box box = wm_stage_box(route, stage, WM_AFTER, schedule->part);
    int64_t chunk_bytes = chunk_bytes_of(schedule, stage);
    step->chunks = cut_into_chunks(schedule, stage, &box, chunk_bytes);
    choose_order(route, stage, step->order);
    step->result = place_result(schedule, stage);
    reserve(schedule, &step->source, 1);
    reserve(schedule, &step->result,
            step->result.place == WM_RING ? (int)wf_min(step->chunks.count, WM_RING_SLOTS) : 1);
    if (is_last)
        return WEFFT_OK;
    step->landing = place_landing(schedule, stage);
    WF_TRY(list_sends(schedule, stage));
    return list_receives(schedule, stage, chunk_bytes);
}

wefft_status wm_make_schedule(wm_schedule *schedule) {
    for (int stage = 0; stage < schedule->route->stage_count; stage++)
        WF_TRY(make_step(schedule, stage));
    return WEFFT_OK;
}

void wm_free_schedule(wm_schedule *schedule) {
    for (wm_step *step = schedule->steps; step < schedule->steps + WM_MAX_STAGES; step++) {
        free(step->sends.list);
        free(step->receives.list);
    }
}

int64_t wm_offset_of(int rank, const wm_array *array, wm_chunking chunks, int chunk,
                     const wefft_box *piece) {
    bool in_ring = array->place == WM_RING;
    wefft_box frame = in_ring ? wm_chunk_box(&array->box, chunks, chunk) : array->box;
    int64_t offset = in_ring ? chunk % WM_RING_SLOTS * array->bytes : 0;
    for (int axis = 0; axis < rank; axis++)
        offset +=
            (piece->start[axis] - frame.start[axis]) * array->strides[axis] * array->element_bytes;
    return offset;
}
