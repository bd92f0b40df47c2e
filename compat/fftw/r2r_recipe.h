/* The halfcomplex and Hartley kinds as two sparse matrices around a real DFT: one embeds a line,
 * and one picks results. */
#ifndef WEFFT_COMPAT_FFTW_R2R_RECIPE_H
#define WEFFT_COMPAT_FFTW_R2R_RECIPE_H

#include "interface.h"

#include <stdbool.h>

/* A row of such a matrix: the weighted sum of two scalars. */
typedef struct blend {
    ptrdiff_t index[2];
    real weight[2];
} blend;

typedef struct r2r_recipe {
    ptrdiff_t length;
    blend *embed; /* for each input of the DFT, from the line */
    blend *pick;  /* for each result, from the DFT's interleaved half spectrum */
} r2r_recipe;

/* False if memory runs out. The recipe is to be destroyed either way. */
bool r2r_recipe_create(r2r_recipe *recipe, r2r_kind kind, ptrdiff_t length);
void r2r_recipe_destroy(r2r_recipe *recipe);

#endif
