/* Writes each op as a function around its text, and calls that for each of a thread's elements.
 * Once it is inlined, the compiler drops whatever the text does not use. */
#include "base/integer.h"
#include "gpu/emit.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* abs is made C's: OpenCL's is unsigned, and CUDA's takes reals, which the `|` refuses. The test of
 * alignment is on the array, not the element, so that one serves all of a thread's accesses. */
static const char OP_PRELUDE[] =
    "#define _Bool bool /* which the host made of it */\n"
    "FUNCTION int abs_of_int(int value) { return value < 0 ? -value : value; }\n"
    "#undef abs\n"
    "#define abs(value) abs_of_int((value) | 0) /* use fabs for reals */\n"
    "FUNCTION real2 load_pair_if(bool aligned, GLOBAL const real *array, wide i) {\n"
    "    if (aligned || (size_t)array % sizeof(real2) == 0)\n"
    "        return ((GLOBAL const real2 *)array)[i];\n"
    "    return pair(array[2 * i], array[2 * i + 1]);\n"
    "}\n"
    "FUNCTION void store_pair_if(bool aligned, GLOBAL real *array, wide i, real x, real y) {\n"
    "    if (aligned || (size_t)array % sizeof(real2) == 0)\n"
    "        ((GLOBAL real2 *)array)[i] = pair(x, y);\n"
    "    else\n"
    "        array[2 * i] = x, array[2 * i + 1] = y;\n"
    "}\n"
    "#define load_pair(array, i) load_pair_if(pairs_are_aligned, array, i)\n"
    "#define store_pair(array, i, x, y) store_pair_if(pairs_are_aligned, array, i, x, y)\n";

/* Declares an array from `count` entries, each its number after a prefix. Zeros fill it to the
 * length that it has on the CPU, so that an op written for a higher rank reads the same. */
static void write_list(wf_writer *out, const char *declaration, int length, const char *prefix,
                       int count) {
    if (count == 0)
        return;
    wf_write(out, "%s[%d] = {", declaration, length);
    for (int i = 0; i < count; i++)
        wf_write(out, "%s%s%d", i ? ", " : "", prefix, i);
    wf_line(out, "};");
}

/* A batch length in the source would keep plans from sharing it, so it is there only if read. */
static void write_constants(const wf_op *op, int rank, wf_writer *out) {
    wf_write(out, "const wide setting[] = {");
    for (int i = 0; i < WEFFT_MAX_SETTINGS; i++)
        wf_write(out, "%s%" PRId64, i ? ", " : "", op->settings[i]);
    wf_line(out, "};");
    wf_line(out, "const bool pairs_are_aligned = %d;", op->aligned_pairs);
    if (!strstr(op->code.text, "shape"))
        return;
    wf_write(out, "const int shape[%d] = {", WEFFT_MAX_RANK);
    for (int i = 0; i < rank; i++)
        wf_write(out, "%s%d", i ? ", " : "", op->shape[i]);
    wf_line(out, "};");
}

static void write_function(const wf_op *op, int number, int rank, wf_writer *out) {
    const wefft_code *code = &op->code;
    wf_write(out, "FUNCTION real2 op_%d(real re, real im, wide offset", number);
    for (int i = 0; i < rank; i++)
        wf_write(out, ", int index_%d", i);
    wf_write(out, "%s", code->sums ? ", bool counts, real *total" : "");
    for (int i = 0; i < code->arrays; i++)
        wf_write(out, ", GLOBAL char *array_%d", i);
    for (int i = 0; i < code->parameters; i++)
        wf_write(out, ", real parameter_%d", i);
    wf_open(out, ")");
    write_constants(op, rank, out);
    write_list(out, "const int index", WEFFT_MAX_RANK, "index_", rank);
    write_list(out, "const real parameter", WEFFT_MAX_PARAMETERS, "parameter_", code->parameters);
    write_list(out, "GLOBAL real *const array", WEFFT_MAX_ARRAYS, "(GLOBAL real *)array_",
               code->arrays);
    write_list(out, "GLOBAL int *const integers", WEFFT_MAX_ARRAYS, "(GLOBAL int *)array_",
               code->arrays);
    if (code->sums) {
        /* Adding to -0 changes nothing, so the compiler leaves it out. */
        wf_line(out, "real sum[%d];", WEFFT_MAX_SUMS);
        for (int i = 0; i < code->sums; i++)
            wf_line(out, "sum[%d] = -REAL(0.0);", i);
    }
    wf_open(out, "/* the op */");
    wf_write(out, "\n%s\n", code->text);
    wf_close(out);
    for (int i = 0; i < code->sums; i++)
        wf_line(out, "if (counts) total[%d] += sum[%d];", i, i);
    wf_line(out, "return pair(re, im);");
    wf_close(out);

    wf_write(out, "#define OP_%d_ARGUMENTS", number);
    for (int i = 0; i < code->arrays; i++) {
        wf_slot_name name = wf_name_slot(op->arrays[i]);
        wf_write(out, " , %s + %s_offset", name.text, name.text);
    }
    for (int i = 0; i < code->parameters; i++)
        wf_write(out, " , parameter_%d", op->first_parameter + i);
    wf_write(out, "\n");
}

void wf_emit_op_functions(const wf_chain *chain, wf_writer *out) {
    bool any = false;
    for (int i = 0; i < chain->count; i++) {
        const wf_pass *pass = &chain->passes[i].pass;
        for (const wf_step *step = pass->steps; step < pass->steps + pass->step_count; step++) {
            if (step->kind != WF_OP)
                continue;
            wf_write(out, "%s", any ? "" : OP_PRELUDE);
            any = true;
            const wf_op *op = wf_op_of(pass, step);
            write_function(op, step->table, pass->sites[op->place].rank, out);
        }
    }
}

/* An op's indices, for this thread. */
typedef struct call {
    const wf_step *step;
    const wf_op *op;
    const wf_op_site *site;
    const wf_view *view; /* NULL at the spectrum */
    wf_thread_index offset, indices[WEFFT_MAX_RANK], windows[WF_MAX_WINDOWS];
    wf_fold site_fold;
    wf_thread_fold fold;
} call;

static void declare_call(wf_emitter *emitter, const wf_step *step, call *parts) {
    const wf_pass *pass = &emitter->kernel->pass;
    const wf_op *op = parts->op = wf_op_of(pass, step);
    const wf_op_site *site = parts->site = &pass->sites[op->place];
    parts->step = step;
    int folded = site->folded;
    int64_t fold_reach =
        folded < 0 ? 0 : 2 * site->extents[folded] * wf_max(1, wf_abs(op->strides[folded]));
    parts->offset = wf_declare_index(emitter, &step->index, fold_reach);
    for (int i = 0; i < site->rank; i++)
        parts->indices[i] = wf_declare_index(emitter, &site->indices[i], 0);
    const wf_view *views[WF_OP_PLACES] = {
        [WEFFT_AT_LOAD] = &pass->source, [WEFFT_AT_STORE] = &pass->destination};
    parts->view = views[op->place];
    for (int i = 0; parts->view && i < parts->view->window_count; i++)
        parts->windows[i] = wf_declare_index(emitter, &parts->view->windows[i].index, 0);
    if (folded < 0)
        return;
    parts->site_fold = (wf_fold){.length = site->extents[folded],
                                 .index = site->indices[folded],
                                 .half_axis = site->half_axis,
                                 .half_length = site->half_length};
    parts->fold = wf_declare_fold(emitter, &parts->site_fold,
                                  fold_reach + wf_abs(parts->offset.low) + parts->offset.high);
}

static void write_position(const wf_emitter *emitter, const call *parts, int element) {
    const wf_op_site *site = parts->site;
    wf_writer *out = emitter->out;
    char folded[192];
    int64_t offset = wf_element_index(emitter, &parts->step->index, element);
    if (site->folded < 0) {
        wf_write(out, "%s + %" PRId64, parts->offset.name, offset);
    } else {
        wf_print_folded(emitter, &parts->fold, element, parts->offset.name, offset,
                        parts->op->strides[site->folded], folded);
        wf_write(out, "%s", folded);
        wf_print_folded(emitter, &parts->fold, element, "0", 0, 1, folded);
    }
    for (int i = 0; i < site->rank; i++) {
        int origin = parts->op->origin[i];
        if (i == site->folded)
            wf_write(out, ", (%s) + %d", folded, origin);
        else
            wf_write(out, ", %s + %" PRId64, parts->indices[i].name,
                     wf_element_index(emitter, &site->indices[i], element) + origin);
    }
}

static wf_condition is_in_problem(const wf_emitter *emitter, const call *parts, int element) {
    const wf_op_site *site = parts->site;
    wf_condition inside = {.never = !wf_element_exists(emitter, element)};
    for (int i = 0; i < site->rank; i++)
        wf_require_below(&inside, &parts->indices[i],
                         site->extents[i] - wf_element_index(emitter, &site->indices[i], element));
    if (parts->view)
        wf_require_in_windows(emitter, parts->view, parts->windows, element, &inside);
    return inside;
}

static wf_complex write_call(wf_emitter *emitter, const call *parts, int element) {
    const wf_op *op = parts->op;
    wf_writer *out = emitter->out;
    wf_condition runs = is_in_problem(emitter, parts, element),
                 counts = {.never = !emitter->summing};
    if (parts->site->folded >= 0)
        wf_require_stored(emitter, &parts->fold, element,
                          op->place == WEFFT_AT_STORE ? &runs : &counts);
    if (runs.never)
        return (wf_complex){0, 0};

    wf_complex value = emitter->values[element];
    wf_expr_name re = wf_expr_emit(&emitter->graph, out, value.re);
    wf_expr_name im = wf_expr_emit(&emitter->graph, out, parts->site->real ? 0 : value.im);
    int result = emitter->variables++;
    wf_write(out, "const real2 v%d = ", result);
    if (runs.text[0])
        wf_write(out, "!(%s) ? pair(0, 0) : ", runs.text);
    wf_write(out, "op_%d(%s, %s, ", parts->step->table, re.text, im.text);
    write_position(emitter, parts, element);
    if (op->code.sums)
        wf_write(out, ", %s, total + %d",
                 counts.never     ? "0"
                 : counts.text[0] ? counts.text
                                  : "1",
                 op->first_sum - wf_sums_of(&emitter->kernel->pass).first);
    wf_line(out, " OP_%d_ARGUMENTS);", parts->step->table);
    value = wf_complex_text(&emitter->graph, "v%d", result);
    return (wf_complex){value.re, parts->site->real ? 0 : value.im};
}

void wf_emit_op(wf_emitter *emitter, const wf_step *step) {
    call parts;
    declare_call(emitter, step, &parts);
    /* A load that folds its line over reads each cache line for elements at opposite ends. */
    bool loads = emitter->kernel->pass.source.by_ops && parts.op->place == WEFFT_AT_LOAD;
    for (int i = 0; i < emitter->element_count; i++) {
        int element = loads ? wf_element_from_ends(emitter, i) : wf_element_in_order(emitter, i);
        emitter->values[element] = write_call(emitter, &parts, element);
    }
}
