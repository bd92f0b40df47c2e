/* The model's constants: processor cycles unless said otherwise, fitted to timings of an H100 by
 * the tools in bench/tune. A row is 128 bytes, and work is counted in instructions of one thread.
 */
#ifndef WF_GPU_MODEL_RATES_H
#define WF_GPU_MODEL_RATES_H

#define CYCLES_PER_SECOND 1.755e9

/* For loading and for storing. */
typedef struct side_rates {
    double near_row; /* each row that a warp touches, in the first-level cache */
    double far_row, far_miss, far_latency; /* each row, in the second */
    double warp_row_waste, warp_sector_waste, block_row_waste,
        block_sector_waste;             /* the same, for what short runs waste */
    double memory_row, run_start, page; /* each row in memory, and surcharges */
    double burst_waste, sector_waste, unfinished_sector, unfinished_row;
    double chain_latency, chain_waste, chain_scratch_row; /* where the side waits in the cache */
    double copy_work;                                     /* each element of a staged side */
    double op_near_row, op_latency, op_copy_latency;      /* where ops make the accesses */
} side_rates;

typedef struct model_rates {
    side_rates sides[2];

    /* Memory. */
    double cache_half_miss_fill; /* the data's size, over the cache's, at which half misses */
    double chain_overflow, split_sector;
    double row_held, row_held_waste, op_row_held;
    double prefetched_row_held, prefetched_latency, prefetched_memory_share;
    double table_room, table_near_miss, table_far_miss;

    /* Instructions. */
    double issue, idle_warp, local_issue_share, code_miss, cold_code;
    double double_weight, real_weight, odd_factor_work, prime_work;
    double block_work, item_work, access_work, fold_work, copy_fold_work, copy_digit_work;
    double twiddle_work, outer_twiddle_work, multiply_work, op_work;

    /* Local memory, for each row. */
    double exchange, conflicts, twiddle_access, twiddle_row_access, outer_twiddle_access,
        table_access, op_table_access, spill, large_loop, large_copy;

    /* Clusters. */
    double remote_load, remote_store, remote_run_start, remote_misaligned;
    double remote_load_latency, remote_store_latency, cluster_member_latency;
    double cluster_waste, cluster_skew, network_far_share;

    /* A block's lifetime. */
    double block_latency, phase_latency, turn_latency, instruction_latency, table_latency;
    double late_twiddle_latency, cache_latency, memory_latency;
    double own_issue_share, own_local_share, own_memory_share, queueing;

    /* The launch as a whole. */
    double launch, chain_launch, block_start, tail_share, imbalance, wave_rounding,
        lockstep_traffic, lockstep_work;
} model_rates;

/* The fitting tool varies them. */
#ifndef WF_RATES_QUALIFIER
#define WF_RATES_QUALIFIER const
#endif

static WF_RATES_QUALIFIER model_rates RATES = {
#include "gpu/model_rates.inc"
};

#endif
