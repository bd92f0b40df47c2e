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

/* The end of the next `count` stages. */
static wf_sweep *after_stages(wf_sweep *sweep, const wf_sweep *end, int count) {
    for (; sweep < end && count > 0; sweep++)
        count -= cells_in(sweep) > 0;
    return sweep;
}

/* Each region gets some stages of its own, as far as they go, and later regions get more. */
static void spread_over_chain(const wf_chain *chain, const region *regions, int count) {
    wf_sweep *first = chain->sweeps, *end = first + chain->count;
    int stages = 0, waiting = 0;
    for (const wf_sweep *sweep = first; sweep < end; sweep++)
        stages += cells_in(sweep) > 0;
    for (int i = 0; i < count; i++)
        waiting += regions[i].runs != 0;
    for (int i = 0; i < count; i++) {
        if (regions[i].runs == 0)
            continue;
        /* A block soon needs its own destination. */
        bool urgent = regions[i].place == WF_DESTINATION && waiting > 1;
        int share = urgent ? 1 : (int)wf_max(stages / waiting, 1);
        wf_sweep *next = after_stages(first, end, share);
        spread(first, next, regions[i]);
        first = next;
        stages -= share;
        waiting--;
    }
}

/* ---- What is fetched ---- */

static int64_t array_bytes(const wf_pass *pass, const wf_step *step) {
    if (!step || step->kind != WF_OP)
        return 0;
    int64_t extents[WF_MAX_AXES];
    wf_extents_at(pass, (int)(step - pass->steps), extents);
    return wf_abs(wf_index_highest(pass, &step->index, extents)) *
           wf_op_of(pass, step)->offset_bytes;
}

const wf_step *wf_array_reader(const wf_pass *pass, const wf_step *steps, int count) {
    const wf_step *most = NULL;
    for (const wf_step *step = steps; step < steps + count; step++)
        most = array_bytes(pass, step) > array_bytes(pass, most) ? step : most;
    return most;
}

/* Memory that a pass reads or writes, and the box's extents when it does. */
typedef struct stream {
    wf_view view;
    int64_t extents[WF_MAX_AXES];
} stream;

static stream stream_at(const wf_pass *pass, wf_place side) {
    stream result = {.view = side == WF_SOURCE ? pass->source : pass->destination};
    wf_extents_at(pass, side == WF_SOURCE ? 0 : pass->step_count, result.extents);
    return result;
}

/* False unless the phase has an op whose array is too large to stay in the cache. */
static bool find_array(const wf_pass *pass, const wf_phase *phase, const wf_limits *limits,
                       stream *array) {
    const wf_step *step = wf_array_reader(pass, phase->steps, phase->step_count);
    if (!step)
        return false;
    const wf_op *op = wf_op_of(pass, step);
    /* Any kind of element will do that has the right size. */
    array->view = (wf_view){.slot = op->arrays[op->offset_array],
                            .format = op->offset_bytes > 8 ? WF_INTERLEAVED : WF_REAL,
                            .storage = op->offset_bytes > 4 ? WEFFT_F64 : WEFFT_F32,
                            .offset = step->index};
    wf_extents_at(pass, (int)(step - pass->steps), array->extents);
    return pass->sites[op->place].folded < 0 && array_bytes(pass, step) > limits->cache_bytes / 2;
}

static void aim_ahead(wf_nest *nest, const wf_view *view) {
    nest->ahead_memory = (int)view->slot;
    for (wf_loop *loop = nest->loops; loop < nest->loops + nest->loop_count; loop++)
        loop->ahead_bytes = loop->step * view->offset.weight[loop->axis] *
                            wf_element_bytes(view->format, view->storage);
}

/* ---- A pass of one phase ---- */

static region block_region(const wf_phase *phase, const wf_nest *nest, const stream *from,
                           wf_place place) {
    int64_t extents[WF_MAX_AXES] = {0};
    extents[nest->arrangement.line_axis] = nest->arrangement.block_lines;
    extents[phase->axis] = from->extents[phase->axis];
    return region_of(&from->view, place, nest->axis_count, extents);
}

static ptrdiff_t loop_bytes(const wf_loop *loop, wf_place place) {
    return place == WF_AHEAD ? loop->ahead_bytes : loop->bytes[place];
}

/* The same region for the next block, which may be the first of the next row of blocks. */
static region next_region(const wf_nest *nest, region area, bool wraps) {
    const wf_loop *next = &nest->loops[wraps];
    area.start += loop_bytes(next, area.place);
    if (wraps)
        area.start -= (nest->loops->count - 1) * loop_bytes(nest->loops, area.place);
    return loop_bytes(next, area.place) != 0 ? area : (region){0};
}

/* A block fetches its own destination, and then what the next block reads. */
static void fetch_blocks(const wf_phases *cut, const wf_limits *limits, wf_nest *nest,
                         bool with_destination) {
    const wf_phase *phase = cut->phases;
    stream memory = stream_at(cut->pass, WF_DESTINATION);
    region destination = block_region(phase, nest, &memory, WF_DESTINATION), array = {0};
    memory = stream_at(cut->pass, WF_SOURCE);
    region source = block_region(phase, nest, &memory, WF_SOURCE);
    if (find_array(cut->pass, phase, limits, &memory)) {
        aim_ahead(nest, &memory.view);
        array = block_region(phase, nest, &memory, WF_AHEAD);
    }
    bool shared = nest->chain.sweeps == nest->last_chain.sweeps;
    for (int last = 0; last <= !shared; last++) {
        bool wraps = (last || nest->loops->count == 1) && nest->loop_count > 1;
        region regions[] = {with_destination ? destination : (region){0},
                            next_region(nest, source, wraps), next_region(nest, array, wraps)};
        spread_over_chain(last ? &nest->last_chain : &nest->chain, regions, 3);
    }
}

/* ---- A pass of several phases ---- */

/* Each of a nest's blocks fetches a slice of what a whole tile has in the stream. */
static bool fetch_tile(const wf_pass *pass, stream whole, wf_nest *nest) {
    for (int axis = 0; axis < pass->axis_count; axis++)
        whole.extents[axis] = wf_is_tile_axis(pass, axis) ? whole.extents[axis] : 1;
    region slice = region_of(&whole.view, WF_AHEAD, pass->axis_count, whole.extents);
    if (slice.runs != 1)
        return false;
    slice.run_bytes = wf_round_up(wf_ceil_div(slice.run_bytes, nest->unit_blocks), WF_FETCH_BYTES);
    aim_ahead(nest, &whole.view);
    int64_t blocks = 1;
    for (wf_loop *loop = nest->loops; blocks < nest->unit_blocks; blocks *= loop++->count)
        loop->ahead_bytes = blocks * slice.run_bytes;
    spread_over_chain(&nest->chain, &slice, 1);
    spread_over_chain(&nest->last_chain, &slice, 1);
    return true;
}

/* The last phase fetches the next tile's source, the one before an op that op's array, and the
 * first that is left the destination. */
static void fetch_tiles(const wf_phases *cut, const wf_limits *limits, wf_cpu_pass *built) {
    const wf_pass *pass = cut->pass;
    wf_nest *last = &built->nests[cut->count - 1];
    if (built->units > 1)
        last->fetches_next_unit = fetch_tile(pass, stream_at(pass, WF_SOURCE), last);
    bool wants_destination = !pass->in_place;
    for (int i = 0; i + 1 < cut->count; i++) {
        stream array;
        if (find_array(pass, &cut->phases[i + 1], limits, &array) &&
            fetch_tile(pass, array, &built->nests[i]))
            continue;
        if (wants_destination)
            fetch_tile(pass, stream_at(pass, WF_DESTINATION), &built->nests[i]);
        wants_destination = false;
    }
}

void wf_plan_fetches(const wf_phases *cut, const wf_limits *limits, wf_cpu_pass *built) {
    const wf_pass *pass = cut->pass;
    int64_t traffic = wf_pass_traffic(pass) +
                      array_bytes(pass, wf_array_reader(pass, pass->steps, pass->step_count));
    if (traffic <= limits->cache_bytes)
        return;
    if (cut->count > 1) {
        fetch_tiles(cut, limits, built);
        return;
    }
    /* Short of main memory, stores hide their own misses. */
    bool far = traffic > wf_third_level_bytes(limits);
    /* And the processor itself prefetches for a single sweep that runs through memory in order. */
    bool streams =
        built->nests->chain.count == 1 && wf_view_stride(&pass->source, cut->phases->axis) == 1;
    bool is_one_block = built->units == 1;
    if ((far || !streams) && !is_one_block)
        fetch_blocks(cut, limits, built->nests, far && !pass->in_place);
}
