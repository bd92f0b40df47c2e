/* The one form into which every planner call is translated. */
#ifndef WEFFT_COMPAT_FFTW_PROBLEM_H
#define WEFFT_COMPAT_FFTW_PROBLEM_H

#include "interface.h"

#include <stdbool.h>

/* The most axes of either sort in a call, those of length 1 included. */
enum { MAX_RANK = 32 };

typedef enum transform { C2C, R2C, C2R, R2R } transform;

typedef struct arrays {
    real *in, *out;
    real *in_imag, *out_imag; /* of split arrays */
} arrays;

/* What a planner call says besides the layout. */
typedef struct request {
    transform transform;
    bool split;
    bool backward; /* in C2C */
    unsigned flags;
    arrays arrays;
    const int *kinds; /* in R2R, an r2r_kind for each axis; valid only during the call */
} request;

typedef struct problem {
    request request;
    int rank, batch_rank;
    axis axes[2 * MAX_RANK]; /* the transformed ones, then the batch's */
    r2r_kind kinds[MAX_RANK];
} problem;

static inline bool is_in_place(const arrays *data) {
    return data->in == data->out;
}

static inline request c2c(real *in, real *out, int sign, unsigned flags) {
    return (request){C2C, .backward = sign != -1, .flags = flags, .arrays = {in, out, NULL, NULL}};
}

static inline request r2c(real *in, real *out, unsigned flags) {
    return (request){R2C, .flags = flags, .arrays = {in, out, NULL, NULL}};
}

static inline request c2r(real *in, real *out, unsigned flags) {
    return (request){C2R, .flags = flags, .arrays = {in, out, NULL, NULL}};
}

static inline request r2r(real *in, real *out, const int *kinds, unsigned flags) {
    return (request){R2R, .flags = flags, .arrays = {in, out, NULL, NULL}, .kinds = kinds};
}

static inline request split_c2c(real *in, real *in_imag, real *out, real *out_imag,
                                unsigned flags) {
    return (request){C2C, .split = true, .flags = flags, .arrays = {in, out, in_imag, out_imag}};
}

static inline request split_r2c(real *in, real *out, real *out_imag, unsigned flags) {
    return (request){R2C, .split = true, .flags = flags, .arrays = {in, out, NULL, out_imag}};
}

static inline request split_c2r(real *in, real *in_imag, real *out, unsigned flags) {
    return (request){C2R, .split = true, .flags = flags, .arrays = {in, out, in_imag, NULL}};
}

#endif
