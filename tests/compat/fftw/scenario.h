/* A problem, and the way in which a program might put it to FFTW. */
#ifndef WEFFT_TESTS_COMPAT_FFTW_SCENARIO_H
#define WEFFT_TESTS_COMPAT_FFTW_SCENARIO_H

#include "library.h"

enum { MAX_RANK = 3, MAX_BATCH_RANK = 2, MAX_AXES = MAX_RANK + MAX_BATCH_RANK };
enum { IN, OUT };

typedef enum transform { C2C, R2C, C2R, R2R, TRANSFORM_COUNT } transform;
typedef enum spelling { FIXED_RANK, BASIC, ADVANCED, GURU, GURU64, SPELLING_COUNT } spelling;

typedef struct side {
    bool is_complex;
    int extents[MAX_AXES], strides[MAX_AXES];
    bool embedded; /* in ADVANCED: whether `embedding` is passed, rather than NULL */
    int embedding[MAX_RANK], step;
    ptrdiff_t origin, imaginary; /* in scalars from the start of the memory; the latter if split */
} side;

typedef struct scenario {
    transform transform;
    spelling spelling;
    bool fortran, split, in_place, new_arrays;
    bool rearranged; /* in place, but the output's layout is not the input's */
    int sign;
    unsigned flags;
    int rank, batch_rank;
    int lengths[MAX_AXES]; /* the transformed axes, then the batch's */
    FFTW(r2r_kind) kinds[MAX_RANK];
    side sides[2];
    ptrdiff_t scalars; /* the size of the memory that holds all the arrays */
} scenario;

scenario random_scenario(uint64_t seed);

/* The same results in the same places, asked for in a way that FFTW handles. The input may move to
 * a copy of the memory, which follows the first. */
scenario reference_scenario(scenario test);

/* The scalars in one step of a stride. */
static inline int element_scalars(const scenario *test, const side *array) {
    return array->is_complex && !test->split ? 2 : 1;
}

FFTW(plan) plan_scenario(void *library, const scenario *test, real *memory);
void execute_scenario(void *library, const scenario *test, FFTW(plan) plan, real *memory);

#endif
