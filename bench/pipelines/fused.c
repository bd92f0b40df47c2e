/* wefft's solvers as a contender. */
#include "pipelines/contenders.h"

#include "device.h"
#include "min_max.h"
#include "pipelines/fixture.h"

#include <stdlib.h>

static void destroy(void *state) {
    pipeline_plans_destroy(state);
    free(state);
}

static bool make_plan(const bench_site *site, const bench_problem *problem, bench_plan *plan,
                      message *error) {
    const bench_fixture *fixture = problem->fixture;
    pipeline_plans *made = malloc(sizeof *made);
    if (!made)
        return FAIL(error, "out of memory");
    if (!pipeline_plans_create(site->device, &fixture->spec, &fixture->tables, made, error)) {
        destroy(made);
        return false;
    }
    *plan = (bench_plan){.state = made};
    for (int i = 0; i < made->count; i++) {
        plan->workspace_bytes =
            max64(plan->workspace_bytes, wefft_plan_workspace_bytes(made->plans[i]));
        plan->passes += wefft_plan_passes(made->plans[i]);
    }
    return true;
}

static bool run_there_and_back(const pipeline_plans *made, wefft_buffer list, wefft_args args,
                               message *error) {
    wefft_args back = args;
    args.out = back.in = list;
    return library_ok(wefft_execute(made->plans[0], &args), error) &&
           library_ok(wefft_execute(made->plans[1], &back), error);
}

static bool run(const bench_site *site, const bench_problem *problem, void *state, message *error) {
    const pipeline_plans *made = state;
    const bench_fixture *fixture = problem->fixture;
    wefft_args args = {WEFFT_ARGS_INIT,
                       .in = site->in,
                       .out = problem->in_place ? site->in : site->out,
                       .workspace = site->workspace,
                       .workspace_bytes = site->workspace_bytes,
                       .queue = site->queue};
    if (fixture->spec.kind == PIPELINE_DENSITY)
        return run_there_and_back(made, fixture->by_product, args, error);
    if (fixture->spec.kind == PIPELINE_PME) {
        args.sums = fixture->by_product;
        return library_ok(wefft_pme_execute(made->plans[0], &fixture->step, &args), error);
    }
    if (fixture->spec.kind == PIPELINE_POTENTIAL) {
        args.arrays = &fixture->potential;
        args.array_count = 1;
    }
    return library_ok(wefft_execute(made->plans[0], &args), error);
}

const bench_peer bench_fused_peer = {
    .name = "wefft", .plan = make_plan, .run = run, .destroy = destroy};
