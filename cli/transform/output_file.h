/* A file that appears whole or not at all. Only one may be open at a time. */
#ifndef WEFFT_CLI_TRANSFORM_OUTPUT_FILE_H
#define WEFFT_CLI_TRANSFORM_OUTPUT_FILE_H

#include <stdbool.h>
#include <stdio.h>

/* Writes beside `path`; a pipe or a device is written directly. NULL, with errno, on failure. */
FILE *output_file_open(const char *path);

/* Where the open file lies until it is closed; empty if it is written directly. */
const char *output_file_temporary_path(void);

/* Closes the stream. If `keep`, and all went well, the new file takes the place of any old one.
 * Otherwise it is removed, and the result is false with the first failure's errno. */
bool output_file_close(FILE *stream, bool keep);

#endif
