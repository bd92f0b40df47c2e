/* The engine's choices, each made by a cost model: where the lanes run, how many lines make a
 * block, and the radices. */
#ifndef WF_CPU_ARRANGE_H
#define WF_CPU_ARRANGE_H

#include "cpu/phase.h"
#include "plan/limits.h"

typedef struct wf_arrangement {
    int line_axis;       /* numbers a block's lines; beyond the pass's axes if there is just one */
    int64_t block_lines; /* how many of them */
    /* 0: the lanes run across lines. Otherwise they run inside a line, which is read as rows of
     * this many points. A DFT leaves rows of length/width points. */
    int64_t width;
} wf_arrangement;

wf_arrangement wf_arrange(const wf_phases *cut, const wf_phase *phase, const wf_limits *limits);

enum { WF_MAX_STAGES = 48 };

typedef struct wf_radices {
    int count;
    int radices[WF_MAX_STAGES];
} wf_radices;

/* In the order in which a complex DFT or one from reals runs them. */
wf_radices wf_choose_radices(int64_t length, bool real, const wf_limits *limits);

/* Whether a codelet can work on the view's memory itself, with lanes along `lane_axis`. */
bool wf_is_direct(const wf_view *view, int lane_axis, bool real);

#endif
