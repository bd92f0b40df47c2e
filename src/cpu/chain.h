/* Chains: the sweeps that take one block of lines through a phase. */
#ifndef WF_CPU_CHAIN_H
#define WF_CPU_CHAIN_H

#include "cpu/arena.h"
#include "cpu/arrange.h"
#include "cpu/sweep.h"

/* What all the chains of a program are built with. */
typedef struct wf_workshop {
    const wf_pass_list *list;
    const wf_limits *limits;
    wf_kernel_sets kernel_sets;
    const void **tables; /* the entries of the list's tables */
    wf_arena *arena;
    int64_t buffer_bytes[WF_BUFFER_COUNT], span_plane_bytes; /* the most that any chain needs */
} wf_workshop;

typedef struct wf_chain {
    wf_sweep *sweeps;
    int count;
} wf_chain;

/* For a block of `lines` lines. If memory runs out, the arena says so. */
wf_chain wf_build_chain(wf_workshop *shop, const wf_pass *pass, const wf_phase *phase,
                        const wf_arrangement *arrangement, int64_t lines);

#endif
