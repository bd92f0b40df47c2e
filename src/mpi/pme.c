/* Distributed PME: a round trip with libwefft's own op, table and parameters. */
#include "base/error.h"
#include "base/float_mode.h"
#include "mpi/plan.h"
#include "solvers/pme_inputs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct solver {
    wefft_problem trip;
    wefft_op op;
    wefft_code code;
    char *text;
    void *contents; /* of the table */
    wefft_buffer table;
    uint64_t hash;
} solver;

static wefft_status prepare(wefft_device *device, const wefft_pme_problem *given, solver *parts) {
    wefft_pme_problem problem;
    WF_TRY(wf_pme_read_problem(given, &problem, &parts->trip));
    parts->code = wf_pme_code();
    size_t length = strlen(wf_pme_preamble) + strlen(parts->code.text) + 1;
    parts->text = malloc(length);
    if (!parts->text)
        return WF_OUT_OF_HOST_MEMORY();
    (void)snprintf(parts->text, length, "%s%s", wf_pme_preamble, parts->code.text);
    parts->code.text = parts->text;
    parts->op = (wefft_op){WEFFT_OP_INIT, .place = WEFFT_AT_SPECTRUM, .code = &parts->code};
    parts->trip.ops = &parts->op;
    parts->trip.op_count = 1;

    int64_t bytes = 0;
    WF_TRY(wf_pme_make_table(&problem, &parts->contents, &bytes));
    /* Hosts may round computed moduli differently, so the hash is of what the caller gave. */
    parts->hash = problem.order == 0 ? WF_PME_USUAL_ORDER : (uint64_t)problem.order;
    for (int axis = 0; axis < 3; axis++) {
        int64_t count = axis == 2 ? problem.shape[2] / 2 + 1 : problem.shape[axis];
        if (problem.moduli[axis])
            parts->hash =
                wm_hash_bytes(parts->hash, problem.moduli[axis], (size_t)count * sizeof(double));
    }
    WF_TRY(wefft_alloc(device, bytes, &parts->table));
    return wefft_upload(device, parts->table, parts->contents, bytes);
}

wefft_status wefft_mpi_pme_plan_create(wefft_device *device, MPI_Comm comm,
                                       const wefft_pme_problem *problem, const wefft_box *box,
                                       wefft_mpi_plan **plan) {
    solver parts = {.text = NULL};
    fenv_t callers = wf_use_default_float_mode();
    wefft_status status = prepare(device, problem, &parts);
    fesetenv(&callers);
    status = wm_plan_create(device, comm, (wm_preparation){status, parts.hash}, &parts.trip, box,
                            box, plan);
    if (status == WEFFT_OK)
        (*plan)->pme_table = parts.table;
    else
        wefft_free(device, parts.table);
    free(parts.text);
    free(parts.contents);
    return status;
}

static wefft_status read_step(const wefft_mpi_plan *plan, const wefft_pme_step *step,
                              const wefft_args *given, double *parameters, wefft_args *args) {
    if (!plan->pme_table.handle)
        return WF_INVALID("plan was not made by wefft_mpi_pme_plan_create");
    WF_TRY(wf_pme_read_step(step, given, plan->task.problem.precision, parameters, args));
    if (args->array_count != 0)
        return WF_INVALID("args.array_count is %d, but the plan takes 0", args->array_count);
    args->arrays = &plan->pme_table;
    args->array_count = 1;
    return WEFFT_OK;
}

wefft_status wefft_mpi_pme_execute(wefft_mpi_plan *plan, const wefft_pme_step *step,
                                   const wefft_args *args) {
    if (!plan)
        return WF_INVALID("plan is NULL");
    double parameters[WF_PME_PARAMETERS];
    wefft_args known = {WEFFT_ARGS_INIT};
    return wm_execute(plan, read_step(plan, step, args, parameters, &known), &known);
}
