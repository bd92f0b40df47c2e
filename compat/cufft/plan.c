/* The life of a plan and of its work area. */
#include "cufft/plan.h"

#include "cufft/functions.h"
#include "cufft/handles.h"
#include "cufft/result.h"

#include <stdlib.h>

cufftResult cufftCreate(cufftHandle *handle) {
    if (!handle)
        return REFUSE(CUFFT_INVALID_VALUE, "the pointer to the handle is NULL");
    cufft_plan *plan = malloc(sizeof *plan);
    if (!plan)
        return CUFFT_ALLOC_FAILED;
    *plan = (cufft_plan){.allocates_work_area = true};
    cufftResult result = handle_add(plan, handle);
    if (result != CUFFT_SUCCESS)
        free(plan);
    return result;
}

static cufftResult allocate_work_area(cufft_plan *plan) {
    const variant_set *variants = &plan->variants;
    wefft_buffer allocated;
    if (wefft_alloc(variants->device, variants->work_bytes, &allocated) != WEFFT_OK)
        return REFUSE(CUFFT_ALLOC_FAILED, "no work area: %s", wefft_last_error());
    plan->work_area = allocated;
    plan->owns_work_area = true;
    return CUFFT_SUCCESS;
}

cufftResult plan_make(cufft_plan *plan, const plan_request *request) {
    if (is_made(plan))
        return REFUSE(CUFFT_INVALID_PLAN, "a handle can be planned only once");
    TRY(variants_create(request, &plan->variants));
    if (!plan->allocates_work_area || plan->variants.work_bytes == 0)
        return CUFFT_SUCCESS;
    cufftResult result = allocate_work_area(plan);
    if (result != CUFFT_SUCCESS)
        variants_destroy(&plan->variants);
    return result;
}

void plan_release_work_area(cufft_plan *plan) {
    if (plan->owns_work_area)
        wefft_free(plan->variants.device, plan->work_area);
    plan->work_area = (wefft_buffer){0};
    plan->owns_work_area = false;
}

cufftResult cufftDestroy(cufftHandle handle) {
    cufft_plan *plan = NULL;
    TRY(handle_remove(handle, &plan));
    plan_release_work_area(plan);
    variants_destroy(&plan->variants);
    free(plan);
    return CUFFT_SUCCESS;
}
