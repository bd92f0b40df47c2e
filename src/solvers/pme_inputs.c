/* The PME op's inputs: the table of the splines' moduli, and the parameters for a cell. */
#include "solvers/pme_inputs.h"

#include "api/constant.h"
#include "api/tagged.h"
#include "base/error.h"
#include "base/roots.h"

#include <float.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_ORDER = 3, MOST_ORDER = 12 };

/* The op adds indices as 32-bit integers, and f32 must hold each exactly. */
enum { LONGEST_AXIS = 1 << 24 };

/* ---- Planning ---- */

/* M_p at 0 to p - 1, by M_q(j) = (j M_{q-1}(j) + (q - j) M_{q-1}(j - 1)) / (q - 1). */
static void sample_spline(int order, long double spline[MOST_ORDER]) {
    for (int j = 0; j < MOST_ORDER; j++)
        spline[j] = j == 1;
    for (int q = 3; q <= order; q++)
        for (int j = q - 1; j > 0; j--)
            spline[j] = (j * spline[j] + (q - j) * spline[j - 1]) / (q - 1);
}

static long double spline_modulus(const long double *spline, int order, int64_t k, int64_t n) {
    /* An odd order has a zero at n/2, which takes the value of its two equal neighbours. */
    if (order % 2 == 1 && 2 * k == n)
        k--;
    wf_root root = wf_root_of_unity(k, n);
    wf_root sum = {0, 0};
    for (int j = order - 1; j > 0; j--)
        sum = (wf_root){sum.re * root.re - sum.im * root.im + spline[j],
                        sum.re * root.im + sum.im * root.re};
    return sum.re * sum.re + sum.im * sum.im;
}

static int64_t table_length(const wefft_pme_problem *problem, int axis) {
    return axis == 2 ? problem->shape[2] / 2 + 1 : problem->shape[axis];
}

/* The op multiplies three values, so each may use a third of the exponent's range. */
static wefft_status check_moduli(const wefft_pme_problem *problem) {
    double limit = problem->precision == WEFFT_F64 ? 1e100 : 1e12;
    for (int axis = 0; axis < 3; axis++) {
        for (int64_t k = 0; problem->moduli[axis] && k < table_length(problem, axis); k++) {
            double modulus = problem->moduli[axis][k];
            if (!isfinite(modulus) || modulus < 1 / limit || modulus > limit)
                return WF_INVALID("problem.moduli[%d][%lld] is %g, and must be from %g to %g", axis,
                                  (long long)k, modulus, 1 / limit, limit);
        }
    }
    return WEFFT_OK;
}

static void fill_table(const wefft_pme_problem *problem, void *table) {
    int order = problem->order == 0 ? WF_PME_USUAL_ORDER : problem->order;
    long double spline[MOST_ORDER];
    sample_spline(order, spline);
    int64_t entry = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double *given = problem->moduli[axis];
        for (int64_t k = 0; k < table_length(problem, axis); k++, entry++) {
            long double modulus =
                given ? given[k] : spline_modulus(spline, order, k, problem->shape[axis]);
            wf_set_real(table, problem->precision, entry, 1 / modulus);
        }
    }
}

wefft_status wf_pme_make_table(const wefft_pme_problem *problem, void **table, int64_t *bytes) {
    *bytes = (problem->precision == WEFFT_F64 ? 8 : 4) *
             (problem->shape[0] + problem->shape[1] + table_length(problem, 2));
    *table = malloc((size_t)*bytes);
    if (!*table)
        return WF_OUT_OF_HOST_MEMORY();
    fill_table(problem, *table);
    return WEFFT_OK;
}

/* What is not checked here is checked as a part of the round trip. */
static wefft_status check_problem(const wefft_pme_problem *problem) {
    if (problem->precision != WEFFT_F32 && problem->precision != WEFFT_F64)
        return WF_INVALID("problem.precision is %d, and PME takes WEFFT_F32 or WEFFT_F64",
                          (int)problem->precision);
    if (problem->order != 0 && (problem->order < LEAST_ORDER || problem->order > MOST_ORDER))
        return WF_INVALID("problem.order is %d, and must be from %d to %d", problem->order,
                          LEAST_ORDER, MOST_ORDER);
    for (int axis = 0; axis < 3; axis++)
        if (problem->shape[axis] < 1 || problem->shape[axis] > LONGEST_AXIS)
            return WF_INVALID("problem.shape[%d] is %lld, and must be from 1 to %d", axis,
                              (long long)problem->shape[axis], LONGEST_AXIS);
    return check_moduli(problem);
}

wefft_status wf_pme_read_problem(const wefft_pme_problem *given, wefft_pme_problem *problem,
                                 wefft_problem *trip) {
    WF_TRY(wf_read_tagged(given, problem, sizeof *problem, "problem", "WEFFT_PME_PROBLEM_INIT"));
    *trip = (wefft_problem){WEFFT_PROBLEM_INIT, .kind = WEFFT_R2C2R,
                            .precision = problem->precision, .flags = problem->flags, .rank = 3};
    memcpy(trip->shape, problem->shape, sizeof problem->shape);
    memcpy(trip->in_strides, problem->in_strides, sizeof problem->in_strides);
    memcpy(trip->out_strides, problem->out_strides, sizeof problem->out_strides);
    return check_problem(problem);
}

/* ---- Execution ---- */

/* Far beyond any system of units, and such that no product below overflows. */
static const double LARGEST_INPUT = 1e40;

/* The least volume of a cell, as a part of that of a box with the same edges. */
static const double FLATTEST_CELL = 1e-6;

static bool is_moderate(double value) {
    return isfinite(value) && fabs(value) <= LARGEST_INPUT;
}

static wefft_status check_step(const wefft_pme_step *step) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (!is_moderate(step->cell[row][column]))
                return WF_INVALID("step.cell[%d][%d] is %g, and must be finite and within %g", row,
                                  column, step->cell[row][column], LARGEST_INPUT);
    if (!is_moderate(step->beta) || step->beta < 1 / LARGEST_INPUT)
        return WF_INVALID("step.beta is %g, and must be positive, from %g to %g", step->beta,
                          1 / LARGEST_INPUT, LARGEST_INPUT);
    if (!is_moderate(step->prefactor))
        return WF_INVALID("step.prefactor is %g, and must be finite and within %g", step->prefactor,
                          LARGEST_INPUT);
    return WEFFT_OK;
}

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double *a, const double *b, double *product) {
    for (int i = 0; i < 3; i++)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* beta times a length has no unit, and is from 3 to some hundreds in practice. These limits keep
 * |u|^2 and its reciprocal within the range of f32 on any grid. */
static wefft_status check_extents(const wefft_pme_step *step, double normals[3][3], double volume) {
    const double least = 1e-6;
    const double most = 1e9;
    double box = 1;
    for (int axis = 0; axis < 3; axis++)
        box *= sqrt(dot(step->cell[axis], step->cell[axis]));
    if (volume <= FLATTEST_CELL * box || volume < DBL_MIN)
        return WF_INVALID("step.cell has no volume: its rows must be independent");
    for (int axis = 0; axis < 3; axis++) {
        double length = sqrt(dot(step->cell[axis], step->cell[axis]));
        double area = sqrt(dot(normals[axis], normals[axis]));
        if (step->beta * volume < least * area || step->beta * length > most)
            return WF_INVALID("step.beta times the cell's size along row %d is not from %g to %g: "
                              "are they in the same unit?",
                              axis, least, most);
    }
    return WEFFT_OK;
}

static wefft_status find_parameters(const wefft_pme_step *step, wefft_precision precision,
                                    double parameters[WF_PME_PARAMETERS]) {
    const double pi = 3.14159265358979323846;
    WF_TRY(check_step(step));
    double normals[3][3];
    for (int axis = 0; axis < 3; axis++)
        cross(step->cell[(axis + 1) % 3], step->cell[(axis + 2) % 3], normals[axis]);
    double determinant = dot(step->cell[0], normals[0]);
    WF_TRY(check_extents(step, normals, fabs(determinant)));
    for (int i = 0; i < 9; i++)
        parameters[i] = pi * normals[i / 3][i % 3] / (step->beta * determinant);
    double prefactor = step->prefactor == 0 ? 1 : step->prefactor;
    parameters[WF_PME_FACTOR] = prefactor * pi / (fabs(determinant) * step->beta * step->beta);
    if (precision == WEFFT_F32 && fabs(parameters[WF_PME_FACTOR]) > FLT_MAX)
        return WF_INVALID("step.prefactor is %g, too large for f32 with this cell", prefactor);
    return WEFFT_OK;
}

wefft_status wf_pme_read_step(const wefft_pme_step *step, const wefft_args *given,
                              wefft_precision precision, double parameters[WF_PME_PARAMETERS],
                              wefft_args *args) {
    wefft_pme_step known;
    WF_TRY(wf_read_tagged(step, &known, sizeof known, "step", "WEFFT_PME_STEP_INIT"));
    WF_TRY(wf_read_tagged(given, args, sizeof *args, "args", "WEFFT_ARGS_INIT"));
    if (args->parameter_count != 0)
        return WF_INVALID(
            "args.parameter_count is %d, but a PME plan's parameters come from `step`",
            args->parameter_count);
    args->size = sizeof *args;
    args->parameters = parameters;
    args->parameter_count = WF_PME_PARAMETERS;
    return find_parameters(&known, precision, parameters);
}
