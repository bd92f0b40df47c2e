/* The energy of a neutral pair is half the sum of charge times potential. */
#include "context.h"

#include <wefft/pme.h>

int main(void) {
    static float q[84][84][72], phi[84][84][72], totals[WEFFT_PME_SUM_COUNT];
    wefft_buffer charges = buffer_of(q), potential = buffer_of(phi), sums = buffer_of(totals);
    wefft_device *device = NULL;
    wefft_plan *plan;
    void *stream = NULL;
    q[1][2][3] = 1;
    q[40][50][60] = -1;
#include "block1.c"
    expect_near((phi[1][2][3] - phi[40][50][60]) / 2 / totals[WEFFT_PME_ENERGY], 1, 1e-5);
    wefft_plan_destroy(plan);
}
