/* A seeded random problem under tiny limits, with a random route and random kernel shapes. */
#ifndef TESTS_GPU_DRAFT_H
#define TESTS_GPU_DRAFT_H

#include "gpu/chain.h"
#include "gpu/launch.h"

/* The passes of one launch. */
typedef struct draft_launch {
    int first_pass, pass_count;
    wf_candidate shapes[WF_MAX_CHAIN];
    wf_chain chain;
} draft_launch;

typedef struct draft {
    int64_t seed;
    wefft_problem problem;
    wf_limits limits;
    wf_pass_list passes;
    int launch_count;
    draft_launch *launches;
} draft;

/* Only the problem and the limits. */
draft draw_problem(int64_t seed);

/* Adds the route and the shapes. Nothing is written yet, so drafts are cheap to look through. */
draft draw_draft(int64_t seed);

/* The caller frees the launches. */
wf_launch_list write_draft(const draft *plan, const wf_dialect *dialect);

void draft_free(draft *plan);

#endif
