/* What an RZ plan holds. */
#ifndef WF_SOLVERS_RZ_PLAN_H
#define WF_SOLVERS_RZ_PLAN_H

#include "api/plan.h"
#include "solvers/rz/planes.h"

/* As many neighbouring fields as one kernel can take buffers for. */
typedef struct wf_field_group {
    int first, count;
    wf_products *products;
} wf_field_group;

/* It surrounds the plan along z, whose workspace also has the planes and what the products need. */
typedef struct wf_hankel_stage {
    wf_surround surround;
    wf_rz_task task;
    wf_constant *matrices; /* they hold the device */
    wf_slot planes, product_workspace;

    int group_count;
    wf_field_group *groups;
} wf_hankel_stage;

/* execute.c */
wefft_status wf_execute_rz(const wefft_plan *along_z, const wefft_args *args);

#endif
