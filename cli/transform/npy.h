/* Arrays in NumPy's .npy format. */
#ifndef WEFFT_CLI_TRANSFORM_NPY_H
#define WEFFT_CLI_TRANSFORM_NPY_H

#include "message.h"

#include <stdint.h>
#include <stdio.h>

enum { NPY_MAX_RANK = 64 };

typedef struct npy_type {
    char kind; /* NumPy's letter: b(ool), i(nteger), u(nsigned), f(loat) or c(omplex) */
    int bytes; /* of one element */
} npy_type;

typedef struct npy_array {
    npy_type type;
    bool fortran_order;
    int rank;
    int64_t shape[NPY_MAX_RANK];
    void *data; /* in this machine's byte order */
} npy_array;

/* -1 if the shape is too large to address, even where another axis is empty. */
int64_t npy_bytes(const npy_array *array);

/* In elements. */
int64_t npy_stride(const npy_array *array, int axis);

/* Gives the array zeroed data, unless that would be more than this machine's memory. */
bool npy_allocate(npy_array *array, message *error);
void npy_free(npy_array *array);

/* The real (0) or imaginary (1) part of an element. */
double npy_load(const npy_array *array, int64_t index, int part);

/* Reads a whole stream. Memory is taken only for bytes that are really there. */
bool npy_read(FILE *stream, npy_array *array, message *error);

/* Reads up to the data, and checks a regular file's size. If `swapped`, the data is not in this
 * machine's byte order until it has been through npy_swap_bytes. */
bool npy_read_header(FILE *stream, npy_array *array, bool *swapped, message *error);
void npy_swap_bytes(npy_type type, void *data, int64_t bytes);

/* On failure errno holds the cause. */
bool npy_write_header(FILE *stream, const npy_array *array);
bool npy_write(FILE *stream, const npy_array *array);

#endif
