/* A valid RZ problem with its defaults filled in. */
#ifndef WF_SOLVERS_RZ_TASK_H
#define WF_SOLVERS_RZ_TASK_H

#include "api/layout.h"

#include <wefft/rz.h>

enum { WF_FIELD_AXIS, WF_MODE_AXIS, WF_Z_AXIS, WF_R_AXIS, WF_RZ_RANK };

typedef struct wf_rz_field {
    wefft_rz_field is;
    wf_span span; /* in bytes */
} wf_rz_field;

typedef struct wf_rz_task {
    wefft_rz_grid grid;
    bool forward, caller_workspace;
    int field_count;
    wf_rz_field *fields;
    wf_array spectra;
    wf_span spectra_span; /* in bytes */
} wf_rz_task;

/* The caller frees `fields`, whatever happens. */
wefft_status wf_read_rz_task(const wefft_rz_grid *grid, const wefft_rz_problem *given,
                             wf_rz_task *task);

#endif
