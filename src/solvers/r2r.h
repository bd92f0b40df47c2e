/* Cosine and sine transforms, as stages of ordinary transforms with ops at their ends. */
#ifndef WF_SOLVERS_R2R_H
#define WF_SOLVERS_R2R_H

#include "api/request.h"

/* Checks `kinds`, by axis, and appends the stages that transform `problem`, scale included, from
 * its in_slot to its out_slot. It has a transformed axis, is real on both sides and may be empty.
 * At most WEFFT_MAX_TRANSFORMED_AXES + 1 stages are added, with two ops each, and at most
 * WEFFT_MAX_TRANSFORMED_AXES + 2 slots. */
wefft_status wf_add_r2r_stages(wefft_device *device, const wf_problem *problem,
                               const wefft_r2r_kind *kinds, wf_request *request);

#endif
