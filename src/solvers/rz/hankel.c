/* Builds the matrices in double for a radius of 1, checks them, and then scales and rounds them. */
#include "solvers/rz/hankel.h"

#include "api/constant.h"
#include "base/error.h"
#include "products/products.h"
#include "solvers/rz/bessel.h"
#include "solvers/rz/least_squares.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static const double PI = 3.14159265358979323846;

/* The condition number times the unit roundoff: beyond it not even two digits are certain. */
static const double LARGEST_AMPLIFIED_ERROR = 0.01;

static void fill_column(int mode, int order, double zero, int64_t n, double *column) {
    double edge = zero > 0 ? wf_bessel(order == mode ? order + 1 : order, zero) : 1;
    for (int64_t j = 0; j < n; j++) {
        double r = ((double)j + 0.5) / (double)n;
        if (zero > 0)
            column[j] = wf_bessel(order, zero * r) / (PI * edge * edge);
        else
            column[j] = order < mode ? pow(r, order) / PI : 0;
    }
}

static wefft_status check_condition(const wefft_rz_grid *grid, int mode, int order,
                                    double condition) {
    bool f64 = grid->precision == WEFFT_F64;
    double most = LARGEST_AMPLIFIED_ERROR / (f64 ? DBL_EPSILON / 2 : FLT_EPSILON / 2);
    if (condition <= most)
        return WEFFT_OK;
    return WF_FAIL(
        WEFFT_ERROR_UNSUPPORTED,
        "the Hankel matrix of mode %d and order %d is too ill-conditioned for %s at "
        "nr = %lld: its condition number is about %.0e, and the most is %.0e; use %sfewer "
        "modes or fewer cells",
        mode, order, f64 ? "f64" : "f32", (long long)grid->nr,
        isnan(condition) ? INFINITY : condition, most, f64 ? "" : "f64, ");
}

/* Entries as small as a rounding error of the norm must still be normal numbers. */
static wefft_status check_range(const wefft_rz_grid *grid, double norm) {
    bool f64 = grid->precision == WEFFT_F64;
    double least = f64 ? DBL_MIN / DBL_EPSILON : FLT_MIN / FLT_EPSILON;
    if (norm >= least && norm <= 1 / least)
        return WEFFT_OK;
    return WF_FAIL(
        WEFFT_ERROR_UNSUPPORTED,
        "with grid.radius = %.0e the Hankel matrices leave the range of %s: change units",
        grid->radius, f64 ? "f64" : "f32");
}

static void store(const wefft_rz_grid *grid, void *matrix, int64_t row, int64_t column,
                  double value) {
    wf_set_real(matrix, grid->precision, row * wf_matrix_pitch(grid->nr) + column, value);
}

/* `memory` is zeroed, and holds two matrices and two vectors. */
static wefft_status make_in(double *memory, const wefft_rz_grid *grid, int mode, int order,
                            void *forward, void *backward) {
    int64_t n = grid->nr;
    double *columns = memory, *inverse_rows = columns + n * n, *scratch = inverse_rows + n * n;
    wf_bessel_zeros(mode, n, scratch);
    for (int64_t k = 0; k < n; k++)
        fill_column(mode, order, scratch[k], n, columns + k * n);

    int64_t skipped = mode > 0 && order >= mode, count = n - skipped; /* a column of zeros */
    if (count == 0)
        return WEFFT_OK;
    WF_TRY(wf_pseudo_invert(columns + skipped * n, count, n, inverse_rows + skipped * n));
    double norm = wf_estimate_norm(columns, n, n, scratch);
    double inverse_norm = wf_estimate_norm(inverse_rows, n, n, scratch);
    double area = grid->radius * grid->radius;
    WF_TRY(check_condition(grid, mode, order, norm * inverse_norm));
    WF_TRY(check_range(grid, norm / area));
    WF_TRY(check_range(grid, inverse_norm * area));

    for (int64_t k = 0; k < n; k++) {
        for (int64_t j = 0; j < n; j++) {
            store(grid, backward, k, j, columns[k * n + j] / area);
            store(grid, forward, j, k, inverse_rows[k * n + j] * area);
        }
    }
    return WEFFT_OK;
}

wefft_status wf_make_hankel_matrices(const wefft_rz_grid *grid, int mode, int order, void *forward,
                                     void *backward) {
    double *memory = calloc((size_t)(2 * grid->nr * (grid->nr + 1)), sizeof *memory);
    if (!memory)
        return WF_OUT_OF_HOST_MEMORY();
    wefft_status status = make_in(memory, grid, mode, order, forward, backward);
    free(memory);
    return status;
}

/* The matrix, its inverse, and its factors. */
int64_t wf_hankel_working_bytes(const wefft_rz_grid *grid) {
    return 3 * grid->nr * (grid->nr + 1) * (int64_t)sizeof(double);
}
