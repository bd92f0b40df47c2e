/* The header of an .npy file: a Python dict with the keys descr, fortran_order and shape. */
#ifndef WEFFT_CLI_TRANSFORM_NPY_HEADER_H
#define WEFFT_CLI_TRANSFORM_NPY_HEADER_H

#include "npy.h"

/* Sets all of `array` but its data. `swapped`: the file's byte order is not this machine's. */
bool npy_header_parse(const char *text, npy_array *array, bool *swapped, message *error);

/* Room for the dict of any array. */
enum { NPY_HEADER_CAPACITY = 128 + 22 * NPY_MAX_RANK };

/* Returns the length. */
int npy_header_print(const npy_array *array, char text[NPY_HEADER_CAPACITY]);

#endif
