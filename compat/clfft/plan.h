/* What a clfftPlanHandle stands for. */
#ifndef WEFFT_COMPAT_CLFFT_PLAN_H
#define WEFFT_COMPAT_CLFFT_PLAN_H

#include "clfft/settings.h"

#include <wefft/wefft.h>

/* A wefft plan has one direction and one placement. ALIASED is for a plan that is set out of place
 * but is then given one buffer as both input and output. */
enum { VARIANT_BACKWARD = 1, VARIANT_ALIASED = 2, MAX_VARIANTS = 4 };

typedef struct clfft_plan {
    cl_context context; /* retained */
    plan_settings settings;
    cl_device_id device; /* NULL until the plan is baked */
    wefft_plan *variants[MAX_VARIANTS];
} clfft_plan;

static inline bool is_baked(const clfft_plan *plan) {
    return plan->device != NULL;
}

clfftStatus check_queues(cl_uint count, const cl_command_queue *queues);

/* Bakes the plan for the queue's device, unless it is baked already, and gives that device. */
clfftStatus plan_bake(clfft_plan *plan, cl_command_queue queue, cl_device_id *device);

/* Of a baked plan. Only an aliased variant may remain to be planned. */
clfftStatus plan_variant(clfft_plan *plan, clfftDirection direction, bool aliased,
                         const wefft_plan **variant);

void plan_unbake(clfft_plan *plan);

#endif
