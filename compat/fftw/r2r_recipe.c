/* Derives the recipes. A line x of length n is embedded as z, of length m, whose DFT has the
 * angles t = 2 pi jk/m. */
#include "r2r_recipe.h"

#include <math.h>
#include <stdlib.h>

static blend single(ptrdiff_t index, real weight) {
    return (blend){{index, index}, {weight, 0}};
}

static double quarter_turns(ptrdiff_t numerator, ptrdiff_t denominator) {
    const double quarter_turn = 1.5707963267948966192;
    return quarter_turn * (double)numerator / (double)denominator;
}

static blend embed_plain(ptrdiff_t j, ptrdiff_t n, ptrdiff_t m) {
    (void)n, (void)m;
    return single(j, 1);
}

static blend embed_even(ptrdiff_t j, ptrdiff_t n, ptrdiff_t m) {
    return single(j < n ? j : m - j, 1);
}

static blend embed_odd(ptrdiff_t j, ptrdiff_t n, ptrdiff_t m) {
    if (j == 0 || j == n + 1)
        return single(0, 0);
    return j <= n ? single(j - 1, 1) : single(m - j - 1, -1);
}

/* The Hartley transform weighs the even part of z with cos t, and the odd part with sin t. */
static blend embed_halfcomplex(ptrdiff_t j, ptrdiff_t n, ptrdiff_t m) {
    (void)m;
    if (j == 0 || 2 * j == n)
        return single(j, 1);
    return (blend){{j, n - j}, {1, 2 * j < n ? -1 : 1}};
}

/* Even samples upwards, then odd ones downwards, of x padded with zeros to length m. Each angle of
 * a DCT-II then becomes t plus k/m quarter turns (Makhoul's order). */
static blend embed_folded(ptrdiff_t j, ptrdiff_t n, ptrdiff_t m) {
    ptrdiff_t sample = 2 * j < m ? 2 * j : 2 * (m - j) - 1;
    return sample < n ? single(sample, 1) : single(0, 0);
}

/* A DCT-III in that order is the sum of 2 x[j] cos(t + shift), which is a Hartley transform too. */
static blend embed_shifted(ptrdiff_t j, ptrdiff_t n, ptrdiff_t m) {
    if (j == 0)
        return single(0, 1);
    double shift = quarter_turns(j, m);
    return (blend){{j, n - j}, {(real)(cos(shift) - sin(shift)), (real)(cos(shift) + sin(shift))}};
}

/* The sum of z[j] (cosine cos t + sine sin t), from bin k or from its mirror image. */
static blend project(ptrdiff_t k, ptrdiff_t m, double cosine, double sine) {
    bool mirrored = 2 * k > m;
    ptrdiff_t bin = mirrored ? m - k : k;
    return (blend){{2 * bin, 2 * bin + 1}, {(real)cosine, (real)(mirrored ? sine : -sine)}};
}

static blend pick_halfcomplex(ptrdiff_t k, ptrdiff_t m) {
    return 2 * k <= m ? project(k, m, 1, 0) : project(k, m, 0, 1);
}

static blend pick_hartley(ptrdiff_t k, ptrdiff_t m) {
    return project(k, m, 1, 1);
}

static blend pick_cosine(ptrdiff_t k, ptrdiff_t m) {
    return project(k, m, 1, 0);
}

static blend pick_sine(ptrdiff_t k, ptrdiff_t m) {
    return project(k + 1, m, 0, 1);
}

static blend pick_shifted(ptrdiff_t k, ptrdiff_t m) {
    double shift = quarter_turns(k, m);
    return project(k, m, 2 * cos(shift), -2 * sin(shift));
}

/* A DCT-IV is the odd half of a DCT-II of twice the length. */
static blend pick_shifted_odd(ptrdiff_t k, ptrdiff_t m) {
    return pick_shifted(2 * k + 1, m);
}

static blend pick_folded(ptrdiff_t k, ptrdiff_t m) {
    return pick_hartley(k % 2 == 0 ? k / 2 : m - 1 - k / 2, m);
}

/* Reversing one side of a DCT and negating every second value of the other gives the DST. */
typedef enum twist { STRAIGHT, REVERSED, ALTERNATING } twist;

typedef struct rule {
    int scale, extra; /* m = scale n + extra */
    blend (*embed)(ptrdiff_t j, ptrdiff_t n, ptrdiff_t m);
    blend (*pick)(ptrdiff_t k, ptrdiff_t m);
    twist input, output;
} rule;

static const rule rules[R2R_KIND_COUNT] = {
    [R2HC] = {1, 0, embed_plain, pick_halfcomplex, STRAIGHT, STRAIGHT},
    [HC2R] = {1, 0, embed_halfcomplex, pick_hartley, STRAIGHT, STRAIGHT},
    [DHT] = {1, 0, embed_plain, pick_hartley, STRAIGHT, STRAIGHT},
    [REDFT00] = {2, -2, embed_even, pick_cosine, STRAIGHT, STRAIGHT},
    [RODFT00] = {2, 2, embed_odd, pick_sine, STRAIGHT, STRAIGHT},
    [REDFT10] = {1, 0, embed_folded, pick_shifted, STRAIGHT, STRAIGHT},
    [RODFT10] = {1, 0, embed_folded, pick_shifted, ALTERNATING, REVERSED},
    [REDFT01] = {1, 0, embed_shifted, pick_folded, STRAIGHT, STRAIGHT},
    [RODFT01] = {1, 0, embed_shifted, pick_folded, REVERSED, ALTERNATING},
    [REDFT11] = {2, 0, embed_folded, pick_shifted_odd, STRAIGHT, STRAIGHT},
    [RODFT11] = {2, 0, embed_folded, pick_shifted_odd, REVERSED, ALTERNATING},
};

static ptrdiff_t twisted_index(twist how, ptrdiff_t index, ptrdiff_t n) {
    return how == REVERSED ? n - 1 - index : index;
}

static real twisted_sign(twist how, ptrdiff_t index) {
    return how == ALTERNATING && index % 2 == 1 ? -1 : 1;
}

bool r2r_recipe_create(r2r_recipe *recipe, r2r_kind kind, ptrdiff_t length) {
    const rule *how = &rules[kind];
    ptrdiff_t n = length, m = how->scale * n + how->extra;
    *recipe =
        (r2r_recipe){n, m, calloc((size_t)m, sizeof(blend)), calloc((size_t)n, sizeof(blend))};
    if (!recipe->embed || !recipe->pick)
        return false;
    for (ptrdiff_t j = 0; j < m; j++) {
        blend row = how->embed(j, n, m);
        for (int term = 0; term < 2; term++) {
            row.weight[term] *= twisted_sign(how->input, row.index[term]);
            row.index[term] = twisted_index(how->input, row.index[term], n);
        }
        recipe->embed[j] = row;
    }
    for (ptrdiff_t k = 0; k < n; k++) {
        blend row = how->pick(twisted_index(how->output, k, n), m);
        for (int term = 0; term < 2; term++)
            row.weight[term] *= twisted_sign(how->output, k);
        recipe->pick[k] = row;
    }
    return true;
}

void r2r_recipe_destroy(r2r_recipe *recipe) {
    free(recipe->embed);
    free(recipe->pick);
}
