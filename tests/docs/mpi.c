/* On two ranks: the spectrum of an impulse is flat. */
#include "context.h"

#include <wefft/mpi.h>

int main(int argc, char **argv) {
    static float grid[128 * 256 * 256], bins[256 * 256 * 129][2];
    wefft_buffer x = buffer_of(grid), y = buffer_of(bins);
    wefft_device *device = NULL;
    int ranks, me;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    grid[0] = me == 0;
#include "block1.c"
    expect_near(bins[out.count[0] * out.count[1] * out.count[2] - 1][0], 1, 1e-6);
    MPI_Finalize();
}
