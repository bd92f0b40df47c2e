/* PME plans: a round trip with the solve at its spectrum. */
#include <wefft/pme.h>

#include "api/plan.h"
#include "base/error.h"
#include "solvers/pme_inputs.h"

#include <stdlib.h>

/* Its address marks the plans that were made here. */
static const char PME_PLAN;

/* Instructions for each point on a GPU, without the sums. */
enum { WORK = 40 };

static wefft_status add_solve(wefft_device *device, const wefft_pme_problem *problem,
                              wf_request *request) {
    wefft_code code = wf_pme_code();
    wf_op *op = NULL;
    WF_TRY(wf_add_op(request, &code, wf_pme_preamble, WEFFT_AT_SPECTRUM, &op));
    op->work = WORK;
    void *table = NULL;
    int64_t bytes = 0;
    WF_TRY(wf_pme_make_table(problem, &table, &bytes));
    wefft_status status = wf_bind_table(request, device, table, bytes, &op->arrays[0]);
    free(table);
    return status;
}

static wefft_status write_request(wefft_device *device, const wefft_pme_problem *given,
                                  wf_request *request) {
    wefft_pme_problem problem;
    wefft_problem trip;
    WF_TRY(wf_pme_read_problem(given, &problem, &trip));
    WF_TRY(wf_read_round_trip(&trip, request));
    request->solver = &PME_PLAN;
    WF_TRY(add_solve(device, &problem, request));
    return problem.flags & WEFFT_ACCUMULATE ? wf_add_accumulation(request) : WEFFT_OK;
}

wefft_status wefft_pme_plan_create(wefft_device *device, const wefft_pme_problem *problem,
                                   wefft_plan **plan) {
    wf_planning planning = wf_start_planning();
    wefft_status written = write_request(device, problem, &planning.request);
    return wf_finish_planning(device, written, &planning, plan);
}

wefft_status wefft_pme_execute(const wefft_plan *plan, const wefft_pme_step *step,
                               const wefft_args *args) {
    if (!plan)
        return WF_INVALID("plan is NULL");
    if (plan->request.solver != &PME_PLAN)
        return WF_INVALID("plan was not made by wefft_pme_plan_create");
    double parameters[WF_PME_PARAMETERS];
    wefft_args known_args;
    WF_TRY(wf_pme_read_step(step, args, plan->request.storage, parameters, &known_args));
    return wefft_execute(plan, &known_args);
}
