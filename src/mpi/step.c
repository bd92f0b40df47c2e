/* Computes each chunk while the ones before it travel. */
#include "mpi/step.h"

#include "base/error.h"

typedef struct step_run {
    wm_execution *run;
    wefft_mpi_plan *plan;
    const wm_step *step;
    const wm_runner *runner;
    int rank;
    char *outgoing, *incoming; /* the result and the landing, as the transport sees them */
    int started, finished;     /* of the sends */
} step_run;

static char *address_of(wefft_buffer buffer) {
    return buffer.handle ? (char *)buffer.handle + buffer.offset : NULL;
}

static wefft_buffer chunk_buffer(const step_run *at, const wm_array *array, int chunk) {
    wefft_box box = wm_chunk_box(&array->box, at->step->chunks, chunk);
    wefft_buffer buffer = at->plan->buffers[array->place];
    buffer.offset += wm_offset_of(at->rank, array, at->step->chunks, chunk, &box);
    return buffer;
}

/* ---- The device ---- */

static void compute(const step_run *at, int chunk) {
    const wm_local *local = &at->runner->local;
    const wefft_args *given = &at->run->args;
    if (at->run->status != WEFFT_OK || !local->usual)
        return;
    wefft_args args = {WEFFT_ARGS_INIT,
                       .in = chunk_buffer(at, &at->step->source, chunk),
                       .out = chunk_buffer(at, &at->step->result, chunk),
                       .workspace = at->plan->buffers[at->runner->workspace],
                       .workspace_bytes = at->plan->bytes[at->runner->workspace],
                       .queue = given->queue,
                       .array_count = local->count.arrays,
                       .parameter_count = local->count.parameters};
    if (args.array_count > 0)
        args.arrays = given->arrays + local->first.arrays;
    if (args.parameter_count > 0)
        args.parameters = given->parameters + local->first.parameters;
    if (at->run->sums_wanted && local->count.sums > 0) {
        args.sums = at->plan->buffers[WM_SUMS];
        args.sums.offset += (int64_t)local->first.sums * at->plan->route.scalar_bytes;
    }
    bool is_short = local->last && chunk == at->step->chunks.count - 1;
    at->run->status = wefft_execute(is_short ? local->last : local->usual, &args);
}

static void wait_for_device(const step_run *at) {
    if (at->run->status == WEFFT_OK)
        at->run->status = wefft_wait(at->plan->device, at->run->args.queue);
}

/* A staged result is a slot of the ring or a dense array, and so is one range. */
static void download_result(const step_run *at, int chunk) {
    const wm_array *result = &at->step->result;
    wefft_buffer from = chunk_buffer(at, result, chunk);
    if (at->run->status == WEFFT_OK && at->plan->task.staged)
        at->run->status =
            wefft_download(at->plan->device, at->outgoing + from.offset, from, result->bytes);
}

static void upload_landing(const step_run *at) {
    const wm_array *landing = &at->step->landing;
    if (at->run->status == WEFFT_OK && at->plan->task.staged)
        at->run->status = wefft_upload(at->plan->device, at->plan->buffers[landing->place],
                                       at->incoming, landing->bytes);
}

/* ---- The transport ---- */

static bool is_copied(const step_run *at, const wm_message *message) {
    return message->peer == at->plan->team.me && wm_copies_own_pieces(at->plan);
}

static char *landing_of(const step_run *at, const wm_message *message) {
    const wm_step *step = at->step;
    return at->incoming + wm_offset_of(at->rank, &step->landing, step->chunks, 0, &message->piece);
}

static wefft_status start_receives(const step_run *at) {
    const wm_messages *receives = &at->step->receives;
    for (int i = 0; i < receives->count; i++)
        if (!is_copied(at, &receives->list[i]))
            WF_TRY(wm_transfer_start(at->runner->transfers, at->step->sends.count + i,
                                     landing_of(at, &receives->list[i])));
    return WEFFT_OK;
}

static wefft_status send_up_to(step_run *at, int chunk) {
    const wm_step *step = at->step;
    for (; at->started < step->sends.count && step->sends.list[at->started].chunk <= chunk;
         at->started++) {
        const wm_message *message = &step->sends.list[at->started];
        char *from = at->outgoing + wm_offset_of(at->rank, &step->result, step->chunks,
                                                 message->chunk, &message->piece);
        if (!is_copied(at, message)) {
            WF_TRY(wm_transfer_start(at->runner->transfers, at->started, from));
            continue;
        }
        wm_region source = wm_region_of(at->rank, &step->result, &message->piece, step->order);
        wm_region landing = wm_region_of(at->rank, &step->landing, &message->piece, step->order);
        wm_copy_region(landing_of(at, message), &landing, from, &source);
    }
    return wm_transfers_poll(at->runner->transfers);
}

static wefft_status finish_sends_up_to(step_run *at, int chunk) {
    int first = at->finished;
    while (at->finished < at->started && at->step->sends.list[at->finished].chunk <= chunk)
        at->finished++;
    return wm_transfers_wait(at->runner->transfers, first, at->finished);
}

/* ---- The step ---- */

static bool can_overlap(const step_run *at) {
    const wm_step *step = at->step;
    if (at->plan->task.staged)
        return step->result.place == WM_RING;
    return step->landing.place != step->source.place &&
           (int)step->landing.place != at->runner->workspace;
}

static wefft_status run_overlapped(step_run *at) {
    WF_TRY(start_receives(at));
    for (int chunk = 0; chunk < at->step->chunks.count; chunk++) {
        if (at->step->result.place == WM_RING)
            WF_TRY(finish_sends_up_to(at, chunk - WM_RING_SLOTS));
        compute(at, chunk);
        wait_for_device(at);
        download_result(at, chunk);
        WF_TRY(send_up_to(at, chunk));
    }
    return WEFFT_OK;
}

static void compute_all(const step_run *at) {
    for (int chunk = 0; chunk < at->step->chunks.count; chunk++)
        compute(at, chunk);
    wait_for_device(at);
}

static wefft_status run_in_turn(step_run *at) {
    compute_all(at);
    download_result(at, 0);
    WF_TRY(start_receives(at));
    return send_up_to(at, at->step->chunks.count);
}

wefft_status wm_run_step(wm_execution *run, int stage) {
    wefft_mpi_plan *plan = run->plan;
    const wm_step *step = &plan->schedule.steps[stage];
    bool staged = plan->task.staged;
    step_run at = {
        .run = run,
        .plan = plan,
        .step = step,
        .runner = &plan->runners[stage],
        .rank = plan->route.real.rank,
        .outgoing = address_of(plan->buffers[staged ? WM_HOST_RESULT : (int)step->result.place]),
        .incoming = address_of(plan->buffers[staged ? WM_HOST_LANDING : (int)step->landing.place])};
    if (stage == plan->route.stage_count - 1) {
        compute_all(&at);
        return WEFFT_OK;
    }
    WF_TRY(can_overlap(&at) ? run_overlapped(&at) : run_in_turn(&at));
    WF_TRY(wm_transfers_wait(at.runner->transfers, at.finished,
                             step->sends.count + step->receives.count));
    upload_landing(&at);
    return WEFFT_OK;
}
