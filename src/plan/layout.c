/* Decides where the data rests between passes: in the output if it can, else in scratch. */
#include "base/integer.h"
#include "plan/route.h"

enum { SCRATCH_ALIGNMENT = 256 };

wf_layout wf_input_layout(const wf_job *job) {
    wf_layout layout = {.slot = job->problem.in_slot,
                        .by_ops = job->problem.loaded_by_ops,
                        .format = job->problem.in_format,
                        .storage = job->problem.storage};
    for (int i = 0; i < job->problem.rank; i++)
        layout.strides[i] = job->problem.axes[i].in_stride;
    return layout;
}

wf_layout wf_output_layout(const wf_job *job) {
    wf_layout layout = {.slot = job->problem.out_slot,
                        .by_ops = job->problem.stored_by_ops,
                        .format = job->problem.out_format,
                        .storage = job->problem.storage};
    for (int i = 0; i < job->problem.rank; i++)
        layout.strides[i] = job->problem.axes[i].out_stride;
    return layout;
}

/* Every leg comes after or starts the halved axis. An untouched axis of a round trip has room for
 * both ways, so that the turn can store where it loads. */
static int64_t extent_after(const wf_job *job, const wf_leg *leg, int axis) {
    const wf_problem_axis *whole = &job->problem.axes[axis];
    int last = leg->first_axis + leg->part_count - 1;
    if (axis > last && !whole->halved)
        return whole->length - (job->problem.round_trip
                                    ? wf_min(whole->in_padding, whole->out_padding)
                                    : whole->in_padding);
    if (leg->part_count == 0 || axis != last)
        return wf_output_length(whole);
    const wf_part *part = &leg->parts[leg->part_count - 1];
    int64_t done = part->done * part->length;
    if (part->kind == WF_PIECE)
        return (whole->halved ? wf_real_pitch(done, part->rest) : done) * part->rest;
    bool home = part->kind == WF_HOMEWARD_PIECE && part->done == 1;
    return home ? wf_output_length(whole) : done * part->rest;
}

/* Lists the axes by the size of their strides, smallest first. */
static void order_axes(int rank, const int64_t *strides, int *order) {
    for (int i = 0; i < rank; i++) {
        int place = i;
        for (; place > 0 && wf_abs(strides[order[place - 1]]) > wf_abs(strides[i]); place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
}

/* Dense, with the axes in the output's order. */
wf_layout wf_scratch_layout_after(const wf_job *job, const wf_leg *leg, wf_slot slot) {
    wf_layout layout = {
        .slot = slot, .format = WF_INTERLEAVED, .storage = wf_arithmetic(job->problem.storage)};
    wf_layout output = wf_output_layout(job);
    int order[WEFFT_MAX_RANK];
    order_axes(job->problem.rank, output.strides, order);
    int64_t elements = 1;
    for (int i = 0; i < job->problem.rank; i++) {
        layout.strides[order[i]] = elements;
        elements *= extent_after(job, leg, order[i]);
    }
    layout.scratch_bytes =
        wf_round_up(elements * wf_element_bytes(layout.format, layout.storage), SCRATCH_ALIGNMENT);
    return layout;
}

bool wf_can_chain(const wf_job *job, const wf_leg *leg) {
    /* Less data than this stays in the cache without being taken item by item. */
    const int least_items = 3;
    wf_layout layout = wf_scratch_layout_after(job, leg, WF_SCRATCH_A);
    int64_t item_bytes = 0;
    for (int axis = 0; axis < leg->first_axis + leg->part_count; axis++)
        item_bytes = wf_max(item_bytes, layout.strides[axis] * extent_after(job, leg, axis) *
                                            wf_element_bytes(layout.format, layout.storage));
    return item_bytes <= job->limits->chain_bytes &&
           layout.scratch_bytes >= least_items * job->limits->chain_bytes;
}

bool wf_output_can_hold(const wf_job *job, const wf_leg *leg) {
    const wf_problem *problem = &job->problem;
    bool writable = !job->mirrored || problem->in_place || problem->may_overwrite_input;
    bool is_needed = problem->keeps_output && (!job->mirrored || problem->in_place);
    bool ops_reach_it = problem->stored_by_ops || (problem->loaded_by_ops && problem->in_place);
    int axis = leg->first_axis + leg->part_count - 1;
    if (!writable || is_needed || ops_reach_it || problem->round_trip ||
        problem->storage != wf_arithmetic(problem->storage))
        return false;
    return leg->part_count == 0 ||
           extent_after(job, leg, axis) == wf_output_length(&problem->axes[axis]);
}

/* Whether each tile is stored exactly where it was loaded, given equal layouts. */
static bool keeps_places(const wf_job *job, const wf_leg *leg) {
    for (int i = 0; i < leg->part_count; i++) {
        const wf_part *part = &leg->parts[i];
        bool halved = job->problem.axes[leg->first_axis + i].halved;
        if (part->kind == WF_PIECE ? halved || part->rest > 1 : part->done == 1)
            return false;
    }
    return true;
}

static bool same_layout(int rank, const wf_layout *a, const wf_layout *b) {
    for (int i = 0; i < rank; i++)
        if (a->strides[i] != b->strides[i])
            return false;
    return a->format == b->format;
}

/* Whether each tile's loads and stores lie in a range of bytes that no other tile touches, as the
 * padded rows of an in-place real transform do. */
static bool tiles_are_apart(const wf_job *job, const wf_leg *leg, const wf_layout *from,
                            const wf_layout *to) {
    if (from->format == WF_SPLIT || to->format == WF_SPLIT)
        return false;
    int64_t bytes[2] = {wf_element_bytes(from->format, from->storage),
                        wf_element_bytes(to->format, to->storage)};
    int64_t lowest[2] = {0, 0}, highest[2] = {bytes[0], bytes[1]};
    for (int i = 0; i < leg->part_count; i++) {
        int axis = leg->first_axis + i;
        const wf_problem_axis *whole = &job->problem.axes[axis];
        if (leg->parts[i].kind != WF_PIECE || leg->parts[i].length != whole->length)
            return false;
        int64_t reach[2] = {(whole->length - 1) * from->strides[axis] * bytes[0],
                            (wf_output_length(whole) - 1) * to->strides[axis] * bytes[1]};
        for (int side = 0; side < 2; side++) {
            lowest[side] += wf_min(reach[side], 0);
            highest[side] += wf_max(reach[side], 0);
        }
    }
    int64_t span = wf_max(highest[0], highest[1]) - wf_min(lowest[0], lowest[1]);
    int order[WEFFT_MAX_RANK];
    order_axes(job->problem.rank, to->strides, order);
    for (int i = 0; i < job->problem.rank; i++) {
        int axis = order[i];
        if (axis >= leg->first_axis && axis < leg->first_axis + leg->part_count)
            continue;
        int64_t step = to->strides[axis] * bytes[1];
        if (step != from->strides[axis] * bytes[0] || wf_abs(step) < span)
            return false;
        span += wf_abs(step) * (wf_output_length(&job->problem.axes[axis]) - 1);
    }
    return true;
}

bool wf_is_safe(const wf_job *job, const wf_leg *leg, const wf_layout *from, const wf_layout *to) {
    if (!wf_layouts_alias(job, from, to))
        return true;
    return (keeps_places(job, leg) && same_layout(job->problem.rank, from, to)) ||
           tiles_are_apart(job, leg, from, to);
}

/* Going backwards from the output, takes the first place that both neighbouring legs allow. A round
 * trip's last layout is where its turn stores to. */
void wf_place_route(const wf_job *job, wf_route *route) {
    wf_layout input = wf_input_layout(job), output = wf_output_layout(job);
    if (route->leg_count == 1 && !job->home && !wf_is_safe(job, &route->legs[0], &input, &output))
        route->legs[route->leg_count++] = (wf_leg){.first_axis = job->transformed_count};
    for (int i = 0; i < route->leg_count; i++) {
        route->legs[i].is_first = i == 0;
        route->legs[i].is_last = i == route->leg_count - 1;
    }

    route->layouts[0] = input;
    route->layouts[route->leg_count] = job->home ? wf_input_layout(job->home) : output;
    for (int cut = route->leg_count - 1; cut > 0; cut--) {
        const wf_leg *before = &route->legs[cut - 1], *after = &route->legs[cut];
        const wf_layout *next = &route->layouts[cut + 1];
        wf_layout *layout = &route->layouts[cut];
        *layout = output;
        if (wf_output_can_hold(job, before) && wf_is_safe(job, after, layout, next) &&
            (cut > 1 || wf_is_safe(job, before, &input, layout)))
            continue;
        *layout = wf_scratch_layout_after(job, before, WF_SCRATCH_A);
        if (!(job->home && after->is_last) && !wf_is_safe(job, after, layout, next))
            layout->slot = WF_SCRATCH_B;
    }
    for (int cut = 1; cut < route->leg_count; cut++)
        route->layouts[cut].cached = route->legs[cut - 1].chains_on;
    if (job->home && route->leg_count > 1)
        route->layouts[route->leg_count] = route->layouts[route->leg_count - 1];
}
