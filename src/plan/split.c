/* Splits a tile axis into digits, one per radix, by decimation in frequency.
 *
 * With j = j0 m + j', a DFT of length r m is a DFT over the top digit j0, giving k0, a twiddle by
 * k0 j', and a DFT over j', giving k'. The result's index is k0 + r k', so each DFT reverses the
 * digits' order of significance, and a second DFT on the axis restores it. */
#include "plan/split.h"

#include "base/integer.h"

#include <stddef.h>
#include <string.h>

/* The digits of the axis, most significant first. */
typedef struct digits {
    int count;
    int axes[WF_MAX_AXES];
    int radices[WF_MAX_AXES];
} digits;

/* The number that the digits from `first` on spell. */
static wf_index value_from(const digits *order, int first) {
    wf_index value = {{0}};
    int64_t weight = 1;
    for (int i = order->count - 1; i >= first; i--) {
        value.weight[order->axes[i]] = weight;
        weight *= order->radices[i];
    }
    return value;
}

static void substitute(wf_index *index, int axis, const digits *order) {
    wf_index value = value_from(order, 0);
    int64_t weight = index->weight[axis];
    index->weight[axis] = 0;
    wf_index_add(index, &value, weight);
}

/* The points that one step of the top digit covers. */
static int64_t top_weight(const digits *order) {
    int64_t weight = 1;
    for (int i = 1; i < order->count; i++)
        weight *= order->radices[i];
    return weight;
}

static bool split_view(wf_view *view, int axis, const digits *order, int64_t extent) {
    substitute(&view->offset, axis, order);
    substitute(&view->fold.index, axis, order);
    for (int i = 0; i < view->window_count; i++)
        substitute(&view->windows[i].index, axis, order);
    wf_index value = value_from(order, 0);
    if (extent % top_weight(order) == 0)
        return true;
    if (view->window_count == WF_MAX_WINDOWS)
        return false;
    view->windows[view->window_count++] = (wf_window){.index = value, .length = extent};
    return true;
}

/* An op's site has the digits in the order that they have at its step. */
static void split_site(const wf_pass *pass, const wf_step *step, int axis, const digits *order,
                       wf_pass *split) {
    wefft_op_place place = wf_op_of(pass, step)->place;
    wf_op_site *site = &split->sites[place];
    *site = pass->sites[place];
    for (int i = 0; i < site->rank; i++)
        substitute(&site->indices[i], axis, order);
}

static void append_dft(wf_pass *split, const wf_step *dft, digits *order) {
    digits reversed = {.count = order->count};
    int64_t remaining = dft->length;
    for (int i = 0; i < order->count; i++) {
        wf_append_step(split, WF_DFT, order->axes[i], order->radices[i], dft->sign);
        if (i + 1 < order->count) {
            wf_step *twiddle = wf_append_step(split, WF_TWIDDLE, -1, remaining, dft->sign);
            twiddle->index.weight[order->axes[i]] = 1;
            twiddle->other = value_from(order, i + 1);
        }
        remaining /= order->radices[i];
        reversed.axes[order->count - 1 - i] = order->axes[i];
        reversed.radices[order->count - 1 - i] = order->radices[i];
    }
    *order = reversed;
}

bool wf_split_axis(const wf_pass *pass, int axis, const int *radices, int count, wf_pass *split) {
    if (pass->axis_count + count - 1 > WF_MAX_AXES)
        return false;
    memcpy(split, pass, offsetof(wf_pass, steps));
    split->step_count = 0;

    digits order = {.count = count};
    for (int i = 0; i < count; i++) {
        order.axes[i] = i == 0 ? axis : split->axis_count++;
        order.radices[i] = radices[i];
        split->extents[order.axes[i]] = radices[i];
    }
    int64_t extent = pass->extents[axis];
    split->extents[axis] = wf_ceil_div(extent, top_weight(&order));
    if (!split_view(&split->source, axis, &order, extent))
        return false;

    for (int i = 0; i < pass->step_count; i++) {
        wf_step step = pass->steps[i];
        bool is_split = step.axis == axis && step.kind == WF_DFT;
        if (split->step_count + (is_split ? 2 * count - 1 : 1) > WF_MAX_STEPS)
            return false;
        if (is_split) {
            append_dft(split, &step, &order);
            continue;
        }
        if (step.axis == axis) {
            extent = step.length;
            step.axis = order.axes[0];
            step.length = wf_ceil_div(extent, top_weight(&order));
        }
        if (step.kind == WF_OP)
            split_site(pass, &step, axis, &order, split);
        substitute(&step.index, axis, &order);
        substitute(&step.other, axis, &order);
        split->steps[split->step_count++] = step;
    }
    return split_view(&split->destination, axis, &order, extent);
}
