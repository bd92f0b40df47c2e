/* Cuts a pass into phases, and lays out the tiles between them. */
#include "cpu/phase.h"

#include "base/integer.h"
#include "cpu/arena.h"
#include "cpu/sweep.h"

#include <string.h>

/* So that a site can hold the offset of its twiddles in 32 bits. */
enum { LONGEST_LINE = 1 << 24 };

int64_t wf_view_stride(const wf_view *view, int axis) {
    int64_t folded = view->fold.length ? view->fold.stride * view->fold.index.weight[axis] : 0;
    return wf_abs(view->offset.weight[axis] + folded);
}

static int next_step_with_axis(const wf_pass *pass, int from) {
    while (from < pass->step_count && pass->steps[from].axis < 0)
        from++;
    return from;
}

void wf_add_to_phase(wf_phase *phase, const wf_step *step) {
    if (step->kind == WF_DFT_FROM_REAL)
        phase->kind = WF_FROM_REAL_PHASE;
    if (step->kind == WF_DFT_TO_REAL)
        phase->kind = phase->dft_count ? WF_REAL_ROUND_TRIP_PHASE : WF_TO_REAL_PHASE;
    phase->dft_count += wf_is_dft(step->kind);
    phase->length = wf_max(phase->length, step->length);
    phase->stored = wf_extent_after(step);
}

bool wf_needs_rader(const wf_phase *phase) {
    return phase->dft_count > 0 && phase->length > WF_CPU_MAX_PRIME &&
           wf_smallest_factor(phase->length) == phase->length;
}

static bool can_take(const wf_phase *phase, const wf_step *step) {
    bool untouched = phase->dft_count == 0 && phase->stored == phase->length;
    if (step->axis != phase->axis)
        return false;
    if (phase->kind == WF_FROM_REAL_PHASE)
        return step->kind == WF_DFT_TO_REAL && step->length == phase->length;
    if (step->kind == WF_RESIZE)
        return step->length <= phase->stored || untouched;
    if (step->kind == WF_DFT)
        return phase->kind == WF_COMPLEX_PHASE && phase->stored == phase->length;
    return untouched && (step->kind == WF_DFT_FROM_REAL || phase->loaded == phase->length);
}

/* Takes steps from `first` on, updates the box's extents, and returns the first step left. */
static int cut_phase(const wf_pass *pass, int first, int64_t *extents, wf_phase *phase) {
    int next = next_step_with_axis(pass, first), end = first;
    phase->kind = WF_COMPLEX_PHASE;
    phase->dft_count = 0;
    phase->axis = next < pass->step_count ? pass->steps[next].axis : pass->axis_count;
    phase->loaded = phase->length = phase->stored = extents[phase->axis];
    while (next < pass->step_count && can_take(phase, &pass->steps[next])) {
        wf_add_to_phase(phase, &pass->steps[next]);
        end = next + 1;
        next = next_step_with_axis(pass, end);
    }
    /* Pointwise steps join a complex phase where they can, which leaves a real one more ways. */
    if (next == pass->step_count || pass->steps[next].kind == WF_DFT_TO_REAL)
        end = next;
    phase->steps = pass->steps + first;
    phase->step_count = end - first;
    extents[phase->axis] = phase->stored;
    memcpy(phase->extents, extents, sizeof phase->extents);
    phase->extents[phase->axis] = 1;
    return end;
}

/* The tile axes keep the source's order. Each pitch is an odd number of cache lines, so that the
 * elements of a column spread over all the cache's sets. Returns the tile's bytes. */
static int64_t lay_out_tile(const wf_pass *pass, const int64_t *extents, wf_view *view) {
    *view = (wf_view){.format = WF_INTERLEAVED, .storage = pass->precision};
    int64_t element_bytes = wf_element_bytes(view->format, view->storage);
    int64_t pitch = element_bytes;
    for (;;) {
        int inner = -1;
        for (int i = 0; i < pass->step_count; i++) {
            int axis = pass->steps[i].axis;
            if (axis >= 0 && view->offset.weight[axis] == 0 &&
                (inner < 0 ||
                 wf_view_stride(&pass->source, axis) < wf_view_stride(&pass->source, inner)))
                inner = axis;
        }
        if (inner < 0)
            return pitch;
        view->offset.weight[inner] = pitch / element_bytes;
        pitch = (wf_ceil_div(pitch * extents[inner], WF_CACHE_LINE) | 1) * WF_CACHE_LINE;
    }
}

/* A phase that keeps its extent works on a tile in place. */
static void store_to_tile(wf_phases *cut, wf_phase *phase, const int64_t *extents) {
    phase->in_place = phase->source_memory >= WF_TILE_A && phase->loaded == phase->stored;
    int other = phase->source_memory == WF_TILE_A ? WF_TILE_B : WF_TILE_A;
    phase->destination_memory = phase->in_place ? phase->source_memory : other;
    int64_t *bytes = &cut->tile_bytes[phase->destination_memory - WF_TILE_A];
    *bytes = wf_max(*bytes, lay_out_tile(cut->pass, extents, &phase->destination));
}

/* ---- Padding ---- */

static bool has_window(const wf_view *view, const wf_window *window) {
    return view->window_count > 0 &&
           memcmp(&view->windows[view->window_count - 1], window, sizeof *window) == 0;
}

static void hide_padding(const wf_phase *phase, wf_view *view, int64_t extent) {
    if (extent == phase->length)
        return;
    wf_window window = {.length = extent};
    window.index.weight[phase->axis] = 1;
    if (!has_window(view, &window))
        view->windows[view->window_count++] = window;
}

/* Half a spectrum is shorter than the line, but is not padded. */
void wf_hide_padding(wf_phase *phase) {
    if (phase->kind != WF_TO_REAL_PHASE)
        hide_padding(phase, &phase->source, phase->loaded);
    if (phase->kind != WF_FROM_REAL_PHASE)
        hide_padding(phase, &phase->destination, phase->stored);
}

/* ---- Ops ---- */

/* Whether the multiply sweep can read the op's array: forwards, and for every point of the box. */
static bool has_entry_for_each_point(const wf_pass *pass, const wf_step *step) {
    const wf_op_site *site = &pass->sites[wf_op_of(pass, step)->place];
    int64_t extents[WF_MAX_AXES];
    wf_extents_at(pass, (int)(step - pass->steps), extents);
    for (int axis = 0; axis < pass->axis_count; axis++)
        if (step->index.weight[axis] < 0)
            return false;
    for (int axis = 0; axis < site->rank; axis++)
        if (wf_index_highest(pass, &site->indices[axis], extents) >= site->extents[axis])
            return false;
    return site->folded < 0;
}

bool wf_needs_spans(const wf_pass *pass, const wf_phase *phase, int step, bool inside) {
    const wf_step *own = &phase->steps[step];
    if (own->kind != WF_OP)
        return false;
    const wf_op *op = wf_op_of(pass, own);
    /* Inside a line, a cell can hold both data and padding, which must stay zero. */
    bool meets_padding = inside && phase->kind == WF_COMPLEX_PHASE && phase->loaded < phase->length;
    for (int i = 0; i < step; i++)
        meets_padding &= !wf_is_dft(phase->steps[i].kind);
    return op->kind == WEFFT_RUN_CODE || pass->sites[op->place].real || meets_padding ||
           !has_entry_for_each_point(pass, own);
}

bool wf_starts_convolution(const wf_pass *pass, const wf_phase *phase, int step) {
    const wf_step *steps = phase->steps + step;
    if (step + 3 > phase->step_count || steps[0].kind != WF_DFT || steps[2].kind != WF_DFT ||
        steps[0].sign == steps[2].sign || steps[1].index.weight[phase->axis] != 1)
        return false;
    return steps[1].kind == WF_MULTIPLY ||
           (steps[1].kind == WF_OP && wf_op_of(pass, &steps[1])->kind != WEFFT_MULTIPLY_REAL &&
            !wf_needs_spans(pass, phase, step + 1, true));
}

/* ---- Passes ---- */

/* The twiddle kernel needs an exponent that is linear along the line. */
static bool twiddles_are_linear(const wf_phase *phase) {
    for (const wf_step *step = phase->steps; step < phase->steps + phase->step_count; step++)
        if (step->kind == WF_TWIDDLE && step->index.weight[phase->axis] &&
            step->other.weight[phase->axis])
            return false;
    return true;
}

static bool can_run(const wf_phase *phase) {
    bool loads_reals = phase->kind == WF_FROM_REAL_PHASE || phase->kind == WF_REAL_ROUND_TRIP_PHASE;
    bool stores_reals = phase->kind == WF_TO_REAL_PHASE || phase->kind == WF_REAL_ROUND_TRIP_PHASE;
    return (!loads_reals || phase->source.format == WF_REAL) &&
           (!stores_reals || phase->destination.format == WF_REAL) &&
           phase->source.window_count < WF_MAX_WINDOWS &&
           phase->destination.window_count < WF_MAX_WINDOWS && twiddles_are_linear(phase) &&
           phase->length <= LONGEST_LINE;
}

bool wf_cut_phases(const wf_pass *pass, wf_phases *cut) {
    if (pass->axis_count + 2 > WF_MAX_AXES)
        return false;
    cut->pass = pass;
    cut->count = 0;
    cut->tile_bytes[0] = cut->tile_bytes[1] = 0;
    int64_t extents[WF_MAX_AXES];
    for (int axis = 0; axis < WF_MAX_AXES; axis++)
        extents[axis] = axis < pass->axis_count ? pass->extents[axis] : 1;

    int step = 0;
    do {
        if (cut->count == WF_MAX_PHASES)
            return false;
        wf_phase *phase = &cut->phases[cut->count++];
        phase->source = cut->count == 1 ? pass->source : phase[-1].destination;
        phase->source_memory =
            cut->count == 1 ? (int)pass->source.slot : phase[-1].destination_memory;
        step = cut_phase(pass, step, extents, phase);
        if (step < pass->step_count) {
            store_to_tile(cut, phase, extents);
        } else {
            phase->in_place = cut->count == 1 && pass->in_place;
            phase->destination = pass->destination;
            phase->destination_memory = (int)pass->destination.slot;
        }
    } while (step < pass->step_count);

    for (wf_phase *phase = cut->phases; phase < cut->phases + cut->count; phase++)
        if (!can_run(phase))
            return false;
    for (int i = 0; i < cut->count; i++)
        wf_hide_padding(&cut->phases[i]);
    return true;
}
