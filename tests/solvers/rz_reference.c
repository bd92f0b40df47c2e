/* It shares no method with the library: the orders may be negative, the components are combined as
 * complex numbers, and the inverse comes from Gram-Schmidt. */
#define _DEFAULT_SOURCE
#include "solvers/rz_reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef long double number;

static const number PI = 3.141592653589793238462643383279502884L;

/* Row k of the result is column k of S. The library's zeros, which test_rz.py checks, are the
 * start for one more step of Newton's method. */
static number *synthesis_columns(const wefft_rz_grid *grid, int mode, int order) {
    int64_t n = grid->nr;
    number radius = grid->radius, *columns = allocate(n * n, sizeof(number));
    double *kr = allocate(grid->modes * n, sizeof(double));
    REQUIRE_OK(wefft_rz_wavenumbers(grid, kr, NULL));
    for (int64_t k = 0; k < n; k++) {
        number zero = kr[mode * n + k] * radius;
        zero += zero > 0 ? jnl(mode, zero) / jnl(mode + 1, zero) : 0;
        number edge = jnl(order == mode ? order + 1 : order, zero);
        for (int64_t j = 0; j < n; j++) {
            number r = ((number)j + 0.5L) * radius / (number)n, *entry = &columns[k * n + j];
            if (zero > 0)
                *entry = jnl(order, zero / radius * r) / (PI * radius * radius * edge * edge);
            else if (order == mode - 1)
                *entry = powl(r, mode - 1) / (PI * powl(radius, mode + 1));
        }
    }
    free(kr);
    return columns;
}

static number dot(const number *a, const number *b, int64_t n) {
    number sum = 0;
    for (int64_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static void subtract(number *from, number factor, const number *vector, int64_t n) {
    for (int64_t i = 0; i < n; i++)
        from[i] -= factor * vector[i];
}

/* Greville's method: each new column's dual is its part across the earlier ones, and is then taken
 * out of their duals. A column of zeros has a dual of zeros. */
static number *dual_rows(const number *columns, int64_t n) {
    number *duals = allocate(n * n, sizeof(number)), *across = allocate(n * n, sizeof(number));
    for (int64_t k = 0; k < n; k++) {
        const number *column = columns + k * n;
        number *rest = memcpy(across + k * n, column, (size_t)n * sizeof(number));
        for (int64_t i = 0; i < 2 * k; i++)
            subtract(rest, dot(across + i % k * n, rest, n), across + i % k * n, n);
        number norm = sqrtl(dot(rest, rest, n));
        for (int64_t j = 0; j < n && norm > 0; j++) {
            rest[j] /= norm;
            duals[k * n + j] = rest[j] / norm;
        }
        for (int64_t i = 0; i < k; i++)
            subtract(duals + i * n, dot(duals + i * n, column, n), duals + k * n, n);
    }
    free(across);
    return duals;
}

static void multiply_rows(const wefft_rz_grid *grid, const number *matrix, int64_t out_step,
                          int64_t in_step, wide *values) {
    int64_t n = grid->nr;
    wide *old = allocate(n, sizeof(wide));
    for (wide *row = values; row < values + grid->nz * n; row += n) {
        memcpy(old, row, (size_t)n * sizeof(wide));
        for (int64_t i = 0; i < n; i++) {
            row[i] = (wide){0, 0};
            for (int64_t j = 0; j < n; j++) {
                row[i].re += matrix[i * out_step + j * in_step] * old[j].re;
                row[i].im += matrix[i * out_step + j * in_step] * old[j].im;
            }
        }
    }
    free(old);
}

/* The error to allow has two parts: the roundings of the product and the FFT, and those of the
 * Bessel functions' arguments in double, which reach pi n and which an inverse amplifies. */
static number hankel(const wefft_rz_grid *grid, int mode, int order, bool forward, wide *values) {
    int64_t n = grid->nr;
    number *columns = synthesis_columns(grid, mode, order), *duals = dual_rows(columns, n);
    multiply_rows(grid, forward ? duals : columns, forward ? n : 1, forward ? 1 : n, values);
    number gain = sqrtl(dot(columns, columns, n * n) / (number)n);
    number inverse_gain = sqrtl(dot(duals, duals, n * n) / (number)n);
    free(columns);
    free(duals);

    strided line = {.rank = 1, .shape = {grid->nz}, .precision = grid->precision};
    number roundoff = grid->precision == WEFFT_F64 ? DBL_EPSILON / 2 : FLT_EPSILON / 2;
    number arithmetic = transform_bound(&line, 0) + roundoff * (2 + sqrtl((number)n) / 2);
    number matrix = DBL_EPSILON * (number)(n + 8) * (forward ? gain * inverse_gain : 1);
    number z_gain = sqrtl((number)grid->nz);
    return (arithmetic + matrix) * (forward ? inverse_gain / z_gain : gain * z_gain);
}

static void along_z(const wefft_rz_grid *grid, bool forward, bool cell_centred, wide *values) {
    int64_t nz = grid->nz;
    if (forward)
        REQUIRE(reference_transform(values, 1, nz, grid->nr, -1));
    for (int64_t i = 0; i < nz * grid->nr; i++) {
        int64_t bin = i / grid->nr;
        number angle = cell_centred ? PI * (number)(2 * bin < nz ? bin : bin - nz) / (number)nz : 0;
        wide factor = forward ? (wide){cosl(angle) / (number)nz, -sinl(angle) / (number)nz}
                              : (wide){cosl(angle), sinl(angle)};
        values[i] = wide_multiply(values[i], factor);
    }
    if (!forward)
        REQUIRE(reference_transform(values, 1, nz, grid->nr, 1));
}

static void combine(int64_t count, const wide by[2][2], wide *first, wide *second) {
    for (int64_t i = 0; i < count; i++) {
        wide a = first[i], b = second[i];
        first[i] = wide_add(wide_multiply(by[0][0], a), wide_multiply(by[0][1], b));
        second[i] = wide_add(wide_multiply(by[1][0], a), wide_multiply(by[1][1], b));
    }
}

long double reference_rz(const wefft_rz_grid *grid, int mode, bool forward, bool cell_centred,
                         wide *first, wide *second) {
    static const wide TO_SIGNED[2][2] = {{{0.5, 0}, {0, -0.5}}, {{0.5, 0}, {0, 0.5}}};
    static const wide FROM_SIGNED[2][2] = {{{1, 0}, {1, 0}}, {{0, 1}, {0, -1}}};
    along_z(grid, forward, cell_centred, first);
    if (!second)
        return hankel(grid, mode, mode, forward, first);
    along_z(grid, forward, cell_centred, second);
    if (forward)
        combine(grid->nz * grid->nr, TO_SIGNED, first, second);
    number allowed = hankel(grid, mode, mode + 1, forward, first);
    allowed = hypotl(allowed, hankel(grid, mode, mode - 1, forward, second));
    if (!forward)
        combine(grid->nz * grid->nr, FROM_SIGNED, first, second);
    return allowed;
}
