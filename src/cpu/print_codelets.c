/* Runs at build time and prints the codelets: a loop over butterflies for each form and radix.
 * The text suits every instruction set and precision, since kernels/codelet.h does the rest.
 *
 * Usage: print_codelets PART FILE. Part 0 is the table of kernels; the others hold the codelets. */
#include "codegen/butterfly.h"
#include "cpu/sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum input_kind {
    PLAIN,
    TWIDDLED,
    TURNED,
    UNFOLDED,
    REAL_VALUES,
    HALF_SPECTRUM
} input_kind;

typedef struct form {
    const char *name;
    int part; /* more parts compile side by side, but each pays for its headers */
    input_kind input;
    const char *load, *store;
    bool folds, amplifies;
} form;

static const form FORMS[WF_FORM_COUNT] = {
    [WF_FIRST] = {"first", 1, PLAIN, "load_cell", "store_cell"},
    [WF_FIRST_FROM_MEMORY] = {"first_from_memory", 1, PLAIN, "load_pairs", "store_cell"},
    [WF_NEXT] = {"next", 1, TWIDDLED, "load_cell", "store_cell"},
    [WF_NEXT_TO_MEMORY] = {"next_to_memory", 2, TWIDDLED, "load_cell", "store_pairs",
                           .amplifies = true},
    [WF_TURN_TO_MEMORY] = {"turn_to_memory", 2, TURNED, NULL, "store_pairs", .amplifies = true},
    [WF_FIRST_REAL] = {"first_real", 3, REAL_VALUES, "load_vector", "store_cell"},
    [WF_FIRST_REAL_FROM_MEMORY] = {"first_real_from_memory", 3, REAL_VALUES, "load_reals",
                                   "store_cell"},
    [WF_TURN_FOLD_TO_MEMORY] = {"turn_fold_to_memory", 3, TURNED, NULL, "store_pairs",
                                .folds = true, .amplifies = true},
    [WF_FOLD] = {"fold", 4, TWIDDLED, "load_cell", "store_cell", .folds = true},
    [WF_UNFOLD] = {"unfold", 4, UNFOLDED, "load_cell", "store_cell"},
    [WF_LAST_REAL] = {"last_real", 4, HALF_SPECTRUM, "load_cell", "store_vector"},
    [WF_LAST_REAL_TO_MEMORY] = {"last_real_to_memory", 4, HALF_SPECTRUM, "load_cell",
                                "store_reals"},
};

typedef struct codelet {
    const form *form;
    int radix;
    wf_graph graph;
    wf_writer *out;
} codelet;

static bool is_upper(const codelet *code, int i) {
    return 2 * i >= code->radix;
}

static wf_complex input_value(codelet *code, int i) {
    wf_graph *graph = &code->graph;
    const form *kind = code->form;
    if (kind->input == REAL_VALUES)
        return (wf_complex){wf_expr_text(graph, "%s(input(&at, %d))", kind->load, i), 0};
    if (kind->input == UNFOLDED && is_upper(code, i))
        return wf_conjugate(
            wf_complex_text(graph, "load_cell(mirrored_input(&at, %d))", code->radix - i));

    char value[64];
    if (kind->input == TURNED)
        snprintf(value, sizeof value, "turned[%d]", i);
    else
        snprintf(value, sizeof value, "%s(input(&at, %d))", kind->load, i);
    if (i == 0)
        return wf_complex_text(graph, kind->amplifies ? "amplified(&at, %s)" : "%s", value);
    if (kind->input == TURNED)
        return wf_complex_text(graph, "twiddled_by_lane(&at, %d, %s)", i, value);
    if (kind->input == TWIDDLED)
        return wf_complex_text(graph, "twiddled(&at, %d, %s)", i, value);
    return wf_complex_text(graph, "%s", value);
}

static void print_store(codelet *code, int i, wf_complex value) {
    const form *kind = code->form;
    bool mirrored = kind->folds && is_upper(code, i);
    wf_expr_name re = wf_expr_emit(&code->graph, code->out, value.re);
    wf_expr_name im = wf_expr_emit(&code->graph, code->out, mirrored ? -value.im : value.im);
    char cell[64];
    snprintf(cell, sizeof cell, "(real2){%s, %s}", re.text, im.text);
    if (mirrored)
        wf_line(code->out, "%s(mirrored_output(&at, %d), %s(%s));", kind->store, code->radix - i,
                kind->input == TURNED ? "reverse_lanes" : "", cell);
    else if (kind->input == UNFOLDED && i > 0)
        wf_line(code->out, "store_cell(output(&at, %d), twiddled(&at, %d, %s));", i, i, cell);
    else
        wf_line(code->out, "%s(output(&at, %d), %s);", kind->store, i,
                kind->input == HALF_SPECTRUM ? re.text : cell);
}

/* Prints the arithmetic in the order in which the recursion made it, which finishes one small
 * butterfly before it starts the next and so keeps few values alive. Each load is printed at its
 * first use, and each store as soon as its value exists. */
static void print_butterfly(codelet *code) {
    wf_graph *graph = &code->graph;
    input_kind input = code->form->input;
    int radix = code->radix;
    wf_complex values[WF_CPU_MAX_RADIX];
    for (int i = 0; i < (input == HALF_SPECTRUM ? radix / 2 + 1 : radix); i++)
        values[i] = input_value(code, i);
    int first_node = graph->count;
    if (input == HALF_SPECTRUM)
        wf_butterfly_to_real(graph, radix, +1, values);
    else
        wf_butterfly(graph, radix, input == UNFOLDED ? +1 : -1, values);

    for (wf_expr node = first_node; node < graph->count; node++) {
        wf_expr_emit(graph, code->out, node);
        for (int i = 0; i < (input == REAL_VALUES ? radix / 2 + 1 : radix); i++) {
            int re = abs(values[i].re), im = abs(values[i].im);
            if (node == (re > im ? re : im))
                print_store(code, i, values[i]);
        }
    }
}

static void print_codelet(wf_writer *out, const form *kind, int radix) {
    codelet code = {.form = kind, .radix = radix, .out = out};
    wf_open(out, "static void %s_%d(const wf_sweep *sweep, const wf_block *block)", kind->name,
            radix);
    wf_line(out, "const cursor origin = origin_of(sweep, block);");
    wf_line(out,
            "const wf_site *site = sweep->stage.sites, *end = site + sweep->stage.site_count;");
    wf_open(out, "for (; site != end; site++)");
    wf_line(out, "prefetch(sweep, block, site);");
    wf_line(out, "const cursor at = move_to(origin, site);");
    if (kind->input == TURNED) {
        wf_line(out, "real2 turned[%d];", radix);
        wf_line(out, "turn_rows(&at, %d, turned);", radix);
    }
    print_butterfly(&code);
    wf_close(out);
    wf_close(out);
    wf_graph_free(&code.graph);
}

static void print_form(wf_writer *out, const form *kind) {
    for (int radix = 2; radix <= WF_CPU_MAX_RADIX; radix++)
        if (wf_has_codelets(radix))
            print_codelet(out, kind, radix);
    wf_line(out, "wf_kernel *const WF_FOR_TARGET(wf_%s)[WF_CPU_MAX_RADIX + 1] = {", kind->name);
    for (int radix = 2; radix <= WF_CPU_MAX_RADIX; radix++)
        if (wf_has_codelets(radix))
            wf_line(out, "    [%d] = %s_%d,", radix, kind->name, radix);
    wf_line(out, "};");
}

static void print_kernel_table(wf_writer *out) {
    static const char *const others[] = {"load",     "store",  "turn", "twiddle",
                                         "multiply", "mirror", "scale"};
    wf_line(out, "#include \"cpu/kernels/kernels.h\"");
    for (int i = 0; i < WF_FORM_COUNT; i++)
        wf_line(out, "extern wf_kernel *const WF_FOR_TARGET(wf_%s)[];", FORMS[i].name);
    wf_line(out, "static const int slots[] = {EACH_LANE(SLOT_OF)};");
    wf_line(out, "const wf_kernels WF_FOR_TARGET(wf_kernels) = {");
    wf_line(out, "    .lanes = LANES, .vector_bytes = sizeof(real), .slots = slots,");
    for (int i = 0; i < WF_FORM_COUNT; i++)
        wf_line(out, "    .codelets[%d] = WF_FOR_TARGET(wf_%s),", i, FORMS[i].name);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        wf_line(out, "    .%s = WF_FOR_TARGET(wf_%s),", others[i], others[i]);
    wf_line(out, "};");
}

static void print_part(wf_writer *out, long part) {
    wf_line(out, "/* Printed by print_codelets. */");
    if (part == 0) {
        print_kernel_table(out);
        return;
    }
    wf_line(out, "#include \"cpu/kernels/codelet.h\"");
    wf_line(out, "#pragma GCC diagnostic ignored \"-Wunused-variable\"");
    for (int i = 0; i < WF_FORM_COUNT; i++)
        if (FORMS[i].part == part)
            print_form(out, &FORMS[i]);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: print_codelets PART FILE\n", stderr);
        return EXIT_FAILURE;
    }
    wf_writer out = {0};
    print_part(&out, strtol(argv[1], NULL, 10));
    FILE *file = out.failed ? NULL : fopen(argv[2], "w");
    bool written = file && fputs(out.text, file) >= 0;
    written = file && fclose(file) == 0 && written;
    if (!written)
        perror(argv[2]);
    free(out.text);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
