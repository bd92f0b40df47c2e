/* The baselines' tables. None comes from the solvers, so that a race also checks those. */
#include "pipelines/tables.h"

#include "device.h"
#include "layout.h"
#include "scalar.h"

#include <math.h>
#include <stdlib.h>

static const double pi = 3.14159265358979323846;

wefft_problem bench_dense_transform(const pipeline *spec, const int64_t *shape, bool is_real,
                                    wefft_direction direction, int64_t items) {
    wefft_kind real_kind = direction == WEFFT_FORWARD ? WEFFT_R2C : WEFFT_C2R;
    wefft_problem problem = {WEFFT_PROBLEM_INIT,
                             .kind = is_real ? real_kind : WEFFT_C2C,
                             .precision = spec->precision,
                             .direction = direction,
                             .rank = 1,
                             .batch_axes = 1,
                             .shape = {items}};
    for (int axis = PIPELINE_AXES - spec->rank; axis < PIPELINE_AXES; axis++)
        problem.shape[problem.rank++] = shape[axis];
    return problem;
}

/* The spline's values at the grid points are 1/6, 4/6 and 1/6. */
void *bench_spline_table(const pipeline *spec) {
    const int64_t *shape = spec->shape;
    void *table =
        calloc((size_t)(shape[0] + shape[1] + shape[2]), (size_t)scalar_bytes(spec->precision));
    int64_t filled = 0;
    for (int axis = 0; table && axis < PIPELINE_AXES; axis++) {
        for (int64_t k = 0; k < shape[axis]; k++) {
            double modulus = (2 + cos(2 * pi * (double)k / (double)shape[axis])) / 3;
            scalar_store(spec->precision, table, filled++, 1 / (modulus * modulus));
        }
    }
    return table;
}

void bench_solve_constants(const wefft_pme_step *step, double *constants) {
    const double *a = step->cell[0], *b = step->cell[1], *c = step->cell[2];
    double volume = a[0] * b[1] * c[2];
    constants[0] = 1 / a[0];
    constants[1] = -b[0] / (a[0] * b[1]);
    constants[2] = 1 / b[1];
    constants[3] = (b[0] * c[1] - b[1] * c[0]) / volume;
    constants[4] = -c[1] / (b[1] * c[2]);
    constants[5] = 1 / c[2];
    constants[6] = pi * pi / (step->beta * step->beta);
    constants[7] = step->prefactor / (pi * volume);
}

int32_t *bench_inverse_map(const pipeline_tables *tables) {
    int32_t *inverse = malloc((size_t)tables->map_length * sizeof *inverse);
    for (int32_t i = 0; inverse && i < tables->map_length; i++)
        inverse[tables->map[i]] = i;
    return inverse;
}

/* Moves the tap for distance 0 to the origin. With open boundaries that is the middle one. */
static void wrap_kernel(const bench_fixture *fixture, const int64_t *shape, size_t tap_bytes,
                        char *wrapped) {
    const int64_t *taps = fixture->tables.kernel_shape;
    const char *tap = fixture->tables.kernel;
    int64_t shift[PIPELINE_AXES];
    for (int axis = 0; axis < PIPELINE_AXES; axis++)
        shift[axis] = fixture->spec.padded ? shape[axis] - taps[axis] / 2 : 0;
    for (int64_t x = 0; x < taps[0]; x++) {
        for (int64_t y = 0; y < taps[1]; y++) {
            int64_t row = (x + shift[0]) % shape[0] * shape[1] + (y + shift[1]) % shape[1];
            for (int64_t z = 0; z < taps[2]; z++, tap += tap_bytes) {
                size_t place = (size_t)(row * shape[2] + (z + shift[2]) % shape[2]);
                memcpy(wrapped + place * tap_bytes, tap, tap_bytes);
            }
        }
    }
}

static bool transform_on_host(const wefft_problem *problem, void *to, void *from, message *error) {
    wefft_plan *plan = NULL;
    wefft_args args = {WEFFT_ARGS_INIT, .in = {from, 0}, .out = {to, 0}};
    bool ok = library_ok(wefft_plan_create(NULL, problem, &plan), error) &&
              library_ok(wefft_execute(plan, &args), error);
    wefft_plan_destroy(plan);
    return ok;
}

bool bench_kernel_spectrum(const bench_fixture *fixture, const int64_t *shape, void **spectrum,
                           message *error) {
    const pipeline *spec = &fixture->spec;
    size_t points = (size_t)shape_points(shape);
    size_t real_bytes = (size_t)scalar_bytes(spec->precision);
    size_t tap_bytes = spec->is_real ? real_bytes : 2 * real_bytes;
    wefft_problem problem = bench_dense_transform(spec, shape, spec->is_real, WEFFT_FORWARD, 1);
    problem.scale = 1 / (double)points;
    char *wrapped = calloc(points, tap_bytes);
    *spectrum = malloc((size_t)layout_of(&problem, SIDE_OUTPUT).span * real_bytes);
    bool ok = (wrapped && *spectrum) || FAIL(error, "out of memory");
    if (ok) {
        wrap_kernel(fixture, shape, tap_bytes, wrapped);
        ok = transform_on_host(&problem, *spectrum, wrapped, error);
    }
    free(wrapped);
    return ok;
}
