/* Makes distributed plans. Each collective comes after an agreement that no rank has failed. */
#include "mpi/plan.h"

#include "base/error.h"
#include "base/integer.h"
#include "mpi/grid.h"

#include <stdlib.h>
#include <string.h>

wefft_status wefft_mpi_split(int rank, const int64_t *shape, uint32_t whole_axes, int parts,
                             int part, wefft_box *box) {
    if (!shape || !box)
        return WF_INVALID("%s is NULL", shape ? "box" : "shape");
    if (rank < 1 || rank > WEFFT_MAX_RANK)
        return WF_INVALID("rank is %d, and must be from 1 to %d", rank, WEFFT_MAX_RANK);
    if (whole_axes >> rank)
        return WF_INVALID("whole_axes is 0x%x, which names an axis beyond rank %d", whole_axes,
                          rank);
    if (part < 0 || part >= parts)
        return WF_INVALID("part is %d, which is not one of %d parts", part, parts);
    wm_domain domain = {.rank = rank, .parts = parts};
    memcpy(domain.shape, shape, (size_t)rank * sizeof *shape);
    WF_TRY(wm_check_shape(&domain, "shape"));
    *box = wm_grid_box(&domain, wm_propose_grid(&domain, whole_axes), part);
    return WEFFT_OK;
}

/* ---- What one rank does alone ---- */

static wefft_status allocate_lists(wefft_mpi_plan *plan) {
    size_t parts = (size_t)plan->team.size;
    plan->tilings[WM_BEFORE] = calloc(parts, sizeof(wefft_box));
    plan->tilings[WM_AFTER] = calloc(parts, sizeof(wefft_box));
    plan->sums_by_rank = calloc(parts * WEFFT_MAX_SUMS, sizeof(double));
    plan->ring_sources = calloc(parts, sizeof(bool));
    bool complete = plan->tilings[WM_BEFORE] && plan->tilings[WM_AFTER] && plan->sums_by_rank &&
                    plan->ring_sources;
    return complete ? WEFFT_OK : WF_OUT_OF_HOST_MEMORY();
}

static wefft_status define_transfers(wefft_mpi_plan *plan, int stage) {
    const wm_step *step = &plan->schedule.steps[stage];
    wm_runner *runner = &plan->runners[stage];
    int sends = step->sends.count, count = sends + step->receives.count;
    WF_TRY(wm_transfers_create(&plan->team, plan->board, count, &runner->transfers));
    for (int i = 0; i < count; i++) {
        bool outgoing = i < sends;
        const wm_message *message =
            outgoing ? &step->sends.list[i] : &step->receives.list[i - sends];
        wm_region region =
            wm_region_of(plan->route.real.rank, outgoing ? &step->result : &step->landing,
                         &message->piece, step->order);
        WF_TRY(wm_transfer_define(runner->transfers, i, message, outgoing, &region));
    }
    return WEFFT_OK;
}

static void reserve(wefft_mpi_plan *plan, int buffer, int64_t bytes) {
    plan->bytes[buffer] = wf_max(plan->bytes[buffer], bytes);
}

/* A large workspace borrows a scratch array that the stage does not compute on. If that is the
 * landing, receiving has to wait, which the ring could not bear. */
static int place_workspace(const wefft_mpi_plan *plan, const wm_step *step, int64_t bytes) {
    if (bytes <= wm_slot_limit(plan->task.tuning))
        return WM_WORKSPACE;
    for (wm_place place = WM_SCRATCH_B; place >= WM_SCRATCH_A; place--)
        if (place != step->source.place && place != step->result.place &&
            (place != step->landing.place || step->result.place != WM_RING))
            return place;
    return WM_WORKSPACE;
}

static wefft_status prepare_step(wefft_mpi_plan *plan, int stage) {
    const wm_step *step = &plan->schedule.steps[stage];
    wm_runner *runner = &plan->runners[stage];
    WF_TRY(wm_local_create(plan->device, &plan->task, &plan->schedule, stage, &runner->local));
    int64_t workspace_bytes = wm_local_workspace_bytes(&runner->local);
    runner->workspace = place_workspace(plan, step, workspace_bytes);
    reserve(plan, runner->workspace, workspace_bytes);
    if (plan->task.staged && stage + 1 < plan->route.stage_count) {
        bool in_ring = step->result.place == WM_RING;
        reserve(plan, WM_HOST_RESULT, in_ring ? plan->schedule.bytes[WM_RING] : step->result.bytes);
        reserve(plan, WM_HOST_LANDING, step->landing.bytes);
    }
    return WEFFT_OK;
}

static wefft_status allocate_buffers(wefft_mpi_plan *plan) {
    for (int i = WM_SCRATCH_A; i < WM_BUFFERS; i++) {
        int64_t bytes = plan->bytes[i];
        bool on_host = i >= WM_HOST_RESULT;
        if (i == WM_RING && wm_board_memory(plan->board, plan->team.me))
            plan->buffers[i].handle = wm_board_memory(plan->board, plan->team.me);
        else if (bytes > 0)
            WF_TRY(on_host ? wefft_alloc_host(plan->device, bytes, &plan->buffers[i].handle)
                           : wefft_alloc(plan->device, bytes, &plan->buffers[i]));
        *(on_host ? &plan->facts.staging_bytes : &plan->facts.scratch_bytes) += bytes;
    }
    return WEFFT_OK;
}

static wefft_status build(wefft_mpi_plan *plan) {
    const wm_task *task = &plan->task;
    wm_schedule *schedule = &plan->schedule;
    WF_TRY(wm_find_route(&task->problem, plan->team.size, plan->tilings[WM_BEFORE],
                         plan->tilings[WM_AFTER], &plan->route));
    schedule->route = &plan->route;
    schedule->problem = &task->problem;
    schedule->part = plan->team.me;
    schedule->tuning = task->tuning;
    schedule->staged = task->staged;
    for (int place = 0; place < WM_OP_PLACES; place++)
        schedule->op_places |= task->groups[place].op_count > 0 ? 1U << place : 0;
    WF_TRY(wm_make_schedule(schedule));
    memcpy(plan->bytes, schedule->bytes, sizeof schedule->bytes);
    reserve(plan, WM_SUMS, (int64_t)task->operands.sums * plan->route.scalar_bytes);
    for (int stage = 0; stage < plan->route.stage_count; stage++)
        WF_TRY(prepare_step(plan, stage));
    plan->facts = (wefft_mpi_facts){.exchanges = plan->route.stage_count - 1,
                                    .messages = schedule->messages,
                                    .bytes_sent = schedule->bytes_sent,
                                    .largest_box_bytes = schedule->largest_box_bytes};
    if (plan->route.turn >= 0)
        plan->facts.spectrum = wm_spectrum_box(&plan->route, plan->team.me);
    return WEFFT_OK;
}

static wefft_status define_and_allocate(wefft_mpi_plan *plan) {
    for (int stage = 0; stage < plan->route.stage_count; stage++)
        WF_TRY(define_transfers(plan, stage));
    return allocate_buffers(plan);
}

/* ---- What they do together ---- */

static wefft_status create_board(wefft_mpi_plan *plan) {
    bool shares = plan->task.shares_memory;
    for (int stage = 0; stage < plan->route.stage_count && shares; stage++) {
        const wm_messages *receives = &plan->schedule.steps[stage].receives;
        for (int i = 0; i < receives->count; i++)
            plan->ring_sources[receives->list[i].peer] |= receives->list[i].from_ring;
    }
    return wm_board_create(&plan->team, shares ? plan->bytes[WM_RING] : 0, plan->ring_sources,
                           &plan->board);
}

static wefft_status agree_and_build(wefft_mpi_plan *plan) {
    const wm_team *team = &plan->team;
    wm_task *task = &plan->task, first = *task;
    WF_TRY(wm_broadcast(team, &first, sizeof first));
    WF_TRY(wm_agree(team, wm_compare_tasks(task, &first)));
    task->tuning = first.tuning;
    for (wm_side side = WM_BEFORE; side <= WM_AFTER; side++) {
        wm_domain domain = wm_domain_of(&task->problem, side, team->size);
        WF_TRY(wm_gather(team, &task->boxes[side], sizeof(wefft_box), plan->tilings[side]));
        WF_TRY(wm_agree(team, wm_check_tiling(&domain, plan->tilings[side], team->me,
                                              side == WM_BEFORE ? "input" : "output")));
    }
    WF_TRY(wm_agree(team, build(plan)));
    WF_TRY(create_board(plan));
    return wm_agree(team, define_and_allocate(plan));
}

wefft_status wm_plan_create(wefft_device *device, MPI_Comm comm, wm_preparation prepared,
                            const wefft_problem *problem, const wefft_box *in, const wefft_box *out,
                            wefft_mpi_plan **plan) {
    if (plan)
        *plan = NULL;
    wm_team team;
    WF_TRY(wm_team_create(comm, &team));
    wefft_mpi_plan *made = plan ? calloc(1, sizeof *made) : NULL;
    if (!made) {
        wefft_status status =
            wm_agree(&team, plan ? WF_OUT_OF_HOST_MEMORY()
                                 : WF_INVALID("plan is NULL: there is nowhere to put the result"));
        wm_team_destroy(&team);
        return status;
    }
    made->team = team;
    made->device = device;
    made->task.op_hash = prepared.hash;
    wefft_status status = prepared.status;
    if (status == WEFFT_OK)
        status = wm_read_task(device, problem, in, out, &made->task);
    status = wm_agree(&team, status == WEFFT_OK ? allocate_lists(made) : status);
    if (status == WEFFT_OK)
        status = agree_and_build(made);
    if (status == WEFFT_OK)
        *plan = made;
    else
        wefft_mpi_plan_destroy(made);
    return status;
}

wefft_status wefft_mpi_plan_create(wefft_device *device, MPI_Comm comm,
                                   const wefft_problem *problem, const wefft_box *in,
                                   const wefft_box *out, wefft_mpi_plan **plan) {
    return wm_plan_create(device, comm, (wm_preparation){WEFFT_OK, 0}, problem, in, out, plan);
}

void wefft_mpi_plan_destroy(wefft_mpi_plan *plan) {
    if (!plan)
        return;
    for (wm_runner *runner = plan->runners; runner < plan->runners + WM_MAX_STAGES; runner++) {
        wm_local_destroy(&runner->local);
        wm_transfers_destroy(runner->transfers);
    }
    if (plan->buffers[WM_RING].handle && wm_board_memory(plan->board, plan->team.me))
        plan->buffers[WM_RING].handle = NULL;
    wm_board_destroy(plan->board);
    for (int i = WM_SCRATCH_A; i < WM_HOST_RESULT; i++)
        wefft_free(plan->device, plan->buffers[i]);
    for (int i = WM_HOST_RESULT; i < WM_BUFFERS; i++)
        wefft_free_host(plan->device, plan->buffers[i].handle);
    wefft_free(plan->device, plan->pme_table);
    wm_free_schedule(&plan->schedule);
    wm_free_route(&plan->route);
    free(plan->tilings[WM_BEFORE]);
    free(plan->tilings[WM_AFTER]);
    free(plan->sums_by_rank);
    free(plan->ring_sources);
    wm_team_destroy(&plan->team);
    free(plan);
}

const wefft_mpi_facts *wefft_mpi_plan_facts(const wefft_mpi_plan *plan) {
    return plan ? &plan->facts : NULL;
}
