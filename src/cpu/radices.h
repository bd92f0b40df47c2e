/* Factors a length into the radices of its stages, and prices them in cycles for each cell. */
#ifndef WF_CPU_RADICES_H
#define WF_CPU_RADICES_H

#include "plan/limits.h"

enum { WF_MAX_STAGES = 24 };

typedef struct wf_radices {
    int count;
    int radices[WF_MAX_STAGES];
    double cost;
} wf_radices;

/* The cheapest, in the order in which a complex DFT or one from reals runs them. */
wf_radices wf_choose_radices(int64_t length, bool real, const wf_limits *limits);

/* About the same count and cost, without the search and without the radices. */
wf_radices wf_estimate_radices(int64_t length, const wf_limits *limits);

#endif
