/* Gathers the tables that one kernel reads into one array of complex values. */
#ifndef WF_GPU_CONSTANTS_H
#define WF_GPU_CONSTANTS_H

#include "plan/pass.h"

/* A run of entries. If `order` is 0 they are the start of the pass list's table number `step`.
 * Otherwise entry i is exp(2 pi i step i/order), less 1 if `less_one` is set. */
typedef struct wf_constant_run {
    int64_t order, step, count;
    bool less_one;
    int64_t start;
} wf_constant_run;

/* Start from {0}, and free `runs`. Running out of memory sticks. */
typedef struct wf_constants {
    wf_constant_run *runs;
    int count, capacity;
    int64_t entries;
    bool failed;
} wf_constants;

/* Returns where the run starts. Equal runs share their entries. */
int64_t wf_reserve_constants(wf_constants *constants, wf_constant_run run);

/* Computes the entries. The caller frees them; they are NULL if there are none. */
wefft_status wf_fill_constants(const wf_constants *constants, const wf_pass_list *list,
                               void **entries, int64_t *bytes);

#endif
