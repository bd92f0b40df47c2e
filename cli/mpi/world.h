/* The ranks of wefft-mpi, and its commands. Every command fails on all ranks or on none. */
#ifndef WEFFT_CLI_MPI_WORLD_H
#define WEFFT_CLI_MPI_WORLD_H

#include "commands.h"

#include <wefft/mpi.h>

int world_size(void);
int world_rank(void);

/* Gives every rank the message of the first whose `ok` is false, and returns whether none was. */
bool world_agrees(bool ok, message *error);

/* The same, in a form from which static analysis learns that this rank succeeded. */
static inline bool all_ok(bool ok, message *error) {
    return world_agrees(ok, error) && ok;
}

double world_max(double value);

/* With one thread on the CPU. Every rank opens the same name. */
bool world_open_device(const char *name, wefft_device **device, message *error);

/* Prints on rank 0 only. */
void world_print(const char *format, ...) __attribute__((format(printf, 1, 2)));

extern const command mpi_transform_command, mpi_verify_command, mpi_bench_command,
    mpi_model_command;

#endif
