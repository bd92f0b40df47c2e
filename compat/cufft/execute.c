/* The execution calls. They choose a finished plan and enqueue it, so a graph can capture them. */
#include "cufft/functions.h"
#include "cufft/handles.h"
#include "cufft/result.h"

static cufftResult choose_variant(const variant_set *variants, bool in_place, int direction,
                                  const wefft_plan **chosen) {
    int variant = in_place ? VARIANT_IN_PLACE : 0;
    if (variants->type.kind == WEFFT_C2C) {
        if (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)
            return REFUSE(CUFFT_INVALID_VALUE, "the direction is %d, not -1 or 1", direction);
        variant |= direction == CUFFT_INVERSE ? VARIANT_INVERSE : 0;
    }
    *chosen = variants->plans[variant];
    return *chosen ? CUFFT_SUCCESS : REFUSE(CUFFT_NOT_SUPPORTED, "this layout cannot run in place");
}

static cufftResult execute(const cufft_plan *plan, void *in, void *out, int direction) {
    /* wefft would take an empty output to mean in place. */
    if (!in || !out)
        return REFUSE(CUFFT_INVALID_VALUE, "the input or the output is NULL");
    const wefft_plan *chosen = NULL;
    TRY(choose_variant(&plan->variants, in == out, direction, &chosen));
    if (!plan->work_area.handle && wefft_plan_workspace_bytes(chosen) > 0)
        return REFUSE(CUFFT_NO_WORKSPACE, "the plan needs a work area, and has none");
    wefft_args args = {WEFFT_ARGS_INIT,
                       .in = {.handle = in},
                       .out = {.handle = out},
                       .workspace = plan->work_area,
                       .workspace_bytes = plan->variants.work_bytes,
                       .queue = plan->stream};
    wefft_status status = wefft_execute(chosen, &args);
    if (status == WEFFT_OK)
        return CUFFT_SUCCESS;
    return REFUSE(status == WEFFT_ERROR_INVALID ? CUFFT_INVALID_VALUE : CUFFT_EXEC_FAILED, "%s",
                  wefft_last_error());
}

static cufftResult execute_as(cufftType code, cufftHandle handle, void *in, void *out,
                              int direction) {
    cufft_plan *plan = NULL;
    TRY(handle_find_made(handle, &plan));
    transform_type called = type_from_code(code), planned = plan->variants.type;
    if (called.kind != planned.kind || called.precision != planned.precision)
        return REFUSE(CUFFT_INVALID_TYPE, "handle %d was planned for another type", handle);
    return execute(plan, in, out, direction);
}

cufftResult cufftExecC2C(cufftHandle handle, cufftComplex *in, cufftComplex *out, int direction) {
    return execute_as(CUFFT_C2C, handle, in, out, direction);
}

cufftResult cufftExecR2C(cufftHandle handle, cufftReal *in, cufftComplex *out) {
    return execute_as(CUFFT_R2C, handle, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle handle, cufftComplex *in, cufftReal *out) {
    return execute_as(CUFFT_C2R, handle, in, out, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleComplex *out,
                         int direction) {
    return execute_as(CUFFT_Z2Z, handle, in, out, direction);
}

cufftResult cufftExecD2Z(cufftHandle handle, cufftDoubleReal *in, cufftDoubleComplex *out) {
    return execute_as(CUFFT_D2Z, handle, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleReal *out) {
    return execute_as(CUFFT_Z2D, handle, in, out, CUFFT_INVERSE);
}

cufftResult cufftXtExec(cufftHandle handle, void *in, void *out, int direction) {
    cufft_plan *plan = NULL;
    TRY(handle_find_made(handle, &plan));
    return execute(plan, in, out, direction);
}
