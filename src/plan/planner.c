/* Puts a problem in canonical form, has its route found and placed, and writes the passes. */
#include "base/error.h"
#include "base/integer.h"
#include "plan/route.h"

#include <stdlib.h>

static void mirror(wf_problem *problem) {
    problem->out_format = problem->in_format;
    problem->in_format = WF_REAL;
    for (int i = 0; i < problem->rank; i++) {
        int64_t stride = problem->axes[i].in_stride;
        problem->axes[i].in_stride = problem->axes[i].out_stride;
        problem->axes[i].out_stride = stride;
    }
}

/* The halved axis must be first. Then small strides, so that a pass takes neighbouring axes. */
static bool goes_before(const wf_problem_axis *a, const wf_problem_axis *b) {
    if (a->transformed != b->transformed)
        return a->transformed;
    if (a->halved != b->halved)
        return a->halved;
    return wf_abs(a->in_stride) < wf_abs(b->in_stride);
}

static wf_job make_job(const wf_problem *problem, const wf_limits *limits) {
    wf_job job = {
        .problem = *problem, .mirrored = problem->out_format == WF_REAL, .limits = limits};
    if (job.mirrored)
        mirror(&job.problem);
    wf_problem_axis *axes = job.problem.axes;
    job.problem.rank = 0;
    for (int i = 0; i < problem->rank; i++) {
        wf_problem_axis axis = axes[i];
        if (axis.length == 1)
            continue;
        int place = job.problem.rank++;
        for (; place > 0 && goes_before(&axis, &axes[place - 1]); place--)
            axes[place] = axes[place - 1];
        axes[place] = axis;
        job.transformed_count += axis.transformed;
    }
    return job;
}

/* A turning leg's spectrum is stored in the order in which the outward legs leave the data. */
static void order_spectrum(const wf_route *route, int turn, wf_table *table) {
    int first = turn;
    while (route->legs[first].parts[0].done > 1)
        first--;
    for (int i = first; i <= turn; i++)
        table->pieces[table->piece_count++] = route->legs[i].parts[0].length;
}

static wefft_status write_passes(const wf_job *job, const wf_route *route, wf_pass_list *list) {
    size_t count = (size_t)route->leg_count;
    list->passes = calloc(count, sizeof *list->passes);
    list->tables = calloc(count * WF_MAX_TABLES_PER_LEG, sizeof *list->tables);
    if (!list->passes || !list->tables)
        return WF_OUT_OF_HOST_MEMORY();
    list->pass_count = route->leg_count;
    for (int i = 0; i < route->leg_count; i++) {
        const wf_layout *to = &route->layouts[i + 1];
        wf_pass *pass = &list->passes[job->mirrored ? route->leg_count - 1 - i : i];
        wf_write_leg(job, &route->legs[i], &route->layouts[i], to, list, pass);
        if (route->legs[i].parts[0].kind == WF_TURNING_PIECE)
            order_spectrum(route, i, &list->tables[list->table_count - 1]);
        list->scratch_bytes[to->slot] = wf_max(list->scratch_bytes[to->slot], to->scratch_bytes);
    }
    if (list->scale != 1)
        wf_append_step(&list->passes[count - 1], WF_SCALE, -1, 0, 0);
    return WEFFT_OK;
}

wefft_status wf_plan_passes(const wf_problem *problem, const wf_limits *limits, wf_pass_cost *cost,
                            wf_pass_list *list) {
    *list = (wf_pass_list){.precision = wf_arithmetic(problem->storage),
                           .scale = problem->scale,
                           .in_place = problem->in_place};
    for (int i = 0; i < problem->rank; i++)
        if (problem->axes[i].length == 0)
            return WEFFT_OK;

    wf_job job = make_job(problem, limits);
    wf_route *route = malloc(sizeof *route);
    if (!route)
        return WF_OUT_OF_HOST_MEMORY();
    wefft_status status = wf_find_route(&job, cost, route);
    if (status == WEFFT_OK) {
        wf_place_route(&job, route);
        status = write_passes(&job, route, list);
    }
    free(route);
    if (status != WEFFT_OK)
        wf_pass_list_free(list);
    return status;
}
