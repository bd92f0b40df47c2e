/* Derives the DFT of any short length as expressions. */
#ifndef WF_CODEGEN_BUTTERFLY_H
#define WF_CODEGEN_BUTTERFLY_H

#include "codegen/expr.h"

enum { WF_MAX_BUTTERFLY = 128 };

/* Replaces n values, in natural order, by their DFT with exp(sign 2 pi i jk/n). For real input,
 * pass zero imaginary parts and use the first n/2+1 results. */
void wf_butterfly(wf_graph *graph, int n, int sign, wf_complex *values);

/* Takes n/2+1 values of a Hermitian sequence and leaves its n real DFT values in values[i].re.
 * The imaginary parts at 0 and at exactly n/2 are not read. */
void wf_butterfly_to_real(wf_graph *graph, int n, int sign, wf_complex *values);

#endif
