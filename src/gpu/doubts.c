/* Marks up the shapes that can run far slower than estimated, when a cache stops holding what they
 * rely on. These are thresholds, which no fitted rate can express. */
#include "gpu/tally.h"

#include <math.h>

enum { LONG_PRIME_BYTES = 448 };     /* of its points: from 29 on in f64, and from 59 in f32 */
enum { CACHED_INSTRUCTIONS = 6800 }; /* of butterflies, leaving room for the rest of a kernel */

/* An f64 constant takes instructions of its own. */
static const double F64_CODE_GROWTH = 1.57;

/* A kernel that may thrash takes anything up to twice its estimate. */
static const double THRASHING_PRICE = 1.6;

/* The rates overstate a large prime's time, and with it the gain from a convolution instead. */
static const double LARGE_PRIME_PRICE = 0.9;

/* Stores through a fold that fill a sector at most are slower than estimated. */
static const double SCATTERING_PRICE = 1.04;

/* Whether the lines of a DFT axis start a whole number of rows apart, end to end or each alone. */
static bool lines_start_rows(const wf_side *side, int dft_axis) {
    int64_t pitch = side->element_bytes;
    for (int i = 0; i + 1 < side->link_count; i++) {
        pitch *= side->links[i].extent;
        if (side->links[i].dft_axis == dft_axis)
            return pitch % ROW_BYTES == 0;
    }
    return side->link_count == 1 && side->alignment == ROW_BYTES;
}

/* Threads that each load `item_bytes` of their own collide in the cache's banks if their lines
 * start a whole number of rows apart. An odd number of floats collides little, though a lone
 * composite butterfly may then put its loads off until their sectors are gone. */
static bool is_badly_spaced(const tally *block, double item_bytes) {
    const wf_side *source = &block->profile->sides[WF_LOADING];
    const wf_round *first = block->rounds->rounds;
    if (lines_start_rows(source, first->dft_axis))
        return item_bytes > ROW_BYTES / 2.0;
    bool odd_floats = source->element_bytes == (int)sizeof(float) && source->link_count > 1 &&
                      first->radix % 2 == 1;
    bool in_order = first->largest_prime == first->radix || block->rounds->count > 1;
    return item_bytes > ROW_BYTES && !(odd_floats && in_order);
}

/* Loading a sector piecemeal relies on the near cache to keep it. That fails when the running
 * threads' sectors nearly fill the cache, and often when each thread works through several rows,
 * which is no risk worth taking outside a cluster, where a copying phase can stand in. */
static bool may_thrash(const tally *block, int resident) {
    const wf_side *source = &block->profile->sides[WF_LOADING];
    const wf_runs *runs = &block->runs[WF_LOADING];
    if (block->rounds->count == 0 || runs->block.bytes < SECTOR_BYTES)
        return false;
    double items = (double)block->rounds->phases[0].items * block->tiles;
    double item_bytes =
        (double)(source->tile_points * source->element_bytes) * block->tiles / items;
    bool alone = block->shape->cluster == 1;
    /* Crowded butterflies spill into the same cache, so for them even two pieces are a risk. */
    bool piecemeal = runs->warp.bytes < (is_crowded(block, 0) ? 1 : 0.5) * SECTOR_BYTES;
    if (piecemeal && alone && is_badly_spaced(block, item_bytes))
        return true;
    /* A long prime needs all its loads at once, and each holds a row, however little it takes. */
    int prime_bytes = block->rounds->rounds[0].largest_prime * source->element_bytes;
    bool holds_rows = alone && prime_bytes > LONG_PRIME_BYTES && runs->warp.bytes < ROW_BYTES &&
                      runs->block.bytes >= ROW_BYTES;
    double bytes = item_bytes * fmin(items, block->shape->threads);
    return (piecemeal || holds_rows) && bytes * resident > 0.85 * block->near_cache_bytes;
}

/* A prime p takes p * p instructions. A chain is one kernel, in which the neighbouring
 * passes are likely to be as long. */
static double large_prime_instructions(const tally *block) {
    const wf_rounds *rounds = block->rounds;
    const wf_side *sides = block->profile->sides;
    double length = 0;
    for (const wf_round *round = rounds->rounds; round < rounds->rounds + rounds->count; round++)
        if (is_large_radix(block, round->largest_prime))
            length += round->points * round->largest_prime;
    length *= block->profile->value_bytes > 8 ? F64_CODE_GROWTH : 1;
    return length * (1 + sides[WF_LOADING].cached + sides[WF_STORING].cached);
}

double wf_price_of_doubts(const tally *block, int resident) {
    const wf_shape *shape = block->shape;
    double primes = large_prime_instructions(block);
    /* A lone block with few threads has nothing to do while it waits for its copy. */
    bool copies_alone = primes > 0 && shape->staged[WF_LOADING] && resident == 1;
    if (may_thrash(block, resident) || primes > CACHED_INSTRUCTIONS || copies_alone)
        return THRASHING_PRICE;
    bool scatters = block->profile->sides[WF_STORING].folded && !shape->staged[WF_STORING] &&
                    shape->cluster == 1 && block->runs[WF_STORING].warp.bytes <= SECTOR_BYTES;
    return (primes > 0 ? LARGE_PRIME_PRICE : 1) * (scatters ? SCATTERING_PRICE : 1);
}
