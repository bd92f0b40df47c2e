/* Derives the recipes. A line x of length n is embedded as z, whose DFT has the angles
 * t = 2 pi jk/n. */
#include "r2r_recipe.h"

#include <stdlib.h>

static blend embed_plain(ptrdiff_t j, ptrdiff_t n) {
    (void)n;
    return (blend){{j, j}, {1, 0}};
}

/* The Hartley transform weighs the even part of z with cos t, and the odd part with sin t. */
static blend embed_halfcomplex(ptrdiff_t j, ptrdiff_t n) {
    if (j == 0 || 2 * j == n)
        return embed_plain(j, n);
    return (blend){{j, n - j}, {1, 2 * j < n ? -1 : 1}};
}

/* The sum of z[j] (cosine cos t + sine sin t), from bin k or from its mirror image. */
static blend project(ptrdiff_t k, ptrdiff_t n, real cosine, real sine) {
    bool mirrored = 2 * k > n;
    ptrdiff_t bin = mirrored ? n - k : k;
    return (blend){{2 * bin, 2 * bin + 1}, {cosine, mirrored ? sine : -sine}};
}

static blend pick_halfcomplex(ptrdiff_t k, ptrdiff_t n) {
    return 2 * k <= n ? project(k, n, 1, 0) : project(k, n, 0, 1);
}

static blend pick_hartley(ptrdiff_t k, ptrdiff_t n) {
    return project(k, n, 1, 1);
}

bool r2r_recipe_create(r2r_recipe *recipe, r2r_kind kind, ptrdiff_t length) {
    *recipe = (r2r_recipe){length, calloc((size_t)length, sizeof(blend)),
                           calloc((size_t)length, sizeof(blend))};
    if (!recipe->embed || !recipe->pick)
        return false;
    for (ptrdiff_t i = 0; i < length; i++) {
        recipe->embed[i] = kind == HC2R ? embed_halfcomplex(i, length) : embed_plain(i, length);
        recipe->pick[i] = kind == R2HC ? pick_halfcomplex(i, length) : pick_hartley(i, length);
    }
    return true;
}

void r2r_recipe_destroy(r2r_recipe *recipe) {
    free(recipe->embed);
    free(recipe->pick);
}
