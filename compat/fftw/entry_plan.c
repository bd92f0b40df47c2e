/* The planner's entry points for C. A complex array is passed as its scalars. */
#include "planner.h"

/* ---- Basic ---- */

ENTRY(plan *, plan_dft, int rank, const int *lengths, real *in, real *out, int sign,
      unsigned flags) {
    return plan_basic(c2c(in, out, sign, flags), rank, lengths);
}

ENTRY(plan *, plan_dft_1d, int n, real *in, real *out, int sign, unsigned flags) {
    return plan_basic(c2c(in, out, sign, flags), 1, &n);
}

ENTRY(plan *, plan_dft_2d, int n0, int n1, real *in, real *out, int sign, unsigned flags) {
    return plan_basic(c2c(in, out, sign, flags), 2, (int[]){n0, n1});
}

ENTRY(plan *, plan_dft_3d, int n0, int n1, int n2, real *in, real *out, int sign, unsigned flags) {
    return plan_basic(c2c(in, out, sign, flags), 3, (int[]){n0, n1, n2});
}

ENTRY(plan *, plan_dft_r2c, int rank, const int *lengths, real *in, real *out, unsigned flags) {
    return plan_basic(r2c(in, out, flags), rank, lengths);
}

ENTRY(plan *, plan_dft_r2c_1d, int n, real *in, real *out, unsigned flags) {
    return plan_basic(r2c(in, out, flags), 1, &n);
}

ENTRY(plan *, plan_dft_r2c_2d, int n0, int n1, real *in, real *out, unsigned flags) {
    return plan_basic(r2c(in, out, flags), 2, (int[]){n0, n1});
}

ENTRY(plan *, plan_dft_r2c_3d, int n0, int n1, int n2, real *in, real *out, unsigned flags) {
    return plan_basic(r2c(in, out, flags), 3, (int[]){n0, n1, n2});
}

ENTRY(plan *, plan_dft_c2r, int rank, const int *lengths, real *in, real *out, unsigned flags) {
    return plan_basic(c2r(in, out, flags), rank, lengths);
}

ENTRY(plan *, plan_dft_c2r_1d, int n, real *in, real *out, unsigned flags) {
    return plan_basic(c2r(in, out, flags), 1, &n);
}

ENTRY(plan *, plan_dft_c2r_2d, int n0, int n1, real *in, real *out, unsigned flags) {
    return plan_basic(c2r(in, out, flags), 2, (int[]){n0, n1});
}

ENTRY(plan *, plan_dft_c2r_3d, int n0, int n1, int n2, real *in, real *out, unsigned flags) {
    return plan_basic(c2r(in, out, flags), 3, (int[]){n0, n1, n2});
}

ENTRY(plan *, plan_r2r, int rank, const int *lengths, real *in, real *out, const int *kinds,
      unsigned flags) {
    return plan_basic(r2r(in, out, kinds, flags), rank, lengths);
}

ENTRY(plan *, plan_r2r_1d, int n, real *in, real *out, int kind, unsigned flags) {
    return plan_basic(r2r(in, out, &kind, flags), 1, &n);
}

ENTRY(plan *, plan_r2r_2d, int n0, int n1, real *in, real *out, int kind0, int kind1,
      unsigned flags) {
    return plan_basic(r2r(in, out, (int[]){kind0, kind1}, flags), 2, (int[]){n0, n1});
}

ENTRY(plan *, plan_r2r_3d, int n0, int n1, int n2, real *in, real *out, int kind0, int kind1,
      int kind2, unsigned flags) {
    return plan_basic(r2r(in, out, (int[]){kind0, kind1, kind2}, flags), 3, (int[]){n0, n1, n2});
}

/* ---- Advanced ---- */

ENTRY(plan *, plan_many_dft, int rank, const int *lengths, int count, real *in,
      const int *in_extents, int in_stride, int in_distance, real *out, const int *out_extents,
      int out_stride, int out_distance, int sign, unsigned flags) {
    return plan_advanced(c2c(in, out, sign, flags), rank, lengths, count,
                         (embedding){in_extents, in_stride, in_distance},
                         (embedding){out_extents, out_stride, out_distance});
}

ENTRY(plan *, plan_many_dft_r2c, int rank, const int *lengths, int count, real *in,
      const int *in_extents, int in_stride, int in_distance, real *out, const int *out_extents,
      int out_stride, int out_distance, unsigned flags) {
    return plan_advanced(r2c(in, out, flags), rank, lengths, count,
                         (embedding){in_extents, in_stride, in_distance},
                         (embedding){out_extents, out_stride, out_distance});
}

ENTRY(plan *, plan_many_dft_c2r, int rank, const int *lengths, int count, real *in,
      const int *in_extents, int in_stride, int in_distance, real *out, const int *out_extents,
      int out_stride, int out_distance, unsigned flags) {
    return plan_advanced(c2r(in, out, flags), rank, lengths, count,
                         (embedding){in_extents, in_stride, in_distance},
                         (embedding){out_extents, out_stride, out_distance});
}

ENTRY(plan *, plan_many_r2r, int rank, const int *lengths, int count, real *in,
      const int *in_extents, int in_stride, int in_distance, real *out, const int *out_extents,
      int out_stride, int out_distance, const int *kinds, unsigned flags) {
    return plan_advanced(r2r(in, out, kinds, flags), rank, lengths, count,
                         (embedding){in_extents, in_stride, in_distance},
                         (embedding){out_extents, out_stride, out_distance});
}

/* ---- Guru ---- */

ENTRY(plan *, plan_guru_dft, int rank, const int_axis *axes, int batch_rank, const int_axis *batch,
      real *in, real *out, int sign, unsigned flags) {
    return plan_guru(c2c(in, out, sign, flags), rank, axes, batch_rank, batch);
}

ENTRY(plan *, plan_guru_dft_r2c, int rank, const int_axis *axes, int batch_rank,
      const int_axis *batch, real *in, real *out, unsigned flags) {
    return plan_guru(r2c(in, out, flags), rank, axes, batch_rank, batch);
}

ENTRY(plan *, plan_guru_dft_c2r, int rank, const int_axis *axes, int batch_rank,
      const int_axis *batch, real *in, real *out, unsigned flags) {
    return plan_guru(c2r(in, out, flags), rank, axes, batch_rank, batch);
}

ENTRY(plan *, plan_guru_r2r, int rank, const int_axis *axes, int batch_rank, const int_axis *batch,
      real *in, real *out, const int *kinds, unsigned flags) {
    return plan_guru(r2r(in, out, kinds, flags), rank, axes, batch_rank, batch);
}

ENTRY(plan *, plan_guru_split_dft, int rank, const int_axis *axes, int batch_rank,
      const int_axis *batch, real *in, real *in_imag, real *out, real *out_imag, unsigned flags) {
    return plan_guru(split_c2c(in, in_imag, out, out_imag, flags), rank, axes, batch_rank, batch);
}

ENTRY(plan *, plan_guru_split_dft_r2c, int rank, const int_axis *axes, int batch_rank,
      const int_axis *batch, real *in, real *out, real *out_imag, unsigned flags) {
    return plan_guru(split_r2c(in, out, out_imag, flags), rank, axes, batch_rank, batch);
}

ENTRY(plan *, plan_guru_split_dft_c2r, int rank, const int_axis *axes, int batch_rank,
      const int_axis *batch, real *in, real *in_imag, real *out, unsigned flags) {
    return plan_guru(split_c2r(in, in_imag, out, flags), rank, axes, batch_rank, batch);
}

/* ---- Guru64 ---- */

ENTRY(plan *, plan_guru64_dft, int rank, const axis *axes, int batch_rank, const axis *batch,
      real *in, real *out, int sign, unsigned flags) {
    return plan_guru64(c2c(in, out, sign, flags), rank, axes, batch_rank, batch);
}

ENTRY(plan *, plan_guru64_dft_r2c, int rank, const axis *axes, int batch_rank, const axis *batch,
      real *in, real *out, unsigned flags) {
    return plan_guru64(r2c(in, out, flags), rank, axes, batch_rank, batch);
}

ENTRY(plan *, plan_guru64_dft_c2r, int rank, const axis *axes, int batch_rank, const axis *batch,
      real *in, real *out, unsigned flags) {
    return plan_guru64(c2r(in, out, flags), rank, axes, batch_rank, batch);
}

ENTRY(plan *, plan_guru64_r2r, int rank, const axis *axes, int batch_rank, const axis *batch,
      real *in, real *out, const int *kinds, unsigned flags) {
    return plan_guru64(r2r(in, out, kinds, flags), rank, axes, batch_rank, batch);
}

ENTRY(plan *, plan_guru64_split_dft, int rank, const axis *axes, int batch_rank, const axis *batch,
      real *in, real *in_imag, real *out, real *out_imag, unsigned flags) {
    return plan_guru64(split_c2c(in, in_imag, out, out_imag, flags), rank, axes, batch_rank, batch);
}

ENTRY(plan *, plan_guru64_split_dft_r2c, int rank, const axis *axes, int batch_rank,
      const axis *batch, real *in, real *out, real *out_imag, unsigned flags) {
    return plan_guru64(split_r2c(in, out, out_imag, flags), rank, axes, batch_rank, batch);
}

ENTRY(plan *, plan_guru64_split_dft_c2r, int rank, const axis *axes, int batch_rank,
      const axis *batch, real *in, real *in_imag, real *out, unsigned flags) {
    return plan_guru64(split_c2r(in, in_imag, out, flags), rank, axes, batch_rank, batch);
}
