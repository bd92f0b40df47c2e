/* Evaluates the printed butterflies in long double, and compares them with the direct sum. */
#include "codegen/butterfly.h"
#include "plan/interpreter.h"
#include "plan/pass.h"
#include "plan/testing.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 64, MOST_VARIABLES = 1 << 16 };

typedef long double complex value;

static long double variables[MOST_VARIABLES];

/* Reads a variable such as "-t7", a number, or REAL(number), and moves `text` past it. */
static long double read_operand(char **text) {
    if (**text == '-') {
        ++*text;
        return -read_operand(text);
    }
    if (**text == 't')
        return variables[strtol(*text + 1, text, 10)];
    if (strncmp(*text, "REAL(", strlen("REAL(")) != 0)
        return strtold(*text, text);
    long double number = strtold(*text + strlen("REAL("), text);
    ++*text;
    return number;
}

/* Runs lines such as "const real t7 = t3 + t5;". */
static void run_lines(char *text) {
    for (; *text; text += strlen(";\n")) {
        long target = strtol(text + strlen("const real t"), &text, 10);
        assert_in_range(target, 1, MOST_VARIABLES - 1);
        text += strlen(" = ");
        long double result = read_operand(&text);
        if (*text == ' ') {
            char symbol = text[1];
            text += strlen(" + ");
            long double other = read_operand(&text);
            result = symbol == '*' ? result * other : result + (symbol == '+' ? other : -other);
        }
        assert_int_equal(*text, ';');
        variables[target] = result;
    }
}

static long double evaluate(wf_graph *graph, wf_expr expression) {
    wf_writer lines = {0};
    wf_expr_name name = wf_expr_emit(graph, &lines, expression);
    assert_false(lines.failed);
    if (lines.text)
        run_lines(lines.text);
    free(lines.text);
    char *text = name.text;
    return read_operand(&text);
}

/* All different, since equal texts would share a node. */
static int input_scalar(int j, int part) {
    return (2 * j + part + 1) * 7919 % 2003 - 1001;
}

/* Input j of the whole DFT that a butterfly of this kind stands for. */
static value whole_input(wf_step_kind kind, int n, int j) {
    bool to_real = kind == WF_DFT_TO_REAL;
    if (to_real && 2 * j > n)
        return conjl(whole_input(kind, n, n - j));
    bool is_real = kind == WF_DFT_FROM_REAL || (to_real && (j == 0 || 2 * j == n));
    return (long double)input_scalar(j, 0) + I * (long double)(is_real ? 0 : input_scalar(j, 1));
}

static void check_butterfly(wf_step_kind kind, int n, int sign) {
    wf_graph graph = {0};
    wf_complex values[WF_MAX_BUTTERFLY] = {{0}};
    for (int j = 0; j < (kind == WF_DFT_TO_REAL ? n / 2 + 1 : n); j++) {
        values[j].re = wf_expr_text(&graph, "%d", input_scalar(j, 0));
        if (kind != WF_DFT_FROM_REAL)
            values[j].im = wf_expr_text(&graph, "%d", input_scalar(j, 1));
    }
    if (kind == WF_DFT_TO_REAL)
        wf_butterfly_to_real(&graph, n, sign, values);
    else
        wf_butterfly(&graph, n, sign, values);

    for (int k = 0; k < (kind == WF_DFT_FROM_REAL ? n / 2 + 1 : n); k++) {
        value error = evaluate(&graph, values[k].re);
        if (kind != WF_DFT_TO_REAL)
            error += I * evaluate(&graph, values[k].im);
        for (int j = 0; j < n; j++)
            error -= whole_input(kind, n, j) * unit_root((int64_t)sign * j * k, n);
        /* A few roundings of each term, so a constant with only a double's digits fails. */
        if (!(cabsl(error) <= 16 * LDBL_EPSILON * 1000 * n))
            fail_msg("length %d, sign %d: result %d is off by %Lg", n, sign, k, cabsl(error));
    }
    wf_graph_free(&graph);
}

static void check_every_length(wf_step_kind kind) {
    for (int n = 2; n <= LONGEST; n++) {
        check_butterfly(kind, n, -1);
        check_butterfly(kind, n, 1);
    }
}

static void complex_butterflies(void **state) {
    (void)state;
    check_every_length(WF_DFT);
}

static void butterflies_from_real(void **state) {
    (void)state;
    check_every_length(WF_DFT_FROM_REAL);
}

static void butterflies_to_real(void **state) {
    (void)state;
    check_every_length(WF_DFT_TO_REAL);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(complex_butterflies),
                                       cmocka_unit_test(butterflies_from_real),
                                       cmocka_unit_test(butterflies_to_real)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
