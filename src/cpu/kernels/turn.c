/* Exchanges a sheet's rows and lanes, a square of cells at each site, and twiddles them. */
#include "cpu/kernels/codelet.h"
#include "cpu/kernels/kernels.h"

/* Rows that do not exist become idle lanes. Left as they are, they could raise exceptions. */
static void clear_missing_rows(const wf_sweep *sweep, const wf_block *block) {
    int rows = sweep->sheet.lane_count;
    for (int64_t i = 0; i < sweep->stage.site_count; i++)
        memset(block->places[sweep->from] + sweep->stage.sites[i].from + rows * sizeof(real2), 0,
               (LANES - rows) * sizeof(real2));
}

void WF_FOR_TARGET(wf_turn)(const wf_sweep *sweep, const wf_block *block) {
    if (sweep->sheet.lane_count < LANES)
        clear_missing_rows(sweep, block);
    const cursor origin = origin_of(sweep, block);
    const wf_site *site = sweep->stage.sites, *end = site + sweep->stage.site_count;
    for (; site != end; site++) {
        const cursor at = move_to(origin, site);
        real2 values[LANES];
#pragma GCC unroll 4
        for (ptrdiff_t chunk = 0; chunk < CHUNKS; chunk++) {
            turn_chunk(at.from, chunk, LANES, values);
#pragma GCC unroll 4
            for (ptrdiff_t slot = chunk * CHUNK_LANES; slot < (chunk + 1) * CHUNK_LANES; slot++) {
                ptrdiff_t row = LANE_IN(slot);
                real2 twiddle = load_cell(at.twiddles + row * sizeof(real2));
                store_cell(at.to + row * sizeof(real2), times(values[row], twiddle));
            }
        }
    }
}
