/* The Ewald energy and forces of a NaCl crystal, or of a file of water in a format of water.c. The
 * reciprocal part runs on the device as one plan, and is checked against the sum term by term.
 *
 *     ewald [auto | cpu | cuda | opencl] [WATER_FILE]
 */
#include "../common.h"
#include "mesh.h"
#include "sums.h"

#include <math.h>
#include <string.h>
#include <wefft/convolution.h>
#include <wefft/pme.h>

enum { ORDER = 8, POINTS_PER_WIDTH = 64 };

static const double SALT_SPACING = 2.82;
static const double SALT_MADELUNG = 1.747564594633182;

/* On a GPU an execution only enqueues, so the clock is read after a wait. */
static double seconds_per_run(wefft_device *device, const wefft_plan *plan,
                              const wefft_pme_step *step, const wefft_args *args) {
    for (int runs = 1;; runs *= 2) {
        double start = seconds_now();
        for (int run = 0; run < runs; run++)
            require(wefft_pme_execute(plan, step, args));
        require(wefft_wait(device, NULL));
        double elapsed = seconds_now() - start;
        if (elapsed > 0.1)
            return elapsed / runs;
    }
}

/* Returns the reciprocal energy, and adds to the forces. */
static double mesh_sum(wefft_device *device, const charges *system, double beta,
                       double (*forces)[3]) {
    wefft_pme_problem problem = {WEFFT_PME_PROBLEM_INIT, .precision = WEFFT_F32, .order = ORDER};
    int64_t *shape = problem.shape;
    for (int axis = 0; axis < 3; axis++) {
        double edge = sqrt(dot(system->cell[axis], system->cell[axis]));
        shape[axis] = wefft_next_fast_length(lround(POINTS_PER_WIDTH * edge / system->width));
    }
    wefft_plan *plan = NULL;
    require(wefft_pme_plan_create(device, &problem, &plan));

    int64_t points = shape[0] * shape[1] * shape[2];
    int64_t bytes = points * (int64_t)sizeof(float);
    double *grid = zeros(points, sizeof(double));
    float *narrow = zeros(points, sizeof(float));
    spread_charges(system, ORDER, shape, grid);
    for (int64_t i = 0; i < points; i++)
        narrow[i] = (float)grid[i];

    float sums[WEFFT_PME_SUM_COUNT];
    wefft_args args = {WEFFT_ARGS_INIT, .in = device_copy(device, narrow, bytes)};
    require(wefft_alloc(device, bytes, &args.out));
    require(wefft_alloc(device, sizeof sums, &args.sums));
    wefft_pme_step step = {WEFFT_PME_STEP_INIT, .beta = beta, .prefactor = COULOMB};
    memcpy(step.cell, system->cell, sizeof step.cell);
    require(wefft_pme_execute(plan, &step, &args));
    require(wefft_download(device, narrow, args.out, bytes));
    require(wefft_download(device, sums, args.sums, sizeof sums));

    for (int64_t i = 0; i < points; i++)
        grid[i] = narrow[i];
    gather_forces(system, ORDER, shape, grid, forces);
    printf("mesh        %dx%dx%d in f32, order %d, beta %.4f/A, %d passes\n", (int)shape[0],
           (int)shape[1], (int)shape[2], ORDER, beta, wefft_plan_passes(plan));
    printf("speed       %.1f us from charges to potential, with the energy and the virial\n",
           1e6 * seconds_per_run(device, plan, &step, &args));

    wefft_free(device, args.in);
    wefft_free(device, args.out);
    wefft_free(device, args.sums);
    wefft_plan_destroy(plan);
    free(grid);
    free(narrow);
    return sums[WEFFT_PME_ENERGY];
}

/* Of the sum of `a` and `sign` times `b`. */
static double rms_force(int count, double (*a)[3], double sign, double (*b)[3]) {
    double squares = 0;
    for (int i = 0; i < count; i++)
        for (int c = 0; c < 3; c++)
            squares += pow(a[i][c] + sign * b[i][c], 2);
    return sqrt(squares / count);
}

static bool names_a_device(const char *word) {
    static const char *const NAMES[] = {"auto", "cpu", "cuda", "hip", "opencl"};
    size_t length = strcspn(word, ":");
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
        if (strlen(NAMES[i]) == length && strncmp(word, NAMES[i], length) == 0)
            return true;
    return false;
}

int main(int argc, char **argv) {
    const char *name = argc > 1 && names_a_device(argv[1]) ? argv[1] : NULL;
    int file_at = name ? 2 : 1;
    if (argc > file_at + 1) {
        fputs("usage: ewald [auto | cpu | cuda | opencl] [WATER_FILE]\n", stderr);
        return EXIT_FAILURE;
    }
    wefft_device *device = NULL;
    require(wefft_device_open(name ? name : "auto", &device));
    const char *path = argv[file_at];
    charges system = path ? read_water(path) : rock_salt(4, SALT_SPACING);
    double beta = 5.6 / system.width;
    double(*near)[3] = zeros(system.count, sizeof *near);
    double(*far)[3] = zeros(system.count, sizeof *far);
    double(*exact_far)[3] = zeros(system.count, sizeof *exact_far);
    double real_space = real_space_sum(&system, beta, near);

    printf("wefft %s on %s (%s)\n", wefft_version(), wefft_device_name(device),
           wefft_device_description(device));
    printf("system      %d %s\n", system.count, path ? "atoms of water" : "ions of NaCl");
    double reciprocal = mesh_sum(device, &system, beta, far);
    double exact = reciprocal_sum(&system, beta, exact_far);
    double total = real_space + reciprocal;
    printf("reciprocal  %.7g K = %.7g kJ/mol\n", reciprocal, reciprocal * KJ_PER_MOL_IN_K);
    printf("energy      %.7g K = %.7g kJ/mol\n", total, total * KJ_PER_MOL_IN_K);
    if (!path)
        printf("Madelung    %.8f; the true constant is %.8f\n",
               -2 * total * SALT_SPACING / (COULOMB * system.count), SALT_MADELUNG);
    printf("forces      %.6g K/A RMS; on the first atom (%.6g, %.6g, %.6g)\n",
           rms_force(system.count, near, 1, far), near[0][0] + far[0][0], near[0][1] + far[0][1],
           near[0][2] + far[0][2]);

    /* A crystal's forces vanish, so the unit is the force between two charges 1/beta apart. */
    double energy_error = fabs(reciprocal / exact - 1);
    double force_error = rms_force(system.count, far, -1, exact_far);
    printf("error       %.1e of the reciprocal energy, %.1e K/A RMS in the forces\n", energy_error,
           force_error);
    bool accurate = energy_error < 1e-5 && force_error < 1e-4 * COULOMB * beta * beta;

    wefft_device_close(device);
    free(system.atoms);
    free(near);
    free(far);
    free(exact_far);
    return accurate ? EXIT_SUCCESS : EXIT_FAILURE;
}
