/* Factors a length into the radices of its stages, and prices them in cycles for each cell. */
#ifndef WF_CPU_RADICES_H
#define WF_CPU_RADICES_H

#include "plan/limits.h"

enum { WF_MAX_STAGES = 24 };

/* Addresses this far apart share a set of the first-level cache. */
enum { WF_WAY_BYTES = 4096 };

typedef struct wf_radices {
    int count;
    int radices[WF_MAX_STAGES];
    double cost;
} wf_radices;

typedef struct wf_stage_needs {
    bool real;
    bool first_aliases, last_aliases; /* that stage's values lie in one set of the cache */
} wf_stage_needs;

/* The cheapest, in the order in which a complex DFT or one from reals runs them. */
wf_radices wf_choose_radices(int64_t length, wf_stage_needs needs, const wf_limits *limits);

/* About the same count and cost, without the search and without the radices. */
wf_radices wf_estimate_radices(int64_t length, const wf_limits *limits);

#endif
