/* Version 1.0 of the .npy format, in this machine's byte order. */
#include "npy.h"

#include <stdio.h>
#include <stdlib.h>

enum { HEADER_BYTES = 128 - 10 }; /* after the magic string, the version and this number */

void write_npy(const char *path, const double *values, int frames, int rows, int columns) {
    const int one = 1;
    char header[HEADER_BYTES];
    snprintf(header, sizeof header,
             "{'descr': '%cf8', 'fortran_order': False, 'shape': (%d, %d, %d)}",
             *(const char *)&one ? '<' : '>', frames, rows, columns);
    size_t count = (size_t)frames * (size_t)rows * (size_t)columns;
    FILE *file = fopen(path, "wb");
    if (!file ||
        fprintf(file, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, HEADER_BYTES, 0, HEADER_BYTES - 1, header) <
            0 ||
        fwrite(values, sizeof *values, count, file) != count || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}
