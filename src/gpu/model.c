/* Estimates a kernel's time from its shape.
 *
 * A kernel makes demands on several resources at once, each counted in processor cycles. They
 * overlap, though not perfectly, so the time is a little more than the largest. */
#include "base/integer.h"
#include "gpu/model_rates.h"
#include "gpu/shape.h"

#include <math.h>

enum { WARP = 32, PROCESSOR_REGISTERS = 65536, PROCESSOR_THREADS = 2048, PROCESSOR_BLOCKS = 32 };
enum { SECTOR_BYTES = 32, LINE_BYTES = 128, PAGE_BYTES = 2 << 20 };

/* What the first-level cache has beyond the local memory that it shares its space with. */
enum { LEAST_NEAR_CACHE_BYTES = 28 << 10 };

/* One block's work, as it is being added up. */
typedef struct tally {
    const wf_profile *profile;
    const wf_shape *shape;
    const wf_rounds *rounds;
    const wf_limits *limits;
    double tiles;            /* in a block; a fraction if the block is in a cluster */
    double near_cache_bytes; /* what the resident blocks' tiles leave of the first-level cache */
    double cycles[WF_RESOURCE_COUNT];
} tally;

int64_t wf_run_bytes(const wf_side *side, int lines, const wf_round *held) {
    int64_t run = side->element_bytes, lines_left = lines;
    for (int i = 0; i < side->link_count; i++) {
        int64_t extent = side->links[i].extent;
        if (side->links[i].dft_axis == WF_LINES_LINK) {
            if (lines_left < extent)
                return run * lines_left;
            lines_left /= extent;
        } else if (held && side->links[i].dft_axis == held->dft_axis) {
            return run * wf_max(1, held->length / held->radix);
        }
        run *= extent;
    }
    return run;
}

/* With fewer than this the compiler spills, which costs more than any occupancy gains. */
static int registers_needed(const wf_profile *profile, const wf_rounds *rounds) {
    int words = profile->value_bytes / 4, most = 32;
    for (int i = 0; i < rounds->count; i++) {
        const wf_round *round = &rounds->rounds[i];
        bool awkward = (round->radix & (round->radix - 1)) != 0 || profile->multiplied_points > 0;
        most = (int)wf_max(most, (rounds->phases[round->phase].points + (awkward ? 4 : 1)) * words);
    }
    return (int)wf_min(255, wf_round_up(most * 9 / 8 + 16 + 3 * words, 8));
}

static double local_bytes(const tally *block) {
    const wf_shape *shape = block->shape;
    if (block->rounds->phase_count + shape->staged[WF_LOADING] + shape->staged[WF_STORING] <= 1)
        return 0;
    double bytes =
        block->tiles * (double)(block->profile->tile_points * block->profile->value_bytes);
    if (shape->cluster == 1)
        return bytes;
    int points = block->rounds->rounds[shape->cluster_round].points;
    return bytes * (double)wf_round_up(points, shape->cluster) / points;
}

static int resident_blocks(const tally *block, double bytes) {
    const double usual_padding = 1.04;
    int64_t warps = wf_ceil_div(block->shape->threads, WARP);
    /* Each quarter of a processor has its own registers. */
    int64_t quarter_warps =
        PROCESSOR_REGISTERS / 4 / (WARP * registers_needed(block->profile, block->rounds));
    int64_t by_memory = (int64_t)((double)block->limits->processor_bytes /
                                  (bytes * usual_padding + WF_RESERVED_LOCAL_BYTES));
    int64_t most =
        wf_min(wf_min(PROCESSOR_BLOCKS, PROCESSOR_THREADS / WARP / warps), wf_max(by_memory, 1));
    if (block->shape->most_resident)
        most = wf_min(most, block->shape->most_resident);
    return (int)wf_min(most, 4 * quarter_warps / warps);
}

/* Instructions for each point. */
static double butterfly_work(int radix) {
    double work = 0;
    for (int prime = 2, rest = radix; rest > 1; prime++)
        for (; rest % prime == 0; rest /= prime)
            work += prime == 2 ? 2.3 : prime + 1.3;
    return work;
}

/* Adds a phase in which each of `items` takes so many instructions. */
static void add_phase(tally *block, double items, double instructions) {
    block->cycles[WF_ISSUE] += ceil(items / WARP) * instructions * RATES.issue;
    block->cycles[WF_LATENCY] +=
        RATES.phase_latency + ceil(items / block->shape->threads) *
                                  (instructions * RATES.instruction_latency + RATES.turn_latency);
}

static void add_butterflies(tally *block) {
    const wf_profile *profile = block->profile;
    const wf_rounds *rounds = block->rounds;
    double weight = profile->value_bytes > 8 ? RATES.double_weight : 1;
    double pointwise = (RATES.multiply_work * (double)profile->multiplied_points +
                        RATES.outer_twiddle_work * (double)profile->twiddled_points) /
                       (double)(profile->tile_points * wf_max(1, rounds->phase_count));
    for (int i = 0, round = 0; i < rounds->phase_count; i++) {
        double arithmetic = pointwise, twiddles = 0;
        for (; round < rounds->count && rounds->rounds[round].phase == i; round++) {
            int radix = rounds->rounds[round].radix;
            arithmetic += butterfly_work(radix);
            twiddles += rounds->rounds[round].twiddled ? 1 - 1.0 / radix : 0;
        }
        double points = rounds->phases[i].points,
               items = (double)rounds->phases[i].items * block->tiles;
        double rows = items * points * profile->value_bytes / LINE_BYTES;
        add_phase(block, items,
                  RATES.item_work +
                      points * (RATES.access_work +
                                weight * (arithmetic + RATES.twiddle_work * twiddles)));
        block->cycles[WF_LOCAL] += rows * twiddles * RATES.twiddle_access;
        if (twiddles > 0 || pointwise > 0)
            block->cycles[WF_LATENCY] += ceil(items / block->shape->threads) * RATES.table_latency;
        if (!rounds->phases[i].remote)
            continue;
        double trips = (i > 0 ? RATES.remote_load : 0) +
                       (i + 1 < rounds->phase_count ? RATES.remote_store : 0);
        block->cycles[WF_NETWORK] += rows * trips * (1 - 1.0 / block->shape->cluster) *
                                     (rounds->phases[i].items % 16 ? RATES.ragged_remote : 1);
        block->cycles[WF_LATENCY] +=
            RATES.cluster_latency * (i > 0 && i + 1 < rounds->phase_count ? 2 : 1);
    }
}

static void add_exchanges(tally *block) {
    const wf_profile *profile = block->profile;
    const wf_shape *shape = block->shape;
    int exchanges =
        block->rounds->phase_count + shape->staged[WF_LOADING] + shape->staged[WF_STORING] - 1;
    double row_share = block->tiles * profile->value_bytes / LINE_BYTES;
    /* Digits shorter than a row of banks can seldom all be kept free of conflicts. */
    double conflicts = 0;
    for (int i = 0; i < block->rounds->phase_count; i++) {
        int bytes = block->rounds->phases[i].points * profile->value_bytes;
        conflicts += bytes % LINE_BYTES == 0 ? 0 : RATES.conflicts;
    }
    bool lines_fill_banks = wf_run_bytes(&profile->sides[WF_LOADING], 1, NULL) < LINE_BYTES &&
                            shape->lines * profile->value_bytes % LINE_BYTES == 0;
    block->cycles[WF_LOCAL] +=
        (double)profile->tile_points * row_share *
        (wf_max(exchanges, 0) * RATES.exchange + (lines_fill_banks ? 0 : conflicts));

    /* Tables that outgrow the near cache come from the far one. */
    double table_rows = (double)profile->multiplied_points * row_share;
    double table_bytes = (double)profile->table_entries * profile->value_bytes;
    block->cycles[WF_LOCAL] += table_rows * RATES.table_access + (double)profile->twiddled_points *
                                                                     row_share *
                                                                     RATES.outer_twiddle_access;
    block->cycles[WF_FAR_CACHE] += table_rows * RATES.table_miss * table_bytes /
                                   (table_bytes + RATES.table_room * block->near_cache_bytes);
}

/* How many units of memory the runs touch, for each unit that they fill. */
static double overreach(const wf_side *side, int64_t run, double unit) {
    double alignment = (double)wf_gcd(side->alignment, run);
    return ((double)run + fmax(0, unit - alignment)) / (double)run;
}

/* Dealing out a digit of the axis that is contiguous in memory cuts that axis's runs short. */
static int64_t run_in_cluster(const tally *block, int which, int64_t run) {
    const wf_rounds *rounds = block->rounds;
    const wf_side *side = &block->profile->sides[which];
    const wf_round *dealt = &rounds->rounds[block->shape->cluster_round];
    if (block->shape->cluster == 1 ||
        rounds->phases[which == WF_LOADING ? 0 : rounds->phase_count - 1].remote)
        return run;
    int64_t below = wf_run_bytes(side, block->shape->lines,
                                 &(wf_round){.dft_axis = dealt->dft_axis, .radix = 1});
    const wf_radices *radices = &block->shape->radices[dealt->dft_axis];
    for (int digit = 0; digit < radices->count; digit++)
        if (which == WF_LOADING ? digit > dealt->digit : digit < dealt->digit)
            below *= radices->radix[digit];
    return wf_min(run, below * wf_ceil_div(dealt->points, block->shape->cluster));
}

static void add_side(tally *block, int which, double miss_share) {
    const wf_shape *shape = block->shape;
    const wf_rounds *rounds = block->rounds;
    const wf_side *side = &block->profile->sides[which];
    const side_rates *rates = &RATES.sides[which];
    double elements = (double)side->tile_points * block->tiles * side->arrays;
    double rows = elements * side->element_bytes / LINE_BYTES;
    bool copies = shape->staged[which] || rounds->count == 0;
    const wf_round *held =
        copies ? NULL : &rounds->rounds[which == WF_LOADING ? 0 : rounds->count - 1];
    int64_t tile_run = wf_run_bytes(side, shape->lines, NULL);
    int64_t block_run = run_in_cluster(block, which, tile_run);
    int64_t warp_run = wf_min(wf_min(wf_run_bytes(side, shape->lines, held), block_run),
                              (int64_t)WARP * side->element_bytes);

    double warp_lines = rows * overreach(side, warp_run, LINE_BYTES);
    double block_lines = rows * overreach(side, block_run, LINE_BYTES);
    double warp_sectors = rows * overreach(side, warp_run, SECTOR_BYTES);
    double block_sectors = rows * overreach(side, block_run, SECTOR_BYTES);
    double pages =
        fmin((double)side->reach_bytes / PAGE_BYTES, rows * LINE_BYTES / (double)tile_run);
    block->cycles[WF_LOCAL] += warp_lines * rates->near_line;
    block->cycles[WF_FAR_CACHE] += warp_lines * rates->warp_line + block_lines * rates->block_line +
                                   warp_sectors * rates->warp_sector +
                                   block_sectors * rates->block_sector +
                                   (warp_sectors - rows) * rates->partial_sector;
    block->cycles[WF_MEMORY] +=
        (side->cached ? RATES.chained_miss_share : miss_share) *
        (rows * (rates->row + rates->run_start / (double)tile_run +
                 rates->misaligned * (overreach(side, tile_run, 2 * SECTOR_BYTES) - 1)) +
         pages * rates->page);
    block->cycles[WF_LATENCY] += rows * rates->row_latency;
    if (which == WF_LOADING) {
        /* A load holds a line of the near cache until it is answered. */
        block->cycles[WF_LINE_ROOM] +=
            block_lines * RATES.line_held * LINE_BYTES / block->near_cache_bytes;
        double thread_bytes = elements * block->profile->value_bytes / shape->threads;
        double item_bytes = held ? rounds->phases[0].points * block->profile->value_bytes : 0;
        block->cycles[WF_LATENCY] += ceil(thread_bytes / fmax(item_bytes, 192) - 0.1) *
                                     (RATES.cache_latency + miss_share * RATES.memory_latency);
    }
    if (copies)
        add_phase(block, elements / 8, RATES.copy_work * 8);
    if (side->folded)
        block->cycles[WF_ISSUE] += elements / WARP * RATES.fold_work;
}

/* The share of a pass's traffic that goes beyond the far cache. */
static double miss_share(const wf_profile *profile, const wf_limits *limits) {
    double bytes = 0;
    for (int which = WF_LOADING; which <= WF_STORING; which++) {
        const wf_side *side = &profile->sides[which];
        bytes += (double)profile->tile_count *
                 (double)(side->tile_points * side->element_bytes * side->arrays);
    }
    return fmax(0, fmin(1, (bytes / (double)wf_max(limits->cache_bytes, 1) - RATES.cache_hit_fill) *
                               RATES.cache_miss_slope));
}

double wf_overlapped_seconds(const double cycles[WF_RESOURCE_COUNT]) {
    double sum = 0;
    for (int i = 0; i < WF_RESOURCE_COUNT; i++) {
        double square = cycles[i] * cycles[i];
        sum += square * square * square * square;
    }
    return (RATES.launch + sqrt(sqrt(sqrt(sum)))) / CYCLES_PER_SECOND;
}

wf_estimate wf_estimate_shape(const wf_profile *profile, const wf_shape *shape,
                              const wf_rounds *rounds, const wf_limits *limits) {
    tally block = {profile, shape, rounds, limits, .tiles = (double)shape->lines / shape->cluster};
    double bytes = local_bytes(&block);
    wf_estimate estimate = {.seconds = INFINITY, .resident = resident_blocks(&block, bytes)};
    if (bytes > (double)limits->tile_bytes || estimate.resident < 1)
        return estimate;
    block.near_cache_bytes = LEAST_NEAR_CACHE_BYTES +
                             fmax(0, (double)limits->processor_bytes - bytes * estimate.resident);

    double misses = miss_share(profile, limits);
    add_butterflies(&block);
    add_exchanges(&block);
    add_side(&block, WF_LOADING, misses);
    add_side(&block, WF_STORING, misses);

    /* Clusters leave some processors idle, since each must lie within one group of them. */
    double usable =
        limits->processors / (1 + RATES.cluster_waste * (shape->cluster - 1) / estimate.resident);
    double blocks = (double)(wf_ceil_div(profile->tile_count, shape->lines) * shape->cluster);
    double most_blocks = ceil(blocks / usable), together = fmin(estimate.resident, most_blocks);
    double *cycles = block.cycles;
    double lifetime =
        RATES.block_latency + cycles[WF_LATENCY] +
        RATES.own_busy_share * (cycles[WF_ISSUE] + cycles[WF_LOCAL] + cycles[WF_NETWORK]);
    /* With few blocks to take turns, a processor's arithmetic waits for its memory traffic. */
    cycles[WF_LATENCY] =
        (lifetime + RATES.own_memory_share * (cycles[WF_MEMORY] + cycles[WF_FAR_CACHE])) / together;
    cycles[WF_ISSUE] += RATES.block_work + RATES.local_issue_share * cycles[WF_LOCAL];
    for (int i = 0; i < WF_RESOURCE_COUNT; i++)
        estimate.cycles[i] =
            cycles[i] *
            (i == WF_MEMORY || i == WF_FAR_CACHE ? blocks / limits->processors : most_blocks);
    estimate.seconds =
        wf_overlapped_seconds(estimate.cycles) + RATES.tail_share * lifetime / CYCLES_PER_SECOND;
    return estimate;
}
