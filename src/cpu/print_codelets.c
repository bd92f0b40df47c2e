/* Runs at build time and prints the codelets: a loop over butterflies for each form and radix.
 * The text suits every instruction set and precision, since kernels/codelet.h does the rest.
 *
 * Usage: print_codelets PART FILE. Part 0 is the table of kernels; the others hold the codelets. */
#include "codegen/butterfly.h"
#include "cpu/sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum transform_kind {
    FORWARD,
    BACKWARD,
    FROM_REAL,
    TO_REAL,
    THERE_AND_BACK
} transform_kind;

/* In each pattern, # stands for a value's number, ~ for the radix less that number, @ for the radix
 * and $ for the value. A pattern that is left out falls back on the plain one. */
typedef struct access {
    const char *plain;
    const char *first;  /* for value 0 */
    const char *middle; /* around the others, for value radix/2 */
    const char *upper;  /* for the values from half the radix on, which are conjugated */
    const char *all;    /* a statement that moves all values, through the array `values` */
} access;

typedef struct form {
    const char *name;
    int part; /* more parts compile side by side, but each pays for its headers */
    transform_kind transform;
    const access *load, *store;
} form;

static const access FROM_CELLS = {.plain = "load_cell(input(&at, #))"};
static const access FROM_PAIRS = {.plain = "load_pairs(input(&at, #))"};
static const access FROM_SCALED_PAIRS = {.plain = "amplified(&at, load_pairs(input(&at, #)))"};
static const access FROM_LINES = {.plain =
                                      "POINT_FILLS_CHUNK ? load_point(&at, #, values) : values[#]",
                                  .all = "if (!POINT_FILLS_CHUNK) load_lines(&at, @, values);"};
static const access FROM_VECTORS = {.plain = "load_vector(input(&at, #))"};
static const access FROM_REALS = {.plain = "load_reals(input(&at, #))"};
static const access FROM_TWIDDLED = {.plain = "twiddled(&at, #, load_cell(input(&at, #)))",
                                     .first = "load_cell(at.from)"};
static const access FROM_SCALED = {.plain = "twiddled(&at, #, load_cell(input(&at, #)))",
                                   .first = "amplified(&at, load_cell(at.from))"};
static const access FROM_TURNED = {.plain = "twiddled_by_lane(&at, #, values[#])",
                                   .first = "amplified(&at, values[0])",
                                   .all = "load_turned_rows(&at, @, values);"};
static const access FROM_UNSCALED_TURNED = {.plain = "twiddled_by_lane(&at, #, values[#])",
                                            .first = "values[0]",
                                            .all = "load_turned_rows(&at, @, values);"};
static const access FROM_FOLDED = {.plain = "load_cell(input(&at, #))",
                                   .upper = "load_cell(mirrored_input(&at, ~))"};
static const access FROM_FOLDED_PAIRS = {.plain = "load_pairs(input(&at, #))",
                                         .first = "masked(&at, 0, @, load_pairs(at.from))",
                                         .middle = "masked(&at, #, @, $)",
                                         .upper =
                                             "reverse_lanes(load_pairs(mirrored_input(&at, ~)))"};

static const access TO_CELLS = {.plain = "store_cell(output(&at, #), $);"};
static const access TO_PAIRS = {.plain = "store_pairs(output(&at, #), $);"};
static const access TO_LINES = {
    .plain = "values[#] = $; if (POINT_FILLS_CHUNK) store_points(&at, #, values);",
    .all = "if (!POINT_FILLS_CHUNK) store_lines(&at, @, values);"};
static const access TO_VECTORS = {.plain = "store_vector(output(&at, #), $);"};
static const access TO_REALS = {.plain = "store_reals(output(&at, #), $);"};
static const access TO_TWIDDLED = {.plain = "store_cell(output(&at, #), twiddled(&at, #, $));",
                                   .first = "store_cell(at.to, $);"};
static const access TO_TURNED = {.plain = "values[#] = twiddled_by_lane(&at, #, $);",
                                 .first = "values[0] = amplified(&at, $);",
                                 .all = "store_turned_rows(&at, @, values);"};
static const access TO_TURNED_BACK = {.plain = "values[#] = untwiddled_by_lane(&at, #, $);",
                                      .first = "values[0] = $;",
                                      .all = "store_turned_rows(&at, @, values);"};
static const access TO_FOLDED = {.plain = "store_cell(output(&at, #), $);",
                                 .upper = "store_cell(mirrored_output(&at, ~), $);"};
static const access TO_FOLDED_PAIRS = {
    .plain = "store_pairs(output(&at, #), $);",
    .upper = "store_pairs(mirrored_output(&at, ~), reverse_lanes($));"};

static const form FORMS[WF_FORM_COUNT] = {
    [WF_FIRST] = {"first", 1, FORWARD, &FROM_CELLS, &TO_CELLS},
    [WF_FIRST_FROM_MEMORY] = {"first_from_memory", 1, FORWARD, &FROM_PAIRS, &TO_CELLS},
    [WF_NEXT] = {"next", 1, FORWARD, &FROM_TWIDDLED, &TO_CELLS},
    [WF_NEXT_TO_MEMORY] = {"next_to_memory", 1, FORWARD, &FROM_SCALED, &TO_PAIRS},
    [WF_TURN_TO_MEMORY] = {"turn_to_memory", 2, FORWARD, &FROM_TURNED, &TO_PAIRS},
    [WF_WHOLE] = {"whole", 2, FORWARD, &FROM_SCALED_PAIRS, &TO_PAIRS},
    [WF_WHOLE_ROWS] = {"whole_rows", 2, FORWARD, &FROM_LINES, &TO_LINES},
    [WF_CONVOLVE] = {"convolve", 5, THERE_AND_BACK, &FROM_UNSCALED_TURNED, &TO_TURNED_BACK},
    [WF_FIRST_REAL] = {"first_real", 3, FROM_REAL, &FROM_VECTORS, &TO_CELLS},
    [WF_FIRST_REAL_FROM_MEMORY] = {"first_real_from_memory", 3, FROM_REAL, &FROM_REALS, &TO_CELLS},
    [WF_FOLD] = {"fold", 3, FORWARD, &FROM_TWIDDLED, &TO_FOLDED},
    [WF_TURN_FOLD_TO_MEMORY] = {"turn_fold_to_memory", 3, FORWARD, &FROM_TURNED, &TO_FOLDED_PAIRS},
    [WF_UNFOLD] = {"unfold", 4, BACKWARD, &FROM_FOLDED, &TO_TWIDDLED},
    [WF_UNFOLD_TURN_FROM_MEMORY] = {"unfold_turn_from_memory", 4, BACKWARD, &FROM_FOLDED_PAIRS,
                                    &TO_TURNED},
    [WF_LAST_REAL] = {"last_real", 4, TO_REAL, &FROM_CELLS, &TO_VECTORS},
    [WF_LAST_REAL_TO_MEMORY] = {"last_real_to_memory", 4, TO_REAL, &FROM_CELLS, &TO_REALS},
};

typedef struct codelet {
    const form *form;
    int radix;
    wf_graph graph;
    wf_writer *out;
} codelet;

typedef struct text {
    char characters[256];
} text;

static text fill_in(const codelet *code, const char *pattern, int i, const char *value) {
    text result = {""};
    for (; *pattern; pattern++) {
        size_t used = strlen(result.characters), room = sizeof result.characters - used;
        if (*pattern == '$')
            snprintf(result.characters + used, room, "%s", value);
        else if (*pattern == '#' || *pattern == '~' || *pattern == '@')
            snprintf(result.characters + used, room, "%d",
                     *pattern == '#' ? i : code->radix - (*pattern == '~' ? i : 0));
        else
            snprintf(result.characters + used, room, "%c", *pattern);
    }
    return result;
}

static bool is_mirrored(const codelet *code, const access *way, int i) {
    return way->upper && 2 * i >= code->radix;
}

static text access_text(const codelet *code, const access *way, int i, const char *value) {
    const char *pattern = i == 0 && way->first ? way->first : way->plain;
    text result = fill_in(code, is_mirrored(code, way, i) ? way->upper : pattern, i, value);
    return i == code->radix / 2 && way->middle ? fill_in(code, way->middle, i, result.characters)
                                               : result;
}

static wf_complex input_value(codelet *code, int i) {
    text load = access_text(code, code->form->load, i, "");
    if (code->form->transform == FROM_REAL)
        return (wf_complex){wf_expr_text(&code->graph, "%s", load.characters), 0};
    wf_complex value = wf_complex_text(&code->graph, "%s", load.characters);
    return is_mirrored(code, code->form->load, i) ? wf_conjugate(value) : value;
}

static void print_store(codelet *code, int i, wf_complex value) {
    if (is_mirrored(code, code->form->store, i))
        value = wf_conjugate(value);
    wf_expr_name re = wf_expr_emit(&code->graph, code->out, value.re);
    wf_expr_name im = wf_expr_emit(&code->graph, code->out, value.im);
    char cell[64];
    snprintf(cell, sizeof cell, "(real2){%s, %s}", re.text, im.text);
    const char *stored = code->form->transform == TO_REAL ? re.text : cell;
    wf_line(code->out, "%s", access_text(code, code->form->store, i, stored).characters);
}

static void print_move_of_all(codelet *code, const access *way) {
    if (way->all)
        wf_line(code->out, "%s", fill_in(code, way->all, 0, "").characters);
}

static void multiply_and_return(codelet *code, wf_complex *values) {
    for (int i = 0; i < code->radix; i++)
        values[i] =
            wf_complex_multiply(&code->graph, values[i],
                                wf_complex_text(&code->graph, "entry(&sweep->stage, &at, %d)", i));
    wf_butterfly(&code->graph, code->radix, +1, values);
}

/* Prints the arithmetic in the order in which the recursion made it, which finishes one small
 * butterfly before it starts the next and so keeps few values alive. Each load is printed at its
 * first use, and each store as soon as its value exists. */
static void print_butterfly(codelet *code) {
    wf_graph *graph = &code->graph;
    transform_kind transform = code->form->transform;
    int radix = code->radix;
    wf_complex values[WF_CPU_MAX_RADIX];
    for (int i = 0; i < (transform == TO_REAL ? radix / 2 + 1 : radix); i++)
        values[i] = input_value(code, i);
    int first_node = graph->count;
    if (transform == TO_REAL)
        wf_butterfly_to_real(graph, radix, +1, values);
    else
        wf_butterfly(graph, radix, transform == BACKWARD ? +1 : -1, values);
    if (transform == THERE_AND_BACK)
        multiply_and_return(code, values);

    for (wf_expr node = first_node; node < graph->count; node++) {
        wf_expr_emit(graph, code->out, node);
        for (int i = 0; i < (transform == FROM_REAL ? radix / 2 + 1 : radix); i++) {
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
    wf_line(out, "cursor origin = origin_of(sweep, block);");
    if (kind->transform == THERE_AND_BACK)
        wf_line(out, "origin.entries = WF_FOR_TARGET(wf_first_entry)(sweep, block);");
    wf_line(out,
            "const wf_site *site = sweep->stage.sites, *end = site + sweep->stage.site_count;");
    wf_open(out, "for (; site != end; site++)");
    wf_line(out, "prefetch(sweep, block, site);");
    wf_line(out, "const cursor at = move_to(origin, site);");
    wf_line(out, "real2 values[%d];", radix);
    print_move_of_all(&code, kind->load);
    print_butterfly(&code);
    print_move_of_all(&code, kind->store);
    wf_close(out);
    wf_close(out);
    wf_graph_free(&code.graph);
}

static void print_form(wf_writer *out, const form *kind) {
    for (int radix = 2; radix <= WF_CPU_MAX_RADIX; radix++)
        if (wf_has_codelets(radix))
            print_codelet(out, kind, radix);
    wf_line(out, "wf_sweep_kernel *const WF_FOR_TARGET(wf_%s)[WF_CPU_MAX_RADIX + 1] = {",
            kind->name);
    for (int radix = 2; radix <= WF_CPU_MAX_RADIX; radix++)
        if (wf_has_codelets(radix))
            wf_line(out, "    [%d] = %s_%d,", radix, kind->name, radix);
    wf_line(out, "};");
}

static void print_kernel_table(wf_writer *out) {
    static const char *const others[] = {"load",     "store",         "turn",        "twiddle",
                                         "multiply", "multiply_real", "mirror",      "scale",
                                         "permute",  "sum",           "permute_back"};
    wf_line(out, "#include \"cpu/kernels/kernels.h\"");
    for (int i = 0; i < WF_FORM_COUNT; i++)
        wf_line(out, "extern wf_sweep_kernel *const WF_FOR_TARGET(wf_%s)[];", FORMS[i].name);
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
