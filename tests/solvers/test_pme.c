/* PME against published energies and against its unfused definition, with the traps on. */
#include "solvers/pme_reference.h"

#include "ewald/mesh.h"
#include "scalar.h"
#include "solvers/decay.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static wefft_plan *plan_with_traps(wefft_device *device, const wefft_pme_problem *problem) {
    wefft_plan *plan = NULL;
    trap_exceptions(true);
    wefft_status status = wefft_pme_plan_create(device, problem, &plan);
    trap_exceptions(false);
    REQUIRE_OK(status);
    return plan;
}

static strided grid_of(const wefft_pme_problem *problem, const int64_t strides[3]) {
    strided grid = {.rank = 3, .precision = problem->precision};
    memcpy(grid.shape, problem->shape, sizeof problem->shape);
    memcpy(grid.strides, strides, sizeof problem->in_strides);
    if (strides[0] == 0)
        make_dense(&grid);
    return grid;
}

typedef struct step_and_sums {
    const wefft_pme_step *step;
    wefft_buffer sums;
} step_and_sums;

static wefft_status execute_step(const wefft_plan *plan, wefft_args *args, const void *data) {
    const step_and_sums *given = data;
    args->sums = given->sums;
    return wefft_pme_execute(plan, given->step, args);
}

/* Returns the potential. `sums` may be NULL. */
static wide *solve(wefft_device *device, const wefft_plan *plan, const wefft_pme_problem *problem,
                   const wefft_pme_step *step, const wide *grid, double *sums) {
    double stored[WEFFT_PME_SUM_COUNT + 1];
    step_and_sums given = {.step = step};
    if (sums) {
        REQUIRE_OK(wefft_alloc(device, sizeof stored, &given.sums));
        fill_with_nan(device, given.sums, sizeof stored);
    }
    wide *potential = run_guarded(&(guarded_run){.device = device,
                                                 .plan = plan,
                                                 .flags = problem->flags,
                                                 .in = grid_of(problem, problem->in_strides),
                                                 .out = grid_of(problem, problem->out_strides),
                                                 .input = grid,
                                                 .execute = execute_step,
                                                 .data = &given});
    if (sums) {
        REQUIRE_OK(wefft_download(device, stored, given.sums, sizeof stored));
        wefft_free(device, given.sums);
        for (int i = 0; i < WEFFT_PME_SUM_COUNT; i++)
            sums[i] = scalar_load(problem->precision, stored, i);
        REQUIRE(isnan(scalar_load(problem->precision, stored, WEFFT_PME_SUM_COUNT)));
    }
    return potential;
}

static void require_near(const char *name, long double actual, long double expected,
                         long double allowed) {
    bool is_near = fabsl(actual - expected) <= allowed;
    if (!is_near)
        printf("%s is %.17Lg, and not within %.3Lg of %.17Lg\n", name, actual, allowed, expected);
    REQUIRE(is_near);
}

/* ---- Against the definition ---- */

/* Triclinic, in any orientation. beta is from so large that the finest waves count most, to so
 * small that their exponentials vanish. The prefactor gives the longest waves about the weight of k
 * = 0. */
static wefft_pme_step choose_step(random_stream *random, const int64_t shape[3]) {
    wefft_pme_step step = {WEFFT_PME_STEP_INIT};
    double edge = pow(30, random_signed(random));
    int64_t turn = random_between(random, 0, 2);
    for (int row = 0; row < 3; row++) {
        double length = edge * (1 + 0.3 * random_signed(random));
        length *= random_one_in(random, 4) ? -1 : 1;
        for (int i = 0; i < 3; i++)
            step.cell[row][(i + turn) % 3] = length * (i == row ? 1 : 0.25 * random_signed(random));
    }
    double longest = fmax((double)shape[0], fmax((double)shape[1], (double)shape[2]));
    step.beta = 3 * pow(longest, 0.5 + 0.5 * random_signed(random)) / edge;
    step.prefactor = random_one_in(random, 4) ? 0 : 20 * edge * random_signed(random);
    return step;
}

/* One plan takes two cells, with and without the sums. */
static void compare_with_definition(wefft_device *device, random_stream *random,
                                    const wefft_pme_problem *problem) {
    strided in = grid_of(problem, problem->in_strides);
    wefft_plan *plan = plan_with_traps(device, problem);
    for (int with_sums = 0; with_sums < 2; with_sums++) {
        wefft_pme_step step = choose_step(random, problem->shape);
        wide *grid = random_values(random, &in);
        double sums[WEFFT_PME_SUM_COUNT];
        wide *potential = solve(device, plan, problem, &step, grid, with_sums ? sums : NULL);
        pme_answer exact = solve_exactly(problem, &step, grid);
        require_close(potential, exact.potential, element_count(&in), exact.potential_error);
        for (int i = 0; with_sums && i < WEFFT_PME_SUM_COUNT; i++)
            require_near("a sum", sums[i], exact.sums[i], exact.sum_error);
        free(grid);
        free(potential);
        free(exact.potential);
    }
    wefft_plan_destroy(plan);
}

static void random_case(wefft_device *device, random_stream *random, int64_t most_points) {
    static const uint32_t PLACEMENTS[] = {0, WEFFT_IN_PLACE, WEFFT_OVERWRITE_INPUT};
    wefft_pme_problem problem = {WEFFT_PME_PROBLEM_INIT};
    problem.precision = (wefft_precision)random_between(random, WEFFT_F32, WEFFT_F64);
    problem.flags = PLACEMENTS[random_between(random, 0, 2)];
    problem.flags |= random_one_in(random, 2) ? WEFFT_CALLER_WORKSPACE : 0;
    problem.order = (int)random_between(random, 3, 12);

    strided grid = {.rank = 3};
    choose_shape(random, most_points, &grid);
    memcpy(problem.shape, grid.shape, sizeof problem.shape);
    choose_strides(random, &grid);
    memcpy(problem.in_strides, grid.strides, sizeof problem.in_strides);
    if (random_one_in(random, 2))
        choose_strides(random, &grid);
    memcpy(problem.out_strides, grid.strides, sizeof problem.out_strides);
    printf("precision %d, flags %u, order %d,", problem.precision, problem.flags, problem.order);

    double *tables[3] = {NULL};
    for (int axis = 0; axis < 3; axis++) {
        int64_t length = axis == 2 ? grid.shape[2] / 2 + 1 : grid.shape[axis];
        if (random_one_in(random, 4))
            problem.moduli[axis] = tables[axis] = allocate(length, sizeof(double));
        for (int64_t k = 0; tables[axis] && k < length; k++)
            tables[axis][k] = pow(4, random_signed(random));
        printf(" %lld (strides %lld, %lld%s)", (long long)grid.shape[axis],
               (long long)problem.in_strides[axis], (long long)problem.out_strides[axis],
               tables[axis] ? ", a table" : "");
    }
    printf("\n");
    compare_with_definition(device, random, &problem);
    for (int axis = 0; axis < 3; axis++)
        free(tables[axis]);
}

static void awkward_grids(wefft_device *device) {
    static const int64_t SHAPES[][3] = {{5, 6, 9}, {5, 5, 10}, {16, 12, 28}, {9, 7, 23}};
    static const int ORDERS[] = {0, 5, 3, 12};
    random_stream random = {0};
    for (int i = 0; i < 2 * COUNT_OF(SHAPES); i++) {
        wefft_pme_problem problem = {WEFFT_PME_PROBLEM_INIT, .precision = (wefft_precision)(i % 2),
                                     .order = ORDERS[i / 2]};
        memcpy(problem.shape, SHAPES[i / 2], sizeof problem.shape);
        compare_with_definition(device, &random, &problem);
    }
}

/* ---- Against published values ---- */

static void sums_of(wefft_device *device, const wefft_plan *plan, const wefft_pme_problem *problem,
                    const charges *system, double beta, double prefactor, double *sums) {
    int64_t points = problem->shape[0] * problem->shape[1] * problem->shape[2];
    double *spread = allocate(points, sizeof(double));
    wide *grid = allocate(points, sizeof(wide));
    spread_charges(system, problem->order, problem->shape, spread);
    for (int64_t i = 0; i < points; i++)
        grid[i].re = spread[i];
    wefft_pme_step step = {WEFFT_PME_STEP_INIT, .beta = beta, .prefactor = prefactor};
    memcpy(step.cell, system->cell, sizeof step.cell);
    free(solve(device, plan, problem, &step, grid, sums));
    free(spread);
    free(grid);
}

/* That of a sum of squares, on top of half a unit in the last published digit. */
static double tolerance(const wefft_pme_problem *problem, double energy, double last_digit) {
    strided grid = grid_of(problem, problem->in_strides);
    return last_digit / 2 + 2 * transform_bound(&grid, 0) * energy;
}

/* In a unit cell with beta = 12 the real-space sum is below 1e-16, and the splines' error 1e-12. */
static void madelung_constants(wefft_device *device, wefft_precision precision) {
    const double beta = 12;
    wefft_pme_problem problem = {WEFFT_PME_PROBLEM_INIT, .precision = precision,
                                 .shape = {80, 80, 80}, .order = 12};
    charges salt = rock_salt(2, 0.5);
    charges caesium = salt;
    caesium.count = 2;
    caesium.atoms = (atom[]){{1, {0.071, 0.153, 0.209}}, {-1, {0.571, 0.653, 0.709}}};
    const struct {
        const charges *crystal;
        double spacing, constant;
    } ROWS[] = {{&salt, 0.5, 1.747564594633182}, {&caesium, sqrt(0.75), 1.762674773070988}};
    wefft_plan *plan = plan_with_traps(device, &problem);
    for (int i = 0; i < COUNT_OF(ROWS); i++) {
        double sums[WEFFT_PME_SUM_COUNT];
        sums_of(device, plan, &problem, ROWS[i].crystal, beta, 1, sums);
        double per_pair = 2 * sums[WEFFT_PME_ENERGY] / ROWS[i].crystal->count;
        double constant = (2 * beta / sqrt(acos(-1)) - per_pair) * ROWS[i].spacing;
        printf("Madelung constant %.13f\n", constant);
        require_near("it", constant, ROWS[i].constant, tolerance(&problem, per_pair, 1e-11));
    }
    wefft_plan_destroy(plan);
    free(salt.atoms);
}

/* Returns false if the file is absent. With a beta of 0 it is NIST's, 5.6/L. */
static bool water_sums(wefft_device *device, const wefft_pme_problem *problem, const char *name,
                       double beta, double *sums) {
    const char *path = data_file(name, "NIST's water");
    if (!path)
        return false;
    charges water = read_water(path);
    wefft_plan *plan = plan_with_traps(device, problem);
    sums_of(device, plan, problem, &water, beta > 0 ? beta : 5.6 / water.width, COULOMB, sums);
    wefft_plan_destroy(plan);
    free(water.atoms);
    return true;
}

static void nist_water(wefft_device *device, wefft_precision precision) {
    static const double VIRIAL[] = {479.2657, 213.0748, 4178.9518, 20.4741, 8.4684, 455.2377};
    static const struct {
        int configuration, order;
        int64_t shape[3];
        double energy;
    } ROWS[] = {{1, 4, {32, 32, 32}, 6277.36496}, {2, 4, {32, 32, 32}, 6049.13217},
                {3, 4, {32, 32, 32}, 5260.38542}, {4, 4, {32, 32, 32}, 7598.67608},
                {1, 8, {64, 64, 64}, 6277.98324}, {2, 8, {64, 64, 64}, 6050.01630},
                {3, 8, {64, 64, 64}, 5260.83930}, {4, 8, {64, 64, 64}, 7599.84441},
                {1, 4, {28, 32, 25}, 6277.79048}};
    wefft_pme_problem problem = {WEFFT_PME_PROBLEM_INIT, .precision = precision};
    double sums[WEFFT_PME_SUM_COUNT];
    for (int i = 0; i < COUNT_OF(ROWS); i++) {
        char name[64];
        snprintf(name, sizeof name, "nist_spce/spce_sample_config_periodic%d.txt",
                 ROWS[i].configuration);
        problem.order = ROWS[i].order;
        memcpy(problem.shape, ROWS[i].shape, sizeof problem.shape);
        if (!water_sums(device, &problem, name, 0, sums))
            return;
        double energy = ROWS[i].energy;
        printf("water %d, order %d: %.5f K\n", ROWS[i].configuration, problem.order, sums[0]);
        require_near("it", sums[WEFFT_PME_ENERGY], energy, tolerance(&problem, energy, 1e-5));
        for (int j = 0; i == 0 && j < COUNT_OF(VIRIAL); j++)
            require_near("the virial", sums[WEFFT_PME_VIRIAL_XX + j], VIRIAL[j],
                         tolerance(&problem, energy, 1e-4));
    }
    problem = (wefft_pme_problem){WEFFT_PME_PROBLEM_INIT, .precision = precision,
                                  .shape = {80, 80, 80}, .order = 12};
    if (!water_sums(device, &problem, "nist_spce/spce_triclinic_sample_periodic1.xyz", 0.285, sums))
        return;
    double energy = sums[WEFFT_PME_ENERGY] * KJ_PER_MOL_IN_K;
    printf("triclinic water: %.5f kJ/mol\n", energy);
    require_near("it", energy, 374.52214, tolerance(&problem, energy, 1e-5));
}

/* ---- The rest ---- */

static void the_host_exponential(void) {
    trap_exceptions(true);
    for (int i = 0; i < 100000; i++) {
        float narrow = (float)i * (WF_DECAY_LIMIT_F32 / 1e5F);
        double broad = i * (WF_DECAY_LIMIT_F64 / 1e5);
        REQUIRE(fabsl(wf_decay_f32(narrow) / expl(-narrow) - 1) < FLT_EPSILON);
        REQUIRE(fabsl(wf_decay_f64(broad) / expl(-broad) - 1) < DBL_EPSILON);
    }
    REQUIRE(wf_decay_f32(WF_DECAY_LIMIT_F32) == 0 && wf_decay_f32(FLT_MAX) == 0);
    REQUIRE(wf_decay_f64(WF_DECAY_LIMIT_F64) == 0 && wf_decay_f64(DBL_MAX) == 0);
    trap_exceptions(false);
}

static const wefft_pme_problem SMALL = {WEFFT_PME_PROBLEM_INIT, .shape = {4, 4, 4}};

#define PLANNING_REFUSES(change, words)                                                            \
    do {                                                                                           \
        wefft_pme_problem problem = SMALL;                                                         \
        wefft_plan *plan = (wefft_plan *)&problem;                                                 \
        change;                                                                                    \
        REQUIRE_INVALID(wefft_pme_plan_create(device, &problem, &plan), words);                    \
        REQUIRE(plan == NULL);                                                                     \
    } while (0)

static void bad_problems(wefft_device *device) {
    static const double TABLES[][4] = {{1, 0.5, 0, 0.5}, {1, NAN, 1, 1}, {1, 1, 1, -1}};
    trap_exceptions(true);
    REQUIRE_INVALID(wefft_pme_plan_create(device, &SMALL, NULL), "plan is NULL");
    PLANNING_REFUSES(problem.size = 0, "WEFFT_PME_PROBLEM_INIT");
    PLANNING_REFUSES(problem.precision = WEFFT_F16, "problem.precision");
    PLANNING_REFUSES(problem.order = 2, "problem.order is 2");
    PLANNING_REFUSES(problem.order = 13, "problem.order is 13");
    PLANNING_REFUSES(problem.shape[1] = 0, "problem.shape[1] is 0");
    PLANNING_REFUSES(problem.shape[2] = INT64_MAX, "problem.shape[2]");
    PLANNING_REFUSES(problem.flags = WEFFT_SPLIT_OUTPUT, "WEFFT_SPLIT_OUTPUT");
    PLANNING_REFUSES(problem.out_strides[2] = 1, "overlap");
    PLANNING_REFUSES(problem.moduli[2] = TABLES[0], "problem.moduli[2][2] is 0");
    PLANNING_REFUSES(problem.moduli[0] = TABLES[1], "problem.moduli[0][1]");
    PLANNING_REFUSES(problem.moduli[1] = TABLES[2], "problem.moduli[1][3] is -1");
    trap_exceptions(false);
}

#define EXECUTION_REFUSES(change, words)                                                           \
    do {                                                                                           \
        wefft_pme_step step = good_step;                                                           \
        wefft_args args = good_args;                                                               \
        change;                                                                                    \
        REQUIRE_INVALID(wefft_pme_execute(plan, &step, &args), words);                             \
    } while (0)

static void bad_steps(wefft_device *device) {
    enum { BYTES = 64 * sizeof(float) };
    const wefft_pme_step good_step = {WEFFT_PME_STEP_INIT, .beta = 3,
                                      .cell = {{1, 0, 0}, {0, 1, 0}, {1, 1, 1}}};
    wefft_args good_args = {WEFFT_ARGS_INIT};
    REQUIRE_OK(wefft_alloc(device, BYTES, &good_args.in));
    REQUIRE_OK(wefft_alloc(device, BYTES, &good_args.out));
    fill_with_nan(device, good_args.out, BYTES);
    wefft_plan *plan = plan_with_traps(device, &SMALL);
    wefft_plan *other = plan_with_limits(
        device, &(wefft_problem){WEFFT_PROBLEM_INIT, .rank = 1, .shape = {4}}, NULL);
    trap_exceptions(true);
    REQUIRE_INVALID(wefft_pme_execute(NULL, &good_step, &good_args), "plan is NULL");
    REQUIRE_INVALID(wefft_pme_execute(other, &good_step, &good_args), "wefft_pme_plan_create");
    REQUIRE_INVALID(wefft_pme_execute(plan, NULL, &good_args), "step is NULL");
    REQUIRE_INVALID(wefft_execute(plan, &good_args), "parameter");
    EXECUTION_REFUSES(step.size = 0, "WEFFT_PME_STEP_INIT");
    EXECUTION_REFUSES(step.beta = 0, "step.beta is 0");
    EXECUTION_REFUSES(step.beta = NAN, "step.beta");
    EXECUTION_REFUSES(step.beta = 3e9, "same unit");
    EXECUTION_REFUSES(step.beta = 3e-9, "same unit");
    EXECUTION_REFUSES(step.prefactor = INFINITY, "step.prefactor");
    EXECUTION_REFUSES((step.prefactor = 1e39, step.beta = 1), "too large for f32");
    EXECUTION_REFUSES(step.cell[1][2] = NAN, "step.cell[1][2]");
    EXECUTION_REFUSES(step.cell[0][0] = DBL_MAX, "step.cell[0][0]");
    EXECUTION_REFUSES(step.cell[2][2] = 0, "no volume");
    EXECUTION_REFUSES(memset(step.cell, 0, sizeof step.cell), "no volume");
    EXECUTION_REFUSES(args.parameter_count = 1, "args.parameter_count");
    EXECUTION_REFUSES(args.in.handle = NULL, "args.in");
    trap_exceptions(false);
    REQUIRE(is_all_nan(device, good_args.out, BYTES));
    wefft_plan_destroy(plan);
    wefft_plan_destroy(other);
    wefft_free(device, good_args.in);
    wefft_free(device, good_args.out);
}

static void planning_for_a_named_target(void) {
    wefft_device *target = open_target_if_present("PME for a named target");
    if (!target)
        return;
    wefft_plan *plan = plan_with_traps(target, &SMALL);
    REQUIRE(wefft_plan_passes(plan) >= 1);
    wefft_plan_destroy(plan);
    wefft_device_close(target);
}

static void fixed_checks(wefft_device *device) {
    the_host_exponential();
    bad_problems(device);
    bad_steps(device);
    planning_for_a_named_target();
    awkward_grids(device);
    for (int precision = WEFFT_F32; precision <= WEFFT_F64; precision++) {
        madelung_constants(device, (wefft_precision)precision);
        nist_water(device, (wefft_precision)precision);
    }
}

int main(int argc, char **argv) {
    return run_solver_test(argc, argv, fixed_checks, random_case);
}
