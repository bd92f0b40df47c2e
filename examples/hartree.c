/* The Hartree energy of a Gaussian charge in a periodic cube, written once for every back end.
 *
 *     hartree [auto | cpu | cuda | opencl]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <wefft/planewave.h>

enum { N = 54, POINTS = N * N * N };
static const double side = 10, width = 0.5, pi = 3.14159265358979323846;

static double density[POINTS], coefficients[POINTS][2];
static int32_t cells[POINTS];

static void require(wefft_status status) {
    if (status != WEFFT_OK) {
        fprintf(stderr, "hartree: %s\n", wefft_last_error());
        exit(EXIT_FAILURE);
    }
}

/* The squared distance from a cell to the nearest corner of the cube, in cells. */
static int square_of(int cell) {
    int sum = 0;
    for (int axis = 0; axis < 3; axis++, cell /= N) {
        int k = 2 * (cell % N) < N ? cell % N : cell % N - N;
        sum += k * k;
    }
    return sum;
}

int main(int argc, char **argv) {
    /* The density on the grid, and the list of the waves within the cutoff, without G = 0. */
    int count = 0;
    for (int cell = 0; cell < POINTS; cell++) {
        double r2 = square_of(cell) * pow(side / N, 2);
        density[cell] = exp(-r2 / (2 * width * width)) / pow(2 * pi * width * width, 1.5);
        if (cell != 0 && square_of(cell) <= N * N / 9)
            cells[count++] = cell;
    }

    wefft_device *device = NULL;
    wefft_planewave_basis *basis = NULL;
    wefft_plan *plan = NULL;
    wefft_planewave_map map = {WEFFT_PLANEWAVE_MAP_INIT, .shape = {N, N, N}, .count = count,
                               .index = cells};
    wefft_planewave_problem problem = {WEFFT_PLANEWAVE_PROBLEM_INIT,
                                       .kind = WEFFT_GRID_TO_LIST,
                                       .precision = WEFFT_F64,
                                       .real_grid = true,
                                       .batch = 1,
                                       .scale = 1.0 / POINTS};
    require(wefft_device_open(argc > 1 ? argv[1] : "auto", &device));
    require(wefft_planewave_basis_create(device, &map, &basis));
    require(wefft_planewave_plan_create(basis, &problem, &plan));

    int64_t list_bytes = count * (int64_t)sizeof coefficients[0];
    wefft_args args = {WEFFT_ARGS_INIT};
    require(wefft_alloc(device, sizeof density, &args.in));
    require(wefft_alloc(device, list_bytes, &args.out));
    require(wefft_upload(device, args.in, density, sizeof density));
    require(wefft_execute(plan, &args));
    require(wefft_download(device, coefficients, args.out, list_bytes));

    /* E = (V/2) sum of 4 pi |rho(G)|^2 / |G|^2. */
    double energy = 0;
    for (int i = 0; i < count; i++) {
        double g2 = square_of(cells[i]) * pow(2 * pi / side, 2);
        double power = pow(coefficients[i][0], 2) + pow(coefficients[i][1], 2);
        energy += 2 * pi * pow(side, 3) * power / g2;
    }
    double exact = 1 / (2 * sqrt(pi) * width) - 2.837297479480620 / (2 * side) +
                   2 * pi * width * width / pow(side, 3);
    printf("%d waves of %d^3 in %d passes on %s\n", count, N, wefft_plan_passes(plan),
           wefft_device_name(device));
    printf("Hartree energy  %.13f\nexact           %.13f\n", energy, exact);

    wefft_free(device, args.in);
    wefft_free(device, args.out);
    wefft_plan_destroy(plan);
    wefft_planewave_basis_destroy(basis);
    wefft_device_close(device);
    return fabs(energy - exact) < 1e-12 ? EXIT_SUCCESS : EXIT_FAILURE;
}
