/* Evaluates roots of unity in the first octant and reflects them from there. */
#include "base/roots.h"

#include <math.h>
#include <stdlib.h>

static const long double QUARTER_PI = 0.78539816339744830961566084581987572105L;

wf_root wf_root_of_unity(int64_t exponent, int64_t order) {
    exponent %= order;
    /* The angle in units of 1/(8 order) of a turn, so that every reflection is exact. */
    int64_t angle = 8 * (exponent < 0 ? exponent + order : exponent);
    bool lower_half = angle > 4 * order;
    if (lower_half)
        angle = 8 * order - angle;
    bool left_half = angle > 2 * order;
    if (left_half)
        angle = 4 * order - angle;
    bool steep = angle > order;
    if (steep)
        angle = 2 * order - angle;

    long double radians = QUARTER_PI * ((long double)angle / (long double)order);
    long double cosine = cosl(radians);
    long double sine = angle == order ? cosine : sinl(radians);
    wf_root root = steep ? (wf_root){sine, cosine} : (wf_root){cosine, sine};
    return (wf_root){left_half ? -root.re : root.re, lower_half ? -root.im : root.im};
}

bool wf_root_source_init(wf_root_source *source, int64_t order) {
    int bits = 0;
    while ((order >> bits) > (INT64_C(1) << bits))
        bits++;
    int64_t fine_count = INT64_C(1) << bits;
    int64_t coarse_count = (order >> bits) + 1;
    wf_root *roots = malloc((size_t)(fine_count + coarse_count) * sizeof *roots);
    *source = (wf_root_source){.order = order, .fine_bits = bits, .fine = roots};
    if (!roots)
        return false;
    source->coarse = roots + fine_count;
    for (int64_t i = 0; i < fine_count; i++)
        source->fine[i] = wf_root_of_unity(i, order);
    for (int64_t i = 0; i < coarse_count; i++)
        source->coarse[i] = wf_root_of_unity(i << bits, order);
    return true;
}

void wf_root_source_free(wf_root_source *source) {
    free(source->fine);
    *source = (wf_root_source){0};
}

wf_root wf_root_source_get(const wf_root_source *source, int64_t exponent) {
    /* A product would leave a residue where these roots have an exact zero. */
    int64_t quarters = 4 * exponent;
    if (quarters == source->order || quarters == 2 * source->order || quarters == 3 * source->order)
        return wf_root_of_unity(exponent, source->order);
    wf_root a = source->coarse[exponent >> source->fine_bits];
    wf_root b = source->fine[exponent & ((INT64_C(1) << source->fine_bits) - 1)];
    return (wf_root){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
