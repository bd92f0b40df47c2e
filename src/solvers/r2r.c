/* Cosine and sine transforms. */
#include "solvers/r2r.h"

#include "base/error.h"

wefft_status wf_add_r2r_stages(wefft_device *device, const wf_problem *problem,
                               const wefft_r2r_kind *kinds, wf_request *request) {
    (void)device, (void)problem, (void)kinds, (void)request;
    return WF_FAIL(WEFFT_ERROR_UNSUPPORTED, "problem.kind is WEFFT_R2R, which is not available");
}
