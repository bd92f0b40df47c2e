/* Writes a thread's coordinates and the indices made from them. Digit 3's coordinate is `d3`. */
#include "base/integer.h"
#include "gpu/emit.h"

#include <inttypes.h>
#include <stdio.h>

/* Leaves room for doubling an offset, and for the lines past the end in the last block. */
static bool fits_int(int64_t magnitude) {
    return magnitude < INT32_MAX / 4;
}

bool wf_lines_fit_int(const wf_schedule *kernel) {
    return fits_int(wf_tile_count(&kernel->pass));
}

wf_thread_index wf_declare_index(wf_emitter *emitter, const wf_index *index, int64_t headroom) {
    const wf_pass *pass = &emitter->kernel->pass;
    wf_thread_index part = {.name = "0"};
    int64_t magnitude = headroom;
    for (int axis = 0; axis < pass->axis_count; axis++) {
        int64_t reach = index->weight[axis] * (emitter->extents[axis] - 1);
        magnitude += wf_abs(reach);
        if (!wf_has_digit(&emitter->phase->held, axis)) {
            part.low += wf_min(reach, 0);
            part.high += wf_max(reach, 0);
        }
    }
    if (part.low == part.high) {
        (void)snprintf(part.name, sizeof part.name, fits_int(magnitude) ? "0" : "(wide)0");
        return part;
    }

    (void)snprintf(part.name, sizeof part.name, "i%d", emitter->variables++);
    const char *cast = fits_int(magnitude) ? "" : "(wide)";
    const char *separator = "";
    wf_write(emitter->out, "const %s %s = ", fits_int(magnitude) ? "int" : "wide", part.name);
    for (int axis = 0; axis < pass->axis_count; axis++) {
        if (index->weight[axis] == 0 || wf_has_digit(&emitter->phase->held, axis))
            continue;
        wf_write(emitter->out, "%s%sd%d * %" PRId64, separator, cast, axis, index->weight[axis]);
        separator = " + ";
    }
    wf_line(emitter->out, ";");
    return part;
}

int wf_element_coordinate(const wf_emitter *emitter, int element, int digit) {
    return element / emitter->element_strides[digit] % emitter->element_extents[digit];
}

int64_t wf_element_index(const wf_emitter *emitter, const wf_index *index, int element) {
    const wf_digit_list *held = &emitter->phase->held;
    int64_t sum = 0;
    for (int i = 0; i < held->count; i++)
        sum += index->weight[held->digits[i]] *
               wf_element_coordinate(emitter, element, held->digits[i]);
    return sum;
}

bool wf_element_exists(const wf_emitter *emitter, int element) {
    const wf_digit_list *held = &emitter->phase->held;
    for (int i = 0; i < held->count; i++)
        if (wf_element_coordinate(emitter, element, held->digits[i]) >=
            emitter->extents[held->digits[i]])
            return false;
    return true;
}

bool wf_results_come_in_pairs(const wf_emitter *emitter) {
    int count = emitter->element_count;
    return count > 7 && wf_smallest_factor(count) == count;
}

/* The fold through which this phase stores, if any. */
static const wf_fold *stored_fold(const wf_emitter *emitter) {
    const wf_schedule *kernel = emitter->kernel;
    bool stores = emitter->phase == &kernel->phases[kernel->phase_count - 1];
    return stores && kernel->pass.destination.fold.length ? &kernel->pass.destination.fold : NULL;
}

int wf_element_from_ends(const wf_emitter *emitter, int place) {
    return place % 2 == 0 ? place / 2 : emitter->element_count - 1 - place / 2;
}

int wf_element_in_order(const wf_emitter *emitter, int place) {
    int count = emitter->element_count, pair = place / 2;
    if (wf_results_come_in_pairs(emitter))
        return place == count - 1 ? 0 : place % 2 == 0 ? pair + 1 : count - 1 - pair;
    return stored_fold(emitter) ? wf_element_from_ends(emitter, place) : place;
}

void wf_start_phase(wf_emitter *emitter, const wf_phase *phase) {
    const wf_pass *pass = &emitter->kernel->pass;
    emitter->phase = phase;
    wf_extents_at(pass, phase->first_step, emitter->extents);
    emitter->element_count = 1;
    for (int i = 0; i < phase->held.count; i++) {
        int digit = phase->held.digits[i];
        int64_t extent = emitter->extents[digit];
        for (int step = phase->first_step; step < phase->end_step; step++)
            if (pass->steps[step].axis == digit)
                extent = wf_max(extent, pass->steps[step].length);
        emitter->element_strides[digit] = emitter->element_count;
        emitter->element_extents[digit] = (int)extent;
        emitter->element_count *= (int)extent;
    }
}

/* A fold fills each cache line from two ends of the spectrum, and a line that stays half written
 * costs a read of memory. So the digits above the half axis count 0, last, 1, last but one, and so
 * on. Defines `position`, the item in that order. */
static void write_position(wf_emitter *emitter) {
    const wf_phase *phase = emitter->phase;
    const wf_fold *fold = stored_fold(emitter);
    int below = 1, paired = 1, i = 0;
    for (bool past_half = !fold; !past_half && i < phase->spread.count; i++) {
        below *= phase->extents[phase->spread.digits[i]];
        past_half = phase->spread.digits[i] == fold->half_axis;
    }
    for (; fold && i < phase->spread.count; i++) {
        int digit = phase->spread.digits[i];
        if (digit == WF_LINE_DIGIT || fold->index.weight[digit] == 0)
            break;
        paired *= phase->extents[digit];
    }
    if (paired <= 2) {
        wf_line(emitter->out, "const unsigned position = item;");
        return;
    }
    wf_line(emitter->out, "const unsigned upper = item / %d %% %d;", below, paired);
    wf_line(emitter->out,
            "const unsigned position = item + ((upper %% 2 ? %d - upper / 2 : upper / 2) - upper) "
            "* %d;",
            paired - 1, below);
}

static void write_spread_coordinates(wf_emitter *emitter) {
    const wf_phase *phase = emitter->phase;
    int below = 1;
    for (int i = 0; i < phase->spread.count; i++) {
        int digit = phase->spread.digits[i];
        if (digit == WF_LINE_DIGIT)
            wf_write(emitter->out, "const int slot");
        else if (digit == emitter->kernel->cluster_digit)
            wf_write(emitter->out, "const int own");
        else
            wf_write(emitter->out, "const int d%d", digit);
        wf_line(emitter->out, " = position / %d %% %d;", below, phase->extents[digit]);
        below *= phase->extents[digit];
    }
    const wf_schedule *kernel = emitter->kernel;
    if (kernel->cluster > 1 && !phase->remote)
        wf_line(emitter->out, "const int d%d = rank * %d + own;", kernel->cluster_digit,
                kernel->cluster_share);
}

/* The slowest loop axis takes whatever is left, so its extent stays out of the source. */
static void write_loop_coordinates(wf_emitter *emitter) {
    const wf_schedule *kernel = emitter->kernel;
    bool narrow = wf_lines_fit_int(kernel);
    wf_line(emitter->out, "const %s line = first_line + slot;", narrow ? "unsigned" : "wide");
    int64_t below = 1;
    for (int i = 0; i < kernel->loop_count; i++) {
        int axis = kernel->loop_axes[i];
        wf_write(emitter->out, "const %s d%d = line / %" PRId64, narrow ? "int" : "wide", axis,
                 below);
        if (i + 1 < kernel->loop_count)
            wf_write(emitter->out, " %% %" PRId64, kernel->pass.extents[axis]);
        wf_line(emitter->out, ";");
        below *= kernel->pass.extents[axis];
    }
    wf_write(emitter->out, "if (is_work");
    if (kernel->lines > 1 || kernel->follows || kernel->leads)
        wf_write(emitter->out, " && line < end_line");
}

void wf_open_item(wf_emitter *emitter) {
    const wf_schedule *kernel = emitter->kernel;
    write_position(emitter);
    write_spread_coordinates(emitter);
    write_loop_coordinates(emitter);
    if (kernel->cluster > 1 && !emitter->phase->remote) {
        int64_t extent = emitter->extents[kernel->cluster_digit];
        if (extent < (int64_t)kernel->cluster * kernel->cluster_share)
            wf_write(emitter->out, " && d%d < %" PRId64, kernel->cluster_digit, extent);
    }
    wf_open(emitter->out, ")");
}
