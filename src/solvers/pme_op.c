/* The PME solve, written as any user's op is. It has no branch, so that the host's loops vectorise:
 * see -fopt-info-vec after a change. GCC would turn a comparison's 0 or 1 into a branch, so those
 * come from sign bits. */
#include "solvers/pme_op.h"

#include "solvers/decay.h"

#include <wefft/pme.h>

const char wf_pme_preamble[] = WF_DECAY_PREAMBLE;

/* A GPU thread's points differ in kx alone, so what depends on kx comes last in each expression. At
 * k = 0, s is made 1, and G is 0 for the sums and 1 for the value. */
/* clang-format off */
WEFFT_DEFINE_CODE(pme_solve, 1, WF_PME_PARAMETERS, WEFFT_PME_SUM_COUNT,
    const int kx = index[0], ky = index[1], kz = index[2];
    const real mx = (real)(kx - (shape[0] & -(kx >= shape[0] - kx)));
    const real my = (real)(ky - (shape[1] & -(ky >= shape[1] - ky)));
    const real mz = (real)kz;
    const real ux = mz * parameter[6] + my * parameter[3] + mx * parameter[0];
    const real uy = mz * parameter[7] + my * parameter[4] + mx * parameter[1];
    const real uz = mz * parameter[8] + my * parameter[5] + mx * parameter[2];
    const real origin = (real)(((kz | ky | kx) - 1) >> 31 & 1);
    const real s = origin + ux * ux + uy * uy + uz * uz;
    const real inverse = 1 / s;
    const real decay = sizeof(real) == 4 ? (real)wf_decay_f32(s) : (real)wf_decay_f64(s);
    const real moduli = array[0][shape[0] + shape[1] + kz] * array[0][shape[0] + ky] * array[0][kx];
    const real g = (parameter[9] - origin * parameter[9]) * inverse * (decay * moduli);

    const real weight = (real)(1 - ((-kz & (2 * kz - shape[2])) >> 31));
    const real energy = (real)0.5F * weight * g * (re * re + im * im);
    const real strain = energy + energy * inverse;
    const real pressure = (real)0.5F * energy;
    sum[0] += energy;
    sum[1] += strain * ux * ux - pressure;
    sum[2] += strain * uy * uy - pressure;
    sum[3] += strain * uz * uz - pressure;
    sum[4] += strain * ux * uy;
    sum[5] += strain * ux * uz;
    sum[6] += strain * uy * uz;

    re *= g + origin;
    im *= g + origin;)
/* clang-format on */

/* In the usual layouts a row's points are neighbours in kz. A copy of the loops that knows this
 * loads 1 / Bz as vectors, and takes what depends on kx and ky alone out of the rows. */
#define DEFINE_ROWS_ALONG_Z(name, loops)                                                           \
    WEFFT_WIDE_VECTORS_ __attribute__((flatten)) static void name(const wefft_span *span) {        \
        const int *step = span->index_per_point;                                                   \
        if (step[0] != 0 || step[1] != 0 || step[2] != 1) {                                        \
            loops(span);                                                                           \
            return;                                                                                \
        }                                                                                          \
        wefft_span known = *span;                                                                  \
        known.index_per_point[0] = known.index_per_point[1] = 0;                                   \
        known.index_per_point[2] = 1;                                                              \
        loops(&known);                                                                             \
    }

DEFINE_ROWS_ALONG_Z(wide_loops_f32, pme_solve_wide_f32_)
DEFINE_ROWS_ALONG_Z(wide_loops_f64, pme_solve_wide_f64_)

wefft_code wf_pme_code(void) {
    wefft_code code = pme_solve;
    code.loops[1][WEFFT_F32] = wide_loops_f32;
    code.loops[1][WEFFT_F64] = wide_loops_f64;
    return code;
}
