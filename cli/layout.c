/* Works out shapes, strides and extents from the rules in wefft.h. */
#include "layout.h"

bool is_batch_axis(const wefft_problem *problem, int axis) {
    return (problem->batch_axes >> axis & 1) != 0;
}

int halved_axis(const wefft_problem *problem) {
    if (problem->kind == WEFFT_C2C || problem->kind == WEFFT_R2R)
        return -1;
    int axis = problem->rank - 1;
    while (axis >= 0 && is_batch_axis(problem, axis))
        axis--;
    return axis;
}

int64_t transform_size(const wefft_problem *problem) {
    int64_t size = 1;
    for (int axis = 0; axis < problem->rank; axis++)
        if (!is_batch_axis(problem, axis))
            size *= problem->shape[axis];
    return size;
}

int scalar_bytes(wefft_precision precision) {
    if (precision == WEFFT_F64)
        return 8;
    return precision == WEFFT_F32 ? 4 : 2;
}

static int scalars_per_element(const array_layout *layout) {
    return layout->is_complex && !layout->is_split ? 2 : 1;
}

/* `padded_axis` has room for the complex values that share an in-place real array; -1 for none. */
static void set_strides(array_layout *layout, const int64_t *given, int padded_axis) {
    bool is_default = true;
    for (int axis = 0; axis < layout->rank; axis++)
        is_default = is_default && given[axis] == 0;
    int64_t dense = 1;
    for (int axis = layout->rank - 1; axis >= 0; axis--) {
        int64_t length = layout->shape[axis];
        /* The stride of an axis with one element is never used, and may be anything. */
        int64_t stride = length > 1 ? given[axis] : 0;
        layout->strides[axis] = (is_default ? dense : stride) * scalars_per_element(layout);
        dense *= axis == padded_axis ? 2 * (length / 2 + 1) : length;
    }
}

static void set_extent(array_layout *layout) {
    layout->span = scalars_per_element(layout);
    for (int axis = 0; axis < layout->rank; axis++) {
        int64_t reach = (layout->shape[axis] - 1) * layout->strides[axis];
        layout->lowest += reach < 0 ? reach : 0;
        layout->span += reach < 0 ? -reach : reach;
    }
}

array_layout layout_of(const wefft_problem *problem, array_side side) {
    bool is_input = side == SIDE_INPUT;
    uint32_t split_flag = is_input ? WEFFT_SPLIT_INPUT : WEFFT_SPLIT_OUTPUT;
    array_layout layout = {.rank = problem->rank, .scalar_bytes = scalar_bytes(problem->precision)};
    layout.is_complex =
        problem->kind != WEFFT_R2R && problem->kind != (is_input ? WEFFT_R2C : WEFFT_C2R);
    layout.is_split = layout.is_complex && (problem->flags & split_flag) != 0;

    int halved = halved_axis(problem);
    layout.elements = 1;
    for (int axis = 0; axis < problem->rank; axis++) {
        int64_t length = problem->shape[axis];
        layout.shape[axis] = axis == halved && layout.is_complex ? length / 2 + 1 : length;
        layout.elements *= layout.shape[axis];
    }
    if (layout.elements == 0)
        return layout; /* its strides are never used, and may be anything */
    bool is_padded = !layout.is_complex && (problem->flags & WEFFT_IN_PLACE) != 0;
    set_strides(&layout, is_input ? problem->in_strides : problem->out_strides,
                is_padded ? halved : -1);
    set_extent(&layout);
    return layout;
}
