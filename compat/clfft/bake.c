/* Baking: makes the wefft plans that a plan's settings call for. */
#include "clfft/devices.h"
#include "clfft/functions.h"
#include "clfft/handles.h"
#include "clfft/opencl.h"
#include "clfft/problem.h"
#include "clfft/status.h"

clfftStatus plan_variant(clfft_plan *plan, clfftDirection direction, bool aliased,
                         const wefft_plan **variant) {
    direction = direction_taken(&plan->settings, direction);
    TRY(check_direction(direction));
    wefft_plan **made = &plan->variants[(direction == CLFFT_BACKWARD ? VARIANT_BACKWARD : 0) |
                                        (aliased ? VARIANT_ALIASED : 0)];
    if (!*made) {
        wefft_problem problem;
        TRY(translate_settings(&plan->settings, direction, &problem));
        if (aliased)
            problem.flags |= WEFFT_IN_PLACE;
        TRY(device_plan(plan->context, plan->device, &problem, made));
    }
    *variant = *made;
    return CLFFT_SUCCESS;
}

static clfftStatus plan_both_directions(clfft_plan *plan) {
    const wefft_plan *variant = NULL;
    if (plan->settings.precision == CLFFT_DOUBLE && !device_has_double(plan->device))
        return REFUSE(CLFFT_DEVICE_NO_DOUBLE, "the device has no double precision");
    TRY(plan_variant(plan, CLFFT_FORWARD, false, &variant));
    return plan_variant(plan, CLFFT_BACKWARD, false, &variant);
}

clfftStatus plan_bake(clfft_plan *plan, cl_command_queue queue, cl_device_id *device) {
    TRY(queue_device(queue, plan->context, device));
    if (is_baked(plan))
        return CLFFT_SUCCESS;
    plan->device = *device;
    clfftStatus status = plan_both_directions(plan);
    if (status != CLFFT_SUCCESS)
        plan_unbake(plan);
    return status;
}

void plan_unbake(clfft_plan *plan) {
    for (int i = 0; i < MAX_VARIANTS; i++) {
        wefft_plan_destroy(plan->variants[i]);
        plan->variants[i] = NULL;
    }
    plan->device = NULL;
}

/* Like clFFT, this takes the first queue even where the count is 0. */
clfftStatus check_queues(cl_uint count, const cl_command_queue *queues) {
    if (count > 1)
        return REFUSE(CLFFT_NOTIMPLEMENTED, "a transform runs on one queue, not %u", count);
    if (!queues || !queues[0])
        return REFUSE(CLFFT_INVALID_COMMAND_QUEUE, "there is no queue");
    return CLFFT_SUCCESS;
}

clfftStatus clfftBakePlan(clfftPlanHandle handle, cl_uint queue_count, cl_command_queue *queues,
                          void (*notify)(clfftPlanHandle, void *), void *user_data) {
    if (notify || user_data)
        return REFUSE(CLFFT_NOTIMPLEMENTED, "baking cannot notify");
    TRY(check_queues(queue_count, queues));
    clfft_plan *plan = NULL;
    cl_device_id device = NULL;
    TRY(handle_lock(handle, &plan));
    clfftStatus status = plan_bake(plan, queues[0], &device);
    handle_unlock(plan);
    return status;
}
