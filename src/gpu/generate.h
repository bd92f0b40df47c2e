/* The generator one pass at a time, for those who try several shapes. */
#ifndef WF_GPU_GENERATE_H
#define WF_GPU_GENERATE_H

#include "gpu/launch.h"
#include "gpu/shape.h"

/* One launch for `count` passes, each in its shape; `launch` comes with its first_partial.
 * WEFFT_ERROR_UNSUPPORTED, with no message, if a shape turns out not to fit. The caller frees the
 * launch, with the list that holds it, whatever the status. */
wefft_status wf_generate_launch(const wf_pass_list *list, int first, int count,
                                const wf_candidate *shapes, const wf_limits *limits,
                                const wf_dialect *dialect, wf_launch *launch);

#endif
