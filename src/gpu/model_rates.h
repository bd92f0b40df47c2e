/* The model's constants: processor cycles unless said otherwise, fitted to timings of an H100 by
 * the tools in bench/tune. A row is 128 bytes, and work is counted in instructions of one thread.
 */
#ifndef WF_GPU_MODEL_RATES_H
#define WF_GPU_MODEL_RATES_H

#define CYCLES_PER_SECOND 1.755e9

/* For loading and for storing. */
typedef struct side_rates {
    double row, run_start, misaligned, page; /* in memory: each row, and surcharges */
    double warp_line, warp_sector;           /* in the far cache: as each warp touches them */
    double block_line, block_sector;         /* the same, as the block does */
    double partial_sector;
    double near_line, row_latency;
} side_rates;

typedef struct model_rates {
    side_rates sides[2];
    double launch, tail_share;
    double cache_hit_fill, cache_miss_slope; /* in units of the far cache's size */
    double chained_miss_share;

    double issue, double_weight, local_issue_share;
    double block_work, item_work, access_work, copy_work, fold_work;
    double twiddle_work, outer_twiddle_work, multiply_work;

    double exchange, conflicts, twiddle_access, outer_twiddle_access, table_access; /* each row */
    double table_miss, table_room, line_held;
    double remote_load, remote_store, ragged_remote, cluster_waste;

    double block_latency, phase_latency, turn_latency, instruction_latency, table_latency;
    double cache_latency, memory_latency, cluster_latency;
    double own_busy_share, own_memory_share;
} model_rates;

/* The fitting tool varies them. */
#ifndef WF_RATES_QUALIFIER
#define WF_RATES_QUALIFIER const
#endif

static WF_RATES_QUALIFIER model_rates RATES = {
#include "gpu/model_rates.inc"
};

#endif
