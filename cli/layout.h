/* Where the elements of a problem's input and output arrays lie in memory. */
#ifndef WEFFT_CLI_LAYOUT_H
#define WEFFT_CLI_LAYOUT_H

#include <stdbool.h>
#include <wefft/wefft.h>

typedef enum array_side { SIDE_INPUT, SIDE_OUTPUT } array_side;

/* Distances count scalars. In a split array they describe each of its two parts. */
typedef struct array_layout {
    int rank;
    int64_t shape[WEFFT_MAX_RANK];   /* n/2+1 on the halved axis of a complex array */
    int64_t strides[WEFFT_MAX_RANK]; /* with the default layout spelled out */
    bool is_complex, is_split;
    int scalar_bytes;
    int64_t elements;
    int64_t lowest; /* from the element whose indices are all zero to the lowest scalar; <= 0 */
    int64_t span;   /* from the lowest scalar to the highest, both included; 0 if empty */
} array_layout;

/* For a problem that wefft_plan_create accepts, so that nothing overflows. */
array_layout layout_of(const wefft_problem *problem, array_side side);

bool is_batch_axis(const wefft_problem *problem, int axis);

/* The last transformed axis of an r2c or a c2r, otherwise -1. */
int halved_axis(const wefft_problem *problem);

/* The product of the transformed lengths. */
int64_t transform_size(const wefft_problem *problem);

int scalar_bytes(wefft_precision precision);

#endif
