/* A laser pulse in vacuum, moved by the PSATD scheme in cylindrical geometry. Each step transforms
 * 11 fields, updates them with one op, and transforms E and B back, on any device.
 *
 *     usage: rz_psatd [DEVICE [STEPS [FILE.npy]]]
 *
 * The steps always cover the same distance. The file gets Ex[frame][z][r] in the plane y = 0. */
#include "../common.h"
#include "npy.h"
#include "pulse.h"

#include <wefft/op.h>
#include <wefft/rz.h>

enum { GUARDS = 2, PLANES = 2 * MODES - 1, FRAMES = 3 };
enum { ROW = NR + 2 * GUARDS, PLANE = (NZ + 2 * GUARDS) * ROW, FIRST_CELL = GUARDS * ROW + GUARDS };

static const double DISTANCE = 2 * NZ * DZ; /* twice around the periodic box */

/* One point is one (mode, kz, kr) of all the fields: array 0 holds their spectra, and arrays 1 and
 * 2 hold kr and kz. A complex number is [2], and a vector's components are +, - and z. The point's
 * own value is E+, and the op stores the other five. */
/* clang-format off */
/* NOLINTNEXTLINE(performance-type-promotion-in-math-fn): the same text serves f32 */
WEFFT_DEFINE_CODE(psatd, 3, 1, 0,
    const real dt = parameter[0];
    const real kr = array[1][index[0] * shape[2] + index[2]], kz = array[2][index[1]];
    const real k2 = kr * kr + kz * kz, safe_k2 = k2 > 0 ? k2 : 1, k = sqrt(safe_k2);
    const real c = k2 > 0 ? cos(k * dt) : 1, s = k2 > 0 ? sin(k * dt) / k : dt;
    const real x1 = k2 > 0 ? (1 - c) / safe_k2 : dt * dt / 2;
    const real x2 = k2 > 0 ? (1 - s / dt) / safe_k2 : dt * dt / 6;
    const real x3 = k2 > 0 ? (c - s / dt) / safe_k2 : -dt * dt / 3;

    real old[11][2], curl[9][2], next[6][2];
    for (int field = 0; field < 11; field++) {
        const real2 value = load_pair(array[0], offset + field * setting[0]);
        old[field][0] = value.x;
        old[field][1] = value.y;
    }
    for (int part = 0; part < 2; part++) {
        const real turn = part ? 1 : -1; /* this part of i f is turn * f[1 - part] */
        for (int v = 0; v < 9; v += 3) {
            const real half_i_kr_z = kr / 2 * turn * old[v + 2][1 - part];
            curl[v][part] = kz * old[v][part] - half_i_kr_z;
            curl[v + 1][part] = -kz * old[v + 1][part] - half_i_kr_z;
            curl[v + 2][part] = kr * turn * (old[v][1 - part] + old[v + 1][1 - part]);
        }
        const real rho = x2 * old[10][part] - x3 * old[9][part];
        const real i_rho = turn * (x2 * old[10][1 - part] - x3 * old[9][1 - part]);
        const real gradient[3] = {-kr * rho / 2, kr * rho / 2, kz * i_rho};
        for (int i = 0; i < 3; i++) {
            next[i][part] = c * old[i][part] + s * (curl[3 + i][part] - old[6 + i][part]) - gradient[i];
            next[3 + i][part] = c * old[3 + i][part] - s * curl[i][part] + x1 * curl[6 + i][part];
        }
    }
    re = next[0][0];
    im = next[0][1];
    for (int field = 1; field < 6; field++)
        store_pair(array[0], offset + field * setting[0], next[field][0], next[field][1]);)
/* clang-format on */

typedef struct simulation {
    wefft_device *device;
    wavenumbers k;
    wefft_plan *forward, *backward;
    wefft_plan *update;
    wefft_buffer fields[FIELDS]; /* each in its own array with guard cells, as in a PIC code */
    wefft_buffer spectra, kr, kz;
} simulation;

static void make_plans(simulation *run) {
    wefft_rz_grid grid = {WEFFT_RZ_GRID_INIT, .precision = WEFFT_F64, .modes = MODES, .nr = NR,
                          .nz = NZ,           .radius = RADIUS,       .dz = DZ};
    wefft_rz_basis *basis;
    require(wefft_rz_wavenumbers(&grid, run->k.kr[0], run->k.kz));
    require(wefft_rz_basis_create(run->device, &grid, &basis));

    wefft_rz_field fields[FIELDS];
    for (int i = 0; i < FIELDS; i++)
        fields[i] = (wefft_rz_field){WEFFT_RZ_SCALAR, .row_stride = ROW, .plane_stride = PLANE};
    for (int i = ER; i <= JR; i += 3) {
        fields[i].component = WEFFT_RZ_RADIAL;
        fields[i + 1].component = WEFFT_RZ_AZIMUTHAL;
    }
    wefft_rz_problem problem = {WEFFT_RZ_PROBLEM_INIT, .fields = fields, .field_count = FIELDS};
    require(wefft_rz_plan_create(basis, &problem, &run->forward));
    problem.direction = WEFFT_BACKWARD;
    problem.field_count = EVOLVED_FIELDS;
    require(wefft_rz_plan_create(basis, &problem, &run->backward));
    wefft_rz_basis_destroy(basis);

    /* With only batch axes, a plan is just its op. */
    wefft_op op = {WEFFT_OP_INIT, .place = WEFFT_AT_STORE, .code = &psatd, .settings = {POINTS}};
    wefft_problem pointwise = {WEFFT_PROBLEM_INIT,
                               .precision = WEFFT_F64,
                               .flags = WEFFT_IN_PLACE,
                               .rank = 3,
                               .shape = {MODES, NZ, NR},
                               .batch_axes = 7,
                               .ops = &op,
                               .op_count = 1};
    require(wefft_plan_create(run->device, &pointwise, &run->update));
}

static void to_spectra(const simulation *run) {
    require(wefft_execute(run->forward, &(wefft_args){WEFFT_ARGS_INIT, .arrays = run->fields,
                                                      .array_count = FIELDS, .out = run->spectra}));
}

static void to_real_space(const simulation *run) {
    require(wefft_execute(run->backward,
                          &(wefft_args){WEFFT_ARGS_INIT, .in = run->spectra, .arrays = run->fields,
                                        .array_count = EVOLVED_FIELDS}));
}

static void take_step(const simulation *run, double dt) {
    const wefft_buffer arrays[] = {run->spectra, run->kr, run->kz};
    to_spectra(run);
    require(wefft_execute(run->update, &(wefft_args){WEFFT_ARGS_INIT, .in = run->spectra,
                                                     .arrays = arrays, .array_count = 3,
                                                     .parameters = &dt, .parameter_count = 1}));
    to_real_space(run);
}

/* The currents and the charges stay zero. */
static void start(simulation *run, spectrum *host) {
    make_plans(run);
    for (int i = 0; i < FIELDS; i++) {
        run->fields[i] = device_copy(run->device, host, sizeof(double[PLANES][PLANE]));
        run->fields[i].offset = FIRST_CELL * sizeof(double);
    }
    launch_pulse(&run->k, host);
    run->spectra = device_copy(run->device, host, FIELDS * sizeof *host);
    run->kr = device_copy(run->device, run->k.kr, sizeof run->k.kr);
    run->kz = device_copy(run->device, run->k.kz, sizeof run->k.kz);
    to_real_space(run);
}

static void finish(simulation *run) {
    wefft_plan_destroy(run->forward);
    wefft_plan_destroy(run->backward);
    wefft_plan_destroy(run->update);
    for (int i = 0; i < FIELDS; i++)
        wefft_free(run->device, run->fields[i]);
    wefft_free(run->device, run->spectra);
    wefft_free(run->device, run->kr);
    wefft_free(run->device, run->kz);
    wefft_device_close(run->device);
}

/* Returns the waist. At theta = 0, Ex is the sum of the real parts of Er's modes. */
static double take_frame(const simulation *run, double *ex) {
    static double guarded[PLANES][PLANE], dense[2][PLANES][CELLS];
    for (int field = ER; field <= ET; field++) {
        wefft_buffer whole = {run->fields[field].handle, 0};
        require(wefft_download(run->device, guarded, whole, sizeof guarded));
        for (int plane = 0; plane < PLANES; plane++)
            for (int i = 0; i < CELLS; i++)
                dense[field][plane][i] = guarded[plane][FIRST_CELL + i / NR * ROW + i % NR];
    }
    for (int i = 0; i < CELLS; i++)
        ex[i] = dense[ER][0][i] + dense[ER][1][i];
    return measure_waist((const double *)dense);
}

int main(int argc, char **argv) {
    static simulation run;
    static spectrum host[FIELDS];
    static double frames[FRAMES][CELLS];
    char *end = "";
    long steps = argc > 2 ? strtol(argv[2], &end, 10) : 1000;
    if (argc > 4 || *end || steps < 1 || steps > 1000000000) {
        fputs("usage: rz_psatd [DEVICE [STEPS [FILE.npy]]], with 1 to 10^9 steps\n", stderr);
        return EXIT_FAILURE;
    }
    require(wefft_device_open(argc > 1 ? argv[1] : "auto", &run.device));
    printf("%s: %s\n", wefft_device_name(run.device), wefft_device_description(run.device));
    start(&run, host);

    double first_energy = spectral_energy(&run.k, host), dt = DISTANCE / (double)steps, seconds = 0;
    int failures = 0;
    for (long frame = 0, step = 0; frame < FRAMES; frame++) {
        double begun = seconds_now();
        for (; step < frame * steps / (FRAMES - 1); step++)
            take_step(&run, dt);
        require(wefft_wait(run.device, NULL));
        seconds += seconds_now() - begun;
        double waist = take_frame(&run, frames[frame]),
               expected = expected_waist((double)step * dt);
        printf("z = %4.1f: the waist is %.4f, and a Gaussian beam's %.4f\n", (double)step * dt,
               waist, expected);
        failures += !(fabs(waist / expected - 1) <= paraxial_error());
    }
    to_spectra(&run);
    require(wefft_download(run.device, host, run.spectra, sizeof host));
    double drift = spectral_energy(&run.k, host) / first_energy - 1;
    printf("over %ld steps of %.0f us the energy changed by %.1e of itself\n", steps,
           1e6 * seconds / (double)steps, drift);
    failures += !(fabs(drift) <= 1e-8);
    if (argc > 3)
        write_npy(argv[3], (const double *)frames, FRAMES, NZ, NR);
    finish(&run);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
