/* Every kind sums w[j] x[j] times the cosine or sine of 2 pi (j+a)(k+b)/N, where N is the logical
 * length. That is a DFT of length N of the line, padded with zeros, between two sets of phases. */
#include "reference_r2r.h"

#include "min_max.h"

#include <math.h>
#include <stdlib.h>

/* Lines are padded a batch at a time. More elements share the DFT's set-up, and take memory. */
enum { BATCH_ELEMENTS = 1 << 16 };

/* Twice a, and twice b. */
static const struct {
    int in, out;
} half_shifts[] = {
    [WEFFT_DCT1] = {0, 0}, [WEFFT_DCT2] = {1, 0}, [WEFFT_DCT3] = {0, 1}, [WEFFT_DCT4] = {1, 1},
    [WEFFT_DST1] = {2, 2}, [WEFFT_DST2] = {1, 2}, [WEFFT_DST3] = {2, 1}, [WEFFT_DST4] = {1, 1}};

int64_t r2r_logical_length(wefft_r2r_kind kind, int64_t length) {
    if (kind == WEFFT_DCT1)
        return 2 * length - 2;
    return kind == WEFFT_DST1 ? 2 * length + 2 : 2 * length;
}

typedef struct padded_lines {
    int64_t length, logical_length, stride;
    wide *in_phases, *out_phases; /* the first hold w; a result is the real part of its product */
    wide *lines;
} padded_lines;

static wide phase(long double weight, int64_t numerator, int64_t denominator) {
    long double angle = 8 * atanl(1) * (long double)numerator / (long double)denominator;
    return (wide){weight * cosl(angle), weight * sinl(angle)};
}

static void set_phases(const padded_lines *work, wefft_r2r_kind kind) {
    int64_t size = work->logical_length;
    int in = half_shifts[kind].in;
    int out = half_shifts[kind].out;
    int64_t quarter_turn_back = kind >= WEFFT_DST1 ? -size : 0;
    for (int64_t j = 0; j < work->length; j++) {
        bool is_own_image = (2 * j + in) % size == 0;
        work->in_phases[j] = phase(is_own_image ? 1 : 2, j * out, 2 * size);
        work->out_phases[j] = phase(1, in * (2 * j + out) + quarter_turn_back, 4 * size);
    }
}

static wide *line_start(const padded_lines *work, wide *data, int64_t line) {
    return data + line / work->stride * work->length * work->stride + line % work->stride;
}

static bool transform_lines(const padded_lines *work, wide *data, int64_t first, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        const wide *x = line_start(work, data, first + i);
        wide *padded = work->lines + i * work->logical_length;
        for (int64_t j = 0; j < work->logical_length; j++)
            padded[j] = j < work->length ? wide_multiply(x[j * work->stride], work->in_phases[j])
                                         : (wide){0, 0};
    }
    if (!reference_transform(work->lines, count, work->logical_length, 1, 1))
        return false;
    for (int64_t i = 0; i < count; i++) {
        wide *y = line_start(work, data, first + i);
        const wide *padded = work->lines + i * work->logical_length;
        for (int64_t k = 0; k < work->length; k++)
            y[k * work->stride] = (wide){wide_multiply(padded[k], work->out_phases[k]).re, 0};
    }
    return true;
}

bool reference_r2r(wide *data, int64_t before, int64_t length, int64_t after, wefft_r2r_kind kind) {
    int64_t logical_length = r2r_logical_length(kind, length);
    int64_t lines = before * after;
    int64_t batch = min64(lines, BATCH_ELEMENTS / logical_length + 1);
    wide *memory = calloc((size_t)(2 * length + batch * logical_length), sizeof(wide));
    if (memory == NULL)
        return false;
    padded_lines work = {length, logical_length,  after,
                         memory, memory + length, memory + 2 * length};
    set_phases(&work, kind);
    bool done = true;
    for (int64_t first = 0; done && first < lines; first += batch)
        done = transform_lines(&work, data, first, min64(batch, lines - first));
    free(memory);
    return done;
}
