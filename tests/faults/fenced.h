/* Arrays in host memory of which only the pages that hold elements exist. Any stride is then cheap,
 * and a stray access faults, or finds NaN. */
#ifndef WEFFT_TESTS_FAULTS_FENCED_H
#define WEFFT_TESTS_FAULTS_FENCED_H

#include "solvers/harness.h"

typedef struct fenced {
    strided layout;
    char *begin, *origin, *end; /* of the span, and of the element whose indices are all zero */
    char *mapping;
    size_t bytes;
} fenced;

/* The array starts `shift` scalars into a page or, with AT_END_OF_PAGE, ends where a page does. It
 * holds `values` and is then read-only; if they are NULL, it holds NaN and can be written. */
enum { AT_END_OF_PAGE = -1 };
fenced fenced_create(const strided *layout, int shift, const wide *values);

/* Lets all of the array's span be read. */
void fenced_open_gaps(const fenced *array);

/* Frees the array, and returns its values. */
wide *fenced_finish(fenced *array);

#endif
