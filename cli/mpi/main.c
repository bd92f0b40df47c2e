/* The `wefft-mpi` program: every rank runs the command, and rank 0 speaks. */
#include "program.h"
#include "world.h"

#include <stdio.h>
#include <stdlib.h>

static const command *const commands[] = {&mpi_transform_command, &mpi_verify_command,
                                          &mpi_bench_command, &mpi_model_command, NULL};

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    message error = {""};
    program self = {"wefft-mpi", "mpirun -np N ", commands, world_rank() != 0};
    bool ok = program_run(&self, argc, argv, &error);
    ok = all_ok(ok && (!ferror(stdout) || FAIL(&error, "cannot write the output")), &error);
    if (!ok && world_rank() == 0)
        fprintf(stderr, "wefft-mpi: %s\n", error.text);
    MPI_Finalize();
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
