/* Measures a layout, and searches it for two indices with one address. */
#include "api/layout.h"

#include "base/error.h"
#include "base/integer.h"

/* Trades planning time on tangled strides against refusing valid ones. */
enum { SEARCH_STEPS = 1 << 22 };

bool wf_array_span(const wf_array *layout, wf_span *span) {
    *span = (wf_span){0, 1};
    for (int axis = 0; axis < layout->rank; axis++) {
        int64_t reach = 0;
        if (__builtin_mul_overflow(layout->extents[axis] - 1, layout->strides[axis], &reach) ||
            reach > WF_MAX_ELEMENTS || reach < -WF_MAX_ELEMENTS)
            return false;
        span->begin += wf_min(reach, 0);
        span->end += wf_max(reach, 0);
    }
    return span->end - span->begin <= WF_MAX_ELEMENTS;
}

typedef struct search_axis {
    int64_t stride, last_index;
    int64_t reach_below; /* of the axes with smaller strides, together */
} search_axis;

typedef struct search {
    search_axis axes[WEFFT_MAX_RANK]; /* by increasing positive stride */
    int count;
    int steps_left;
} search;

static void insert_axis(search *state, int64_t stride, int64_t last_index) {
    int place = state->count++;
    for (; place > 0 && state->axes[place - 1].stride > stride; place--)
        state->axes[place] = state->axes[place - 1];
    state->axes[place] = (search_axis){.stride = stride, .last_index = last_index};
}

static int64_t floor_divide(int64_t a, int64_t positive) {
    return a / positive - (a % positive < 0);
}

/* Two elements coincide if some index differences, not all zero, times the strides sum to zero.
 * `sum` is that of the axes above `axis`, and `moved` says whether any of theirs is non-zero. */
static wf_overlap cancel(search *state, int axis, int64_t sum, bool moved) {
    if (moved && sum == 0)
        return WF_OVERLAPPING;
    if (axis < 0)
        return WF_DISJOINT;
    if (--state->steps_left < 0)
        return WF_UNDECIDED;
    /* Only differences that leave the sum within reach of the axes below. By symmetry the first
     * that is non-zero may be taken as positive. */
    const search_axis *current = &state->axes[axis];
    int64_t lowest = wf_max(moved ? -current->last_index : 0,
                            -floor_divide(current->reach_below + sum, current->stride));
    int64_t highest =
        wf_min(current->last_index, floor_divide(current->reach_below - sum, current->stride));
    wf_overlap found = WF_DISJOINT;
    for (int64_t step = lowest; step <= highest && found == WF_DISJOINT; step++)
        found = cancel(state, axis - 1, sum + step * current->stride, moved || step != 0);
    return found;
}

wf_overlap wf_array_overlap(const wf_array *layout) {
    search state = {.steps_left = SEARCH_STEPS};
    for (int axis = 0; axis < layout->rank; axis++) {
        if (layout->extents[axis] == 1)
            continue;
        if (layout->strides[axis] == 0)
            return WF_OVERLAPPING;
        insert_axis(&state, wf_abs(layout->strides[axis]), layout->extents[axis] - 1);
    }
    for (int axis = 1; axis < state.count; axis++) {
        const search_axis *below = &state.axes[axis - 1];
        state.axes[axis].reach_below = below->reach_below + below->stride * below->last_index;
    }
    return cancel(&state, state.count - 1, 0, false);
}

wefft_status wf_check_output_layout(const wf_array *layout, const char *cause) {
    wf_overlap overlap = wf_array_overlap(layout);
    if (overlap == WF_OVERLAPPING)
        return WF_INVALID("with %s, output elements overlap", cause);
    if (overlap == WF_UNDECIDED)
        return WF_UNSUPPORTED("with %s, output elements are too tangled to be proved apart", cause);
    return WEFFT_OK;
}
