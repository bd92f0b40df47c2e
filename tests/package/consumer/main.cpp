/* A C++11 client: the transform of (1, 2, 3, 4) is (10, -2+2i, -2). */
#include <complex>
#include <wefft/wefft.h>

int main() {
    float x[] = {1, 2, 3, 4};
    std::complex<float> y[3];
    wefft_problem problem{};
    problem.size = sizeof problem;
    problem.kind = WEFFT_R2C;
    problem.rank = 1;
    problem.shape[0] = 4;
    wefft_args args{};
    args.size = sizeof args;
    args.in.handle = x;
    args.out.handle = y;
    wefft_plan *plan;
    bool failed = wefft_plan_create(nullptr, &problem, &plan) || wefft_execute(plan, &args);
    wefft_plan_destroy(plan);
    return failed || y[0] != 10.0F || y[1] != std::complex<float>(-2, 2) || y[2] != -2.0F;
}
