/* Shares out a region's pieces among the sites of a chain. */
#include "cpu/fetch.h"

#include "base/integer.h"

/* Memory as equally spaced runs, counted from one of a block's places. */
typedef struct region {
    wf_place place;
    ptrdiff_t start, run_bytes, run_stride;
    int64_t runs; /* 0: nothing to fetch */
} region;

static int nearest_axis(const wf_view *view, int axis_count, const int64_t *extents,
                        const bool *taken) {
    int nearest = -1;
    for (int axis = 0; axis < axis_count; axis++)
        if (extents[axis] > 1 && !taken[axis] &&
            (nearest < 0 || wf_view_stride(view, axis) < wf_view_stride(view, nearest)))
            nearest = axis;
    return nearest;
}

/* What a view holds of a box with these extents, or nothing if that is not such a region. */
static region region_of(const wf_view *view, wf_place place, int axis_count,
                        const int64_t *extents) {
    ptrdiff_t element_bytes = wf_element_bytes(view->format, view->storage);
    region area = {
        .place = place, .run_bytes = element_bytes, .runs = !view->fold.length && !view->by_ops};
    bool taken[WF_MAX_AXES] = {false};
    for (int axis; (axis = nearest_axis(view, axis_count, extents, taken)) >= 0;
         taken[axis] = true) {
        ptrdiff_t stride = view->offset.weight[axis] * element_bytes;
        area.start += wf_min(stride, 0) * (extents[axis] - 1);
        if (area.runs != 1)
            return (region){0};
        /* A small gap is cheaper to fetch than to skip. */
        if (wf_abs(stride) <= area.run_bytes + area.run_bytes / 4 + WF_CACHE_LINE) {
            area.run_bytes += wf_abs(stride) * (extents[axis] - 1);
        } else {
            area.runs = extents[axis];
            area.run_stride = wf_abs(stride);
        }
    }
    return area.run_bytes >= WF_FETCH_BYTES / 2 ? area : (region){0};
}

static int64_t cells_in(const wf_sweep *sweep) {
    return sweep->stage.site_count * sweep->radix;
}

/* Each site takes the same piece of several runs. */
static void spread(wf_sweep *first, const wf_sweep *end, region area) {
    int64_t cells = 0;
    for (const wf_sweep *sweep = first; sweep < end; sweep++)
        cells += cells_in(sweep);
    if (area.runs == 0 || cells == 0)
        return;
    int64_t run_pieces = wf_ceil_div(area.run_bytes, WF_FETCH_BYTES);
    if (area.runs == 1) {
        area.runs = run_pieces;
        area.run_stride = WF_FETCH_BYTES;
        run_pieces = 1;
    }
    int64_t cells_done = 0, run = 0;
    for (wf_sweep *sweep = first; sweep < end; sweep++) {
        cells_done += cells_in(sweep);
        int64_t runs = area.runs * cells_done / cells - run;
        if (runs == 0)
            continue;
        wf_stage *stage = &sweep->stage;
        int64_t count = wf_ceil_div(runs, wf_max(stage->site_count / run_pieces, 1));
        int64_t groups = wf_ceil_div(runs, count);
        stage->fetch_place = area.place;
        stage->fetch_stride = area.run_stride;
        for (int64_t i = 0; i < groups * run_pieces && i < stage->site_count; i++) {
            wf_site *site = &stage->sites[i * wf_max(stage->site_count, groups * run_pieces) /
                                          (groups * run_pieces)];
            int64_t skipped = i / run_pieces * count;
            site->fetch =
                area.start + (run + skipped) * area.run_stride + i % run_pieces * WF_FETCH_BYTES;
            site->fetch_count = (int32_t)wf_min(count, runs - skipped);
        }
        run += runs;
    }
}

/* The first stage fetches `early`, and the others `late`. */
static void spread_over_chain(const wf_chain *chain, region early, region late) {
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

static region block_region(const wf_phase *phase, const wf_nest *nest, wf_place side) {
    int64_t extents[WF_MAX_AXES] = {0};
    extents[nest->arrangement.line_axis] = nest->arrangement.block_lines;
    extents[phase->axis] = side == WF_SOURCE ? phase->loaded : phase->stored;
    return region_of(side == WF_SOURCE ? &phase->source : &phase->destination, side,
                     nest->axis_count, extents);
}

static void spread_over_nest(const wf_nest *nest, region early, region late) {
    spread_over_chain(&nest->chain, early, late);
    spread_over_chain(&nest->last_chain, early, late);
}

/* A block fetches its own destination, and then the next block's source. */
static void fetch_blocks(const wf_phase *phase, const wf_nest *nest, bool with_destination) {
    region destination = with_destination ? block_region(phase, nest, WF_DESTINATION) : (region){0};
    region source = block_region(phase, nest, WF_SOURCE);
    const wf_loop *next = &nest->loops[nest->loops[0].count == 1 && nest->loop_count > 1];
    source.start += next->bytes[WF_SOURCE];
    if (next->count > 1)
        spread_over_nest(nest, destination, source);
}

/* Each of a nest's blocks fetches a slice of a whole tile's source or destination. */
static void fetch_tile(const wf_pass *pass, wf_place side, wf_nest *nest) {
    int64_t extents[WF_MAX_AXES];
    wf_extents_at(pass, side == WF_SOURCE ? 0 : pass->step_count, extents);
    for (int axis = 0; axis < pass->axis_count; axis++)
        extents[axis] = wf_is_tile_axis(pass, axis) ? extents[axis] : 1;
    region slice = region_of(side == WF_SOURCE ? &pass->source : &pass->destination, WF_AHEAD,
                             pass->axis_count, extents);
    if (slice.runs != 1)
        return;
    nest->ahead_step = slice.run_bytes =
        wf_round_up(wf_ceil_div(slice.run_bytes, nest->unit_blocks), WF_FETCH_BYTES);
    spread_over_nest(nest, slice, (region){0});
}

void wf_plan_fetches(const wf_phases *cut, const wf_limits *limits, wf_cpu_pass *built) {
    if (wf_pass_traffic(cut->pass) <= limits->cache_bytes)
        return;
    if (cut->count == 1) {
        /* Short of main memory, stores hide their own misses. */
        bool far = wf_pass_traffic(cut->pass) > wf_third_level_bytes(limits);
        /* And the processor itself prefetches for a single sweep that runs through memory in order.
         */
        bool streams = built->nests->chain.count == 1 &&
                       wf_view_stride(&cut->pass->source, cut->phases->axis) == 1;
        if (far || !streams)
            fetch_blocks(cut->phases, built->nests, far && !cut->pass->in_place);
        return;
    }
    if (!cut->pass->in_place)
        fetch_tile(cut->pass, WF_DESTINATION, &built->nests[0]);
    if (built->units > 1)
        fetch_tile(cut->pass, WF_SOURCE, &built->nests[cut->count - 1]);
}
