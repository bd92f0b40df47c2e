/* The unfused PME solve. It shares no code with the library. */
#include "solvers/pme_reference.h"

#include "scalar.h"

#include <math.h>
#include <stdlib.h>

static const long double PI = 3.14159265358979323846264338327950288L;

/* M_p(x) as a sum of truncated powers, from the nearer end, where the terms cancel least. */
static long double spline(int order, int x) {
    x = 2 * x > order ? order - x : x;
    long double sum = 0;
    long double binomial = 1;
    for (int j = 0; j < x; binomial *= -(long double)(order - j) / (j + 1), j++)
        sum += binomial * powl(x - j, order - 1);
    return sum / tgammal(order);
}

static long double spline_modulus(int order, int64_t k, int64_t n) {
    wide sum = {0, 0};
    for (int j = 1; j < order; j++) {
        long double angle = 2 * PI * (long double)(j * k % n) / (long double)n;
        sum = wide_add(sum, (wide){spline(order, j) * cosl(angle), spline(order, j) * sinl(angle)});
    }
    return sum.re * sum.re + sum.im * sum.im;
}

static long double *moduli_of(const wefft_pme_problem *problem, int axis) {
    int64_t n = problem->shape[axis];
    int order = problem->order ? problem->order : 4;
    long double *moduli = allocate(n, sizeof *moduli);
    for (int64_t k = 0; k < (axis == 2 ? n / 2 + 1 : n); k++) {
        if (problem->moduli[axis])
            moduli[k] = problem->moduli[axis][k];
        else if (order % 2 == 1 && 2 * k == n)
            moduli[k] = (spline_modulus(order, k - 1, n) + spline_modulus(order, k + 1, n)) / 2;
        else
            moduli[k] = spline_modulus(order, k, n);
    }
    return moduli;
}

typedef struct solver {
    const int64_t *shape;
    long double reciprocal[3][3], volume, beta, prefactor;
    long double *moduli[3];
    long double roundoff, bound, spectrum_rms;
    long double error_squares; /* of the bins, each as often as it counts */
    pme_answer answer;
} solver;

static void invert_cell(const double cell[3][3], solver *state) {
    for (int row = 0; row < 3; row++) {
        const double *u = cell[(row + 1) % 3];
        const double *v = cell[(row + 2) % 3];
        for (int i = 0; i < 3; i++)
            state->reciprocal[row][i] = (long double)u[(i + 1) % 3] * v[(i + 2) % 3] -
                                        (long double)u[(i + 2) % 3] * v[(i + 1) % 3];
    }
    for (int i = 0; i < 3; i++)
        state->volume += cell[0][i] * state->reciprocal[0][i];
    for (int i = 0; i < 9; i++)
        state->reciprocal[i / 3][i % 3] /= state->volume;
    state->volume = fabsl(state->volume);
}

/* Adds the bin to the sums and to the errors, and returns its factor in the half spectrum. */
static long double solve_bin(solver *state, const int64_t k[3], wide value) {
    static const int PAIRS[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
    if (k[0] + k[1] + k[2] == 0) {
        state->error_squares += powl(2 * state->bound * state->spectrum_rms, 2);
        return 1;
    }
    long double m[3] = {0};
    long double g = state->prefactor / (PI * state->volume);
    for (int axis = 0; axis < 3; axis++) {
        bool negative = axis < 2 && 2 * k[axis] >= state->shape[axis];
        for (int i = 0; i < 3; i++)
            m[i] +=
                (long double)(k[axis] - negative * state->shape[axis]) * state->reciprocal[axis][i];
        g /= state->moduli[axis][k[axis]];
    }
    long double square = m[0] * m[0] + m[1] * m[1] + m[2] * m[2];
    long double s = PI * PI * square / (state->beta * state->beta);
    g *= expl(-s) / square;

    int weight = k[2] == 0 || 2 * k[2] == state->shape[2] ? 1 : 2;
    long double size = hypotl(value.re, value.im);
    long double e = weight * g * size * size;
    state->answer.sums[WEFFT_PME_ENERGY] += e / 2;
    for (int i = 0; i < 6; i++)
        state->answer.sums[WEFFT_PME_VIRIAL_XX + i] +=
            e / 4 * (2 * (s + 1) / square * m[PAIRS[i][0]] * m[PAIRS[i][1]] - (i < 3));

    /* A transform's error is alike in all bins. That of G grows with s, whose own is relative. */
    long double g_error = 4 * (2 + s) * state->roundoff;
    size = fmaxl(size, state->spectrum_rms);
    state->error_squares += weight * powl((2 * state->bound + g_error) * g * size, 2);
    state->answer.sum_error +=
        (2 * state->bound + g_error) * weight * fabsl(g) * size * size * (1 + s) / 2;
    return weight * g;
}

pme_answer solve_exactly(const wefft_pme_problem *problem, const wefft_pme_step *step,
                         const wide *grid) {
    const int64_t *n = problem->shape;
    strided array = {.rank = 3, .shape = {n[0], n[1], n[2]}, .precision = problem->precision};
    int64_t points = element_count(&array);
    solver state = {.shape = n,
                    .beta = step->beta,
                    .prefactor = step->prefactor == 0 ? 1 : step->prefactor,
                    .moduli = {moduli_of(problem, 0), moduli_of(problem, 1), moduli_of(problem, 2)},
                    .roundoff = unit_roundoff(problem->precision),
                    .bound = transform_bound(&array, 0)};
    invert_cell(step->cell, &state);
    wide *values = allocate(points, sizeof(wide));
    for (int64_t i = 0; i < points; i++) {
        values[i] = grid[i];
        state.spectrum_rms += grid[i].re * grid[i].re;
    }
    state.spectrum_rms = sqrtl(state.spectrum_rms);

    /* c2r is the real part of the inverse of the half spectrum, with its inner planes doubled. */
    transform_values(values, &array, 0, -1);
    for (int64_t i = 0; i < points; i++) {
        int64_t k[3] = {i / (n[1] * n[2]), i / n[2] % n[1], i % n[2]};
        long double factor = 2 * k[2] <= n[2] ? solve_bin(&state, k, values[i]) : 0;
        values[i] = wide_multiply(values[i], (wide){factor, 0});
    }
    transform_values(values, &array, 0, 1);
    for (int64_t i = 0; i < points; i++)
        values[i].im = 0;

    for (int axis = 0; axis < 3; axis++)
        free(state.moduli[axis]);
    state.answer.potential = values;
    state.answer.potential_error = sqrtl(state.error_squares);
    return state.answer;
}
