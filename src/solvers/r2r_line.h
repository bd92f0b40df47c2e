/* The cosine or sine transform of one axis, as a stage whose ops reach the real arrays. */
#ifndef WF_SOLVERS_R2R_LINE_H
#define WF_SOLVERS_R2R_LINE_H

#include "api/request.h"

/* The ops count twice the length in an int. */
enum { WF_MAX_R2R_LENGTH = (1 << 30) - 2 };

/* Not a transform: the axis is copied. */
#define WF_R2R_COPY ((wefft_r2r_kind)0)

/* The lines along axes[0] of one real array, and where their results go. */
typedef struct wf_r2r_lines {
    wefft_r2r_kind kind;
    wefft_precision precision;
    double scale;
    wf_slot from, to; /* may be the same memory if the strides are the same too */
    int rank;
    wf_problem_axis axes[WEFFT_MAX_RANK]; /* only their lengths and strides count */
} wf_r2r_lines;

/* Adds one stage, two ops and at most one slot. */
wefft_status wf_add_r2r_lines(wefft_device *device, const wf_r2r_lines *lines, wf_request *request);

#endif
