/* Straight-line real arithmetic as a graph. Equal subexpressions are shared, and zeros, ones and
 * signs are folded away, so a butterfly on real or partly zero input simplifies by itself. */
#ifndef WF_CODEGEN_EXPR_H
#define WF_CODEGEN_EXPR_H

#include "base/writer.h"

/* A node's number, negated for the node's negative. 0 is the constant zero. */
typedef int wf_expr;

typedef struct wf_complex {
    wf_expr re, im;
} wf_complex;

/* Start from {0}. Running out of memory sticks, and fails the writer that prints the graph. */
typedef struct wf_graph {
    struct wf_node *nodes;
    int *buckets;
    int count, capacity;
    wf_writer texts;
    bool failed;
} wf_graph;

void wf_graph_free(wf_graph *graph);

/* A value given as source text, such as a load. Equal texts give the same node. */
wf_expr wf_expr_text(wf_graph *graph, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The .x and .y of a value of type `real2` given as source text, which is evaluated once. */
wf_complex wf_complex_text(wf_graph *graph, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

wf_expr wf_expr_constant(wf_graph *graph, long double value);
wf_expr wf_expr_add(wf_graph *graph, wf_expr a, wf_expr b);
wf_expr wf_expr_multiply(wf_graph *graph, wf_expr a, wf_expr b);

wf_complex wf_complex_add(wf_graph *graph, wf_complex a, wf_complex b);
wf_complex wf_complex_subtract(wf_graph *graph, wf_complex a, wf_complex b);
wf_complex wf_complex_multiply(wf_graph *graph, wf_complex a, wf_complex b);
wf_complex wf_complex_scale(wf_graph *graph, wf_complex a, wf_expr factor);

static inline wf_complex wf_conjugate(wf_complex a) {
    return (wf_complex){a.re, -a.im};
}

typedef struct wf_expr_name {
    char text[16];
} wf_expr_name;

/* Writes a line such as `const real t7 = t3 + t5;` for each node that `value` needs and that has
 * not been written yet, depth first, and returns the value's name, such as "t7" or "-t7". The
 * surrounding source defines the type `real` and a macro REAL(x) that makes one from a literal.
 * Products are left for the compiler to contract into fused multiply-adds. */
wf_expr_name wf_expr_emit(wf_graph *graph, wf_writer *out, wf_expr value);

#endif
