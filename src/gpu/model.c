/* Estimates a kernel's time from its shape.
 *
 * A kernel makes demands on several resources at once, each counted in processor cycles. They
 * overlap, though not perfectly, so the time is a little more than the largest. */
#include "base/integer.h"
#include "gpu/model_rates.h"
#include "gpu/tally.h"

#include <math.h>

enum { PROCESSOR_REGISTERS = 65536, PROCESSOR_THREADS = 2048, PROCESSOR_BLOCKS = 32 };
enum { PAGE_BYTES = 2 << 20 };

/* What the first-level cache has beyond the local memory that it shares its space with, and the
 * steps in which that space is dealt out. */
enum { LEAST_NEAR_CACHE_BYTES = 28 << 10, NEAR_CACHE_STEP = 32 << 10 };

/* The share of its speed that a kernel may give up to have one point less in a round of
 * butterflies, which takes about 5 ms to compile. The largest rounds also tend to run slower than
 * estimated. */
static const double COMPILE_PRICE = 3e-4;

/* Of a tile in local memory, until a schedule has shown it. */
static const double USUAL_PADDING = 1.04;

/* Some drivers report none. */
static double far_cache_bytes(const wf_limits *limits) {
    return (double)wf_max(limits->cache_bytes, 1 << 10);
}

static int exchange_count(const tally *block) {
    const bool *staged = block->shape->staged;
    return (int)wf_max(0, block->rounds->phase_count + staged[WF_LOADING] + staged[WF_STORING] - 1);
}

/* The complex values that are alive at once in a round: the phase's points, a prime factor's sums
 * and differences, and table entries. */
static int live_values(const wf_profile *profile, const wf_rounds *rounds, const wf_round *round) {
    int points = rounds->phases[round->phase].points, prime = round->largest_prime;
    int values = points + (prime == 2 ? 0 : prime == round->radix ? prime / 2 : prime);
    if (profile->axes[round->dft_axis].real && prime > 2)
        values += points / 2;
    if (round->twiddled || profile->twiddled_points > 0)
        values += 3 + round->points / 4;
    return values + (profile->multiplied_points > 0 || profile->op_work > 0 ? points / 4 : 0);
}

/* With fewer than this the compiler spills, which costs more than any occupancy gains. */
static int registers_needed(const tally *block) {
    const wf_profile *profile = block->profile;
    const wf_rounds *rounds = block->rounds;
    const int fewest = 64, for_addresses = 16;
    int words = profile->value_bytes / 4, most = fewest;
    for (const wf_round *round = rounds->rounds; round < rounds->rounds + rounds->count; round++)
        most = (int)wf_max(most, live_values(profile, rounds, round) * words + for_addresses +
                                     (rounds->phases[round->phase].remote ? 8 : 0));
    return (int)wf_min(255, wf_round_up(most + block->limits->spare_registers, 8));
}

static double local_bytes(const tally *block) {
    const wf_shape *shape = block->shape;
    double bytes =
        block->tiles * (double)(block->profile->tile_points * block->profile->value_bytes);
    if (shape->cluster == 1)
        return exchange_count(block) ? bytes : 0;
    int points = block->rounds->rounds[shape->cluster_round].points;
    return bytes * (double)wf_round_up(points, shape->cluster) / points;
}

static int resident_blocks(const tally *block, double bytes) {
    int64_t warps = wf_ceil_div(block->shape->threads, WF_WARP);
    /* Each quarter of a processor has its own registers. */
    int64_t quarter_warps = PROCESSOR_REGISTERS / 4 / (WF_WARP * registers_needed(block));
    int64_t by_memory = (int64_t)((double)block->limits->processor_bytes /
                                  (bytes * USUAL_PADDING + WF_RESERVED_LOCAL_BYTES));
    int64_t most =
        wf_min(wf_min(PROCESSOR_BLOCKS, PROCESSOR_THREADS / WF_WARP / warps), wf_max(by_memory, 1));
    if (block->shape->most_resident)
        most = wf_min(most, block->shape->most_resident);
    return (int)wf_min(most, 4 * quarter_warps / warps);
}

static double near_cache_bytes(const tally *block, double bytes, int resident) {
    double padded = block->rounds->local_bytes ? block->rounds->local_bytes : bytes * USUAL_PADDING;
    double left =
        (double)block->limits->processor_bytes - (padded + WF_RESERVED_LOCAL_BYTES) * resident;
    return LEAST_NEAR_CACHE_BYTES + NEAR_CACHE_STEP * floor(fmax(0, left) / NEAR_CACHE_STEP);
}

/* The first blocks have none before them to fetch their data. */
static double prefetched_share(const tally *block, int resident) {
    if (!wf_prefetches(block->profile, block->shape, resident, block->limits) ||
        exchange_count(block) == 0 || 2 * block->runs[WF_LOADING].tile.bytes < ROW_BYTES)
        return 0;
    double first_lines = (double)block->shape->lines * resident * block->limits->processors;
    return fmax(0, 1 - first_lines / (double)block->profile->tile_count);
}

/* A rate that is `ratio` times as large for data that was prefetched. */
static double eased(const tally *block, double rate, double ratio) {
    return rate * (1 + block->prefetched * (ratio - 1));
}

/* Instructions for each point. */
static double butterfly_work(const wf_round *round) {
    return 2.3 * round->twos + RATES.odd_factor_work * round->odd_factors +
           RATES.prime_work * round->odd_sum;
}

/* Adds a phase in which each of `items` takes so many instructions. */
static void add_phase(tally *block, double items, double instructions) {
    double turns = ceil(items / block->shape->threads), warps = ceil(items / WF_WARP);
    double idle_warps = fmax(0, turns * block->shape->threads / WF_WARP - warps);
    block->cycles[WF_ISSUE] += warps * instructions * RATES.issue + idle_warps * RATES.idle_warp;
    block->cycles[WF_LATENCY] +=
        RATES.phase_latency +
        turns * (instructions * RATES.instruction_latency + RATES.turn_latency);
}

static void add_remote_phase(tally *block, int phase, double rows) {
    bool loads = phase > 0, stores = phase + 1 < block->rounds->phase_count;
    const wf_run_length *run = &block->runs[stores ? WF_LOADING : WF_STORING].warp;
    double trips = (loads ? RATES.remote_load : 0) + (stores ? RATES.remote_store : 0);
    double scatter = 1 + RATES.remote_run_start / run->bytes +
                     (run->alignment < SECTOR_BYTES ? RATES.remote_misaligned : 0);
    block->cycles[WF_NETWORK] += rows * trips * scatter * (1 - 1.0 / block->shape->cluster);
    block->cycles[WF_LATENCY] += (loads ? RATES.remote_load_latency : 0) +
                                 (stores ? RATES.remote_store_latency : 0) +
                                 RATES.cluster_member_latency * block->shape->cluster;
}

/* A large prime, or a whole real line of that size, leaves too few threads to hide a loop over its
 * items or a copy of single floats. */
static void add_large_butterfly(tally *block, const wf_round *round, double items, double rows) {
    bool is_real_line = block->rounds->count == 1 && block->profile->axes[0].real;
    if (!is_large_radix(block, is_real_line ? round->radix : round->largest_prime))
        return;
    if (items > block->shape->threads && block->shape->threads <= 4 * WF_WARP)
        block->cycles[WF_LOCAL] += rows * RATES.large_loop;
    if (block->shape->staged[WF_LOADING] &&
        block->profile->sides[WF_LOADING].element_bytes <= (int)sizeof(float))
        block->cycles[WF_LOCAL] += rows * RATES.large_copy;
}

/* Small butterflies load their points several at a time, but then each waits for its own twiddles.
 * Their table is about half as long as the line, and the points push it out of the near cache. */
static void add_late_twiddles(tally *block, double items) {
    const wf_round *first = block->rounds->rounds;
    int value_bytes = block->profile->value_bytes;
    double turns = ceil(items / block->shape->threads);
    if (!first->twiddled || turns == 1 ||
        2 * block->rounds->phases[0].points * value_bytes > WF_LOADED_BYTES)
        return;
    double line_bytes = (double)block->profile->axes[first->dft_axis].length * value_bytes;
    double misses = line_bytes / (line_bytes + block->near_cache_bytes);
    block->cycles[WF_LATENCY] += turns * misses * RATES.late_twiddle_latency;
}

static void add_butterflies(tally *block) {
    const wf_profile *profile = block->profile;
    const wf_rounds *rounds = block->rounds;
    double weight = profile->value_bytes > 8 ? RATES.double_weight : 1;
    double pointwise = (RATES.multiply_work * (double)profile->multiplied_points +
                        RATES.outer_twiddle_work * (double)profile->twiddled_points +
                        RATES.op_work * (double)profile->op_work) /
                       (double)(profile->tile_points * wf_max(1, rounds->phase_count));
    for (int i = 0, round = 0; i < rounds->phase_count; i++) {
        double arithmetic = pointwise, twiddles = 0;
        for (; round < rounds->count && rounds->rounds[round].phase == i; round++) {
            int radix = rounds->rounds[round].radix;
            bool real = profile->axes[rounds->rounds[round].dft_axis].real;
            arithmetic += butterfly_work(&rounds->rounds[round]) * (real ? RATES.real_weight : 1);
            twiddles += rounds->rounds[round].twiddled ? 1 - 1.0 / radix : 0;
        }
        double points = rounds->phases[i].points,
               items = (double)rounds->phases[i].items * block->tiles;
        double rows = items * points * profile->value_bytes / ROW_BYTES;
        double instructions =
            RATES.item_work +
            points * (RATES.access_work + weight * (arithmetic + RATES.twiddle_work * twiddles));
        add_phase(block, items, instructions);
        block->code_length += instructions;
        block->cycles[WF_LOCAL] +=
            rows * twiddles * (RATES.twiddle_access + RATES.twiddle_row_access / points);
        if (twiddles > 0 || pointwise > 0)
            block->cycles[WF_LATENCY] += ceil(items / block->shape->threads) * RATES.table_latency;
        bool loads = i == 0 && !block->shape->staged[WF_LOADING];
        if (loads)
            add_late_twiddles(block, items);
        if (is_crowded(block, i) && (twiddles > 0 || pointwise > 0 || loads))
            block->cycles[WF_LOCAL] += rows * RATES.spill;
        add_large_butterfly(block, &rounds->rounds[round - 1], items, rows);
        if (rounds->phases[i].remote)
            add_remote_phase(block, i, rows);
    }
}

/* Digits that do not fill a row of banks can seldom all be kept free of conflicts, unless the lines
 * lie side by side and fill it. */
static double usual_conflicts(const tally *block) {
    const double per_ragged_digit = 0.25;
    const wf_side *source = &block->profile->sides[WF_LOADING];
    int value_bytes = block->profile->value_bytes, ragged = 0;
    if (source->link_count > 0 && source->links[0].dft_axis < 0 &&
        block->shape->lines * value_bytes % ROW_BYTES == 0)
        return 0;
    for (int i = 0; i < block->rounds->phase_count; i++)
        ragged += block->rounds->phases[i].points * value_bytes % ROW_BYTES != 0;
    return per_ragged_digit * ragged / fmax(1, block->rounds->phase_count);
}

static void add_exchanges(tally *block) {
    const wf_profile *profile = block->profile;
    double rows_per_point = block->tiles * profile->value_bytes / ROW_BYTES;
    double conflicts =
        block->rounds->conflicts ? block->rounds->conflicts - 1 : usual_conflicts(block);
    block->cycles[WF_LOCAL] += (double)profile->tile_points * rows_per_point *
                               exchange_count(block) *
                               (RATES.exchange + RATES.conflicts * conflicts);

    /* Tables that outgrow the near cache come from the far one. */
    double table_rows = (double)profile->multiplied_points * rows_per_point;
    double twiddle_rows = (double)profile->twiddled_points * rows_per_point;
    double table_bytes = (double)profile->table_entries * profile->value_bytes;
    double near_misses = table_bytes / (table_bytes + RATES.table_room * block->near_cache_bytes);
    double far_misses = table_bytes / (table_bytes + far_cache_bytes(block->limits) / 4);
    block->cycles[WF_LOCAL] +=
        table_rows * (profile->op_work ? RATES.op_table_access : RATES.table_access) +
        twiddle_rows * RATES.outer_twiddle_access;
    block->cycles[WF_FAR_CACHE] += table_rows * RATES.table_near_miss * near_misses;
    block->cycles[WF_MEMORY] += table_rows * RATES.table_far_miss * far_misses;
}

/* How much more memory the runs touch than they fill, if it comes in units of this size. */
static double waste(const wf_run_length *run, double unit) {
    return fmax(0, unit - (double)run->alignment) / run->bytes;
}

static void add_traffic(tally *block, int which, double rows) {
    const wf_side *side = &block->profile->sides[which];
    const side_rates *rates = &RATES.sides[which];
    const wf_runs *runs = &block->runs[which];
    block->cycles[WF_LOCAL] += rows * (1 + waste(&runs->warp, ROW_BYTES)) * rates->near_row;
    double far = rates->far_row + rates->warp_row_waste * waste(&runs->warp, ROW_BYTES) +
                 rates->warp_sector_waste * waste(&runs->warp, SECTOR_BYTES) +
                 rates->block_row_waste * waste(&runs->block, ROW_BYTES) +
                 rates->block_sector_waste * waste(&runs->block, SECTOR_BYTES);
    double pages =
        fmin((double)side->reach_bytes / PAGE_BYTES / rows, ROW_BYTES / runs->tile.bytes);
    double memory = rates->memory_row + rates->run_start / runs->tile.bytes + rates->page * pages +
                    rates->burst_waste * waste(&runs->tile, 2 * SECTOR_BYTES) +
                    rates->sector_waste * waste(&runs->block, SECTOR_BYTES) +
                    rates->unfinished_sector * waste(&runs->warp, SECTOR_BYTES) +
                    rates->unfinished_row * sqrt(waste(&runs->warp, ROW_BYTES));
    block->cycles[WF_LATENCY] += rows * far * rates->far_latency;
    block->cycles[WF_FAR_CACHE] += rows * far;
    if (!side->cached) {
        block->cycles[WF_MEMORY] += rows * memory * block->miss_share;
        block->cycles[WF_FAR_CACHE] += rows * rates->far_miss * block->miss_share;
        return;
    }
    block->cycles[WF_LATENCY] += rates->chain_latency;
    block->cycles[WF_FAR_CACHE] += rows * rates->chain_waste * waste(&runs->warp, ROW_BYTES);
    block->cycles[WF_MEMORY] += rows * (side->in_scratch ? rates->chain_scratch_row : 0);
    block->cycles[WF_MEMORY] +=
        rows * RATES.chain_overflow * side->item_bytes / far_cache_bytes(block->limits);
}

/* An op waits for its own loads in every turn, where a plain copy has several turns in flight. */
static void add_op_accesses(tally *block, int which, double elements, double rows) {
    const side_rates *rates = &RATES.sides[which];
    const wf_rounds *rounds = block->rounds;
    int threads = block->shape->threads;
    block->cycles[WF_LOCAL] += rows * rates->op_near_row;
    if (block->shape->staged[which] || rounds->count == 0) {
        block->cycles[WF_LATENCY] += ceil(elements / threads) * rates->op_copy_latency;
        return;
    }
    int phase = which == WF_LOADING ? 0 : rounds->phase_count - 1;
    double turns = ceil((double)rounds->phases[phase].items * block->tiles / threads);
    block->cycles[WF_LATENCY] += turns * rounds->phases[phase].points * rates->op_latency;
}

/* A fold's runs do not end with the warps, so a turn leaves sectors for the next one to finish. */
static void add_split_sectors(tally *block, double elements) {
    const wf_rounds *rounds = block->rounds;
    double items = (double)rounds->phases[rounds->phase_count - 1].items * block->tiles;
    double turns = ceil(items / block->shape->threads);
    block->cycles[WF_MEMORY] +=
        RATES.split_sector * (turns - 1) * elements / items * block->miss_share;
}

static void add_side(tally *block, int which) {
    const wf_shape *shape = block->shape;
    const wf_side *side = &block->profile->sides[which];
    int value_bytes = block->profile->value_bytes;
    double elements = (double)side->tile_points * block->tiles * side->arrays;
    double rows = elements * side->element_bytes / ROW_BYTES;
    bool copies = shape->staged[which] || block->rounds->count == 0;
    add_traffic(block, which, rows);
    if (copies) {
        const int batch = 8;
        double work = RATES.sides[which].copy_work + RATES.copy_digit_work * block->rounds->count +
                      (side->folded ? RATES.copy_fold_work : 0);
        add_phase(block, elements / batch, batch * work);
    }
    block->cycles[WF_ISSUE] += elements / WF_WARP * (side->folded ? RATES.fold_work : 0);
    if (which == WF_STORING && side->folded && !copies)
        add_split_sectors(block, elements);
    if (side->by_ops)
        add_op_accesses(block, which, elements, rows);
    if (which == WF_STORING)
        return; /* A load holds a row of the near cache until it is answered. */
    double touched_rows =
        rows * (1 + RATES.row_held_waste * waste(&block->runs[which].block, ROW_BYTES));
    block->cycles[WF_LINE_ROOM] +=
        touched_rows * eased(block, RATES.row_held, RATES.prefetched_row_held) * ROW_BYTES /
        block->near_cache_bytes * (side->by_ops ? RATES.op_row_held : 1);
    double batch =
        copies ? 12 : fmax(block->rounds->phases[0].points, (double)WF_LOADED_BYTES / value_bytes);
    double points =
        copies ? elements
               : (double)(block->rounds->phases[0].items * block->rounds->phases[0].points) *
                     block->tiles;
    double waits = ceil(points / shape->threads / batch - 0.01);
    block->cycles[WF_LATENCY] +=
        waits * (RATES.cache_latency +
                 block->miss_share * eased(block, RATES.memory_latency, RATES.prefetched_latency));
}

static double miss_share(const wf_profile *profile, const wf_limits *limits) {
    double fill =
        wf_footprint_bytes(profile) / far_cache_bytes(limits) / RATES.cache_half_miss_fill;
    double cube = fill * fill * fill;
    return cube * cube / (1 + cube * cube);
}

static double overlapped_seconds(const double cycles[WF_RESOURCE_COUNT]) {
    double sum = 0;
    for (int i = 0; i < WF_RESOURCE_COUNT; i++) {
        double square = cycles[i] * cycles[i];
        sum += square * square;
    }
    return (RATES.launch + sqrt(sqrt(sum))) / CYCLES_PER_SECOND;
}

/* Scales one block's demands up to those of the busiest processor. */
static void spread_over_processors(tally *block, wf_estimate *estimate) {
    const wf_shape *shape = block->shape;
    double *cycles = block->cycles;
    /* Clusters leave some processors idle, since each must lie within one group of them. */
    double processors = block->limits->processors;
    double usable =
        processors / (1 + RATES.cluster_waste * (shape->cluster - 1) / estimate->resident);
    double blocks =
        (double)(wf_ceil_div(block->profile->tile_count, shape->lines) * shape->cluster);
    double most_blocks =
        blocks / usable + RATES.imbalance * (ceil(blocks / usable) - blocks / usable);
    double together = fmin(estimate->resident, most_blocks);

    cycles[WF_ISSUE] += RATES.block_work + RATES.local_issue_share * cycles[WF_LOCAL];
    double lifetime =
        RATES.block_latency + cycles[WF_LATENCY] +
        eased(block, RATES.own_memory_share, RATES.prefetched_memory_share) * cycles[WF_MEMORY] +
        RATES.own_issue_share * cycles[WF_ISSUE] +
        RATES.own_local_share * (cycles[WF_LOCAL] + cycles[WF_NETWORK]);
    /* A cluster waits for its slowest member, and few warps leave nothing else to do meanwhile. */
    lifetime *=
        1 + RATES.cluster_skew * (shape->cluster - 1) * WF_WARP / (shape->threads * together);
    /* A block also waits for its neighbours' use of the processor. */
    cycles[WF_LATENCY] =
        lifetime / together + RATES.queueing *
                                  (cycles[WF_ISSUE] + cycles[WF_LOCAL] + cycles[WF_FAR_CACHE]) *
                                  (1 - 1 / fmax(together, 1));
    cycles[WF_FAR_CACHE] += RATES.network_far_share * cycles[WF_NETWORK];
    cycles[WF_NETWORK] += RATES.block_start;
    for (int i = 0; i < WF_RESOURCE_COUNT; i++)
        estimate->cycles[i] =
            cycles[i] * (i == WF_MEMORY || i == WF_FAR_CACHE ? blocks / processors : most_blocks);
    /* A last wave of blocks takes a whole lifetime, however few it has. */
    double waves = most_blocks / together;
    estimate->cycles[WF_LATENCY] += RATES.wave_rounding * (ceil(waves - 0.01) - waves) * lifetime;
    /* Blocks that all start together load, compute and store together, with no overlap. */
    double lockstep = fmin(1, together / most_blocks);
    double serial =
        RATES.lockstep_traffic * (estimate->cycles[WF_FAR_CACHE] + estimate->cycles[WF_MEMORY]) +
        RATES.lockstep_work * estimate->cycles[WF_ISSUE];
    estimate->seconds =
        overlapped_seconds(estimate->cycles) +
        (RATES.tail_share * lifetime + lockstep * serial + RATES.cold_code * block->code_length) /
            CYCLES_PER_SECOND;
}

wf_estimate wf_estimate_shape(const wf_profile *profile, const wf_shape *shape,
                              const wf_rounds *rounds, const wf_limits *limits) {
    tally block = {profile, shape, rounds, limits, .tiles = (double)shape->lines / shape->cluster};
    double bytes = local_bytes(&block);
    wf_estimate estimate = {
        .seconds = INFINITY, .price = INFINITY, .resident = resident_blocks(&block, bytes)};
    if (bytes > (double)limits->tile_bytes || estimate.resident < 1)
        return estimate;

    block.near_cache_bytes = near_cache_bytes(&block, bytes, estimate.resident);
    block.miss_share = miss_share(profile, limits);
    for (int which = WF_LOADING; which <= WF_STORING; which++)
        block.runs[which] = wf_measure_runs(profile, shape, rounds, which);
    block.prefetched = prefetched_share(&block, estimate.resident);
    add_butterflies(&block);
    /* Long code outruns the instruction cache.  */
    block.cycles[WF_ISSUE] *= 1 + RATES.code_miss * block.code_length / 1000;
    add_side(&block, WF_LOADING);
    add_side(&block, WF_STORING);
    add_exchanges(&block);
    spread_over_processors(&block, &estimate);
    estimate.price = estimate.seconds * wf_price_of_doubts(&block, estimate.resident);
    for (int i = 0; i < rounds->count; i++)
        estimate.price +=
            estimate.seconds * COMPILE_PRICE * rounds->phases[rounds->rounds[i].phase].points;
    return estimate;
}

double wf_chain_seconds(const wf_candidate *passes, int count) {
    double cycles[WF_RESOURCE_COUNT] = {0};
    for (int i = 0; i < count; i++)
        for (int resource = 0; resource < WF_RESOURCE_COUNT; resource++)
            cycles[resource] += passes[i].estimate.cycles[resource];
    return overlapped_seconds(cycles) + RATES.chain_launch / CYCLES_PER_SECOND;
}
