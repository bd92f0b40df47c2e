/* The two matrices of one mode and order, as docs/rz.md defines them. */
#ifndef WF_SOLVERS_RZ_HANKEL_H
#define WF_SOLVERS_RZ_HANKEL_H

#include <wefft/rz.h>

/* Fills the corners of two padded matrices, in the grid's precision, such that a row of values
 * times one of them is its transform. The order is from 0 up, and within 1 of the mode. */
wefft_status wf_make_hankel_matrices(const wefft_rz_grid *grid, int mode, int order, void *forward,
                                     void *backward);

/* About the most host memory that one such call takes for itself. */
int64_t wf_hankel_working_bytes(const wefft_rz_grid *grid);

#endif
