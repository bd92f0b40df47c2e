/* Writes the reads and writes of the tile in local memory, this block's or its cluster's. */
#include "gpu/emit.h"

#include <stdio.h>

/* Real values rest two to a point: neighbours on the paired digit are a point's two parts. */
typedef struct tile_access {
    int variable; /* the number of the thread's pointer */
    int paired_digit;
} tile_access;

static tile_access declare_place(wf_emitter *emitter, int step) {
    const wf_schedule *kernel = emitter->kernel;
    const wf_digit_list *spread = &emitter->phase->spread;
    tile_access access = {emitter->variables++, wf_paired_digit(&kernel->pass, step)};
    wf_writer *out = emitter->out;
    wf_write(out, "LOCAL real2 *const p%d = tile + (slot * %d", access.variable,
             kernel->local_strides[WF_LINE_DIGIT]);
    for (int i = 0; i < spread->count; i++) {
        int digit = spread->digits[i], stride = kernel->local_strides[digit];
        if (digit == kernel->cluster_digit)
            wf_write(out, " + own * %d", stride);
        else if (digit != WF_LINE_DIGIT)
            wf_write(out, " + d%d%s * %d", digit, digit == access.paired_digit ? " / 2" : "",
                     stride);
    }
    wf_line(out, ");");
    return access;
}

/* An element's place from the thread's pointer, in points. */
static int element_offset(const wf_emitter *emitter, const tile_access *access, int element) {
    const wf_schedule *kernel = emitter->kernel;
    const wf_digit_list *held = &emitter->phase->held;
    int offset = 0;
    for (int i = 0; i < held->count; i++) {
        int digit = held->digits[i], coordinate = wf_element_coordinate(emitter, element, digit);
        if (digit == kernel->cluster_digit)
            coordinate %= kernel->cluster_share;
        offset += (digit == access->paired_digit ? coordinate / 2 : coordinate) *
                  kernel->local_strides[digit];
    }
    return offset;
}

typedef struct lvalue {
    char text[64];
} lvalue;

/* The element as C, or for a remote phase, as the arguments of remote_load and remote_store. */
static lvalue element_in_tile(const wf_emitter *emitter, const tile_access *access, int element) {
    const wf_schedule *kernel = emitter->kernel;
    int offset = element_offset(emitter, access, element), paired = access->paired_digit;
    lvalue at;
    if (emitter->phase->remote)
        (void)snprintf(at.text, sizeof at.text, "p%d, %d, %d", access->variable,
                       wf_element_coordinate(emitter, element, kernel->cluster_digit) /
                           kernel->cluster_share,
                       offset);
    else if (paired < 0)
        (void)snprintf(at.text, sizeof at.text, "p%d[%d]", access->variable, offset);
    else if (wf_has_digit(&emitter->phase->held, paired))
        (void)snprintf(at.text, sizeof at.text, "p%d[%d].%c", access->variable, offset,
                       "xy"[wf_element_coordinate(emitter, element, paired) % 2]);
    else
        (void)snprintf(at.text, sizeof at.text, "((LOCAL real *)p%d)[d%d %% 2]", access->variable,
                       paired);
    return at;
}

void wf_emit_local_loads(wf_emitter *emitter) {
    wf_graph *graph = &emitter->graph;
    tile_access access = declare_place(emitter, emitter->phase->first_step);
    for (int element = 0; element < emitter->element_count; element++) {
        wf_complex *value = &emitter->values[element];
        *value = (wf_complex){0, 0};
        if (!wf_element_exists(emitter, element))
            continue;
        lvalue at = element_in_tile(emitter, &access, element);
        if (emitter->phase->remote)
            *value = wf_complex_text(graph, "remote_load(%s)", at.text);
        else if (access.paired_digit < 0)
            *value = wf_complex_text(graph, "%s", at.text);
        else
            value->re = wf_expr_text(graph, "%s", at.text);
        /* Written now, since the stores will go to the same places. */
        wf_expr_emit(graph, emitter->out, value->re);
    }
}

void wf_emit_local_stores(wf_emitter *emitter) {
    wf_writer *out = emitter->out;
    tile_access access = declare_place(emitter, emitter->phase->end_step);
    for (int i = 0; i < emitter->element_count; i++) {
        int element = wf_element_in_order(emitter, i);
        if (!wf_element_exists(emitter, element))
            continue;
        lvalue at = element_in_tile(emitter, &access, element);
        wf_expr_name re = wf_expr_emit(&emitter->graph, out, emitter->values[element].re);
        wf_expr_name im = wf_expr_emit(&emitter->graph, out, emitter->values[element].im);
        if (emitter->phase->remote)
            wf_line(out, "remote_store(%s, pair(%s, %s));", at.text, re.text, im.text);
        else if (access.paired_digit < 0)
            wf_line(out, "%s = pair(%s, %s);", at.text, re.text, im.text);
        else
            wf_line(out, "%s = %s;", at.text, re.text);
    }
}
