/* From the caller's problem to the planner's. */
#ifndef WF_API_VALIDATE_H
#define WF_API_VALIDATE_H

#include "api/layout.h"

typedef struct wf_request {
    wf_problem problem;
    bool empty; /* a batch axis has length 0 */
    bool caller_workspace;
    wf_span in_span, out_span; /* in bytes */
} wf_request;

/* Checks everything that does not depend on the device, and fills in the defaults. */
wefft_status wf_validate_problem(const wefft_problem *given, wf_request *request);

#endif
