/* From a caller's PME problem and step to what the op takes. libwefft_mpi compiles this too. */
#ifndef WF_SOLVERS_PME_INPUTS_H
#define WF_SOLVERS_PME_INPUTS_H

#include "solvers/pme_op.h"

#include <wefft/pme.h>

enum { WF_PME_USUAL_ORDER = 4 };

/* Checks the problem, and states its round trip, as yet without the op. */
wefft_status wf_pme_read_problem(const wefft_pme_problem *given, wefft_pme_problem *problem,
                                 wefft_problem *trip);

/* The op's array, in host memory that the caller frees. */
wefft_status wf_pme_make_table(const wefft_pme_problem *problem, void **table, int64_t *bytes);

/* Checks the step. `args` becomes a copy of `given` that points at `parameters`. */
wefft_status wf_pme_read_step(const wefft_pme_step *step, const wefft_args *given,
                              wefft_precision precision, double parameters[WF_PME_PARAMETERS],
                              wefft_args *args);

#endif
