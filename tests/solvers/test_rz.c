/* Cylindrical transforms: Gaussian pairs, random problems on each route, and bad input. */
#include "solvers/rz_reference.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_FIELDS = 72, GUARD_BYTES = 64 };

static const double PI = 3.14159265358979323846;
static const char *const ROUTES[] = {"own", "blas"};

#define REQUIRE_UNSUPPORTED(call, words)                                                           \
    REQUIRE((call) == WEFFT_ERROR_UNSUPPORTED && strstr(wefft_last_error(), words))

typedef struct rz_case {
    wefft_rz_grid grid;
    wefft_rz_problem problem;
    wefft_rz_field fields[MOST_FIELDS];
    strided real[MOST_FIELDS], spectra;
} rz_case;

/* The fields' planes and the spectra, each dense. */
typedef struct contents {
    wide *real[MOST_FIELDS], *spectra;
} contents;

static bool is_forward(const rz_case *c) {
    return c->problem.direction != WEFFT_BACKWARD;
}

static void free_contents(contents *values) {
    for (int i = 0; i < MOST_FIELDS; i++)
        free(values->real[i]);
    free(values->spectra);
}

/* Describes the arrays, once the grid and the fields are set. The spectra are dense. */
static void complete(rz_case *c) {
    const wefft_rz_grid *grid = &c->grid;
    c->problem.size = sizeof c->problem;
    c->problem.fields = c->fields;
    for (int i = 0; i < c->problem.field_count; i++) {
        const wefft_rz_field *field = &c->fields[i];
        int64_t row = field->row_stride ? field->row_stride : grid->nr;
        c->real[i] = (strided){3,
                               {2 * grid->modes - 1, grid->nz, grid->nr},
                               {field->plane_stride ? field->plane_stride : grid->nz * row, row, 1},
                               .precision = grid->precision};
    }
    c->spectra = (strided){4,
                           {c->problem.field_count, grid->modes, grid->nz, grid->nr},
                           .precision = grid->precision,
                           .is_complex = true};
    make_dense(&c->spectra);
}

/* NULL if the route is a BLAS that is not there, which is reported once. */
static wefft_plan *plan_on_route(const wefft_rz_basis *basis, const rz_case *c, const char *route) {
    static bool reported;
    wefft_plan *plan = NULL;
    REQUIRE(setenv("WEFFT_PRODUCTS", route, 1) == 0);
    trap_exceptions(true);
    wefft_status status = wefft_rz_plan_create(basis, &c->problem, &plan);
    trap_exceptions(false);
    REQUIRE(unsetenv("WEFFT_PRODUCTS") == 0);
    bool lacks_blas = status == WEFFT_ERROR_NO_DEVICE && strcmp(route, "blas") == 0;
    if (lacks_blas && !reported)
        printf("the route through a BLAS: skipped: %s\n", wefft_last_error());
    reported |= lacks_blas;
    REQUIRE(lacks_blas || status == WEFFT_OK);
    return plan;
}

/* Every field has a buffer of its own, with NaN around its cells. */
static contents run(wefft_device *device, const wefft_plan *plan, const rz_case *c,
                    const contents *input) {
    bool forward = is_forward(c);
    int count = c->problem.field_count;
    resident fields[MOST_FIELDS];
    wefft_buffer buffers[MOST_FIELDS];
    for (int i = 0; i < count; i++) {
        fields[i] = send_array(device, &c->real[i], NULL, forward ? input->real[i] : NULL);
        buffers[i] = fields[i].real;
    }
    resident spectra = send_array(device, &c->spectra, NULL, forward ? NULL : input->spectra);
    wefft_args args = {WEFFT_ARGS_INIT, .arrays = buffers, .array_count = count};
    *(forward ? &args.out : &args.in) = spectra.real;
    if (c->problem.flags & WEFFT_CALLER_WORKSPACE) {
        args.workspace_bytes = wefft_plan_workspace_bytes(plan);
        REQUIRE_OK(wefft_alloc(device, args.workspace_bytes + GUARD_BYTES, &args.workspace));
        fill_with_nan(device, args.workspace, args.workspace_bytes + GUARD_BYTES);
    }
    REQUIRE_OK(wefft_execute(plan, &args));
    wefft_buffer beyond = {args.workspace.handle, args.workspace_bytes};
    REQUIRE(!beyond.handle || is_all_nan(device, beyond, GUARD_BYTES));
    wefft_free(device, args.workspace);

    contents after = {.spectra = receive_array(device, &spectra, &c->spectra, forward)};
    for (int i = 0; i < count; i++)
        after.real[i] = receive_array(device, &fields[i], &c->real[i], !forward);
    return after;
}

/* One mode of one field, as complex values, in real space or in the spectra. */
static wide *mode_of(const rz_case *c, const contents *values, bool spectral, int field, int mode) {
    int64_t cells = c->grid.nz * c->grid.nr;
    wide *result = allocate(cells, sizeof(wide));
    const wide *planes = values->real[field];
    REQUIRE(spectral ? values->spectra : planes);
    for (int64_t i = 0; i < cells; i++) {
        if (spectral)
            result[i] = values->spectra[(field * c->grid.modes + mode) * cells + i];
        else if (mode == 0)
            result[i].re = planes[i].re;
        else
            result[i] =
                (wide){planes[(2 * mode - 1) * cells + i].re, planes[cells * 2 * mode + i].re};
    }
    return result;
}

static void check_mode(const rz_case *c, const contents *input, const contents *outputs, int runs,
                       int field, int mode) {
    bool forward = is_forward(c);
    int parts = c->fields[field].component == WEFFT_RZ_RADIAL ? 2 : 1;
    int64_t cells = c->grid.nz * c->grid.nr;
    wide *exact[2] = {NULL, NULL};
    for (int part = 0; part < parts; part++)
        exact[part] = mode_of(c, input, !forward, field + part, mode);
    long double allowed =
        reference_rz(&c->grid, mode, forward, c->fields[field].cell_centred, exact[0], exact[1]);
    for (int part = 0; part < parts; part++) {
        for (int64_t i = 0; i < cells && !forward && mode == 0; i++)
            exact[part][i].im = 0;
        for (int i = 0; i < runs; i++) {
            wide *actual = mode_of(c, &outputs[i], forward, field + part, mode);
            require_close(actual, exact[part], cells, fmaxl(allowed, DBL_MIN)); /* A may be 0 */
            free(actual);
        }
        free(exact[part]);
    }
}

static void check_against_definition(wefft_device *device, const rz_case *c,
                                     random_stream *random) {
    wefft_rz_basis *basis = NULL;
    trap_exceptions(true);
    REQUIRE_OK(wefft_rz_basis_create(device, &c->grid, &basis));
    trap_exceptions(false);
    wefft_plan *plans[] = {plan_on_route(basis, c, ROUTES[0]), plan_on_route(basis, c, ROUTES[1])};
    wefft_rz_basis_destroy(basis);

    contents input = {.spectra = random_values(random, &c->spectra)}, outputs[COUNT_OF(plans)];
    for (int i = 0; i < c->problem.field_count; i++)
        input.real[i] = random_values(random, &c->real[i]);
    int runs = 0;
    for (; runs < COUNT_OF(plans) && plans[runs]; runs++) {
        outputs[runs] = run(device, plans[runs], c, &input);
        wefft_plan_destroy(plans[runs]);
    }
    for (int field = 0; field < c->problem.field_count; field++)
        for (int mode = 0; mode < c->grid.modes; mode++)
            if (c->fields[field].component != WEFFT_RZ_AZIMUTHAL)
                check_mode(c, &input, outputs, runs, field, mode);
    for (int i = 0; i < runs; i++)
        free_contents(&outputs[i]);
    free_contents(&input);
}

static void draw_fields(random_stream *random, int count, rz_case *c) {
    bool is_uniform = random_one_in(random, 2);
    for (int i = 0; i < count; i++) {
        wefft_rz_field *field = &c->fields[i];
        int64_t row = c->grid.nr + random_between(random, 0, 5);
        int64_t plane = row * (c->grid.nz + random_between(random, 0, 3));
        if (i > 0 && is_uniform)
            *field = field[-1];
        else if (!random_one_in(random, 4))
            *field = (wefft_rz_field){.row_stride = row,
                                      .plane_stride = random_one_in(random, 5) ? -plane : plane};
        bool follows_radial = i > 0 && field[-1].component == WEFFT_RZ_RADIAL;
        field->cell_centred = follows_radial ? field[-1].cell_centred : random_one_in(random, 3);
        field->component = follows_radial                              ? WEFFT_RZ_AZIMUTHAL
                           : i + 1 < count && random_one_in(random, 2) ? WEFFT_RZ_RADIAL
                                                                       : WEFFT_RZ_SCALAR;
    }
    c->problem.field_count = count;
    complete(c);
}

static void random_case(wefft_device *device, random_stream *random, int64_t most_points) {
    enum { MOST_NR = 80 }; /* the reference takes its cube */
    bool has_many = random_one_in(random, 10);
    int count = (int)random_between(random, has_many ? 29 : 1, has_many ? MOST_FIELDS : 5);
    strided cells = {.rank = 2};
    choose_shape(random, 1 + most_points / count, &cells);
    rz_case c = {.grid = {WEFFT_RZ_GRID_INIT, .nr = 1 + (cells.shape[0] - 1) % MOST_NR,
                          .nz = cells.shape[1]}};
    c.grid.precision = random_one_in(random, 2) ? WEFFT_F32 : WEFFT_F64;
    c.grid.modes = (int)random_between(random, 1, has_many ? 2 : 4);
    c.grid.radius = pow(10, 5 * random_signed(random));
    c.problem.direction = random_one_in(random, 2) ? WEFFT_FORWARD : WEFFT_BACKWARD;
    c.problem.flags = random_one_in(random, 2) ? WEFFT_CALLER_WORKSPACE : 0;
    draw_fields(random, count, &c);
    if (!choose_strides(random, &c.spectra))
        memcpy(c.problem.spectrum_strides, c.spectra.strides, sizeof c.problem.spectrum_strides);
    printf("%s, %s %s, %lld x %lld, %d modes, %d fields\n", wefft_device_description(device),
           is_forward(&c) ? "forward" : "backward", c.grid.precision == WEFFT_F64 ? "f64" : "f32",
           (long long)c.grid.nr, (long long)c.grid.nz, c.grid.modes, count);
    check_against_definition(device, &c, random);
}

/* ---- Fixed checks ---- */

/* On a device of few processors these take the kernel's larger tiles, each with ragged edges. */
static void check_large_tiles(wefft_device *device) {
    random_stream random = {.seed = 1};
    REQUIRE(setenv("WEFFT_LIMITS", "processors=2", 1) == 0);
    for (int i = 0; i < 4; i++) {
        rz_case c = {
            .grid = {WEFFT_RZ_GRID_INIT, i % 3 ? WEFFT_F64 : WEFFT_F32, .modes = 2, .nr = 121,
                     .nz = i < 2 ? 250 : 180, .radius = 1},
            .problem.direction = i % 2 ? WEFFT_BACKWARD : WEFFT_FORWARD,
            .problem.field_count = 2,
            .fields = {{WEFFT_RZ_RADIAL, .row_stride = 125}, {.component = WEFFT_RZ_AZIMUTHAL}}};
        complete(&c);
        check_against_definition(device, &c, &random);
    }
    REQUIRE(unsetenv("WEFFT_LIMITS") == 0);
}

/* With rows for several bands, on each route. */
static void check_threads(const char *route) {
    random_stream random = {.seed = 2};
    rz_case c = {.grid = {WEFFT_RZ_GRID_INIT, WEFFT_F64, 2, .nr = 21, .nz = 1100, .radius = 1},
                 .problem.field_count = 1};
    complete(&c);
    contents input = {.real = {random_values(&random, &c.real[0])}}, outputs[2] = {0};
    for (int i = 0; i < 2; i++) {
        wefft_device *cpu = NULL;
        wefft_rz_basis *basis = NULL;
        REQUIRE_OK(wefft_device_open_cpu(
            &(wefft_cpu_options){WEFFT_CPU_OPTIONS_INIT, .threads = 1 + 2 * i}, &cpu));
        REQUIRE_OK(wefft_rz_basis_create(cpu, &c.grid, &basis));
        wefft_plan *plan = plan_on_route(basis, &c, route);
        if (plan)
            outputs[i] = run(cpu, plan, &c, &input);
        wefft_plan_destroy(plan);
        wefft_rz_basis_destroy(basis);
        wefft_device_close(cpu);
    }
    if (outputs[0].spectra && outputs[1].spectra) {
        check_mode(&c, &input, outputs, 2, 0, 1);
        for (int64_t i = 0; i < element_count(&c.spectra); i++)
            REQUIRE(outputs[0].spectra[i].re == outputs[1].spectra[i].re &&
                    outputs[0].spectra[i].im == outputs[1].spectra[i].im);
    }
    free_contents(&input);
    free_contents(&outputs[0]);
    free_contents(&outputs[1]);
}

static const double WAIST = 0.15;

static double gaussian(int order, double r) {
    return pow(r, order) * exp(-r * r / (WAIST * WAIST));
}

static double gaussian_spectrum(int order, double k) {
    return PI * WAIST * WAIST * pow(k * WAIST * WAIST / 2, abs(order)) *
           exp(-k * k * WAIST * WAIST / 4);
}

/* Fr = F+ + F- and Ft = i (F+ - F-). Mode 0 is real, which makes F- equal to F+. */
static contents gaussian_fields(const rz_case *c) {
    int64_t n = c->grid.nr;
    contents fields = {.spectra = NULL};
    for (int i = 0; i < 3; i++)
        fields.real[i] = allocate(element_count(&c->real[i]), sizeof(wide));
    for (int64_t m = 0; m < c->grid.modes; m++) {
        for (int64_t j = 0; j < n; j++) {
            double r = ((double)j + 0.5) / (double)n;
            double plus = gaussian((int)m + 1, r), minus = gaussian(abs((int)m - 1), r);
            int64_t real_part = (m ? 2 * m - 1 : 0) * n + j;
            fields.real[0][real_part].re = plus + minus;
            fields.real[1][2 * m * n + j].re = plus - minus;
            fields.real[2][real_part].re = gaussian((int)m, r);
        }
    }
    return fields;
}

static double error_of_pair(const wide *spectrum, const double *kr, int64_t n, int order) {
    double peak = 0, error = 0;
    for (int64_t k = kr[0] == 0; k < n; k++) {
        double exact = (order < 0 ? -1 : 1) * gaussian_spectrum(order, kr[k]);
        double distance = (double)hypotl(spectrum[k].re - exact, spectrum[k].im);
        REQUIRE(isfinite(distance));
        peak = fmax(peak, fabs(exact));
        error = fmax(error, distance);
    }
    return error / peak;
}

static void check_gaussian_pairs(wefft_device *device, const char *route) {
    enum { N = 64, MODES = 3 };
    static const int ORDER_ABOVE_MODE[] = {1, -1, 0};
    rz_case c = {.grid = {WEFFT_RZ_GRID_INIT, WEFFT_F64, MODES, .nr = N, .nz = 1, .radius = 1},
                 .problem.field_count = 3,
                 .fields = {{.component = WEFFT_RZ_RADIAL},
                            {.component = WEFFT_RZ_AZIMUTHAL},
                            {.component = WEFFT_RZ_SCALAR}}};
    complete(&c);
    double kr[MODES][N], worst = 0;
    wefft_rz_basis *basis = NULL;
    REQUIRE_OK(wefft_rz_wavenumbers(&c.grid, kr[0], NULL));
    REQUIRE_OK(wefft_rz_basis_create(device, &c.grid, &basis));
    wefft_plan *plan = plan_on_route(basis, &c, route);
    wefft_rz_basis_destroy(basis);
    if (!plan)
        return;
    contents input = gaussian_fields(&c), output = run(device, plan, &c, &input);
    for (int64_t i = 0; i < (int64_t)3 * MODES; i++) {
        int mode = (int)i % MODES, order = mode + ORDER_ABOVE_MODE[i / MODES];
        worst = fmax(worst, error_of_pair(output.spectra + i * N, kr[mode], N, order));
    }
    printf("the nine Gaussian pairs hold to %.1e on the route \"%s\"\n", worst, route);
    REQUIRE(worst <= 1e-13);
    free_contents(&input);
    free_contents(&output);
    wefft_plan_destroy(plan);
}

static void check_kz(void) {
    double kz[4];
    wefft_rz_grid grid = {WEFFT_RZ_GRID_INIT, .modes = 1, .nr = 1, .nz = 4,
                          .radius = 1,        .dz = 0.25};
    REQUIRE_OK(wefft_rz_wavenumbers(&grid, NULL, kz));
    REQUIRE(kz[0] == 0 && kz[1] == 2 * PI && kz[2] == -4 * PI && kz[3] == -2 * PI);
}

static wefft_status try_grid(wefft_device *device, wefft_precision precision, int modes, int64_t nr,
                             int64_t nz, double radius) {
    wefft_rz_grid grid = {WEFFT_RZ_GRID_INIT, precision, modes, nr, nz, .radius = radius};
    wefft_rz_basis *basis = NULL;
    trap_exceptions(true);
    wefft_status status = wefft_rz_basis_create(device, &grid, &basis);
    trap_exceptions(false);
    REQUIRE((status == WEFFT_OK) == (basis != NULL));
    wefft_rz_basis_destroy(basis);
    return status;
}

static void check_bad_grids(wefft_device *device) {
    REQUIRE_INVALID(try_grid(device, WEFFT_F64, 2, 0, 8, 1), "grid.nr is 0");
    REQUIRE_INVALID(try_grid(device, WEFFT_F64, 2, 8, -1, 1), "grid.nz is -1");
    REQUIRE_INVALID(try_grid(device, WEFFT_F64, 0, 8, 8, 1), "grid.modes is 0");
    REQUIRE_INVALID(try_grid(device, WEFFT_F16, 1, 8, 8, 1), "grid.precision");
    const double radii[] = {0, -1, INFINITY, NAN};
    for (int i = 0; i < COUNT_OF(radii); i++)
        REQUIRE_INVALID(try_grid(device, WEFFT_F64, 2, 8, 8, radii[i]), "positive and finite");
    REQUIRE_UNSUPPORTED(try_grid(device, WEFFT_F64, 2, INT64_MAX, 8, 1), "grid.nr");
    REQUIRE_UNSUPPORTED(try_grid(device, WEFFT_F32, 2, 8, 8, 1e-20), "range of f32");
    REQUIRE_UNSUPPORTED(try_grid(device, WEFFT_F64, 2, 8, 8, 1e200), "range of f64");
    REQUIRE_UNSUPPORTED(try_grid(device, WEFFT_F64, 9, 512, 8, 1), "ill-conditioned for f64");
    REQUIRE_UNSUPPORTED(try_grid(device, WEFFT_F64, 256, 64, 8, 1), "ill-conditioned for f64");
    REQUIRE_UNSUPPORTED(try_grid(device, WEFFT_F32, 7, 128, 8, 1), "ill-conditioned for f32");
    REQUIRE_OK(try_grid(device, WEFFT_F64, 7, 128, 8, 1));
    REQUIRE_INVALID(wefft_rz_wavenumbers(NULL, NULL, NULL), "grid is NULL");
    REQUIRE_INVALID(wefft_rz_wavenumbers(&(wefft_rz_grid){0}, NULL, NULL), "WEFFT_RZ_GRID_INIT");
}

#define REQUIRE_BAD_PROBLEM(change, words)                                                         \
    do {                                                                                           \
        wefft_rz_field fields[] = {{.component = WEFFT_RZ_RADIAL},                                 \
                                   {.component = WEFFT_RZ_AZIMUTHAL}};                             \
        wefft_rz_problem problem = {WEFFT_RZ_PROBLEM_INIT, .fields = fields, .field_count = 2};    \
        wefft_plan *refused = NULL;                                                                \
        (change);                                                                                  \
        REQUIRE_INVALID(wefft_rz_plan_create(basis, &problem, &refused), words);                   \
    } while (0)

static void check_bad_problems(const wefft_rz_basis *basis) {
    REQUIRE_BAD_PROBLEM(problem.field_count = 0, "field_count is 0");
    REQUIRE_BAD_PROBLEM(problem.field_count = 1, "no azimuthal field follows");
    REQUIRE_BAD_PROBLEM(problem.fields = NULL, "fields is NULL");
    REQUIRE_BAD_PROBLEM(problem.flags = WEFFT_IN_PLACE, "problem.flags");
    REQUIRE_BAD_PROBLEM(problem.direction = 2, "problem.direction");
    REQUIRE_BAD_PROBLEM(problem.spectrum_strides[3] = 1, "output elements overlap");
    REQUIRE_BAD_PROBLEM(fields[0].component = WEFFT_RZ_SCALAR, "does not follow a radial");
    REQUIRE_BAD_PROBLEM(fields[0].component = 3, "not a wefft_rz_component");
    REQUIRE_BAD_PROBLEM(fields[1].cell_centred = true, "differ in cell_centred");
    REQUIRE_BAD_PROBLEM(fields[1].row_stride = 7, "fields[1].row_stride is 7");
    REQUIRE_BAD_PROBLEM(fields[1].plane_stride = INT64_MIN, "more than 2^48");
    REQUIRE_BAD_PROBLEM((problem.direction = WEFFT_BACKWARD, fields[0].plane_stride = 8),
                        "overlap");
    REQUIRE_BAD_PROBLEM(setenv("WEFFT_PRODUCTS", "fast", 1), "must be blas or own");
    REQUIRE(unsetenv("WEFFT_PRODUCTS") == 0);
}

#define REQUIRE_BAD_ARGS(change, words)                                                            \
    do {                                                                                           \
        wefft_buffer field = memory;                                                               \
        wefft_args args = {WEFFT_ARGS_INIT,                                                        \
                           .arrays = &field,                                                       \
                           .array_count = 1,                                                       \
                           .out = {memory.handle, 4096},                                           \
                           .workspace = {memory.handle, 8192},                                     \
                           .workspace_bytes = bytes - 8192};                                       \
        (change);                                                                                  \
        REQUIRE_INVALID(wefft_execute(plan, &args), words);                                        \
    } while (0)

static void check_bad_args(wefft_device *device, const wefft_rz_basis *basis) {
    wefft_rz_problem problem = {WEFFT_RZ_PROBLEM_INIT, .flags = WEFFT_CALLER_WORKSPACE,
                                .fields = &(wefft_rz_field){0}, .field_count = 1};
    wefft_plan *plan = NULL;
    REQUIRE_OK(wefft_rz_plan_create(basis, &problem, &plan));
    int64_t bytes = 8192 + wefft_plan_workspace_bytes(plan);
    wefft_buffer memory;
    REQUIRE_OK(wefft_alloc(device, bytes, &memory));
    fill_with_nan(device, memory, bytes);
    REQUIRE_BAD_ARGS(args.array_count = 2, "the plan has 1 fields");
    REQUIRE_BAD_ARGS(args.arrays = NULL, "args.arrays is NULL");
    REQUIRE_BAD_ARGS(field.handle = NULL, "args.arrays[0] is missing");
    REQUIRE_BAD_ARGS(field.offset = 2, "args.arrays[0] is misaligned");
    REQUIRE_BAD_ARGS(field = args.out, "same place as the spectra");
    REQUIRE_BAD_ARGS(args.in = memory, "belong in args.arrays");
    REQUIRE_BAD_ARGS(args.out.handle = NULL, "args.out is missing");
    REQUIRE_BAD_ARGS(args.workspace.handle = NULL, "args.workspace is missing");
    REQUIRE_BAD_ARGS(args.workspace_bytes--, "is short of");
    REQUIRE(is_all_nan(device, memory, bytes));
    wefft_free(device, memory);
    wefft_plan_destroy(plan);
}

static void check_named_target(void) {
    wefft_device *target = open_target_if_present("RZ plans for a named target");
    if (!target)
        return;
    rz_case c = {.grid = {WEFFT_RZ_GRID_INIT, WEFFT_F64, 2, .nr = 64, .nz = 160, .radius = 1},
                 .problem.field_count = 2,
                 .fields = {{.component = WEFFT_RZ_RADIAL}, {.component = WEFFT_RZ_AZIMUTHAL}}};
    complete(&c);
    wefft_rz_basis *basis = NULL;
    REQUIRE_OK(wefft_rz_basis_create(target, &c.grid, &basis));
    for (int i = 0; i < COUNT_OF(ROUTES); i++) {
        char text[2048];
        wefft_plan *plan = plan_on_route(basis, &c, ROUTES[i]);
        size_t length = wefft_plan_describe(plan, WEFFT_DETAIL_PASSES, text, sizeof text);
        REQUIRE(length == strlen(text) && strstr(text, "passes: 2\n"));
        REQUIRE(strstr(text, i ? "4 sums, 6 products in 1 call" : "own kernel"));
        REQUIRE(wefft_plan_describe(plan, WEFFT_DETAIL_PASSES, NULL, 0) == length);
        REQUIRE(wefft_execute(plan, &(wefft_args){WEFFT_ARGS_INIT}) != WEFFT_OK &&
                strstr(wefft_last_error(), "cannot execute"));
        wefft_plan_destroy(plan);
    }
    wefft_rz_basis_destroy(basis);
    wefft_device_close(target);
}

static void fixed_checks(wefft_device *device) {
    for (int i = 0; i < COUNT_OF(ROUTES); i++) {
        check_gaussian_pairs(device, ROUTES[i]);
        check_threads(ROUTES[i]);
    }
    check_kz();
    check_large_tiles(device);
    check_bad_grids(device);
    wefft_rz_grid grid = {WEFFT_RZ_GRID_INIT, .modes = 2, .nr = 8, .nz = 4, .radius = 1};
    wefft_rz_basis *basis = NULL;
    REQUIRE_OK(wefft_rz_basis_create(device, &grid, &basis));
    check_bad_problems(basis);
    check_bad_args(device, basis);
    wefft_rz_basis_destroy(basis);
    check_named_target();
}

int main(int argc, char **argv) {
    /* With more threads than the device has, OpenBLAS would not be used. */
    REQUIRE(setenv("OPENBLAS_NUM_THREADS", "1", 1) == 0);
    return run_solver_test(argc, argv, fixed_checks, random_case);
}
