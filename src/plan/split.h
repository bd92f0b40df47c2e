/* Cooley-Tukey inside a tile: rewrites a pass so that long DFTs become several short ones. */
#ifndef WF_PLAN_SPLIT_H
#define WF_PLAN_SPLIT_H

#include "plan/pass.h"

/* Replaces `axis`, whose WF_DFT steps all have the length radices[0] * ... * radices[count-1], by
 * one axis per radix: `axis` itself for the first, and new last axes for the others. Each DFT
 * becomes a DFT per radix with twiddles between. The values stay where they are in the tile, and
 * the weights of later steps and of the destination follow them. A resized axis keeps its
 * WF_RESIZE steps on the first radix, and windows on the views cut the ragged end. At the points
 * so cut, a twiddle's product may exceed its length.
 *
 * The result computes the same values. False, with `split` undefined, if it would not fit in a
 * wf_pass. */
bool wf_split_axis(const wf_pass *pass, int axis, const int *radices, int count, wf_pass *split);

#endif
