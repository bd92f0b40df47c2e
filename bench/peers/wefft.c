/* wefft itself as a contender. */
#include "peers.h"

static bool make_plan(const bench_site *site, const bench_problem *problem, bench_plan *plan,
                      message *error) {
    wefft_problem request = problem->wefft;
    request.flags |= WEFFT_CALLER_WORKSPACE;
    wefft_plan *made = NULL;
    if (wefft_plan_create(site->device, &request, &made) != WEFFT_OK)
        return FAIL(error, "%s", wefft_last_error());
    *plan = (bench_plan){made, wefft_plan_workspace_bytes(made), wefft_plan_passes(made)};
    return true;
}

static bool run(const bench_site *site, const bench_problem *problem, void *state, message *error) {
    wefft_args args = {WEFFT_ARGS_INIT,
                       .in = site->in,
                       .out = problem->in_place ? site->in : site->out,
                       .workspace = site->workspace,
                       .workspace_bytes = site->workspace_bytes,
                       .queue = site->queue};
    return wefft_execute(state, &args) == WEFFT_OK || FAIL(error, "%s", wefft_last_error());
}

static void destroy(void *state) {
    wefft_plan_destroy(state);
}

const bench_peer bench_wefft_peer = {
    .name = "wefft", .plan = make_plan, .run = run, .destroy = destroy};
