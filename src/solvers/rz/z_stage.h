/* The transform along z, of all fields and modes, between the workspace's planes and the spectra.
 */
#ifndef WF_SOLVERS_RZ_Z_STAGE_H
#define WF_SOLVERS_RZ_Z_STAGE_H

#include "api/request.h"
#include "solvers/rz/task.h"

/* The spectra are the request's output or its input, and it has no other array of the caller's. */
wefft_status wf_add_z_stage(wefft_device *device, const wf_rz_task *task, wf_slot planes,
                            wf_request *request);

#endif
