/* An MPI client for two ranks, each with one row of ((1, 2), (3, 4)) -> ((10, -2), (-4, 0)). */
#include <wefft/mpi.h>

int main(int argc, char **argv) {
    int me;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    float x[] = {me ? 3 : 1, 0, me ? 4 : 2, 0}, y[4] = {0};
    wefft_problem problem = {WEFFT_PROBLEM_INIT, .rank = 2, .shape = {2, 2}};
    wefft_box row = {.start = {me, 0}, .count = {1, 2}};
    wefft_args args = {WEFFT_ARGS_INIT, .in.handle = x, .out.handle = y};
    wefft_mpi_plan *plan;
    int failed = wefft_mpi_plan_create(NULL, MPI_COMM_WORLD, &problem, &row, &row, &plan) ||
                 wefft_mpi_execute(plan, &args);
    wefft_mpi_plan_destroy(plan);
    MPI_Finalize();
    return failed || y[0] != (me ? -4.0F : 10.0F) || y[2] != (me ? 0.0F : -2.0F);
}
