/* What the two halves of the model share: model.c's estimate, and doubts.c's risks. */
#ifndef WF_GPU_TALLY_H
#define WF_GPU_TALLY_H

#include "gpu/shape.h"

enum { SECTOR_BYTES = 32, ROW_BYTES = 128 };
enum { CROWDED_BYTES = 580 }; /* of a thread's 1020 bytes of registers */

/* One block's work, as it is being added up. */
typedef struct tally {
    const wf_profile *profile;
    const wf_shape *shape;
    const wf_rounds *rounds;
    const wf_limits *limits;
    wf_runs runs[2];
    double tiles;            /* in a block; a fraction if the block is in a cluster */
    double near_cache_bytes; /* what the resident blocks' tiles leave of the first-level cache */
    double miss_share;       /* of the traffic, what goes beyond the far cache */
    double code_length;      /* in instructions */
    double prefetched;       /* the share of the blocks whose source is */
    double cycles[WF_RESOURCE_COUNT];
} tally;

/* The largest butterflies leave no registers for twiddles or addresses. */
static inline bool is_crowded(const tally *block, int phase) {
    return block->rounds->phases[phase].points * block->profile->value_bytes > CROWDED_BYTES;
}

static inline bool is_large_radix(const tally *block, int radix) {
    return block->limits->roomy_radix > 0 && radix > block->limits->roomy_radix;
}

/* doubts.c: the factor from an estimate to a price, for what the rates leave out. */
double wf_price_of_doubts(const tally *block, int resident);

#endif
