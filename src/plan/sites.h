/* Attaches a job's ops, and its scale, to the passes at its two ends. */
#ifndef WF_PLAN_SITES_H
#define WF_PLAN_SITES_H

#include "plan/route.h"

/* A job starts at its near end, and the spectrum is at its far end. */
typedef enum wf_end { WF_NEAR_END, WF_FAR_END } wf_end;

/* Where the points of a leg's box lie along one axis of the job. */
typedef struct wf_positions {
    wf_index before; /* if the axis was untouched */
    wf_index after;  /* if it is now finished */
    bool folded;     /* as the destination says */
    bool in_leg;
} wf_positions;

/* Appends the steps in the job's order, which a mirrored job reverses later. */
void wf_write_end_steps(const wf_job *job, wf_end end, wf_pass *pass);

/* Completes those steps, once the leg's axes are known. */
void wf_write_sites(const wf_job *job, const wf_positions *positions, wf_pass *pass);

#endif
