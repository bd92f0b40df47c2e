/* The DCT-II of an impulse in the last row is a cosine there. */
#include "context.h"

int main(void) {
    static float x[100][1024], y[100][1024];
    wefft_plan *plan;
    x[99][0] = 1;
#include "block2.c"
    wefft_plan_create(NULL, &rows, &plan);
    wefft_execute(plan, &(wefft_args){WEFFT_ARGS_INIT, .in.handle = x, .out.handle = y});
    expect_near(y[99][300], 2 * cos(PI * 300 / 2048), 1e-6);
    wefft_plan_destroy(plan);
}
