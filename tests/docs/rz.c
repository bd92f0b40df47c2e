/* Ez = exp(-r^2/w^2) in mode 0 has the spectrum pi w^2 exp(-kr^2 w^2/4) at kz = 0. */
#include "context.h"

#include <wefft/rz.h>

int main(void) {
    enum { NR = 256, NZ = 1056 };
    static double radial[3][1064][264], azimuthal[3][1064][264], axial[3][NZ][NR];
    static double out[3][2][NZ][NR][2], kr[2 * NR], kz[NZ];
    wefft_buffer er = buffer_of(radial), et = buffer_of(azimuthal), ez = buffer_of(axial);
    wefft_buffer spectra = buffer_of(out);
    wefft_device *device = NULL;
    wefft_rz_basis *basis;
    wefft_plan *plan;
    void *stream = NULL;
    const double w = 3e-6;
    for (int z = 0; z < NZ; z++)
        for (int r = 0; r < NR; r++)
            axial[0][z][r] = exp(-pow((r + 0.5) * 20e-6 / NR / w, 2));
#include "block1.c"
    expect_near(out[2][0][0][3][0] / (PI * w * w), exp(-pow(kr[3] * w / 2, 2)), 1e-13);
    wefft_plan_destroy(plan);
    wefft_rz_basis_destroy(basis);
}
