/* The length to pad to, by the planner's own estimate of the work. */
#include <wefft/convolution.h>

#include "plan/line.h"

int64_t wefft_next_fast_length(int64_t least) {
    /* Butterflies that every engine has. */
    const wf_limits limits = {.max_prime = 7, .max_radix = 16};
    if (least < 1 || least > WF_MAX_ELEMENTS)
        return 0;
    int64_t length = 1;
    wf_padded_lengths(least, 1, &limits, &length, 1);
    return length;
}
