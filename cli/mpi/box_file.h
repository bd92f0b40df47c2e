/* Moves a rank's part of an array between its host copy and an .npy file. */
#ifndef WEFFT_CLI_MPI_BOX_FILE_H
#define WEFFT_CLI_MPI_BOX_FILE_H

#include "part.h"
#include "transform/npy.h"

typedef struct box_file {
    FILE *stream;
    int64_t data_start;
    npy_array header;
    bool swapped;
    const int *axes; /* the file's number for each of the part's axes; any others have length 1 */
} box_file;

/* Converts the type. Points beyond the file's shape are left as they are. After a failure errno
 * holds the cause. */
bool box_file_read(const box_file *file, const part *array);

/* The file has the part's type. */
bool box_file_write(const box_file *file, const part *array);

#endif
