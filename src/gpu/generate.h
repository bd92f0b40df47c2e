/* The generator one pass at a time, for those who try several shapes. */
#ifndef WF_GPU_GENERATE_H
#define WF_GPU_GENERATE_H

#include "gpu/launch.h"
#include "gpu/shape.h"

/* WEFFT_ERROR_UNSUPPORTED if this shape turns out not to fit. The caller frees the launch, with
 * the list that holds it, whatever the status. */
wefft_status wf_generate_launch(const wf_pass_list *list, int pass, const wf_candidate *candidate,
                                const wf_limits *limits, const wf_dialect *dialect,
                                wf_launch *launch);

#endif
