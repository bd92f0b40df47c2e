/* A chain while it is being built. chain.c follows the steps, and calls on the rest. */
#ifndef WF_CPU_BUILDER_H
#define WF_CPU_BUILDER_H

#include "base/roots.h"
#include "cpu/chain.h"

/* Where the block is. In a view, the sheet says only which element is in which row and lane. */
typedef struct wf_holding {
    wf_place place;
    wf_sheet sheet;
    int64_t width; /* the lanes of one line, or of the whole block if they run across lines */
} wf_holding;

typedef struct wf_builder {
    wf_workshop *shop;
    const wf_pass *pass;
    const wf_view *views[2]; /* the segment's source and destination, in the arena */
    wf_place ends[2];        /* the places that those two stand for */
    const wf_arrangement *arrangement;
    const wf_kernels *kernels; /* the arrangement's */
    int64_t lines;
    bool in_place;
    wf_holding now;
    double gain; /* the part of the pass's scale that is still to be applied */
    wf_sweep *sweeps;
    int count;
} wf_builder;

/* ---- builder.c ---- */

bool wf_is_inside(const wf_builder *build);

/* The arrangement's radices for the DFT of this length. */
wf_radices wf_radices_of(const wf_builder *build, int64_t length);

/* Gives a sheet its rows, and columns to cover `width` lanes. The last overlaps its neighbour. */
wf_holding wf_reshape(wf_builder *build, int64_t rows, int64_t width, int64_t row_points,
                      bool real);

/* Appends a sweep that takes the block from where it is to `to`. */
wf_sweep *wf_append_sweep(wf_builder *build, const char *name, wf_sweep_kernel *kernel,
                          wf_holding to);

/* The buffer that the block is not in. */
wf_place wf_free_buffer(const wf_builder *build);

/* Appends the general load or store. */
void wf_append_move(wf_builder *build, wf_place place);

/* Loads the block if it is still in the source. */
void wf_bring_to_buffer(wf_builder *build);

ptrdiff_t wf_view_bytes(const wf_view *view, int axis, int64_t steps);
ptrdiff_t wf_row_bytes(const wf_builder *build, const wf_holding *at);
ptrdiff_t wf_cell_offset(const wf_builder *build, const wf_holding *at, int64_t column,
                         int64_t row);

/* Whether a codelet can load or store this sheet in the source or the destination itself. */
bool wf_reaches_memory(const wf_builder *build, wf_place side, const wf_sheet *sheet);

/* Appends a codelet's sweep, which takes over the gain if its form can scale. */
wf_stage *wf_append_codelet(wf_builder *build, wf_codelet_form form, int radix, wf_holding to);

/* Room for the stage's sites; NULL, with a site_count of 0, if memory ran out. */
wf_site *wf_start_sites(wf_builder *build, wf_stage *stage, int64_t count);

/* Room for a table, and the roots to fill it from. The caller frees those unless this is NULL. */
char *wf_start_twiddles(wf_builder *build, int64_t entries, int64_t order, wf_root_source *roots);
wf_root wf_scaled_root(const wf_root_source *roots, int64_t exponent, int sign, double gain);

/* Makes a stage of forward butterflies, whose sites are written, a backward one. */
void wf_reverse_outputs(wf_stage *stage, int radix);

/* ---- stages.c ---- */

/* Each appends the stages of a DFT over the rows. If `last`, no step follows, and the final stage
 * stores to the destination if it can, as a DFT to reals always does. The real DFTs have their
 * usual signs. */
void wf_append_dft(wf_builder *build, int sign, bool last);
void wf_append_dft_from_real(wf_builder *build);
void wf_append_dft_to_real(wf_builder *build, int64_t length);

/* ---- rader.c ---- */

/* Appends a whole DFT. Inside a line, it goes from the source to the destination. */
void wf_append_rader(wf_builder *build, int64_t prime, int sign);

/* ---- turns.c ---- */

/* Exchanges the rows and the lanes of lines of this length, with the twiddle between two DFTs. */
void wf_append_turn(wf_builder *build, int64_t length, int sign);

/* Does the turn, the DFT after it and the store in one stage, folding the upper half of the result
 * if the rows are half a spectrum. False, having done nothing, if no codelet can. */
bool wf_append_turned_dft(wf_builder *build, int64_t length, int sign, bool folds);

/* Does the turn, the DFT after it, a multiplication by the table whose index is given, and the way
 * back through the first two, in one stage. The caller names the table. */
wf_sweep *wf_append_convolution(wf_builder *build, int64_t length, int sign, const wf_index *entry);

/* Undoes the folded form of that: the load, the backward DFT over the rows, and the turn. */
bool wf_append_unfolded_dft(wf_builder *build, int64_t length);

#endif
