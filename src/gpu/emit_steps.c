/* Applies a step to the expressions that stand for a thread's elements. */
#include "gpu/emit.h"

#include <inttypes.h>

static void run_butterfly(wf_emitter *emitter, const wf_step *step, wf_complex *line) {
    if (step->kind == WF_DFT_TO_REAL)
        wf_butterfly_to_real(&emitter->graph, (int)step->length, step->sign, line);
    else if (step->kind != WF_RESIZE)
        wf_butterfly(&emitter->graph, (int)step->length, step->sign, line);
}

/* Elements outside the extents are kept at zero, which is all that resizing takes. */
static void emit_along_digit(wf_emitter *emitter, const wf_step *step) {
    int stride = emitter->element_strides[step->axis], room = emitter->element_extents[step->axis];
    emitter->extents[step->axis] = wf_extent_after(step);
    for (int first = 0; first < emitter->element_count; first++) {
        if (wf_element_coordinate(emitter, first, step->axis) != 0)
            continue;
        wf_complex line[WF_MAX_BUTTERFLY];
        for (int i = 0; i < room; i++)
            line[i] = emitter->values[first + i * stride];
        run_butterfly(emitter, step, line);
        for (int i = 0; i < room; i++)
            emitter->values[first + i * stride] =
                i < emitter->extents[step->axis] ? line[i] : (wf_complex){0, 0};
    }
}

static void emit_multiply(wf_emitter *emitter, const wf_step *step) {
    wf_thread_index entry = wf_declare_index(emitter, &step->index, 0);
    int64_t highest = wf_index_highest(&emitter->kernel->pass, &step->index, emitter->extents);
    wf_constant_run table = {.step = step->table, .count = highest + 1};
    int64_t start = wf_reserve_constants(emitter->constants, table);
    for (int element = 0; element < emitter->element_count; element++) {
        wf_complex factor =
            wf_complex_text(&emitter->graph, "tables[%s + %" PRId64 "]", entry.name,
                            start + wf_element_index(emitter, &step->index, element));
        emitter->values[element] =
            wf_complex_multiply(&emitter->graph, emitter->values[element],
                                step->sign > 0 ? wf_conjugate(factor) : factor);
    }
}

static wf_expr cleared_at(wf_emitter *emitter, wf_expr value, const wf_thread_index *part,
                          int64_t at) {
    if (value == 0 || at < part->low || at > part->high)
        return value;
    if (part->low == part->high)
        return 0;
    wf_expr_name name = wf_expr_emit(&emitter->graph, emitter->out, value);
    return wf_expr_text(&emitter->graph, "%s == %" PRId64 " ? 0 : %s", part->name, at, name.text);
}

static wf_expr negated_from(wf_emitter *emitter, wf_expr value, const wf_thread_index *part,
                            int64_t from) {
    if (value == 0 || from > part->high)
        return value;
    if (from <= part->low)
        return -value;
    wf_expr_name name = wf_expr_emit(&emitter->graph, emitter->out, value);
    return wf_expr_text(&emitter->graph, "%s < %" PRId64 " ? %s : -(%s)", part->name, from,
                        name.text, name.text);
}

static void emit_mirror(wf_emitter *emitter, const wf_step *step) {
    wf_thread_index part = wf_declare_index(emitter, &step->index, step->length);
    for (int element = 0; element < emitter->element_count; element++) {
        int64_t k = wf_element_index(emitter, &step->index, element);
        wf_expr im = cleared_at(emitter, emitter->values[element].im, &part, -k);
        if (step->length % 2 == 0)
            im = cleared_at(emitter, im, &part, step->length / 2 - k);
        emitter->values[element].im = negated_from(emitter, im, &part, step->length / 2 + 1 - k);
    }
}

static void emit_scale(wf_emitter *emitter) {
    wf_expr scale = wf_expr_text(&emitter->graph, "scale");
    for (int element = 0; element < emitter->element_count; element++)
        emitter->values[element] =
            wf_complex_scale(&emitter->graph, emitter->values[element], scale);
}

void wf_emit_step(wf_emitter *emitter, const wf_step *step) {
    switch (step->kind) {
    case WF_DFT:
    case WF_DFT_FROM_REAL:
    case WF_DFT_TO_REAL:
    case WF_RESIZE:
        emit_along_digit(emitter, step);
        break;
    case WF_TWIDDLE:
        wf_emit_twiddle(emitter, step);
        break;
    case WF_MULTIPLY:
        emit_multiply(emitter, step);
        break;
    case WF_MIRROR:
        emit_mirror(emitter, step);
        break;
    case WF_SCALE:
        emit_scale(emitter);
        break;
    case WF_OP:
        wf_emit_op(emitter, step);
        break;
    }
}
