/* Finds the elements of a strided array that lie in a window of memory, so that a buffer of any
 * size can be written and checked piece by piece. */
#ifndef WEFFT_CLI_VERIFY_WALK_H
#define WEFFT_CLI_VERIFY_WALK_H

#include "known.h"
#include "layout.h"

/* Neighbours along one axis. Positions count scalars from the start of the window. */
typedef struct element_run {
    int64_t position, stride, count;
    place first, step;
} element_run;

typedef struct walk_axis {
    int64_t length, stride;
    place step;
    int64_t inner_low, inner_high; /* how far down and up the later axes reach */
} walk_axis;

/* The axes by falling stride, which visits memory in order. */
typedef struct walk {
    int rank;
    walk_axis axes[WEFFT_MAX_RANK];
} walk;

walk walk_of(const array_layout *layout, const place *steps);

typedef void run_visitor(void *data, const element_run *run);

/* Visits the elements whose first scalars lie in [0, length), if element zero is at `origin`. */
void walk_window(const walk *array, int64_t origin, int64_t length, run_visitor *visit, void *data);

/* True if each axis steps over all that the later ones reach, so that no two places overlap. */
bool walk_is_nested(const walk *array);

#endif
