/* A C client: the transform of (1, 2, 3, 4) is (10, -2+2i, -2). */
#include <wefft/wefft.h>

int main(void) {
    float x[] = {1, 2, 3, 4}, y[6] = {0};
    wefft_problem problem = {WEFFT_PROBLEM_INIT, .kind = WEFFT_R2C, .rank = 1, .shape = {4}};
    wefft_args args = {WEFFT_ARGS_INIT, .in.handle = x, .out.handle = y};
    wefft_plan *plan;
    int failed = wefft_plan_create(NULL, &problem, &plan) || wefft_execute(plan, &args);
    wefft_plan_destroy(plan);
    return failed || y[0] != 10 || y[2] != -2 || y[3] != 2 || y[4] != -2;
}
