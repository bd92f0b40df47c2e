/* Householder's S = Q R, and then row k of the pseudo-inverse as Q R^-T e_k. Solving for rows keeps
 * A S - I small, so a spectrum survives a round trip.
 *
 * The work is done on strips of a few vectors, interleaved. A strip stays in the cache while all
 * the reflections pass over it, and no loop needs a sum across SIMD lanes. */
#include "solvers/rz/least_squares.h"

#include "base/error.h"
#include "base/integer.h"
#include "base/vectors.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 32, POWER_STEPS = 16 };

#define INLINE static inline __attribute__((always_inline))

typedef double strip_row[WIDTH];

/* Left to itself, the compiler vectorises down the strip and not across it. */
typedef double quad __attribute__((vector_size(4 * sizeof(double)), may_alias));
enum { QUADS = WIDTH / 4 };

/* Column k of `packed` has R above the diagonal, and from there down the v of I - v v^T. */
typedef struct factors {
    int64_t count, length;
    double *packed, *diagonal;
    strip_row *strip;
} factors;

/* The sum of weights[i] * strip[i] over a range of i. */
INLINE void combine_rows(const factors *qr, const double *weights, int64_t begin, int64_t end,
                         quad sum[QUADS]) {
    for (int j = 0; j < QUADS; j++)
        sum[j] = (quad){0};
    for (int64_t i = begin; i < end; i++)
        for (int j = 0; j < QUADS; j++)
            sum[j] += weights[i] * ((const quad *)qr->strip[i])[j];
}

INLINE void reflect(const factors *qr, int64_t k) {
    const double *v = qr->packed + k * qr->length;
    quad dot[QUADS], *row = (quad *)qr->strip[k];
    combine_rows(qr, v, k, qr->length, dot);
    for (int64_t i = k, end = qr->length; i < end; i++, row += QUADS) {
        double weight = v[i];
        for (int j = 0; j < QUADS; j++)
            row[j] -= weight * dot[j];
    }
}

/* From column k, which is a lane of the strip and has met all earlier reflections. */
static void make_reflection(const factors *qr, int64_t k, int64_t lane) {
    double *column = qr->packed + k * qr->length, squares = 0;
    for (int64_t i = 0; i < qr->length; i++)
        column[i] = qr->strip[i][lane];
    for (int64_t i = k; i < qr->length; i++)
        squares += column[i] * column[i];
    double norm = copysign(sqrt(squares), column[k]);
    qr->diagonal[k] = -norm;
    column[k] += norm;
    double scale = 1 / sqrt(norm * column[k]);
    for (int64_t i = k; i < qr->length; i++)
        column[i] *= scale;
}

INLINE void factor_strip(const factors *qr, const double *columns, int64_t first) {
    int64_t lanes = wf_min(WIDTH, qr->count - first);
    for (int64_t i = 0; i < qr->length; i++)
        for (int lane = 0; lane < WIDTH; lane++)
            qr->strip[i][lane] = lane < lanes ? columns[(first + lane) * qr->length + i] : 0;
    for (int64_t k = 0; k < first + lanes; k++) {
        if (k >= first)
            make_reflection(qr, k, k - first);
        reflect(qr, k);
    }
}

INLINE void solve_strip(const factors *qr, double *rows, int64_t first) {
    memset(qr->strip, 0, (size_t)qr->length * sizeof *qr->strip);
    for (int64_t i = first; i < qr->count; i++) {
        quad sum[QUADS];
        combine_rows(qr, qr->packed + i * qr->length, first, i, sum);
        for (int lane = 0; lane < WIDTH; lane++)
            qr->strip[i][lane] = ((i == first + lane) - sum[lane / 4][lane % 4]) / qr->diagonal[i];
    }
    for (int64_t k = qr->count - 1; k >= 0; k--)
        reflect(qr, k);
    for (int64_t lane = 0; lane < wf_min(WIDTH, qr->count - first); lane++)
        for (int64_t i = 0; i < qr->length; i++)
            rows[(first + lane) * qr->length + i] = qr->strip[i][lane];
}

INLINE void invert(const factors *qr, const double *columns, double *rows) {
    for (int64_t first = 0; first < qr->count; first += WIDTH)
        factor_strip(qr, columns, first);
    for (int64_t first = 0; first < qr->count; first += WIDTH)
        solve_strip(qr, rows, first);
}

WF_WIDE_VECTORS static void invert_widely(const factors *qr, const double *columns, double *rows) {
    invert(qr, columns, rows);
}

wefft_status wf_pseudo_invert(const double *columns, int64_t count, int64_t length, double *rows) {
    factors qr = {.count = count,
                  .length = length,
                  .packed = calloc((size_t)((count + 1) * length), sizeof(double)),
                  .strip = aligned_alloc(sizeof(strip_row), (size_t)length * sizeof(strip_row))};
    bool has_memory = qr.packed && qr.strip;
    if (has_memory) {
        qr.diagonal = qr.packed + count * length;
        if (WF_HAS_WIDE_VECTORS())
            invert_widely(&qr, columns, rows);
        else
            invert(&qr, columns, rows);
    }
    free(qr.packed);
    free(qr.strip);
    return has_memory ? WEFFT_OK : WF_OUT_OF_HOST_MEMORY();
}

static double dot_product(const double *a, const double *b, int64_t length) {
    double sum = 0;
    for (int64_t i = 0; i < length; i++)
        sum += a[i] * b[i];
    return sum;
}

/* The power method on M^T M, from a start that has no pattern. */
double wf_estimate_norm(const double *vectors, int64_t count, int64_t length, double *scratch) {
    double *x = scratch, *next = scratch + length;
    for (int64_t i = 0; i < length; i++)
        next[i] = cos((double)(i * i));
    for (int step = 0;; step++) {
        double norm = sqrt(dot_product(next, next, length));
        if (step == POWER_STEPS || norm == 0)
            return sqrt(norm);
        for (int64_t i = 0; i < length; i++) {
            x[i] = next[i] / norm;
            next[i] = 0;
        }
        for (const double *vector = vectors; vector < vectors + count * length; vector += length) {
            double weight = dot_product(vector, x, length);
            for (int64_t i = 0; i < length; i++)
                next[i] += weight * vector[i];
        }
    }
}
