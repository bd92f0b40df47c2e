/* The calls that read or change a plan's settings. */
#include "cufft/functions.h"
#include "cufft/handles.h"
#include "cufft/result.h"

cufftResult cufftGetSize(cufftHandle handle, size_t *work_bytes) {
    cufft_plan *plan = NULL;
    TRY(handle_find_made(handle, &plan));
    if (!work_bytes)
        return REFUSE(CUFFT_INVALID_VALUE, "workSize is NULL");
    *work_bytes = (size_t)plan->variants.work_bytes;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int enabled) {
    cufft_plan *plan = NULL;
    TRY(handle_find(handle, &plan));
    plan->allocates_work_area = enabled != 0;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *work_area) {
    cufft_plan *plan = NULL;
    TRY(handle_find(handle, &plan));
    plan_release_work_area(plan);
    plan->work_area.handle = work_area;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
    cufft_plan *plan = NULL;
    TRY(handle_find(handle, &plan));
    plan->stream = stream;
    return CUFFT_SUCCESS;
}

/* The properties are hints to cuFFT's planner, so they are only remembered. */
static cufftResult find_property(cufftHandle handle, cufftProperty property, long long **value) {
    cufft_plan *plan = NULL;
    TRY(handle_find(handle, &plan));
    if ((int)property < 1 || (int)property > LAST_PROPERTY)
        return REFUSE(CUFFT_NOT_SUPPORTED, "plan property %d is unknown", (int)property);
    *value = &plan->properties[property];
    return CUFFT_SUCCESS;
}

cufftResult cufftSetPlanPropertyInt64(cufftHandle handle, cufftProperty property, long long value) {
    long long *stored = NULL;
    TRY(find_property(handle, property, &stored));
    *stored = value;
    return CUFFT_SUCCESS;
}

cufftResult cufftGetPlanPropertyInt64(cufftHandle handle, cufftProperty property,
                                      long long *value) {
    long long *stored = NULL;
    TRY(find_property(handle, property, &stored));
    if (!value)
        return REFUSE(CUFFT_INVALID_VALUE, "the pointer to the property's value is NULL");
    *value = *stored;
    return CUFFT_SUCCESS;
}

cufftResult cufftResetPlanProperty(cufftHandle handle, cufftProperty property) {
    return cufftSetPlanPropertyInt64(handle, property, 0);
}
