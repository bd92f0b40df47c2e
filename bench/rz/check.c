/* Makes the data, reads the matrices off a plan on the CPU, and sums bins directly. */
#include "check.h"

#include "device.h"
#include "verify/random.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { PLANE_SHIFT = 1009, COMPONENTS = 3, SAMPLED_BINS = 2 };

/* Of the sum's terms' L2 norm. A wrong term would be some 1e-3 of that. */
static const double TOLERANCE = 1e-11;

wefft_rz_component bench_rz_component(int field) {
    static const wefft_rz_component VECTOR[] = {WEFFT_RZ_RADIAL, WEFFT_RZ_AZIMUTHAL,
                                                WEFFT_RZ_SCALAR};
    return field < 9 ? VECTOR[field % 3] : WEFFT_RZ_SCALAR;
}

const double *bench_rz_plane(const bench_rz_data *data, int field, int plane) {
    return data->numbers + (int64_t)PLANE_SHIFT * (field * BENCH_RZ_PLANES + plane);
}

static int64_t matrix_start(int64_t nr, wefft_rz_component component, int mode) {
    return ((int64_t)component * BENCH_RZ_MODES + mode) * nr * nr;
}

const double *bench_rz_matrix(const bench_rz_data *data, wefft_rz_component component, int mode) {
    return data->matrices + matrix_start(data->grid.nr, component, mode);
}

/* With nz = 1, a field that is 1 in cell j gives column j. A radial one gives half of it to each of
 * its spectra. */
static bool read_columns(const wefft_plan *plan, bench_rz_data *data, message *error) {
    int64_t nr = data->grid.nr, field_scalars = BENCH_RZ_PLANES * nr;
    double *unit = calloc((size_t)(2 * field_scalars), sizeof *unit);
    double complex *spectra = calloc((size_t)(nr * COMPONENTS * BENCH_RZ_MODES), sizeof *spectra);
    bool ok = (unit && spectra) || FAIL(error, "out of memory");
    for (int64_t j = 0; ok && j < nr; j++) {
        wefft_buffer fields[] = {{unit, 0}, {unit + field_scalars, 0}, {unit, 0}};
        wefft_args args = {WEFFT_ARGS_INIT, .arrays = fields, .array_count = COMPONENTS,
                           .out = {spectra, 0}};
        unit[j] = unit[nr + j] = 1;
        ok = library_ok(wefft_execute(plan, &args), error);
        unit[j] = unit[nr + j] = 0;
        for (int i = 0; i < COMPONENTS * BENCH_RZ_MODES; i++) {
            wefft_rz_component component = bench_rz_component(i / BENCH_RZ_MODES);
            double *matrix = data->matrices + matrix_start(nr, component, i % BENCH_RZ_MODES);
            for (int64_t k = 0; k < nr; k++)
                matrix[k * nr + j] =
                    (component == WEFFT_RZ_SCALAR ? 1 : 2) * creal(spectra[i * nr + k]);
        }
    }
    free(unit);
    free(spectra);
    return ok;
}

static bool find_matrices(bench_rz_data *data, message *error) {
    wefft_rz_grid one_row = data->grid;
    one_row.nz = 1;
    wefft_rz_field fields[COMPONENTS];
    for (int i = 0; i < COMPONENTS; i++)
        fields[i] = (wefft_rz_field){.component = bench_rz_component(i)};
    wefft_rz_problem problem = {WEFFT_RZ_PROBLEM_INIT, .fields = fields, .field_count = COMPONENTS};
    wefft_rz_basis *basis = NULL;
    wefft_plan *plan = NULL;

    /* A forced route is meant for the race, and the CPU may lack it. */
    const char *route = getenv("WEFFT_PRODUCTS");
    char forced[16];
    snprintf(forced, sizeof forced, "%s", route ? route : "");
    setenv("WEFFT_PRODUCTS", "own", 1);
    bool ok = library_ok(wefft_rz_basis_create(NULL, &one_row, &basis), error) &&
              library_ok(wefft_rz_plan_create(basis, &problem, &plan), error) &&
              read_columns(plan, data, error);
    setenv("WEFFT_PRODUCTS", forced, 1);
    wefft_plan_destroy(plan);
    wefft_rz_basis_destroy(basis);
    return ok;
}

bool bench_rz_data_fill(bench_rz_data *data, message *error) {
    int64_t nr = data->grid.nr;
    int64_t count = nr * data->grid.nz + (int64_t)PLANE_SHIFT * BENCH_RZ_FIELDS * BENCH_RZ_PLANES;
    data->numbers = malloc((size_t)count * sizeof(double));
    data->matrices = malloc((size_t)(nr * nr * COMPONENTS * BENCH_RZ_MODES) * sizeof(double));
    if (!data->numbers || !data->matrices)
        return FAIL(error, "out of memory");
    random_stream random = {.seed = 1};
    for (int64_t i = 0; i < count; i++)
        data->numbers[i] = random_signed(&random);
    return find_matrices(data, error);
}

void bench_rz_data_free(bench_rz_data *data) {
    free(data->numbers);
    free(data->matrices);
}

/* One bin of one field's mode, with the given row of a matrix. */
static double complex direct_bin(const bench_rz_data *data, int field, int mode, int64_t bin,
                                 const double *row) {
    static const double TURN = 6.28318530717958647693;
    int64_t nr = data->grid.nr, nz = data->grid.nz;
    const double *re = bench_rz_plane(data, field, mode ? 2 * mode - 1 : 0);
    const double *im = bench_rz_plane(data, field, 2 * mode);
    double complex sum = 0;
    for (int64_t z = 0; z < nz; z++) {
        double x = 0, y = 0;
        for (int64_t j = 0; j < nr; j++) {
            x += row[j] * re[z * nr + j];
            y += row[j] * im[z * nr + j];
        }
        sum += (x + I * (mode ? y : 0)) * cexp(-I * TURN * (double)(bin * z % nz) / (double)nz);
    }
    return sum / (double)nz;
}

static bool check_bin(const bench_site *site, const bench_rz_data *data, bool all_scalar, int field,
                      int mode, int64_t cell, message *error) {
    int64_t nr = data->grid.nr, nz = data->grid.nz;
    wefft_rz_component component = all_scalar ? WEFFT_RZ_SCALAR : bench_rz_component(field);
    const double *row = bench_rz_matrix(data, component, mode) + cell % nr * nr;
    int first = field - (component == WEFFT_RZ_AZIMUTHAL);
    double complex exact = direct_bin(data, first, mode, cell / nr, row), actual;
    if (component != WEFFT_RZ_SCALAR)
        exact = (exact +
                 (field == first ? -I : I) * direct_bin(data, first + 1, mode, cell / nr, row)) /
                2;
    double squares = 0;
    for (int64_t j = 0; j < nr; j++)
        squares += row[j] * row[j];

    wefft_buffer place = site->out;
    place.offset += ((field * BENCH_RZ_MODES + mode) * nr * nz + cell) * (int64_t)sizeof actual;
    if (!library_ok(wefft_download(site->device, &actual, place, sizeof actual), error))
        return false;
    return cabs(actual - exact) <= TOLERANCE * sqrt(squares / (double)nz) ||
           FAIL(error, "bin %lld of field %d, mode %d is %g%+gi, and not %g%+gi", (long long)cell,
                field, mode, creal(actual), cimag(actual), creal(exact), cimag(exact));
}

bool bench_rz_check(const bench_site *site, const bench_rz_data *data, bool all_scalar,
                    message *error) {
    random_stream random = {.seed = 2};
    int64_t last = data->grid.nr * data->grid.nz - 1;
    for (int field = 0; field < BENCH_RZ_FIELDS; field++)
        for (int mode = 0; mode < BENCH_RZ_MODES; mode++)
            for (int i = 0; i < SAMPLED_BINS; i++)
                if (!check_bin(site, data, all_scalar, field, mode,
                               i ? random_between(&random, 0, last) : last, error))
                    return false;
    return true;
}
