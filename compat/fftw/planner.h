/* Planning from each of FFTW's ways to spell a layout. A problem that is refused gives NULL. */
#ifndef WEFFT_COMPAT_FFTW_PLANNER_H
#define WEFFT_COMPAT_FFTW_PLANNER_H

#include "plan.h"

/* One array in the advanced interface. */
typedef struct embedding {
    const int *extents; /* of the enclosing array; NULL if there is none */
    int stride, distance;
} embedding;

plan *plan_basic(request asked, int rank, const int *lengths);
plan *plan_advanced(request asked, int rank, const int *lengths, int count, embedding in,
                    embedding out);
plan *plan_guru(request asked, int rank, const int_axis *axes, int batch_rank,
                const int_axis *batch);
plan *plan_guru64(request asked, int rank, const axis *axes, int batch_rank, const axis *batch);

#endif
