/* A chain while it is being built: shared by chain.c, which follows the steps, and stages.c, which
 * writes the butterflies. */
#ifndef WF_CPU_BUILDER_H
#define WF_CPU_BUILDER_H

#include "cpu/chain.h"

/* Where the block is. In a view, the sheet says only which element is in which row and lane. */
typedef struct wf_holding {
    wf_place place;
    wf_sheet sheet;
    int64_t width; /* the lanes of one line, or of the whole block if they run across lines */
} wf_holding;

typedef struct wf_builder {
    wf_workshop *shop;
    const wf_view *views[2]; /* the source and the destination, in the arena */
    const wf_arrangement *arrangement;
    const wf_kernels *kernels; /* the arrangement's */
    int64_t lines;
    bool may_be_in_place;
    wf_holding now;
    double gain; /* the part of the pass's scale that is still to be applied */
    wf_sweep *sweeps;
    int count;
} wf_builder;

/* Gives a sheet its rows, and columns to cover `width` lanes. The last overlaps its neighbour. */
wf_holding wf_reshape(wf_builder *build, int64_t rows, int64_t width, int64_t row_points,
                      bool real);

/* Appends a sweep that takes the block from where it is to `to`. */
wf_sweep *wf_append_sweep(wf_builder *build, const char *name, wf_kernel *kernel, wf_holding to);

/* The buffer that the block is not in. */
wf_place wf_free_buffer(const wf_builder *build);

/* Loads the block if it is still in the source. */
void wf_bring_to_buffer(wf_builder *build);

/* Each appends the stages of a DFT over the rows. If `last`, no step follows, and the final stage
 * stores to the destination if it can. The real DFTs have their usual signs. */
void wf_append_dft(wf_builder *build, int sign, bool last);
void wf_append_dft_from_real(wf_builder *build);
void wf_append_dft_to_real(wf_builder *build, int64_t length, bool last);

/* Exchanges the rows and the lanes of lines of this length, with the twiddle between two DFTs. */
void wf_append_turn(wf_builder *build, int64_t length, int sign);

/* Does the turn, the DFT after it and the store in one stage, folding the upper half of the result
 * if the rows are half a spectrum. False, having done nothing, if no codelet can. */
bool wf_append_turned_dft(wf_builder *build, int64_t length, int sign, bool folds);

/* Undoes the folded form of that: the load, the backward DFT over the rows, and the turn. */
bool wf_append_unfolded_dft(wf_builder *build, int64_t length);

#endif
