/* Questions about a pass, and the rewrites that keep what it computes. */
#include "plan/pass.h"

#include "base/integer.h"

#include <stdlib.h>
#include <string.h>

void wf_pass_list_free(wf_pass_list *list) {
    free(list->passes);
    free(list->tables);
    free(list->ops);
    *list = (wf_pass_list){0};
}

wf_step *wf_append_step(wf_pass *pass, wf_step_kind kind, int axis, int64_t length, int sign) {
    wf_step *step = &pass->steps[pass->step_count++];
    *step = (wf_step){.kind = kind, .axis = axis, .length = length, .sign = sign};
    return step;
}

wf_sum_range wf_sums_of(const wf_pass *pass) {
    wf_sum_range sums = {0};
    for (const wf_step *step = pass->steps; step < pass->steps + pass->step_count; step++) {
        if (step->kind != WF_OP)
            continue;
        if (sums.count == 0)
            sums.first = wf_op_of(pass, step)->first_sum;
        sums.count += wf_op_of(pass, step)->code.sums;
    }
    return sums;
}

bool wf_is_tile_axis(const wf_pass *pass, int axis) {
    for (int i = 0; i < pass->step_count; i++)
        if (pass->steps[i].axis == axis)
            return true;
    return false;
}

int64_t wf_extent_after(const wf_step *step) {
    return step->kind == WF_DFT_FROM_REAL ? step->length / 2 + 1 : step->length;
}

void wf_extents_at(const wf_pass *pass, int step, int64_t extents[WF_MAX_AXES]) {
    memcpy(extents, pass->extents, sizeof pass->extents);
    for (int i = 0; i < step; i++)
        if (pass->steps[i].axis >= 0)
            extents[pass->steps[i].axis] = wf_extent_after(&pass->steps[i]);
}

int64_t wf_tile_points(const wf_pass *pass) {
    int64_t extents[WF_MAX_AXES];
    int64_t points = 1;
    wf_extents_at(pass, 0, extents);
    for (int axis = 0; axis < pass->axis_count; axis++)
        if (wf_is_tile_axis(pass, axis))
            points *= extents[axis];
    int64_t most = points;
    for (int i = 0; i < pass->step_count; i++) {
        const wf_step *step = &pass->steps[i];
        if (step->axis < 0)
            continue;
        points = points / extents[step->axis] * wf_extent_after(step);
        extents[step->axis] = wf_extent_after(step);
        most = wf_max(most, points);
    }
    return most;
}

int64_t wf_tile_count(const wf_pass *pass) {
    int64_t count = 1;
    for (int axis = 0; axis < pass->axis_count; axis++)
        if (!wf_is_tile_axis(pass, axis))
            count *= pass->extents[axis];
    return count;
}

static int64_t view_bytes(const wf_pass *pass, const wf_view *view, int step) {
    int64_t extents[WF_MAX_AXES];
    wf_extents_at(pass, step, extents);
    int64_t bytes = wf_scalar_bytes(view->storage);
    for (int axis = 0; axis < pass->axis_count; axis++)
        bytes *= extents[axis];

    return view->format == WF_REAL ? bytes : 2 * bytes;
}

int64_t wf_pass_traffic(const wf_pass *pass) {
    return view_bytes(pass, &pass->source, 0) +
           view_bytes(pass, &pass->destination, pass->step_count);
}

enum { MAX_INDICES = 2 * (WF_MAX_STEPS + WF_MAX_WINDOWS + 2) + WF_OP_PLACES * WEFFT_MAX_RANK };

/* Lists every index in the pass, and returns their number. */
static int collect_indices(wf_pass *pass, wf_index *indices[MAX_INDICES]) {
    int count = 0;
    wf_view *views[] = {&pass->source, &pass->destination};
    for (int side = 0; side < 2; side++) {
        indices[count++] = &views[side]->offset;
        indices[count++] = &views[side]->fold.index;
        for (int i = 0; i < views[side]->window_count; i++)
            indices[count++] = &views[side]->windows[i].index;
    }
    for (int i = 0; i < pass->step_count; i++) {
        if (pass->steps[i].axis < 0) {
            indices[count++] = &pass->steps[i].index;
            indices[count++] = &pass->steps[i].other;
        }
    }
    for (int place = 0; place < WF_OP_PLACES; place++)
        for (int i = 0; pass->has_site[place] && i < pass->sites[place].rank; i++)
            indices[count++] = &pass->sites[place].indices[i];
    return count;
}

int64_t wf_index_highest(const wf_pass *pass, const wf_index *index, const int64_t *extents) {
    int64_t highest = 0;
    for (int axis = 0; axis < pass->axis_count; axis++)
        highest += index->weight[axis] * (extents[axis] - 1);
    return highest;
}

void wf_index_add(wf_index *index, const wf_index *term, int64_t factor) {
    for (int axis = 0; axis < WF_MAX_AXES; axis++)
        index->weight[axis] += factor * term->weight[axis];
}

/* Moves the last axis into the place of a loop axis. */
static void remove_axis(wf_pass *pass, wf_index **indices, int index_count, int axis) {
    int last = --pass->axis_count;
    pass->extents[axis] = pass->extents[last];
    for (int i = 0; i < index_count; i++) {
        indices[i]->weight[axis] = indices[i]->weight[last];
        indices[i]->weight[last] = 0;
    }
    for (int i = 0; i < pass->step_count; i++)
        if (pass->steps[i].axis == last)
            pass->steps[i].axis = axis;
    if (pass->source.fold.half_axis == last)
        pass->source.fold.half_axis = axis;
    if (pass->destination.fold.half_axis == last)
        pass->destination.fold.half_axis = axis;
    for (int place = 0; place < WF_OP_PLACES; place++)
        if (pass->has_site[place] && pass->sites[place].half_axis == last)
            pass->sites[place].half_axis = axis;
}

static bool can_merge(const wf_pass *pass, wf_index **indices, int index_count, int inner,
                      int outer) {
    for (int i = 0; i < index_count; i++)
        if (indices[i]->weight[outer] != indices[i]->weight[inner] * pass->extents[inner])
            return false;
    /* A fold reads the half axis's own coordinate. */
    bool folded =
        pass->source.fold.index.weight[inner] || pass->destination.fold.index.weight[inner];
    return inner != outer && !folded && !wf_is_tile_axis(pass, inner) &&
           !wf_is_tile_axis(pass, outer);
}

void wf_merge_loop_axes(wf_pass *pass) {
    wf_index *indices[MAX_INDICES];
    int index_count = collect_indices(pass, indices);
    for (int inner = 0; inner < pass->axis_count; inner++) {
        for (int outer = 0; outer < pass->axis_count; outer++) {
            if (can_merge(pass, indices, index_count, inner, outer)) {
                pass->extents[inner] *= pass->extents[outer];
                remove_axis(pass, indices, index_count, outer);
                wf_merge_loop_axes(pass);
                return;
            }
        }
    }
}

void wf_reverse_pass(wf_pass *pass) {
    for (int i = 0; i < pass->step_count; i++) {
        wf_step *step = &pass->steps[i];
        if (step->axis < 0)
            continue;
        int64_t before = pass->extents[step->axis];
        pass->extents[step->axis] = wf_extent_after(step);
        if (step->kind == WF_RESIZE)
            step->length = before;
        else if (step->kind != WF_DFT)
            step->kind = step->kind == WF_DFT_FROM_REAL ? WF_DFT_TO_REAL : WF_DFT_FROM_REAL;
    }
    for (int i = 0, j = pass->step_count - 1; i < j; i++, j--) {
        wf_step step = pass->steps[i];
        pass->steps[i] = pass->steps[j];
        pass->steps[j] = step;
    }
    wf_view source = pass->source;
    pass->source = pass->destination;
    pass->destination = source;
}
