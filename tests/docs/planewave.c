/* A constant potential multiplies each coefficient, and the product is added to the output. */
#include "context.h"

#include <wefft/planewave.h>

int main(void) {
    enum { count = 3, points = 96 * 96 * 96 };
    static double v[points], in[32][count][2], out[32][count][2];
    const int32_t cells[count] = {0, 97, points - 1};
    wefft_buffer psi = buffer_of(in), h_psi = buffer_of(out), potential = buffer_of(v);
    wefft_device *device = NULL;
    wefft_planewave_basis *basis;
    wefft_plan *plan;
    for (int i = 0; i < points; i++)
        v[i] = 2;
    in[31][2][1] = 3;
    out[31][2][1] = 1;
#include "block1.c"
    expect_near(out[31][2][1], 7, 1e-14);
    wefft_plan_destroy(plan);
    wefft_planewave_basis_destroy(basis);
}
