/* Reduces a pass to the few numbers that decide its kernel's shape and speed. */
#include "base/integer.h"
#include "gpu/shape.h"

int64_t wf_stride_bytes(const wf_view *view, int axis) {
    int64_t stride = view->offset.weight[axis] + view->fold.stride * view->fold.index.weight[axis];
    return wf_abs(stride) * wf_element_bytes(view->format, view->storage);
}

static int64_t nearest_stride(const wf_pass *pass, int axis) {
    int64_t source = wf_stride_bytes(&pass->source, axis);
    int64_t destination = wf_stride_bytes(&pass->destination, axis);
    return source == 0 ? destination : wf_min(source, destination);
}

int wf_order_loop_axes(const wf_pass *pass, int axes[WF_MAX_AXES]) {
    int count = 0;
    for (int axis = 0; axis < pass->axis_count; axis++) {
        if (wf_is_tile_axis(pass, axis))
            continue;
        int place = count++;
        for (; place > 0 && nearest_stride(pass, axes[place - 1]) > nearest_stride(pass, axis);
             place--)
            axes[place] = axes[place - 1];
        axes[place] = axis;
    }
    return count;
}

static int find_dft_axis(const wf_profile *profile, int axis) {
    for (int i = 0; i < profile->axis_count; i++)
        if (profile->axes[i].axis == axis)
            return i;
    return WF_LINES_LINK;
}

/* The unlinked axis with the smallest stride, or -1. */
static int next_link(const wf_pass *pass, const wf_view *view, const bool *linked) {
    int next = -1;
    for (int axis = 0; axis < pass->axis_count; axis++)
        if (!linked[axis] &&
            (next < 0 || wf_stride_bytes(view, axis) < wf_stride_bytes(view, next)))
            next = axis;
    return next;
}

static void profile_side(const wf_pass *pass, const wf_profile *profile, int which, wf_side *side) {
    const wf_view *view = which == WF_LOADING ? &pass->source : &pass->destination;
    int64_t extents[WF_MAX_AXES];
    wf_extents_at(pass, which == WF_LOADING ? 0 : pass->step_count, extents);
    *side = (wf_side){.element_bytes = wf_element_bytes(view->format, view->storage),
                      .arrays = view->format == WF_SPLIT ? 2 : 1,
                      .tile_points = 1,
                      .folded = view->fold.length != 0,
                      .cached = view->cached,
                      .by_ops = view->by_ops,
                      .in_scratch = view->slot >= WF_SCRATCH_A,
                      .alignment = 128};
    for (int i = 0; i < profile->axis_count; i++) {
        int axis = profile->axes[i].axis;
        side->tile_points *= extents[axis];
        side->reach_bytes += wf_stride_bytes(view, axis) * (extents[axis] - 1);
    }

    int loop_axes[WF_MAX_AXES];
    int loop_count = wf_order_loop_axes(pass, loop_axes), loops_linked = 0;
    bool linked[WF_MAX_AXES] = {false};
    int64_t run = side->element_bytes;
    while (side->link_count < WF_MAX_LINKS) {
        /* A fold fills the gaps after its half axis from the other end of the line. */
        int axis = next_link(pass, view, linked);
        int64_t stride = axis < 0 ? 0 : wf_stride_bytes(view, axis);
        if (stride != run &&
            !(side->folded && side->link_count > 0 && stride > 0 && stride <= 2 * run))
            break;
        int dft_axis = find_dft_axis(profile, axis);
        if (dft_axis == WF_LINES_LINK && loop_axes[loops_linked++] != axis)
            break;
        /* In a chain, each item's lines start a block of their own. */
        bool chained = pass->source.cached || pass->destination.cached;
        bool is_slowest = dft_axis == WF_LINES_LINK &&
                          (loops_linked == loop_count ||
                           (chained && loops_linked + 1 == loop_count && extents[axis] > 128));
        side->links[side->link_count].dft_axis = is_slowest ? WF_SLOWEST_LINES_LINK : dft_axis;
        side->links[side->link_count++].extent = extents[axis];
        linked[axis] = true;
        run *= extents[axis];
    }
    if (side->folded)
        side->alignment =
            (int)wf_gcd(side->alignment, wf_abs(view->fold.stride) * side->element_bytes);
    if (loop_count > 0)
        side->item_bytes = (double)wf_stride_bytes(view, loop_axes[loop_count - 1]);
    for (int axis = 0; axis < pass->axis_count; axis++)
        if (!linked[axis])
            side->alignment = (int)wf_gcd(side->alignment, wf_stride_bytes(view, axis));
}

wf_index wf_op_order(const wf_pass *pass, const wf_step *step) {
    const wf_op *op = wf_op_of(pass, step);
    const wf_op_site *site = &pass->sites[op->place];
    wf_index offset = step->index;
    if (site->folded >= 0)
        wf_index_add(&offset, &site->indices[site->folded], op->strides[site->folded]);
    for (int axis = 0; axis < pass->axis_count; axis++)
        offset.weight[axis] = wf_abs(offset.weight[axis]);
    return offset;
}

/* What an op reads at its offset counts as a table. */
static void profile_op(const wf_pass *pass, const wf_step *step, const int64_t *extents,
                       int64_t points, wf_profile *profile) {
    const wf_op *op = wf_op_of(pass, step);
    profile->op_work += op->work * points;
    if (op->offset_bytes == 0)
        return;
    wf_index order = wf_op_order(pass, step);
    int64_t entries = 1 + wf_index_highest(pass, &order, extents);
    profile->multiplied_points += wf_ceil_div(points * op->offset_bytes, profile->value_bytes);
    profile->table_entries += entries * op->offset_bytes / profile->value_bytes;
}

void wf_profile_pass(const wf_pass *pass, wf_profile *profile) {
    *profile = (wf_profile){.value_bytes = wf_element_bytes(WF_INTERLEAVED, pass->precision),
                            .tile_count = wf_tile_count(pass),
                            .in_place = pass->in_place};
    int64_t extents[WF_MAX_AXES];
    int64_t points = 1;
    wf_extents_at(pass, 0, extents);
    for (int axis = 0; axis < pass->axis_count; axis++)
        points *= wf_is_tile_axis(pass, axis) ? extents[axis] : 1;

    for (int i = 0; i < pass->step_count; i++) {
        const wf_step *step = &pass->steps[i];
        profile->multiplied_points += step->kind == WF_MULTIPLY ? points : 0;
        profile->twiddled_points += step->kind == WF_TWIDDLE ? points : 0;
        if (step->kind == WF_MULTIPLY)
            profile->table_entries += 1 + wf_index_highest(pass, &step->index, extents);
        if (step->kind == WF_OP)
            profile_op(pass, step, extents, points, profile);
        if (step->axis < 0)
            continue;
        int64_t repeats = points / extents[step->axis];
        extents[step->axis] = wf_extent_after(step);
        points = repeats * extents[step->axis];
        if (!wf_is_dft(step->kind))
            continue;
        int dft_axis = find_dft_axis(profile, step->axis);
        if (dft_axis < 0)
            dft_axis = profile->axis_count++;
        profile->axes[dft_axis].axis = step->axis;
        profile->axes[dft_axis].dfts++;
        profile->axes[dft_axis].length = step->length;
        profile->axes[dft_axis].real = step->kind != WF_DFT;
        profile->dfts[profile->dft_count].dft_axis = dft_axis;
        profile->dfts[profile->dft_count++].repeats = repeats;
    }
    /* Every axis keeps room for its largest extent. Real values rest two to a point. */
    profile->tile_points = 1;
    for (int i = 0; i < profile->axis_count; i++)
        profile->tile_points *=
            profile->axes[i].real ? profile->axes[i].length / 2 + 1 : profile->axes[i].length;
    profile_side(pass, profile, WF_LOADING, &profile->sides[WF_LOADING]);
    profile_side(pass, profile, WF_STORING, &profile->sides[WF_STORING]);
}

double wf_footprint_bytes(const wf_profile *profile) {
    double bytes = 0;
    for (int which = WF_LOADING; which <= (profile->in_place ? WF_LOADING : WF_STORING); which++) {
        const wf_side *side = &profile->sides[which];
        bytes += (double)profile->tile_count *
                 (double)(side->tile_points * side->element_bytes * side->arrays);
    }
    return bytes;
}

/* Chains, clusters and large tables need the cache for themselves, and lose by it. Many small
 * blocks keep memory busy without it. */
bool wf_prefetches(const wf_profile *profile, const wf_shape *shape, int resident,
                   const wf_limits *limits) {
    const int most_resident = 15;
    const wf_side *source = &profile->sides[WF_LOADING];
    int64_t bytes = source->tile_points * source->element_bytes * profile->tile_count;
    return limits->prefetch && 2 * bytes >= limits->cache_bytes && profile->tile_count > 1 &&
           !source->by_ops && source->arrays == 1 && !source->cached &&
           !profile->sides[WF_STORING].cached && shape->cluster == 1 && resident <= most_resident &&
           8 * profile->table_entries * profile->value_bytes < limits->cache_bytes;
}

static bool same_digit(const wf_round *a, const wf_round *b) {
    return a->dft_axis == b->dft_axis && a->digit == b->digit;
}

/* Puts the newest round in the last phase if it fits there, else in a new one. */
static void assign_phase(const wf_shape *shape, wf_rounds *list) {
    wf_round *round = &list->rounds[list->count - 1];
    int points = round->points;
    int last = list->phase_count - 1;
    round->phase = last;
    for (const wf_round *held = list->rounds; held < round; held++)
        if (held->phase == last && same_digit(round, held))
            return;
    if (last >= 0 && round->dft_axis != round[-1].dft_axis &&
        list->phases[last].points * points <= shape->merged_points) {
        list->phases[last].items = wf_ceil_div(round->butterflies, list->phases[last].points);
        list->phases[last].points *= points;
        return;
    }
    round->phase = list->phase_count++;
    list->phases[round->phase].points = points;
    list->phases[round->phase].items = round->butterflies;
    list->phases[round->phase].remote = false;
}

static void count_factors(wf_round *round) {
    int rest = round->radix;
    for (round->largest_prime = 2; rest % 2 == 0; rest /= 2)
        round->twos++;
    for (; rest > 1; rest /= round->largest_prime) {
        round->largest_prime = (int)wf_smallest_factor(rest);
        round->odd_factors++;
        round->odd_sum += round->largest_prime;
    }
}

bool wf_list_rounds(const wf_profile *profile, const wf_shape *shape, wf_rounds *list) {
    bool reversed[WF_MAX_DFT_AXES] = {false};
    list->count = list->phase_count = 0;
    list->conflicts = list->local_bytes = 0;
    for (int i = 0; i < profile->dft_count; i++) {
        int axis = profile->dfts[i].dft_axis;
        const wf_radices *radices = &shape->radices[axis];
        if (list->count + radices->count > WF_MAX_ROUNDS)
            return false;
        for (int j = 0; j < radices->count; j++) {
            int digit = reversed[axis] ? radices->count - 1 - j : j;
            int radix = radices->radix[digit];
            list->rounds[list->count++] = (wf_round){
                .dft_axis = axis,
                .digit = digit,
                .radix = radix,
                .points = profile->axes[axis].real ? radix / 2 + 1 : radix,
                .twiddled = j + 1 < radices->count,
                .butterflies = profile->dfts[i].repeats * profile->axes[axis].length / radix};
            count_factors(&list->rounds[list->count - 1]);
            assign_phase(shape, list);
        }
        reversed[axis] = !reversed[axis];
    }
    for (int i = 0; shape->cluster > 1 && i < list->count; i++)
        if (same_digit(&list->rounds[i], &list->rounds[shape->cluster_round]))
            list->phases[list->rounds[i].phase].remote = true;
    return true;
}
