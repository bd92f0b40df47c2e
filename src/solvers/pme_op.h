/* The op at the spectrum of a PME plan: the influence function, the energy and the virial. */
#ifndef WF_SOLVERS_PME_OP_H
#define WF_SOLVERS_PME_OP_H

#include <wefft/op.h>

/* The op works with u = (pi / beta) m, so that G = factor exp(-|u|^2) / (|u|^2 Bx By Bz). Its first
 * nine parameters are (pi / beta) times a*, b* and c*, and the last is the factor. */
enum { WF_PME_FACTOR = 9, WF_PME_PARAMETERS };

/* Its array holds 1 / Bx for each kx, then 1 / By for each ky, then 1 / Bz for kz <= nz/2. */
wefft_code wf_pme_code(void);

/* What a GPU needs ahead of the code's text. */
extern const char wf_pme_preamble[];

#endif
