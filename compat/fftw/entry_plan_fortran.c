/* The planner's entry points for legacy Fortran, which passes everything by address and lists the
 * fastest axis first. */
#include "planner.h"

/* The planner refuses a rank that is too large, so the copy may stop short. */
static const int *reverse(int rank, const int *values, int copy[MAX_RANK]) {
    if (!values)
        return NULL;
    for (int i = 0; i < rank && i < MAX_RANK; i++)
        copy[i] = values[rank - 1 - i];
    return copy;
}

/* A copy in C's order, which lasts to the end of the caller's block. */
#define REVERSED(rank, values) reverse(rank, values, (int[MAX_RANK]){0})

/* Guru axes, with an array for each field. FFTW takes these in C's order, though it reverses the
 * r2r kinds that go with them. */
typedef struct columns {
    int rank;
    const int *lengths, *in_strides, *out_strides;
} columns;

static void gather(columns from, axis to[MAX_RANK]) {
    for (int i = 0; i < from.rank && i < MAX_RANK; i++)
        to[i] = (axis){from.lengths[i], from.in_strides[i], from.out_strides[i]};
}

static plan *plan_columns(request asked, columns transformed, columns batched) {
    axis axes[MAX_RANK], batch[MAX_RANK];
    gather(transformed, axes);
    gather(batched, batch);
    return plan_guru64(asked, transformed.rank, axes, batched.rank, batch);
}

/* ---- Basic ---- */

SUBROUTINE(plan_dft, plan **made, const int *rank, const int *lengths, real *in, real *out,
           const int *sign, const unsigned *flags) {
    *made = plan_basic(c2c(in, out, *sign, *flags), *rank, REVERSED(*rank, lengths));
}

SUBROUTINE(plan_dft_1d, plan **made, const int *n, real *in, real *out, const int *sign,
           const unsigned *flags) {
    *made = plan_basic(c2c(in, out, *sign, *flags), 1, n);
}

SUBROUTINE(plan_dft_2d, plan **made, const int *n0, const int *n1, real *in, real *out,
           const int *sign, const unsigned *flags) {
    *made = plan_basic(c2c(in, out, *sign, *flags), 2, (int[]){*n1, *n0});
}

SUBROUTINE(plan_dft_3d, plan **made, const int *n0, const int *n1, const int *n2, real *in,
           real *out, const int *sign, const unsigned *flags) {
    *made = plan_basic(c2c(in, out, *sign, *flags), 3, (int[]){*n2, *n1, *n0});
}

SUBROUTINE(plan_dft_r2c, plan **made, const int *rank, const int *lengths, real *in, real *out,
           const unsigned *flags) {
    *made = plan_basic(r2c(in, out, *flags), *rank, REVERSED(*rank, lengths));
}

SUBROUTINE(plan_dft_r2c_1d, plan **made, const int *n, real *in, real *out, const unsigned *flags) {
    *made = plan_basic(r2c(in, out, *flags), 1, n);
}

SUBROUTINE(plan_dft_r2c_2d, plan **made, const int *n0, const int *n1, real *in, real *out,
           const unsigned *flags) {
    *made = plan_basic(r2c(in, out, *flags), 2, (int[]){*n1, *n0});
}

SUBROUTINE(plan_dft_r2c_3d, plan **made, const int *n0, const int *n1, const int *n2, real *in,
           real *out, const unsigned *flags) {
    *made = plan_basic(r2c(in, out, *flags), 3, (int[]){*n2, *n1, *n0});
}

SUBROUTINE(plan_dft_c2r, plan **made, const int *rank, const int *lengths, real *in, real *out,
           const unsigned *flags) {
    *made = plan_basic(c2r(in, out, *flags), *rank, REVERSED(*rank, lengths));
}

SUBROUTINE(plan_dft_c2r_1d, plan **made, const int *n, real *in, real *out, const unsigned *flags) {
    *made = plan_basic(c2r(in, out, *flags), 1, n);
}

SUBROUTINE(plan_dft_c2r_2d, plan **made, const int *n0, const int *n1, real *in, real *out,
           const unsigned *flags) {
    *made = plan_basic(c2r(in, out, *flags), 2, (int[]){*n1, *n0});
}

SUBROUTINE(plan_dft_c2r_3d, plan **made, const int *n0, const int *n1, const int *n2, real *in,
           real *out, const unsigned *flags) {
    *made = plan_basic(c2r(in, out, *flags), 3, (int[]){*n2, *n1, *n0});
}

SUBROUTINE(plan_r2r, plan **made, const int *rank, const int *lengths, real *in, real *out,
           const int *kinds, const unsigned *flags) {
    *made =
        plan_basic(r2r(in, out, REVERSED(*rank, kinds), *flags), *rank, REVERSED(*rank, lengths));
}

SUBROUTINE(plan_r2r_1d, plan **made, const int *n, real *in, real *out, const int *kind,
           const unsigned *flags) {
    *made = plan_basic(r2r(in, out, kind, *flags), 1, n);
}

SUBROUTINE(plan_r2r_2d, plan **made, const int *n0, const int *n1, real *in, real *out,
           const int *kind0, const int *kind1, const unsigned *flags) {
    *made = plan_basic(r2r(in, out, (int[]){*kind1, *kind0}, *flags), 2, (int[]){*n1, *n0});
}

SUBROUTINE(plan_r2r_3d, plan **made, const int *n0, const int *n1, const int *n2, real *in,
           real *out, const int *kind0, const int *kind1, const int *kind2, const unsigned *flags) {
    *made = plan_basic(r2r(in, out, (int[]){*kind2, *kind1, *kind0}, *flags), 3,
                       (int[]){*n2, *n1, *n0});
}

/* ---- Advanced ---- */

SUBROUTINE(plan_many_dft, plan **made, const int *rank, const int *lengths, const int *count,
           real *in, const int *in_extents, const int *in_stride, const int *in_distance, real *out,
           const int *out_extents, const int *out_stride, const int *out_distance, const int *sign,
           const unsigned *flags) {
    *made = plan_advanced(c2c(in, out, *sign, *flags), *rank, REVERSED(*rank, lengths), *count,
                          (embedding){REVERSED(*rank, in_extents), *in_stride, *in_distance},
                          (embedding){REVERSED(*rank, out_extents), *out_stride, *out_distance});
}

SUBROUTINE(plan_many_dft_r2c, plan **made, const int *rank, const int *lengths, const int *count,
           real *in, const int *in_extents, const int *in_stride, const int *in_distance, real *out,
           const int *out_extents, const int *out_stride, const int *out_distance,
           const unsigned *flags) {
    *made = plan_advanced(r2c(in, out, *flags), *rank, REVERSED(*rank, lengths), *count,
                          (embedding){REVERSED(*rank, in_extents), *in_stride, *in_distance},
                          (embedding){REVERSED(*rank, out_extents), *out_stride, *out_distance});
}

SUBROUTINE(plan_many_dft_c2r, plan **made, const int *rank, const int *lengths, const int *count,
           real *in, const int *in_extents, const int *in_stride, const int *in_distance, real *out,
           const int *out_extents, const int *out_stride, const int *out_distance,
           const unsigned *flags) {
    *made = plan_advanced(c2r(in, out, *flags), *rank, REVERSED(*rank, lengths), *count,
                          (embedding){REVERSED(*rank, in_extents), *in_stride, *in_distance},
                          (embedding){REVERSED(*rank, out_extents), *out_stride, *out_distance});
}

SUBROUTINE(plan_many_r2r, plan **made, const int *rank, const int *lengths, const int *count,
           real *in, const int *in_extents, const int *in_stride, const int *in_distance, real *out,
           const int *out_extents, const int *out_stride, const int *out_distance, const int *kinds,
           const unsigned *flags) {
    *made =
        plan_advanced(r2r(in, out, REVERSED(*rank, kinds), *flags), *rank, REVERSED(*rank, lengths),
                      *count, (embedding){REVERSED(*rank, in_extents), *in_stride, *in_distance},
                      (embedding){REVERSED(*rank, out_extents), *out_stride, *out_distance});
}

/* ---- Guru ---- */

SUBROUTINE(plan_guru_dft, plan **made, const int *rank, const int *lengths, const int *in_strides,
           const int *out_strides, const int *batch_rank, const int *counts,
           const int *in_distances, const int *out_distances, real *in, real *out, const int *sign,
           const unsigned *flags) {
    *made = plan_columns(c2c(in, out, *sign, *flags),
                         (columns){*rank, lengths, in_strides, out_strides},
                         (columns){*batch_rank, counts, in_distances, out_distances});
}

SUBROUTINE(plan_guru_dft_r2c, plan **made, const int *rank, const int *lengths,
           const int *in_strides, const int *out_strides, const int *batch_rank, const int *counts,
           const int *in_distances, const int *out_distances, real *in, real *out,
           const unsigned *flags) {
    *made = plan_columns(r2c(in, out, *flags), (columns){*rank, lengths, in_strides, out_strides},
                         (columns){*batch_rank, counts, in_distances, out_distances});
}

SUBROUTINE(plan_guru_dft_c2r, plan **made, const int *rank, const int *lengths,
           const int *in_strides, const int *out_strides, const int *batch_rank, const int *counts,
           const int *in_distances, const int *out_distances, real *in, real *out,
           const unsigned *flags) {
    *made = plan_columns(c2r(in, out, *flags), (columns){*rank, lengths, in_strides, out_strides},
                         (columns){*batch_rank, counts, in_distances, out_distances});
}

SUBROUTINE(plan_guru_r2r, plan **made, const int *rank, const int *lengths, const int *in_strides,
           const int *out_strides, const int *batch_rank, const int *counts,
           const int *in_distances, const int *out_distances, real *in, real *out, const int *kinds,
           const unsigned *flags) {
    *made = plan_columns(r2r(in, out, REVERSED(*rank, kinds), *flags),
                         (columns){*rank, lengths, in_strides, out_strides},
                         (columns){*batch_rank, counts, in_distances, out_distances});
}

SUBROUTINE(plan_guru_split_dft, plan **made, const int *rank, const int *lengths,
           const int *in_strides, const int *out_strides, const int *batch_rank, const int *counts,
           const int *in_distances, const int *out_distances, real *in, real *in_imag, real *out,
           real *out_imag, const unsigned *flags) {
    *made = plan_columns(split_c2c(in, in_imag, out, out_imag, *flags),
                         (columns){*rank, lengths, in_strides, out_strides},
                         (columns){*batch_rank, counts, in_distances, out_distances});
}

SUBROUTINE(plan_guru_split_dft_r2c, plan **made, const int *rank, const int *lengths,
           const int *in_strides, const int *out_strides, const int *batch_rank, const int *counts,
           const int *in_distances, const int *out_distances, real *in, real *out, real *out_imag,
           const unsigned *flags) {
    *made = plan_columns(split_r2c(in, out, out_imag, *flags),
                         (columns){*rank, lengths, in_strides, out_strides},
                         (columns){*batch_rank, counts, in_distances, out_distances});
}

SUBROUTINE(plan_guru_split_dft_c2r, plan **made, const int *rank, const int *lengths,
           const int *in_strides, const int *out_strides, const int *batch_rank, const int *counts,
           const int *in_distances, const int *out_distances, real *in, real *in_imag, real *out,
           const unsigned *flags) {
    *made = plan_columns(split_c2r(in, in_imag, out, *flags),
                         (columns){*rank, lengths, in_strides, out_strides},
                         (columns){*batch_rank, counts, in_distances, out_distances});
}
