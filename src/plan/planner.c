/* Has each stage's route found and placed, and writes the passes. */
#include "base/error.h"
#include "base/integer.h"
#include "plan/route.h"

#include <stdlib.h>
#include <string.h>

/* Too large for the stack. */
typedef struct workings {
    wf_job job, home;
    wf_route route;
    wf_pass spare;
} workings;

/* A turning piece's spectrum is stored in the order in which the outward legs leave the data. */
static void order_spectrum(const wf_route *route, int turn, wf_table *table) {
    int first = turn;
    while (route->legs[first].parts[0].done > 1)
        first--;
    for (int i = first; i <= turn; i++)
        table->pieces[table->piece_count++] = route->legs[i].parts[0].length;
}

static wefft_status make_room(wf_pass_list *list, int pass_count) {
    size_t passes = (size_t)list->pass_count + (size_t)pass_count;
    wf_pass *more_passes = realloc(list->passes, passes * sizeof *list->passes);
    if (more_passes)
        list->passes = more_passes;
    wf_table *more_tables =
        realloc(list->tables, passes * WF_MAX_TABLES_PER_LEG * sizeof *list->tables);
    if (more_tables)
        list->tables = more_tables;
    return more_passes && more_tables ? WEFFT_OK : WF_OUT_OF_HOST_MEMORY();
}

static void write_pass(const wf_job *job, const wf_route *route, int leg, wf_pass_list *list,
                       wf_pass *pass) {
    wf_layout from = leg == 0 ? wf_input_layout(job) : route->layouts[leg];
    const wf_layout *to = &route->layouts[leg + 1];
    wf_write_leg(job, &route->legs[leg], &from, to, list, pass);
    if (route->legs[leg].parts[0].kind == WF_TURNING_PIECE)
        order_spectrum(route, leg, &list->tables[list->table_count - 1]);
    if (to->scratch_bytes)
        list->scratch_bytes[to->slot] = wf_max(list->scratch_bytes[to->slot], to->scratch_bytes);
}

static wefft_status write_passes(const wf_job *job, const wf_route *route, wf_pass_list *list) {
    int legs = route->leg_count, count = job->home ? 2 * legs - 1 : legs;
    WF_TRY(make_room(list, count));
    wf_pass *passes = list->passes + list->pass_count;
    list->pass_count += count;
    for (int i = 0; i < legs; i++) {
        write_pass(job, route, i, list, &passes[job->mirrored ? count - 1 - i : i]);
        if (job->home && i + 1 < legs)
            write_pass(job->home, route, i, list, &passes[count - 1 - i]);
    }
    return WEFFT_OK;
}

static bool is_empty(const wf_problem *problem) {
    for (int i = 0; i < problem->rank; i++)
        if (problem->axes[i].length == 0)
            return true;
    return false;
}

static void outline_stage(const wf_problem *stage, wf_pass_list *list) {
    list->precision = wf_arithmetic(stage->storage);
    list->scale *= stage->scale;
    list->slot_count = (int)wf_max(list->slot_count, wf_max(stage->in_slot, stage->out_slot) + 1);
}

static wefft_status plan_stage(const wf_problem *stage, const wf_limits *limits, wf_pass_cost *cost,
                               wf_pass_list *list) {
    if (is_empty(stage))
        return WEFFT_OK;
    workings *work = malloc(sizeof *work);
    if (!work)
        return WF_OUT_OF_HOST_MEMORY();
    wf_job *job = &work->job;
    wf_make_jobs(stage, list->ops, limits, job, &work->home);
    job->problem.in_place = work->home.problem.in_place =
        wf_slots_alias(job->problem.in_slot, job->problem.out_slot, list->in_place);
    job->spare = &work->spare;
    wefft_status status = wf_find_route(job, cost, &work->route);
    if (status == WEFFT_OK) {
        wf_place_route(job, &work->route);
        status = write_passes(job, &work->route, list);
    }
    free(work);
    return status;
}

static wefft_status copy_ops(const wf_op *ops, int count, wf_pass_list *list) {
    if (count == 0)
        return WEFFT_OK;
    list->ops = malloc((size_t)count * sizeof *ops);
    if (!list->ops)
        return WF_OUT_OF_HOST_MEMORY();
    memcpy(list->ops, ops, (size_t)count * sizeof *ops);
    list->op_count = count;
    list->slot_count = WF_FIRST_ARRAY;
    for (const wf_op *op = ops; op < ops + count; op++) {
        list->parameter_count += op->code.parameters;
        list->sum_count += op->code.sums;
        for (int i = 0; i < op->code.arrays; i++)
            list->slot_count = (int)wf_max(list->slot_count, op->arrays[i] + 1);
    }
    return WEFFT_OK;
}

static wf_pass_list empty_list(bool in_place) {
    return (wf_pass_list){.scale = 1, .in_place = in_place, .slot_count = WF_SLOT_COUNT};
}

static wefft_status keep_if_planned(wefft_status status, wf_pass_list *list) {
    if (status != WEFFT_OK)
        wf_pass_list_free(list);
    return status;
}

wefft_status wf_outline_recipe(const wf_recipe *recipe, wf_pass_list *list) {
    *list = empty_list(recipe->in_place);
    list->constant_slots = recipe->constant_slots;
    WF_TRY(copy_ops(recipe->ops, recipe->op_count, list));
    for (int i = 0; i < recipe->stage_count; i++)
        outline_stage(&recipe->stages[i], list);
    return WEFFT_OK;
}

wefft_status wf_plan_recipe(const wf_recipe *recipe, const wf_limits *limits, wf_pass_cost *cost,
                            wf_pass_list *list) {
    wefft_status status = wf_outline_recipe(recipe, list);
    for (int i = 0; i < recipe->stage_count && status == WEFFT_OK; i++)
        status = plan_stage(&recipe->stages[i], limits, cost, list);
    return keep_if_planned(status, list);
}

wefft_status wf_plan_passes(const wf_problem *problem, const wf_limits *limits, wf_pass_cost *cost,
                            wf_pass_list *list) {
    *list = empty_list(problem->in_place);
    outline_stage(problem, list);
    return keep_if_planned(plan_stage(problem, limits, cost, list), list);
}
