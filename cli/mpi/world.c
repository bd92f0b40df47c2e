/* Small collectives over MPI_COMM_WORLD. */
#include "world.h"

#include "device.h"

#include <stdarg.h>
#include <stdio.h>

int world_size(void) {
    int size = 1;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size;
}

int world_rank(void) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

bool world_agrees(bool ok, message *error) {
    int first = ok ? world_size() : world_rank();
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == world_size())
        return true;
    MPI_Bcast(error, sizeof *error, MPI_BYTE, first, MPI_COMM_WORLD);
    return false;
}

double world_max(double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

bool world_open_device(const char *name, wefft_device **device, message *error) {
    return all_ok(device_open(name, 1, device, error), error);
}

void world_print(const char *format, ...) {
    if (world_rank() != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout);
}
