/* Prefetching. A block's loads and stores come in bursts, which would leave memory idle during the
 * arithmetic. So each butterfly asks for a few cache lines that a later sweep will need. */
#ifndef WF_CPU_FETCH_H
#define WF_CPU_FETCH_H

#include "cpu/chain.h"

/* Memory as equally spaced runs, counted from one of a block's places. */
typedef struct wf_region {
    wf_place place;
    ptrdiff_t start, run_bytes, run_stride;
    int64_t runs; /* 0: nothing to fetch */
} wf_region;

/* What a view holds of a box with these extents, or nothing if that is not such a region. */
wf_region wf_region_of(const wf_view *view, wf_place place, int axis_count, const int64_t *extents);

/* Has the chain's first stages fetch `early` and its others fetch `late`. */
void wf_spread_fetches(const wf_chain *chain, wf_region early, wf_region late);

#endif
