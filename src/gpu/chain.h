/* Several passes in one launch, so that the data waits between them in the cache, not in memory.
 *
 * The data falls into items that no pass mixes, and one or more items make a chunk. The launch is
 * a series of periods, in each of which every pass has some seats for blocks, and works on a slice
 * of one chunk. Each pass runs `lag` periods behind the one before it. Its blocks wait on a
 * counter until that pass has finished their chunk, which the lag makes rare.
 *
 * A block waits only for blocks with lower numbers, so this needs hardware that starts blocks in
 * order. */
#ifndef WF_GPU_CHAIN_H
#define WF_GPU_CHAIN_H

#include "gpu/schedule.h"

enum { WF_MAX_CHAIN = 5 };

typedef struct wf_chain_link {
    int64_t item_lines;
    int chunk_blocks, seats;
} wf_chain_link;

/* A lone pass is a chain of one, with nothing but `passes` filled in. */
typedef struct wf_chain {
    int count;
    wf_schedule passes[WF_MAX_CHAIN];
    wf_chain_link links[WF_MAX_CHAIN];
    int64_t items, chunks, blocks;
    int chunk_items, chunk_periods, seats, lag;
} wf_chain;

/* How many passes from `first` on the planner would like chained, and can be. At least 1. */
int wf_chain_length(const wf_pass_list *list, int first);

/* Fills in the rest from the scheduled passes. */
void wf_lay_out_chain(const wf_limits *limits, wf_chain *chain);

/* choose.c: one shape for each pass, all with the same threads. False if there are none. */
bool wf_choose_chain_shapes(const wf_profile *profiles, int count, const wf_limits *limits,
                            wf_candidate *shapes);

#endif
