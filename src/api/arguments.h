/* The checks that come before an execution touches anything. */
#ifndef WF_API_ARGUMENTS_H
#define WF_API_ARGUMENTS_H

#include "api/plan.h"

/* Fills `args` with the defaults applied: in place, the output's buffers are set, and `workspace`
 * is empty unless the run is to use it. */
wefft_status wf_validate_args(const wefft_plan *plan, const wefft_args *given, wefft_args *args);

#endif
