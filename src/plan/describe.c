/* Prints a pass. Axes are named a, b, c and so on. */
#include "plan/pass.h"

#include <inttypes.h>

static char axis_letter(int axis) {
    return (char)(axis < 26 ? 'a' + axis : 'A' + axis - 26);
}

static void describe_index(wf_writer *out, const wf_pass *pass, const wf_index *index) {
    bool first = true;
    for (int axis = 0; axis < pass->axis_count; axis++) {
        int64_t weight = index->weight[axis];
        if (weight == 0)
            continue;
        if (!first)
            wf_write(out, " + ");
        if (weight != 1)
            wf_write(out, "%" PRId64, weight);
        wf_write(out, "%c", axis_letter(axis));
        first = false;
    }
    if (first)
        wf_write(out, "0");
}

static void describe_view(wf_writer *out, const wf_pass *pass, const char *verb,
                          const wf_view *view) {
    static const char *const slots[] = {"input", "output", "scratch A", "scratch B"};
    static const char *const formats[] = {"complex", "split complex", "real"};
    wf_write(out, "%s %s ", verb, formats[view->format]);
    if (view->by_ops)
        wf_write(out, "by ops, in the order [");
    else if (view->slot >= WF_FIRST_ARRAY)
        wf_write(out, "array %d[", view->slot - WF_FIRST_ARRAY);
    else
        wf_write(out, "%s[", slots[view->slot]);
    describe_index(out, pass, &view->offset);
    if (view->fold.length) {
        wf_write(out, " + %" PRId64 " fold(", view->fold.stride);
        describe_index(out, pass, &view->fold.index);
        wf_write(out, ", %" PRId64 ")", view->fold.length);
    }
    wf_write(out, "]");
    for (int i = 0; i < view->window_count; i++) {
        wf_write(out, i == 0 ? " where " : " and ");
        describe_index(out, pass, &view->windows[i].index);
        wf_write(out, " < %" PRId64, view->windows[i].length);
    }
    wf_write(out, "\n");
}

static void describe_step(wf_writer *out, const wf_pass *pass, const wf_step *step) {
    static const char *const names[] = {[WF_DFT] = "DFT",
                                        [WF_DFT_FROM_REAL] = "DFT from real",
                                        [WF_DFT_TO_REAL] = "DFT to real",
                                        [WF_RESIZE] = "resize",
                                        [WF_TWIDDLE] = "twiddle",
                                        [WF_MULTIPLY] = "multiply",
                                        [WF_MIRROR] = "mirror",
                                        [WF_SCALE] = "scale"};
    if (step->kind == WF_OP) {
        wf_line(out, "op %s", wf_op_of(pass, step)->code.name);
        return;
    }
    wf_write(out, "%s%s", step->sign > 0 ? "backward " : "", names[step->kind]);
    if (step->length)
        wf_write(out, " %" PRId64, step->length);
    if (step->kind == WF_MULTIPLY)
        wf_write(out, " by table %d", step->table);
    if (step->axis >= 0) {
        wf_write(out, " along %c", axis_letter(step->axis));
    } else if (step->kind != WF_SCALE) {
        wf_write(out, " at ");
        describe_index(out, pass, &step->index);
    }
    if (step->kind == WF_TWIDDLE) {
        wf_write(out, " times ");
        describe_index(out, pass, &step->other);
    }
    wf_write(out, "\n");
}

static void describe_axes(wf_writer *out, const wf_pass *pass, const char *label, bool in_tile) {
    wf_write(out, "%s", label);
    bool any = false;
    for (int axis = 0; axis < pass->axis_count; axis++) {
        if (wf_is_tile_axis(pass, axis) == in_tile) {
            wf_write(out, " %c=%" PRId64, axis_letter(axis), pass->extents[axis]);
            any = true;
        }
    }
    if (!any)
        wf_write(out, " none");
}

void wf_describe_pass(wf_writer *out, const wf_pass *pass) {
    describe_axes(out, pass, "tile", true);
    describe_axes(out, pass, ", loop", false);
    wf_write(out, "\n");
    describe_view(out, pass, "load", &pass->source);
    for (int i = 0; i < pass->step_count; i++)
        describe_step(out, pass, &pass->steps[i]);
    describe_view(out, pass, "store", &pass->destination);
}
