/* Writes a block's request that the cache fetch the source of a block that has yet to start. A few
 * large blocks cannot keep memory busy while they compute; this way the loads go on meanwhile. */
#include "base/integer.h"
#include "gpu/emit.h"

#include <inttypes.h>

/* A block's source as runs of neighbouring bytes. */
typedef struct runs {
    int64_t bytes;
    int lines;            /* that start runs of their own: all, or just the first */
    wf_digit_list digits; /* and the digits that do */
} runs;

/* One request fetches a piece. A gap this much smaller than a run is fetched with it. */
enum { PIECE_BYTES = 128, GAP_SHARE = 8 };

static bool continues(const wf_view *source, int axis, int64_t bytes) {
    return source->offset.weight[axis] > 0 &&
           wf_stride_bytes(source, axis) <= bytes + bytes / GAP_SHARE;
}

/* No bytes if a fold scatters them. */
static runs find_runs(const wf_schedule *kernel) {
    const wf_pass *pass = &kernel->pass;
    const wf_view *source = &pass->source;
    int element_bytes = wf_element_bytes(source->format, source->storage);
    runs found = {.bytes = element_bytes, .lines = kernel->lines};
    if (source->fold.length && source->fold.stride != 1)
        return (runs){0};
    if (source->fold.length)
        found.bytes *= source->fold.length / 2 + 1;
    wf_digit_list digits = {.count = 1, .digits = {WF_LINE_DIGIT}};
    for (int axis = 0; axis < pass->axis_count; axis++) {
        bool folded = source->fold.length && source->fold.index.weight[axis];
        if (folded && !wf_is_tile_axis(pass, axis))
            return (runs){0};
        if (!folded && wf_is_tile_axis(pass, axis))
            digits.digits[digits.count++] = axis;
    }
    wf_sort_by_view(kernel, source, &digits);
    for (int i = 0; i < digits.count; i++) {
        bool is_line = digits.digits[i] == WF_LINE_DIGIT;
        int axis = is_line ? kernel->loop_axes[0] : digits.digits[i];
        int64_t extent = is_line ? kernel->lines : pass->extents[axis];
        if (continues(source, axis, found.bytes)) {
            found.bytes += wf_stride_bytes(source, axis) * (extent - 1);
            found.lines = is_line ? 1 : found.lines;
        } else if (!is_line) {
            found.digits.digits[found.digits.count++] = axis;
        }
    }
    return found;
}

/* Adds an axis's term to the offset, from a number in which it is the digit above `below`. */
static void write_term(const wf_pass *pass, int axis, const char *number, int64_t below,
                       bool is_top, wf_writer *out) {
    const wf_view *source = &pass->source;
    wf_write(out, " + (wide)(%s / %" PRId64, number, below);
    if (!is_top)
        wf_write(out, " %% %" PRId64, pass->extents[axis]);
    wf_write(out, ") * %" PRId64,
             source->offset.weight[axis] * wf_element_bytes(source->format, source->storage));
}

/* A run may end a little beyond the array, which a prefetch is free to do. */
void wf_emit_prefetch(const wf_schedule *kernel, wf_writer *out) {
    const wf_pass *pass = &kernel->pass;
    runs found = find_runs(kernel);
    if (2 * found.bytes < PIECE_BYTES)
        return;
    int64_t run_pieces = wf_ceil_div(found.bytes, PIECE_BYTES), pieces = run_pieces * found.lines;
    for (int i = 0; i < found.digits.count; i++)
        pieces *= pass->extents[found.digits.digits[i]];

    wf_line(out, "#pragma unroll 1");
    wf_open(out, "for (unsigned piece = THREAD; piece < %" PRId64 "; piece += %d)", pieces,
            kernel->threads);
    wf_line(out, "const %s line = first_line + %" PRId64 " + piece / %" PRId64 " %% %d;",
            wf_lines_fit_int(kernel) ? "unsigned" : "wide", kernel->lines_ahead, run_pieces,
            found.lines);
    wf_write(out, "const wide offset = piece %% %" PRId64 " * %d", run_pieces, PIECE_BYTES);
    int64_t below = run_pieces * found.lines;
    for (int i = 0; i < found.digits.count; below *= pass->extents[found.digits.digits[i++]])
        write_term(pass, found.digits.digits[i], "piece", below, false, out);
    below = 1;
    for (int i = 0; i < kernel->loop_count; below *= pass->extents[kernel->loop_axes[i++]])
        write_term(pass, kernel->loop_axes[i], "line", below, i + 1 == kernel->loop_count, out);
    wf_line(out, ";");
    wf_line(out, "if (line < end_line) PREFETCH(from, offset);");
    wf_close(out);
}
