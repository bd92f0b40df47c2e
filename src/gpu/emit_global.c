/* Writes the loads from the source view and the stores to the destination view.
 *
 * Buffers need only scalar alignment and nothing may be compiled at execution, so interleaved
 * accesses are written twice, by pairs and by scalars, and the kernel looks at the address. */
#include "base/integer.h"
#include "gpu/emit.h"

#include <inttypes.h>
#include <stdio.h>

/* A view's indices, for this thread. */
typedef struct access {
    const wf_view *view;
    const char *pointer; /* "from" or "to", with "_imag" and "_pairs" beside it */
    const char *macro;   /* that makes the access */
    bool storing;
    wf_thread_index offset, windows[WF_MAX_WINDOWS];
    wf_thread_fold fold;
} access;

/* Where one element lies. */
typedef struct place {
    wf_condition present;
    char offset[192];
} place;

wf_slot_name wf_name_slot(wf_slot slot) {
    static const char *const names[] = {"input",     "output", "scratch_a",
                                        "scratch_b", "sums",   "partial_sums"};
    wf_slot_name name;
    if (slot < WF_FIRST_ARRAY)
        (void)snprintf(name.text, sizeof name.text, "%s", names[slot]);
    else
        (void)snprintf(name.text, sizeof name.text, "array_%d", slot - WF_FIRST_ARRAY);
    return name;
}

static const char *scalar_type(wefft_precision storage) {
    return storage == WEFFT_F64 ? "double" : storage == WEFFT_F32 ? "float" : "ushort";
}

static void declare_pointer(wf_writer *out, const wf_view *view, const char *pointer,
                            bool constant) {
    if (view->by_ops)
        return;
    wf_slot_name name = wf_name_slot(view->slot);
    const char *buffer = name.text, *type = scalar_type(view->storage);
    const char *qualifier = constant ? "GLOBAL const" : "GLOBAL";
    wf_line(out, "%s %s *const %s = (%s %s *)(%s + %s_offset);", qualifier, type, pointer,
            qualifier, type, buffer, buffer);
    if (view->format == WF_SPLIT)
        wf_line(out, "%s %s *const %s_imag = (%s %s *)(%s_imag + %s_imag_offset);", qualifier, type,
                pointer, qualifier, type, buffer, buffer);
    if (view->format != WF_INTERLEAVED)
        return;
    wf_line(out, "%s %s2 *const %s_pairs = (%s %s2 *)%s;", qualifier, type, pointer, qualifier,
            type, pointer);
    if (wf_may_be_misaligned(view))
        wf_line(out, "const bool %s_is_aligned = (size_t)%s %% sizeof(%s2) == 0;", pointer, pointer,
                type);
}

void wf_emit_pointers(wf_emitter *emitter) {
    declare_pointer(emitter->out, &emitter->kernel->pass.source, "from", true);
    declare_pointer(emitter->out, &emitter->kernel->pass.destination, "to", false);
}

/* The cache is kept for data that another pass will read. But a line that several accesses share
 * must stay until the last of them. */
static const char *access_macro(const wf_schedule *kernel, bool storing) {
    bool once = kernel->whole_rows[storing ? WF_STORING : WF_LOADING];
    if (storing && kernel->streams)
        return "STORE_ONCE";
    if (storing)
        return once && kernel->follows && !kernel->leads ? "STORE_ONCE" : "STORE";
    if (kernel->follows)
        return "LOAD_FRESH";
    if (!once && kernel->loads_runs)
        return "LOAD_ROW";
    return once && kernel->leads ? "LOAD_ONCE" : "LOAD";
}

static access declare_access(wf_emitter *emitter, bool storing) {
    const wf_pass *pass = &emitter->kernel->pass;
    const wf_view *view = storing ? &pass->destination : &pass->source;
    access through = {.view = view, .pointer = storing ? "to" : "from", .storing = storing};
    through.macro = access_macro(emitter->kernel, storing);
    int64_t fold_reach = 2 * wf_abs(view->fold.stride) * view->fold.length;
    through.offset = wf_declare_index(emitter, &view->offset, fold_reach);
    for (int i = 0; i < view->window_count; i++)
        through.windows[i] = wf_declare_index(emitter, &view->windows[i].index, 0);
    if (view->fold.length)
        through.fold = wf_declare_fold(
            emitter, &view->fold, fold_reach + wf_abs(through.offset.low) + through.offset.high);
    return through;
}

static place locate(const wf_emitter *emitter, const access *through, int element) {
    const wf_view *view = through->view;
    place at = {.present.never = !wf_element_exists(emitter, element)};
    wf_require_in_windows(emitter, view, through->windows, element, &at.present);
    int64_t constant = wf_element_index(emitter, &view->offset, element);
    const char *base = through->offset.name;
    if (view->fold.length == 0) {
        (void)snprintf(at.offset, sizeof at.offset, "%s + %" PRId64, base, constant);
        return at;
    }
    wf_print_folded(emitter, &through->fold, element, base, constant, view->fold.stride, at.offset);
    if (through->storing)
        wf_require_stored(emitter, &through->fold, element, &at.present);
    return at;
}

/* Writes the copy of one element between memory and `variable`, a pair of stored scalars. */
static void write_copy(wf_writer *out, const access *through, const place *at, const char *variable,
                       bool by_pairs) {
    char memory[2][224];
    wf_format format = through->view->format;
    const char *pointer = through->pointer, *offset = at->offset;
    if (format == WF_INTERLEAVED && !by_pairs) {
        (void)snprintf(memory[0], sizeof memory[0], "%s[2 * (%s)]", pointer, offset);
        (void)snprintf(memory[1], sizeof memory[1], "%s[2 * (%s) + 1]", pointer, offset);
    } else {
        (void)snprintf(memory[0], sizeof memory[0], "%s%s[%s]", pointer, by_pairs ? "_pairs" : "",
                       offset);
        (void)snprintf(memory[1], sizeof memory[1], "%s_imag[%s]", pointer, offset);
    }
    if (at->present.text[0])
        wf_write(out, "if (%s) ", at->present.text);
    for (int part = 0; part < (by_pairs || format == WF_REAL ? 1 : 2); part++) {
        const char *field = by_pairs ? "" : part == 0 ? ".x" : ".y";
        wf_write(out, "%s", part ? ", " : "");
        if (through->storing)
            wf_write(out, "%s(%s, %s%s)", through->macro, memory[part], variable, field);
        else
            wf_write(out, "%s%s = %s(%s)", variable, field, through->macro, memory[part]);
    }
    wf_line(out, ";");
}

void wf_declare_loaded(wf_emitter *emitter, int turns, bool cleared) {
    wf_writer *out = emitter->out;
    int count = emitter->element_count;
    wf_line(out, "%s2 loaded[%d][%d];", scalar_type(emitter->kernel->pass.source.storage), turns,
            count);
    if (!cleared)
        return;
    wf_line(out, "#pragma unroll");
    wf_line(out, "for (int i = 0; i < %d; i++)", turns * count);
    wf_line(out, "    loaded[i / %d][i %% %d].x = loaded[i / %d][i %% %d].y = 0;", count, count,
            count, count);
}

void wf_emit_global_loads(wf_emitter *emitter, bool by_pairs) {
    access through = declare_access(emitter, false);
    for (int element = 0; element < emitter->element_count; element++) {
        place at = locate(emitter, &through, element);
        emitter->is_zero[element] = at.present.never;
        if (at.present.never)
            continue;
        char variable[32];
        (void)snprintf(variable, sizeof variable, "loaded[turn][%d]", element);
        if (at.present.text[0])
            wf_line(emitter->out, "%s.x = %s.y = 0;", variable, variable);
        write_copy(emitter->out, &through, &at, variable, by_pairs);
    }
}

void wf_take_loaded(wf_emitter *emitter) {
    const wf_view *view = &emitter->kernel->pass.source;
    const char *widen = view->storage == emitter->kernel->pass.precision ? "" : "widen";
    for (int element = 0; element < emitter->element_count; element++) {
        wf_complex *value = &emitter->values[element];
        *value = (wf_complex){0, 0};
        if (view->by_ops || emitter->is_zero[element])
            continue;
        value->re = wf_expr_text(&emitter->graph, "%s(loaded[turn][%d].x)", widen, element);
        if (view->format != WF_REAL)
            value->im = wf_expr_text(&emitter->graph, "%s(loaded[turn][%d].y)", widen, element);
    }
}

/* The elements from `first` up to `end` in the order of their results. */
static void write_stores(wf_emitter *emitter, const access *through, int first, int end,
                         bool by_pairs) {
    for (int i = first; i < end; i++) {
        int element = wf_element_in_order(emitter, i);
        place at = locate(emitter, through, element);
        char variable[32];
        (void)snprintf(variable, sizeof variable, "result[%d]", element);
        if (!at.present.never)
            write_copy(emitter->out, through, &at, variable, by_pairs);
    }
}

static void write_result(wf_emitter *emitter, const wf_view *view, int element) {
    const char *narrow = view->storage == emitter->kernel->pass.precision ? "" : "narrow";
    wf_complex value = emitter->values[element];
    wf_expr_name re = wf_expr_emit(&emitter->graph, emitter->out, value.re);
    wf_expr_name im =
        wf_expr_emit(&emitter->graph, emitter->out, view->format == WF_REAL ? 0 : value.im);
    wf_line(emitter->out, "result[%d].x = %s(%s), result[%d].y = %s(%s);", element, narrow, re.text,
            element, narrow, im.text);
}

void wf_emit_global_stores(wf_emitter *emitter) {
    wf_writer *out = emitter->out;
    const wf_view *view = &emitter->kernel->pass.destination;
    if (view->by_ops)
        return;
    access through = declare_access(emitter, true);
    wf_line(out, "%s2 result[%d];", scalar_type(view->storage), emitter->element_count);
    /* A prime's results would fill the registers if all waited for one branch. */
    int group = wf_results_come_in_pairs(emitter) ? 4 : emitter->element_count;
    for (int first = 0; first < emitter->element_count; first += group) {
        int end = (int)wf_min(first + group, emitter->element_count);
        for (int i = first; i < end; i++)
            if (!locate(emitter, &through, wf_element_in_order(emitter, i)).present.never)
                write_result(emitter, view, wf_element_in_order(emitter, i));
        if (!wf_may_be_misaligned(view)) {
            write_stores(emitter, &through, first, end, view->format == WF_INTERLEAVED);
            continue;
        }
        wf_open(out, "if (to_is_aligned)");
        write_stores(emitter, &through, first, end, true);
        wf_else(out);
        write_stores(emitter, &through, first, end, false);
        wf_close(out);
    }
}
