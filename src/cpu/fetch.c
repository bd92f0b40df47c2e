/* Shares out a region's pieces among the sites of a chain. */
#include "cpu/fetch.h"

#include "base/integer.h"

static int nearest_axis(const wf_view *view, int axis_count, const int64_t *extents,
                        const bool *taken) {
    int nearest = -1;
    for (int axis = 0; axis < axis_count; axis++)
        if (extents[axis] > 1 && !taken[axis] &&
            (nearest < 0 || wf_view_stride(view, axis) < wf_view_stride(view, nearest)))
            nearest = axis;
    return nearest;
}

wf_region wf_region_of(const wf_view *view, wf_place place, int axis_count,
                       const int64_t *extents) {
    ptrdiff_t element_bytes = wf_element_bytes(view->format, view->storage);
    wf_region region = {
        .place = place, .run_bytes = element_bytes, .runs = view->fold.length ? 0 : 1};
    bool taken[WF_MAX_AXES] = {false};
    for (int axis; (axis = nearest_axis(view, axis_count, extents, taken)) >= 0;
         taken[axis] = true) {
        ptrdiff_t stride = view->offset.weight[axis] * element_bytes;
        region.start += wf_min(stride, 0) * (extents[axis] - 1);
        if (region.runs != 1)
            return (wf_region){0};
        /* A small gap is cheaper to fetch than to skip. */
        if (wf_abs(stride) <= region.run_bytes + region.run_bytes / 4 + WF_CACHE_LINE) {
            region.run_bytes += wf_abs(stride) * (extents[axis] - 1);
        } else {
            region.runs = extents[axis];
            region.run_stride = wf_abs(stride);
        }
    }
    return region.run_bytes >= WF_FETCH_BYTES / 2 ? region : (wf_region){0};
}

static int64_t cells_in(const wf_sweep *sweep) {
    return sweep->stage.site_count * sweep->radix;
}

/* Each site takes the same piece of several runs. */
static void spread(wf_sweep *first, const wf_sweep *end, wf_region region) {
    int64_t cells = 0;
    for (const wf_sweep *sweep = first; sweep < end; sweep++)
        cells += cells_in(sweep);
    if (region.runs == 0 || cells == 0)
        return;
    int64_t run_pieces = wf_ceil_div(region.run_bytes, WF_FETCH_BYTES);
    if (region.runs == 1) {
        region.runs = run_pieces;
        region.run_stride = WF_FETCH_BYTES;
        run_pieces = 1;
    }
    int64_t cells_done = 0, run = 0;
    for (wf_sweep *sweep = first; sweep < end; sweep++) {
        cells_done += cells_in(sweep);
        int64_t runs = region.runs * cells_done / cells - run;
        if (runs == 0)
            continue;
        wf_stage *stage = &sweep->stage;
        int64_t count = wf_ceil_div(runs, wf_max(stage->site_count / run_pieces, 1));
        int64_t groups = wf_ceil_div(runs, count);
        stage->fetch_place = region.place;
        stage->fetch_stride = region.run_stride;
        for (int64_t i = 0; i < groups * run_pieces && i < stage->site_count; i++) {
            wf_site *site = &stage->sites[i * wf_max(stage->site_count, groups * run_pieces) /
                                          (groups * run_pieces)];
            int64_t skipped = i / run_pieces * count;
            site->fetch = region.start + (run + skipped) * region.run_stride +
                          i % run_pieces * WF_FETCH_BYTES;
            site->fetch_count = (int32_t)wf_min(count, runs - skipped);
        }
        run += runs;
    }
}

void wf_spread_fetches(const wf_chain *chain, wf_region early, wf_region late) {
    wf_sweep *end = chain->sweeps + chain->count, *middle = chain->sweeps;
    if (early.runs && late.runs) {
        while (middle < end && cells_in(middle++) == 0)
            continue;
    } else if (early.runs) {
        middle = end;
    }
    spread(chain->sweeps, middle, early);
    spread(middle, end, late);
}
