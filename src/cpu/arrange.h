/* Chooses, by a cost model, where a phase's lanes run and how many lines make a block. */
#ifndef WF_CPU_ARRANGE_H
#define WF_CPU_ARRANGE_H

#include "cpu/isa.h"
#include "cpu/phase.h"
#include "cpu/radices.h"

typedef struct wf_arrangement {
    const wf_kernels *kernels;
    int line_axis;       /* numbers a block's lines; beyond the pass's axes if there is just one */
    int64_t block_lines; /* how many of them */
    /* 0: the lanes run across lines. Otherwise they run inside a line, which is read as rows of
     * this many points. A DFT leaves rows of length/width points. */
    int64_t width;
    wf_radices down, along; /* of the DFTs over those rows and, inside a line, over their points */
} wf_arrangement;

wf_arrangement wf_arrange(const wf_phases *cut, const wf_phase *phase, const wf_limits *limits,
                          const wf_kernel_sets *sets);

/* One core's likely share of the last cache, which no system call tells. */
static inline int64_t wf_third_level_bytes(const wf_limits *limits) {
    return 16 * limits->cache_bytes;
}

/* Whether a codelet can work on the view's memory itself, with lanes along `lane_axis`. */
bool wf_is_direct(const wf_view *view, int lane_axis, bool real);

#endif
