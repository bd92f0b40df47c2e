/* The mesh part of particle-mesh Ewald as one plan: from the grid of spread charges to the grid of
 * the potential, with the energy and the virial on request.
 *
 *     wefft_pme_problem problem = {WEFFT_PME_PROBLEM_INIT, .shape = {84, 84, 72}};
 *     wefft_pme_plan_create(device, &problem, &plan);
 *
 *     wefft_pme_step step = {WEFFT_PME_STEP_INIT, .cell = {{9, 0, 0}, {0, 9, 0}, {0, 0, 8}},
 *                            .beta = 3.12, .prefactor = 138.935};
 *     wefft_pme_execute(plan, &step, &(wefft_args){WEFFT_ARGS_INIT, .in = q, .out = potential});
 *
 * docs/pme.md has the formulas. */
#ifndef WEFFT_PME_H
#define WEFFT_PME_H

#include <wefft/wefft.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wefft_pme_problem {
    size_t size;
    wefft_precision precision; /* WEFFT_F32 or WEFFT_F64 */
    uint32_t flags;            /* as in wefft_problem */

    int64_t shape[3];                      /* the points along the cell's vectors a, b and c */
    int64_t in_strides[3], out_strides[3]; /* in reals; all zero means dense C order */

    int order; /* of the B-splines, from 3 to 12; 0 means 4 */

    /* Optional for each axis, and then used instead of the order: the positive values of B(k) for
     * k < shape[a], or k <= shape[2]/2 on the last. They lie in host memory and are copied. */
    const double *moduli[3];
} wefft_pme_problem;

#define WEFFT_PME_PROBLEM_INIT .size = sizeof(wefft_pme_problem)

/* Makes an ordinary plan, except that it runs through wefft_pme_execute. */
WEFFT_API wefft_status wefft_pme_plan_create(wefft_device *device, const wefft_pme_problem *problem,
                                             wefft_plan **plan);

/* What may change from one execution to the next. */
typedef struct wefft_pme_step {
    size_t size;
    double cell[3][3]; /* the rows are a, b and c, of any handedness */
    double beta;       /* the Ewald splitting parameter, in inverse lengths */
    double prefactor;  /* the Coulomb constant; 0 means 1 */
} wefft_pme_step;

#define WEFFT_PME_STEP_INIT .size = sizeof(wefft_pme_step)

/* The reals in args.sums. */
enum wefft_pme_sum {
    WEFFT_PME_ENERGY,
    WEFFT_PME_VIRIAL_XX,
    WEFFT_PME_VIRIAL_YY,
    WEFFT_PME_VIRIAL_ZZ,
    WEFFT_PME_VIRIAL_XY,
    WEFFT_PME_VIRIAL_XZ,
    WEFFT_PME_VIRIAL_YZ,
    WEFFT_PME_SUM_COUNT
};

/* Runs the plan as wefft_execute does; `args` has no arrays and no parameters. If args.sums is set,
 * WEFFT_PME_SUM_COUNT reals of the plan's precision are stored there, on the device. The step is
 * read before the call returns, so a CUDA graph replays the one that it captured. */
WEFFT_API wefft_status wefft_pme_execute(const wefft_plan *plan, const wefft_pme_step *step,
                                         const wefft_args *args);

#ifdef __cplusplus
}
#endif

#endif
