/* The op at the spectrum of a PME plan: the influence function, the energy and the virial. */
#ifndef WF_SOLVERS_PME_OP_H
#define WF_SOLVERS_PME_OP_H

#include "api/request.h"

/* The op works with u = (pi / beta) m, so that G = factor exp(-|u|^2) / (|u|^2 Bx By Bz). Its first
 * nine parameters are (pi / beta) times a*, b* and c*, and the last is the factor. */
enum { WF_PME_FACTOR = 9, WF_PME_PARAMETERS };

/* `table` holds 1 / Bx for each kx, then 1 / By for each ky, then 1 / Bz for kz <= nz/2. */
wefft_status wf_add_pme_op(wf_request *request, wf_constant *table);

#endif
