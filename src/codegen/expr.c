/* Builds, shares and prints expression nodes. */
#include "codegen/expr.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum node_kind { TEXT, PAIR_TEXT, PART, CONSTANT, SUM, PRODUCT } node_kind;

/* Signs are pulled out as far as they go, so that a value and its negative share a node: a
 * constant is positive, and only a sum's second operand can be negative. */
typedef struct wf_node {
    node_kind kind;
    int a, b; /* operands; for a text, its place in graph->texts; for a part, its pair and 0 or 1 */
    long double value;
    int next_in_bucket;
    bool written;
} wf_node;

enum { BUCKET_COUNT = 4096, MAX_TEXT = 512 };

void wf_graph_free(wf_graph *graph) {
    free(graph->nodes);
    free(graph->buckets);
    free(graph->texts.text);
    *graph = (wf_graph){0};
}

static bool make_room(wf_graph *graph) {
    if (!graph->buckets) {
        graph->buckets = calloc(BUCKET_COUNT, sizeof *graph->buckets);
        graph->count = 1; /* number 0 stands for zero */
    }
    if (graph->count >= graph->capacity) {
        int capacity = 2 * graph->capacity + 256;
        wf_node *nodes = realloc(graph->nodes, (size_t)capacity * sizeof *nodes);
        if (nodes) {
            graph->nodes = nodes;
            graph->capacity = capacity;
        }
    }
    graph->failed |= !graph->buckets || graph->count >= graph->capacity;
    return !graph->failed;
}

static unsigned bucket_of(const wf_node *node, const char *text) {
    uint32_t hash = (uint32_t)node->kind + 31U * (uint32_t)node->a + 8191U * (uint32_t)node->b;
    for (; text && *text; text++)
        hash = 33U * hash + (unsigned char)*text;
    return hash % BUCKET_COUNT;
}

static bool is_same(const wf_graph *graph, const wf_node *old, const wf_node *node,
                    const char *text) {
    if (old->kind != node->kind)
        return false;
    if (text)
        return strcmp(graph->texts.text + old->a, text) == 0;
    return old->a == node->a && old->b == node->b && old->value == node->value;
}

/* Finds the node, or adds it. */
static wf_expr intern(wf_graph *graph, wf_node node, const char *text) {
    if (!make_room(graph))
        return 0;
    int *bucket = &graph->buckets[bucket_of(&node, text)];
    for (int i = *bucket; i != 0; i = graph->nodes[i].next_in_bucket)
        if (is_same(graph, &graph->nodes[i], &node, text))
            return i;
    if (text) {
        node.a = (int)graph->texts.length;
        wf_write(&graph->texts, "%s%c", text, '\0');
        graph->failed = graph->texts.failed;
        if (graph->failed)
            return 0;
    }
    node.next_in_bucket = *bucket;
    *bucket = graph->count;
    graph->nodes[graph->count] = node;
    return graph->count++;
}

__attribute__((format(printf, 3, 0))) static wf_expr
intern_text(wf_graph *graph, node_kind kind, const char *format, va_list arguments) {
    char text[MAX_TEXT];
    graph->failed |= vsnprintf(text, sizeof text, format, arguments) >= MAX_TEXT;
    return intern(graph, (wf_node){.kind = kind}, text);
}

wf_expr wf_expr_text(wf_graph *graph, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    wf_expr value = intern_text(graph, TEXT, format, arguments);
    va_end(arguments);
    return value;
}

wf_complex wf_complex_text(wf_graph *graph, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    wf_expr pair = intern_text(graph, PAIR_TEXT, format, arguments);
    va_end(arguments);
    wf_expr re = intern(graph, (wf_node){.kind = PART, .a = pair, .b = 0}, NULL);
    wf_expr im = intern(graph, (wf_node){.kind = PART, .a = pair, .b = 1}, NULL);
    return (wf_complex){re, im};
}

wf_expr wf_expr_constant(wf_graph *graph, long double value) {
    if (value == 0)
        return 0;
    if (value < 0)
        return -wf_expr_constant(graph, -value);
    return intern(graph, (wf_node){.kind = CONSTANT, .value = value}, NULL);
}

wf_expr wf_expr_add(wf_graph *graph, wf_expr a, wf_expr b) {
    if (a == 0 || b == 0 || a == -b)
        return a + b;
    if (abs(a) > abs(b))
        return wf_expr_add(graph, b, a);
    if (a < 0)
        return -wf_expr_add(graph, -a, -b);
    return intern(graph, (wf_node){.kind = SUM, .a = a, .b = b}, NULL);
}

static bool is_constant(const wf_graph *graph, wf_expr value) {
    return graph->nodes[value].kind == CONSTANT;
}

wf_expr wf_expr_multiply(wf_graph *graph, wf_expr a, wf_expr b) {
    if (a == 0 || b == 0)
        return 0;
    if (a < 0)
        return -wf_expr_multiply(graph, -a, b);
    if (b < 0)
        return -wf_expr_multiply(graph, a, -b);

    /* A constant goes first, where the next multiplication can absorb it. */
    bool swap = is_constant(graph, a) == is_constant(graph, b) ? a > b : is_constant(graph, b);
    if (swap)
        return wf_expr_multiply(graph, b, a);
    if (is_constant(graph, a)) {
        long double factor = graph->nodes[a].value;
        wf_node other = graph->nodes[b];
        if (factor == 1)
            return b;
        if (other.kind == CONSTANT)
            return wf_expr_constant(graph, factor * other.value);
        if (other.kind == PRODUCT && is_constant(graph, other.a))
            return wf_expr_multiply(graph, wf_expr_multiply(graph, a, other.a), other.b);
    }
    return intern(graph, (wf_node){.kind = PRODUCT, .a = a, .b = b}, NULL);
}

wf_complex wf_complex_add(wf_graph *graph, wf_complex a, wf_complex b) {
    wf_expr re = wf_expr_add(graph, a.re, b.re);
    wf_expr im = wf_expr_add(graph, a.im, b.im);
    return (wf_complex){re, im};
}

wf_complex wf_complex_subtract(wf_graph *graph, wf_complex a, wf_complex b) {
    return wf_complex_add(graph, a, (wf_complex){-b.re, -b.im});
}

wf_complex wf_complex_scale(wf_graph *graph, wf_complex a, wf_expr factor) {
    wf_expr re = wf_expr_multiply(graph, factor, a.re);
    wf_expr im = wf_expr_multiply(graph, factor, a.im);
    return (wf_complex){re, im};
}

wf_complex wf_complex_multiply(wf_graph *graph, wf_complex a, wf_complex b) {
    wf_complex by_real = wf_complex_scale(graph, a, b.re);
    wf_complex by_imaginary = wf_complex_scale(graph, (wf_complex){-a.im, a.re}, b.im);
    return wf_complex_add(graph, by_real, by_imaginary);
}

static void write_node(wf_graph *graph, wf_writer *out, int number) {
    wf_node *node = &graph->nodes[number];
    if (node->written)
        return;
    node->written = true;
    switch (node->kind) {
    case TEXT:
        wf_line(out, "const real t%d = %s;", number, graph->texts.text + node->a);
        break;
    case PAIR_TEXT:
        wf_line(out, "const real2 t%d = %s;", number, graph->texts.text + node->a);
        break;
    case PART:
        write_node(graph, out, node->a);
        break;
    case CONSTANT:
        wf_write(out, "const real t%d = REAL(", number);
        wf_write_real(out, node->value);
        wf_line(out, ");");
        break;
    case SUM:
    case PRODUCT: {
        wf_expr_name a = wf_expr_emit(graph, out, node->a);
        wf_expr_name b = wf_expr_emit(graph, out, abs(node->b));
        const char *symbol = node->kind == PRODUCT ? "*" : node->b < 0 ? "-" : "+";
        wf_line(out, "const real t%d = %s %s %s;", number, a.text, symbol, b.text);
        break;
    }
    }
}

wf_expr_name wf_expr_emit(wf_graph *graph, wf_writer *out, wf_expr value) {
    wf_expr_name name = {"REAL(0.0)"};
    out->failed |= graph->failed;
    if (value == 0 || graph->failed)
        return name;
    write_node(graph, out, abs(value));
    const wf_node *node = &graph->nodes[abs(value)];
    const char *sign = value < 0 ? "-" : "";
    if (node->kind == PART)
        (void)snprintf(name.text, sizeof name.text, "%st%d.%c", sign, node->a, "xy"[node->b]);
    else
        (void)snprintf(name.text, sizeof name.text, "%st%d", sign, abs(value));
    return name;
}
