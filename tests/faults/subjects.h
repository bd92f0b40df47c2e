/* Every way into the library, in one form: a function from strided arrays to a strided array. */
#ifndef WEFFT_TESTS_FAULTS_SUBJECTS_H
#define WEFFT_TESTS_FAULTS_SUBJECTS_H

#include "fenced.h"

/* Axis 0 of the input and the output is the batch. The third array is read by an op, or unused. */
enum { IN, OUT, FACTORS, ARRAYS, RANK = 4 };

typedef struct subject subject;

/* The lengths of a grid, after that of its batch. */
typedef int64_t grid_shape[RANK];

struct subject {
    const char *name;
    /* `arrays` come with the grid's shape, as reals; this gives each its own. */
    void (*shape_arrays)(const subject *self, strided arrays[ARRAYS]);
    /* Plans and executes, on a device that reaches host memory. */
    void (*run)(const subject *self, wefft_device *device, const grid_shape grid,
                const fenced arrays[ARRAYS]);
    int kind, variant;
    /* Bit a: the interface takes no stride, or not just any, for axis a of that array. */
    uint32_t fixed_strides[ARRAYS];
};

extern const subject SUBJECTS[];
extern const int SUBJECT_COUNT;

#endif
