/* Descends through the axes, skipping the indices whose elements all miss the window. */
#include "walk.h"

#include <stdlib.h>

walk walk_of(const array_layout *layout, const place *steps) {
    walk array = {.axes = {{.length = 1, .stride = 1}}};
    for (int axis = 0; axis < layout->rank; axis++) {
        if (layout->shape[axis] == 1)
            continue;
        int64_t stride = layout->strides[axis];
        int slot = array.rank++;
        for (; slot > 0 && llabs(array.axes[slot - 1].stride) < llabs(stride); slot--)
            array.axes[slot] = array.axes[slot - 1];
        array.axes[slot] =
            (walk_axis){.length = layout->shape[axis], .stride = stride, .step = steps[axis]};
    }
    if (array.rank == 0)
        array.rank = 1;
    for (int slot = array.rank - 1; slot > 0; slot--) {
        const walk_axis *inner = &array.axes[slot];
        int64_t reach = (inner->length - 1) * inner->stride;
        array.axes[slot - 1].inner_low = inner->inner_low + (reach < 0 ? reach : 0);
        array.axes[slot - 1].inner_high = inner->inner_high + (reach > 0 ? reach : 0);
    }
    return array;
}

bool walk_is_nested(const walk *array) {
    for (int slot = 0; slot < array->rank; slot++) {
        const walk_axis *axis = &array->axes[slot];
        bool repeats = axis->step.item == 0 && axis->step.outer == 0 && axis->step.core == 0;
        if (!repeats && llabs(axis->stride) <= axis->inner_high - axis->inner_low)
            return false;
    }
    return true;
}

typedef struct index_range {
    int64_t begin, end;
} index_range;

/* The indices i in [0, length) with low <= i * stride <= high. */
static index_range indices_between(int64_t length, int64_t stride, int64_t low, int64_t high) {
    if (stride < 0)
        return indices_between(length, -stride, -high, -low);
    int64_t reach = (length - 1) * stride;
    if (high < 0 || low > reach)
        return (index_range){0, 0};
    return (index_range){low <= 0 ? 0 : (low + stride - 1) / stride,
                         high >= reach ? length : high / stride + 1};
}

typedef struct window_walk {
    const walk_axis *last_axis;
    int64_t length;
    run_visitor *visit;
    void *data;
} window_walk;

static void descend(const window_walk *window, const walk_axis *axis, int64_t origin, place at) {
    index_range range = indices_between(axis->length, axis->stride, -origin - axis->inner_high,
                                        window->length - 1 - origin - axis->inner_low);
    if (axis != window->last_axis) {
        for (int64_t i = range.begin; i < range.end; i++)
            descend(window, axis + 1, origin + i * axis->stride, place_moved(at, axis->step, i));
    } else if (range.begin < range.end) {
        element_run run = {.position = origin + range.begin * axis->stride,
                           .stride = axis->stride,
                           .count = range.end - range.begin,
                           .first = place_moved(at, axis->step, range.begin),
                           .step = axis->step};
        window->visit(window->data, &run);
    }
}

void walk_window(const walk *array, int64_t origin, int64_t length, run_visitor *visit,
                 void *data) {
    window_walk window = {&array->axes[array->rank - 1], length, visit, data};
    descend(&window, array->axes, origin, (place){0, 0, 0});
}
