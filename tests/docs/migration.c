/* An impulse at (1, 2) of the second item, placed and read by the other library's own formula. */
#include "context.h"

enum { batch = 2 };

static void run(const wefft_problem *problem, void *in, void *out) {
    wefft_plan *plan;
    wefft_plan_create(NULL, problem, &plan);
    wefft_execute(plan, &(wefft_args){WEFFT_ARGS_INIT, .in.handle = in, .out.handle = out});
    wefft_plan_destroy(plan);
}

static void embedded(void) {
    static float in[200][2], out[300][2];
    const int n[] = {4, 5}, inembed[] = {6, 7}, onembed[] = {5, 6};
    const int istride = 2, idist = 90, ostride = 3, odist = 100;
#include "block1.c"
    in[idist + (1 * inembed[1] + 2) * istride][0] = 1;
    run(&problem, in, out);
    expect_near(out[odist + (3 * onembed[1] + 4) * ostride][1],
                -sin(2 * PI * (1 * 3 / 4.0 + 2 * 4 / 5.0)), 1e-6);
}

static void fastest_first(void) {
    static float data[200][2];
    const int lengths[] = {4, 5}, strides[] = {2, 11}, distance = 70;
#include "block2.c"
    data[distance + 1 * strides[0] + 2 * strides[1]][0] = 20;
    run(&problem, data, data);
    expect_near(data[distance + 3 * strides[0] + 4 * strides[1]][1],
                sin(2 * PI * (1 * 3 / 4.0 + 2 * 4 / 5.0)), 1e-6);
}

int main(void) {
    embedded();
    fastest_first();
}
