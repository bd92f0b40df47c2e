/* Plane waves: known values, routes, a distributed transform's stages, refusals, and random cases.
 */
#include "solvers/planewave_case.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static const double PI = 3.14159265358979323846;

static wefft_planewave_basis *create_basis(wefft_device *device, const wefft_planewave_map *map) {
    wefft_planewave_basis *basis = NULL;
    REQUIRE_OK(wefft_planewave_basis_create(device, map, &basis));
    return basis;
}

static wefft_plan *create_plan(wefft_planewave_basis *basis,
                               const wefft_planewave_problem *problem) {
    wefft_plan *plan = NULL;
    REQUIRE_OK(wefft_planewave_plan_create(basis, problem, &plan));
    return plan;
}

/* The basis is gone by the time that the plan runs. */
static wefft_plan *plan_alone(wefft_device *device, const wefft_planewave_map *map,
                              const wefft_planewave_problem *problem) {
    wefft_planewave_basis *basis = create_basis(device, map);
    wefft_plan *plan = create_plan(basis, problem);
    wefft_planewave_basis_destroy(basis);
    return plan;
}

/* The squared distance from a cell of a cube to its nearest corner. */
static double square_of(int64_t cell, int64_t n) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++, cell /= n)
        sum += pow((double)(2 * (cell % n) < n ? cell % n : n - cell % n), 2);
    return sum;
}

/* A unit Gaussian of width 0.5 in a periodic cube of side 10. Half a cube counts each wave twice.
 */
static void check_hartree_energy(wefft_device *device, map_kind kind, int64_t n) {
    const double side = 10, width = 0.5;
    drawn_map drawn = draw_map(&(random_stream){.seed = 1}, kind, 3, (int64_t[]){n, n, n});
    int64_t cells = n * n * n, count = drawn.map.count;
    wefft_planewave_problem problem = {WEFFT_PLANEWAVE_PROBLEM_INIT, .precision = WEFFT_F64,
                                       .real_grid = true, .batch = 1, .scale = 1 / (double)cells};
    wefft_plan *plan = plan_alone(device, &drawn.map, &problem);
    wide *density = allocate(cells, sizeof *density);
    for (int64_t cell = 0; cell < cells; cell++)
        density[cell].re = exp(-square_of(cell, n) * pow(side / (double)n / width, 2) / 2) /
                           pow(2 * PI * width * width, 1.5);
    wide *list = run_guarded(
        &(guarded_run){.device = device,
                       .plan = plan,
                       .in = {.rank = 1, .shape = {cells}, .strides = {1}, .precision = WEFFT_F64},
                       .out = {1, {count}, {1}, WEFFT_F64, .is_complex = true},
                       .input = density});
    long double energy = 0;
    for (int64_t i = 0; i < count; i++) {
        int weight = kind == HALF_CUBE && drawn.index[i] != drawn.mirror[i] ? 2 : 1;
        if (drawn.index[i] != 0)
            energy += weight * 2 * PI * pow(side, 3) *
                      (list[i].re * list[i].re + list[i].im * list[i].im) /
                      (square_of(drawn.index[i], n) * pow(2 * PI / side, 2));
    }
    printf("Hartree energy on %d^3: %.13Lf\n", (int)n, energy);
    REQUIRE(fabsl(energy - 0.4238955059005L) < 1e-13);
    free(list);
    free(density);
    wefft_plan_destroy(plan);
    free_map(&drawn);
}

static drawn_map quarter_sphere(int64_t n) {
    drawn_map drawn = draw_map(&(random_stream){.seed = 1}, WHOLE_CUBE, 3, (int64_t[]){n, n, n});
    drawn.kind = SPHERE;
    drawn.map.count = 0;
    for (int64_t i = 0; i < n * n * n; i++)
        if (16 * square_of(drawn.index[i], n) <= (double)(n * n))
            drawn.index[drawn.map.count++] = drawn.index[i];
    return drawn;
}

/* Of a sphere's cubes, only the sticks reach memory. */
static void check_pruning(wefft_device *device) {
    enum { N = 32, BANDS = 3 };
    drawn_map drawn = quarter_sphere(N);
    for (int kind = WEFFT_GRID_TO_LIST; kind <= WEFFT_APPLY_POTENTIAL; kind++) {
        wefft_planewave_problem problem = {WEFFT_PLANEWAVE_PROBLEM_INIT, .kind = kind,
                                           .precision = WEFFT_F64, .batch = BANDS};
        wefft_plan *plan = plan_alone(device, &drawn.map, &problem);
        REQUIRE(wefft_plan_passes(plan) == (kind == WEFFT_APPLY_POTENTIAL ? 3 : 2));
        REQUIRE(wefft_plan_workspace_bytes(plan) < BANDS * N * N * N * 16 / 4);
        check_plan(device, plan, &drawn, &problem, &(random_stream){.seed = 2});
        wefft_plan_destroy(plan);
    }
    free_map(&drawn);
}

/* The CPU has a route of its own for these. Some lack a few cells, and so some G their -G. */
static void check_lists_in_shells(wefft_device *device) {
    for (int64_t seed = 0; seed < 24; seed++) {
        random_stream random = {.seed = (uint64_t)seed};
        const int64_t shape[] = {random_between(&random, 5, 10), random_between(&random, 6, 10),
                                 random_between(&random, 7, 12)};
        drawn_map drawn = draw_map(&random, WHOLE_CUBE, 3, shape);
        drawn.map.count -= seed % 3 * 4;
        pair_opposites(&drawn);
        wefft_planewave_problem problem =
            draw_problem(&random, &drawn, seed % 2 ? WEFFT_GRID_TO_LIST : WEFFT_LIST_TO_GRID);
        problem.real_grid = true;
        wefft_plan *plan = plan_alone(device, &drawn.map, &problem);
        check_plan(device, plan, &drawn, &problem, &random);
        wefft_plan_destroy(plan);
        free_map(&drawn);
    }
}

static void check_named_target(void) {
    wefft_device *target = open_target_if_present("plane waves on a named target");
    if (!target)
        return;
    drawn_map drawn = quarter_sphere(12);
    for (int kind = WEFFT_GRID_TO_LIST; kind <= WEFFT_APPLY_POTENTIAL; kind++) {
        wefft_planewave_problem problem = {WEFFT_PLANEWAVE_PROBLEM_INIT, .kind = kind,
                                           .flags = WEFFT_ACCUMULATE, .real_grid = true,
                                           .batch = 2};
        wefft_plan *plan = plan_alone(target, &drawn.map, &problem);
        REQUIRE(wefft_plan_passes(plan) == (kind == WEFFT_LIST_TO_GRID ? 2 : 3));
        wefft_plan_destroy(plan);
    }
    free_map(&drawn);
    wefft_device_close(target);
}

/* The plain problems of docs/planewave.md, there and back. The batch starts as the fastest axis. */
static void check_transposing_stage(wefft_device *device, strided turned) {
    strided dense = turned;
    make_dense(&dense);
    wide *input = random_values(&(random_stream){.seed = 3}, &dense);
    int64_t count = element_count(&dense);
    for (int sign = WEFFT_FORWARD; sign <= WEFFT_BACKWARD; sign += 2) {
        guarded_run run = {.device = device,
                           .in = sign == WEFFT_FORWARD ? turned : dense,
                           .out = sign == WEFFT_FORWARD ? dense : turned,
                           .input = input};
        wefft_problem problem = {WEFFT_PROBLEM_INIT, .precision = WEFFT_F64, .direction = sign,
                                 .rank = dense.rank, .batch_axes = 1};
        memcpy(problem.shape, dense.shape, sizeof problem.shape);
        memcpy(problem.in_strides, run.in.strides, sizeof problem.in_strides);
        memcpy(problem.out_strides, run.out.strides, sizeof problem.out_strides);
        wefft_plan *plan = plan_with_limits(device, &problem, NULL);
        run.plan = plan;
        wide *found = run_guarded(&run), *exact = allocate(count, sizeof *exact);
        memcpy(exact, input, (size_t)count * sizeof *exact);
        transform_values(exact, &dense, 1, sign);
        require_close(found, exact, count, transform_bound(&dense, 1) * rms_of(exact, count));
        wefft_plan_destroy(plan);
        free(found);
        free(exact);
    }
    free(input);
}

static void check_distributed_stages(wefft_device *device) {
    const int64_t m = 14, n = 45, n2 = 10;
    check_transposing_stage(device, (strided){2, {m, n}, {1, m}, WEFFT_F64, .is_complex = true});
    check_transposing_stage(
        device, (strided){3, {m, n, n2}, {1, n2 * m, m}, WEFFT_F64, .is_complex = true});
    random_stream random = {.seed = 4};
    drawn_map drawn = draw_map(&random, SCATTERED_PAIRS, 2, (int64_t[]){m, n});
    for (int kind = WEFFT_GRID_TO_LIST; kind <= WEFFT_LIST_TO_GRID; kind++) {
        wefft_planewave_problem problem = {WEFFT_PLANEWAVE_PROBLEM_INIT,
                                           .kind = kind,
                                           .precision = WEFFT_F64,
                                           .batch = 1,
                                           .batch_axes = 1,
                                           .grid_strides = {1, m},
                                           .grid_distance = m * n};
        wefft_plan *plan = plan_alone(device, &drawn.map, &problem);
        check_plan(device, plan, &drawn, &problem, &random);
        wefft_plan_destroy(plan);
    }
    free_map(&drawn);
}

/* A rank may hold no bands. With no buffers at all, any access would fault. */
static void check_no_bands(wefft_device *device) {
    random_stream random = {.seed = 5};
    drawn_map drawn = draw_map(&random, SCATTERED_PAIRS, 2, (int64_t[]){6, 10});
    for (int kind = WEFFT_GRID_TO_LIST; kind <= WEFFT_APPLY_POTENTIAL; kind++) {
        wefft_planewave_problem problem = {WEFFT_PLANEWAVE_PROBLEM_INIT, .kind = kind};
        wefft_plan *plan = plan_alone(device, &drawn.map, &problem);
        wefft_args args = {WEFFT_ARGS_INIT, .arrays = &(wefft_buffer){0},
                           .array_count = kind == WEFFT_APPLY_POTENTIAL};
        REQUIRE(wefft_execute(plan, &args) == WEFFT_OK);
        wefft_plan_destroy(plan);
    }
    free_map(&drawn);
}

typedef struct planning {
    pthread_t thread;
    wefft_planewave_basis *basis;
    wefft_planewave_problem problem;
    wefft_plan *plan;
} planning;

static void *plan_on_thread(void *data) {
    planning *job = data;
    job->plan = create_plan(job->basis, &job->problem);
    return NULL;
}

static void check_threads_share_a_basis(wefft_device *device) {
    random_stream random = {.seed = 5};
    drawn_map drawn = draw_map(&random, HALF_SPHERE, 3, (int64_t[]){12, 15, 16});
    wefft_planewave_basis *basis = create_basis(device, &drawn.map);
    planning jobs[6];
    for (int i = 0; i < COUNT_OF(jobs); i++) {
        jobs[i] = (planning){.basis = basis,
                             .problem = {WEFFT_PLANEWAVE_PROBLEM_INIT, .kind = i / 2,
                                         .real_grid = true, .batch = 1 + i % 2}};
        REQUIRE(pthread_create(&jobs[i].thread, NULL, plan_on_thread, &jobs[i]) == 0);
    }
    for (int i = 0; i < COUNT_OF(jobs); i++)
        pthread_join(jobs[i].thread, NULL);
    wefft_planewave_basis_destroy(basis);
    for (int i = 0; i < COUNT_OF(jobs); i++) {
        check_plan(device, jobs[i].plan, &drawn, &jobs[i].problem, &random);
        wefft_plan_destroy(jobs[i].plan);
    }
    free_map(&drawn);
}

#define SMALL_MAP(...)                                                                             \
    (&(wefft_planewave_map){WEFFT_PLANEWAVE_MAP_INIT, .shape = {2, 3, 4}, __VA_ARGS__})
#define CELLS(...) ((const int32_t[]){__VA_ARGS__})

static void require_bad_map(wefft_device *device, const wefft_planewave_map *map,
                            const char *words) {
    wefft_planewave_basis *basis = NULL;
    REQUIRE_INVALID(wefft_planewave_basis_create(device, map, &basis), words);
    REQUIRE(basis == NULL);
}

/* A gather takes the map all the same. */
static void require_bad_scatter(wefft_device *device, const int32_t *index, const int32_t *mirror,
                                const char *words) {
    wefft_planewave_basis *basis =
        create_basis(device, SMALL_MAP(.count = 3, .index = index, .mirror = mirror));
    wefft_planewave_problem problem = {WEFFT_PLANEWAVE_PROBLEM_INIT, .batch = 1};
    wefft_plan_destroy(create_plan(basis, &problem));
    for (problem.kind = WEFFT_LIST_TO_GRID; problem.kind <= WEFFT_APPLY_POTENTIAL; problem.kind++) {
        wefft_plan *plan = NULL;
        REQUIRE_INVALID(wefft_planewave_plan_create(basis, &problem, &plan), words);
    }
    wefft_planewave_basis_destroy(basis);
}

static void check_bad_maps(wefft_device *device) {
    require_bad_map(device, NULL, "map is NULL");
    require_bad_map(device, &(wefft_planewave_map){0}, "WEFFT_PLANEWAVE_MAP_INIT");
    require_bad_map(device, SMALL_MAP(.rank = 4), "map.rank is 4");
    require_bad_map(device, SMALL_MAP(.count = -1), "map.count is -1");
    require_bad_map(device, SMALL_MAP(.count = 1), "map.index is NULL");
    require_bad_map(device, SMALL_MAP(.count = 3, .index = CELLS(0, 23, 24)), "index[2] is 24");
    require_bad_map(device, SMALL_MAP(.count = 2, .index = CELLS(0, 1), .mirror = CELLS(0, -1)),
                    "mirror[1] is -1");
    require_bad_map(device, &(wefft_planewave_map){WEFFT_PLANEWAVE_MAP_INIT, .shape = {2, 3}},
                    "map.shape[2] is 0");
    require_bad_map(device,
                    &(wefft_planewave_map){WEFFT_PLANEWAVE_MAP_INIT, .shape = {2048, 1024, 1024}},
                    "overflows at axis 2");
    require_bad_scatter(device, CELLS(5, 6, 5), NULL, "map.index[0] and map.index[2] are both 5");
    require_bad_scatter(device, CELLS(1, 2, 3), CELLS(3, 8, 9), "index[2] and map.mirror[0]");
    require_bad_scatter(device, CELLS(1, 2, 3), CELLS(7, 8, 8), "mirror[1] and map.mirror[2]");
    require_bad_scatter(device, CELLS(1, 2, 3), CELLS(1, 1, 9), "index[0] and map.mirror[1]");
}

#define REQUIRE_BAD_PROBLEM(words, ...)                                                            \
    REQUIRE_INVALID(                                                                               \
        wefft_planewave_plan_create(                                                               \
            basis, &(wefft_planewave_problem){WEFFT_PLANEWAVE_PROBLEM_INIT, __VA_ARGS__}, &plan),  \
        words)

static void check_bad_problems(wefft_device *device) {
    wefft_planewave_basis *basis =
        create_basis(device, SMALL_MAP(.count = 3, .index = CELLS(1, 2, 3)));
    wefft_plan *plan = NULL;
    REQUIRE_INVALID(wefft_planewave_plan_create(NULL, NULL, &plan), "basis is NULL");
    REQUIRE_INVALID(wefft_planewave_plan_create(basis, NULL, &plan), "problem is NULL");
    REQUIRE_BAD_PROBLEM("problem.kind is 3", .kind = 3);
    REQUIRE_BAD_PROBLEM("problem.precision", .precision = WEFFT_F16);
    REQUIRE_BAD_PROBLEM("problem.flags", .flags = WEFFT_SPLIT_INPUT);
    REQUIRE_BAD_PROBLEM("WEFFT_IN_PLACE", .flags = WEFFT_IN_PLACE);
    REQUIRE_BAD_PROBLEM("problem.batch is -1", .batch = -1);
    REQUIRE_BAD_PROBLEM("problem.scale", .scale = 1e39);
    REQUIRE_BAD_PROBLEM("beyond rank 3", .batch_axes = 8);
    REQUIRE_BAD_PROBLEM("no axis to transform", .batch_axes = 7);
    REQUIRE_BAD_PROBLEM("needs all", .kind = WEFFT_APPLY_POTENTIAL, .batch_axes = 1);
    REQUIRE_BAD_PROBLEM("list_distance, output elements overlap", .batch = 2, .list_distance = 2);
    REQUIRE_BAD_PROBLEM("overlap", .kind = WEFFT_LIST_TO_GRID, .grid_strides = {12, 3, 1});
    REQUIRE_BAD_PROBLEM("2^48", .grid_strides = {INT64_MAX, 4, 1});
    wefft_planewave_basis_destroy(basis);
}

static void fixed_checks(wefft_device *device) {
    check_hartree_energy(device, WHOLE_CUBE, 45);
    check_hartree_energy(device, HALF_CUBE, 48);
    check_pruning(device);
    check_lists_in_shells(device);
    check_named_target();
    check_distributed_stages(device);
    check_no_bands(device);
    check_threads_share_a_basis(device);
    check_bad_maps(device);
    check_bad_problems(device);
}

/* One basis serves a problem of each kind, so their tables must not be mistaken for each other. */
static void random_case(wefft_device *device, random_stream *random, int64_t most_points) {
    drawn_map drawn = draw_any_map(random, most_points);
    const int64_t *shape = drawn.map.shape;
    printf("map kind %d, %d of %d x %d x %d\n", drawn.kind, (int)drawn.map.count, (int)shape[0],
           (int)shape[1], (int)shape[2]);
    wefft_planewave_basis *basis = create_basis(device, &drawn.map);
    for (int kind = WEFFT_GRID_TO_LIST; kind <= WEFFT_APPLY_POTENTIAL; kind++) {
        wefft_planewave_problem problem =
            draw_problem(random, &drawn, drawn.kind == REPEATS ? WEFFT_GRID_TO_LIST : kind);
        wefft_plan *plan = create_plan(basis, &problem);
        printf(
            "    kind %d, precision %d, flags %u, real %d, batch %d, untransformed %u: %d passes\n",
            problem.kind, problem.precision, problem.flags, problem.real_grid, (int)problem.batch,
            problem.batch_axes, wefft_plan_passes(plan));
        check_plan(device, plan, &drawn, &problem, random);
        wefft_plan_destroy(plan);
    }
    wefft_planewave_basis_destroy(basis);
    free_map(&drawn);
}

int main(int argc, char **argv) {
    return run_solver_test(argc, argv, fixed_checks, random_case);
}
