/* Finds the items that a run of passes has in common, and deals their blocks out over a launch. */
#include "gpu/chain.h"

#include "base/integer.h"

/* Of a period's traffic in one pass. Shorter periods mix reads and writes more evenly, and waste
 * more blocks on ragged ends. */
enum { PERIOD_BYTES = 1 << 20 };

static int slowest_loop_axis(const wf_pass *pass) {
    int axes[WF_MAX_AXES];
    int count = wf_order_loop_axes(pass, axes);
    return count ? axes[count - 1] : -1;
}

/* The signed bytes that the slowest loop axis covers in a view, or 0 unless each of its steps has
 * a range of memory to itself. Two such views that cover the same bytes agree on any items that
 * divide both axes. */
static int64_t covered_bytes(const wf_pass *pass, bool storing) {
    const wf_view *view = storing ? &pass->destination : &pass->source;
    int slowest = slowest_loop_axis(pass);
    if (slowest < 0 || view->fold.index.weight[slowest] != 0)
        return 0;
    int64_t extents[WF_MAX_AXES];
    wf_extents_at(pass, storing ? pass->step_count : 0, extents);
    int64_t reach = view->fold.stride * (view->fold.length / 2);
    bool ascends = view->fold.stride >= 0;
    for (int axis = 0; axis < pass->axis_count; axis++) {
        reach += axis == slowest ? 0 : view->offset.weight[axis] * (extents[axis] - 1);
        ascends &= axis == slowest || view->offset.weight[axis] >= 0;
    }
    /* What a window leaves out does not count. */
    for (int i = 0; i < view->window_count; i++) {
        const wf_window *window = &view->windows[i];
        int64_t highest = wf_index_highest(pass, &window->index, extents), unit = 0;
        for (int axis = 0; axis < pass->axis_count; axis++)
            unit = window->index.weight[axis] == 1 ? view->offset.weight[axis] : unit;
        reach -= unit * wf_max(0, highest + 1 - window->length);
    }
    int64_t stride = view->offset.weight[slowest];
    if (!ascends || reach >= stride)
        return 0;
    return stride * extents[slowest] * wf_element_bytes(view->format, view->storage);
}

/* Whether an item of any pass touches no memory that another item touches in any pass. */
static bool items_are_apart(const wf_pass_list *list, const wf_pass *passes, int count) {
    for (int i = 0; i < 2 * count; i++) {
        const wf_view *view = i % 2 ? &passes[i / 2].destination : &passes[i / 2].source;
        if (view->slot == WF_SCRATCH_B || (view->format == WF_SPLIT && list->in_place))
            return false; /* the counters lie there; the two arrays may interleave */
        int64_t bytes = covered_bytes(&passes[i / 2], i % 2);
        for (int j = 0; j < i; j++) {
            const wf_view *other = j % 2 ? &passes[j / 2].destination : &passes[j / 2].source;

            if (wf_slots_alias(view->slot, other->slot, list->in_place) &&
                (bytes == 0 || bytes != covered_bytes(&passes[j / 2], j % 2)))
                return false;
        }
    }
    return true;
}

static int64_t slowest_extent(const wf_pass *pass) {
    int axis = slowest_loop_axis(pass);
    return axis < 0 ? 1 : pass->extents[axis];
}

int wf_chain_length(const wf_pass_list *list, int first) {
    const wf_pass *passes = &list->passes[first];
    int64_t items = slowest_extent(passes);
    int count = 1;
    for (; count < WF_MAX_CHAIN && passes[count - 1].destination.cached; count++) {
        items = wf_gcd(items, slowest_extent(&passes[count]));
        /* Sums are kept by the block, and a chain has idle ones. */
        bool sums = wf_sums_of(&passes[count - 1]).count || wf_sums_of(&passes[count]).count;
        if (items == 1 || sums || list->scratch_bytes[WF_SCRATCH_B] ||
            !items_are_apart(list, passes, count + 1))
            break;
    }
    return count;
}

void wf_lay_out_chain(const wf_limits *limits, wf_chain *chain) {
    int64_t traffic = 1;
    chain->items = slowest_extent(&chain->passes[0].pass);
    for (int i = 0; i < chain->count; i++) {
        chain->items = wf_gcd(chain->items, slowest_extent(&chain->passes[i].pass));
        traffic = wf_max(traffic, wf_pass_traffic(&chain->passes[i].pass));
    }
    int64_t item_bytes = wf_max(1, traffic / chain->items),
            period_bytes = wf_min(PERIOD_BYTES, limits->chain_bytes);
    chain->chunk_items = (int)wf_ceil_div(period_bytes, item_bytes);
    chain->chunk_periods = (int)wf_max(1, item_bytes / period_bytes);
    chain->chunks = wf_ceil_div(chain->items, chain->chunk_items);
    chain->seats = 0;
    for (int i = 0; i < chain->count; i++) {
        wf_schedule *kernel = &chain->passes[i];
        wf_chain_link *link = &chain->links[i];
        kernel->follows = i > 0;
        kernel->leads = i + 1 < chain->count;
        kernel->lines_ahead = 0;
        link->item_lines = wf_tile_count(&kernel->pass) / chain->items;
        link->chunk_blocks = (int)wf_ceil_div(link->item_lines * chain->chunk_items, kernel->lines);
        link->seats = (int)wf_ceil_div(link->chunk_blocks, chain->chunk_periods);
        chain->seats += link->seats;
    }
    /* By the time all the blocks that run at once have been replaced, a chunk is finished. */
    int64_t running = (int64_t)limits->processors * chain->passes[0].resident;

    chain->lag = chain->chunk_periods - 1 + (int)wf_ceil_div(running, wf_max(chain->seats, 1));
    chain->blocks =
        (chain->chunks * chain->chunk_periods + (int64_t)chain->lag * (chain->count - 1)) *
        chain->seats;
}
