/* What a basis holds. */
#ifndef WF_SOLVERS_RZ_BASIS_H
#define WF_SOLVERS_RZ_BASIS_H

#include "api/constant.h"

#include <wefft/rz.h>

struct wefft_rz_basis {
    wefft_rz_grid grid;
    wf_constant *forward, *backward; /* the matrices, as src/products takes them */
};

/* Mode 0 has no order -1, whose matrices are those of order 1 negated. */
static inline int wf_matrix_number(int mode, int order) {
    return 2 * mode + order;
}

/* Bin i of the z transform is this many turns over the box. The Nyquist bin counts as negative. */
static inline int64_t wf_signed_bin(int64_t i, int64_t nz) {
    return 2 * i < nz ? i : i - nz;
}

#endif
