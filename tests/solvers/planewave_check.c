/* Runs a plane-wave plan, and holds it against the unfused definition in long double. */
#include "solvers/planewave_case.h"

#include <math.h>
#include <stdlib.h>

/* The bound is for random input, so a tiny problem is run until it has had this many values. */
enum { POOLED_VALUES = 64 };

typedef struct operands {
    const wefft_planewave_map *map;
    const wefft_planewave_problem *problem;
    strided cube, potential_layout;
    guarded_run run;
    wide *input, *old_output, *potential;
} operands;

static strided lists_of(const wefft_planewave_map *map, const wefft_planewave_problem *problem) {
    return (strided){.rank = 2,
                     .shape = {problem->batch, map->count},
                     .strides = {problem->list_distance ? problem->list_distance : map->count, 1},
                     .precision = problem->precision,
                     .is_complex = true};
}

static strided grids_of(const wefft_planewave_map *map, const wefft_planewave_problem *problem) {
    bool is_potential = problem->kind == WEFFT_APPLY_POTENTIAL;
    strided grids = {.rank = 1 + map->rank,
                     .shape = {is_potential ? 1 : problem->batch},
                     .strides = {problem->grid_distance},
                     .precision = problem->precision,
                     .is_complex = !is_potential && !problem->real_grid};
    memcpy(grids.shape + 1, map->shape, sizeof map->shape);
    memcpy(grids.strides + 1, problem->grid_strides, sizeof problem->grid_strides);
    if (problem->grid_distance == 0)
        make_dense(&grids);
    return grids;
}

static void scatter(const wefft_planewave_map *map, const wide *list, wide *cube) {
    for (int64_t i = 0; i < map->count; i++)
        cube[map->index[i]] = list[i];
    for (int64_t i = 0; map->mirror && i < map->count; i++)
        cube[map->mirror[i]] = (wide){list[i].re, -list[i].im};
}

/* One batch item, unscaled. */
static void define_item(const operands *on, const wide *in, wide *out) {
    const wefft_planewave_problem *problem = on->problem;
    int64_t cells = cells_of(on->map);
    wide *cube = allocate(cells, sizeof *cube);
    if (problem->kind == WEFFT_GRID_TO_LIST) {
        memcpy(cube, in, (size_t)cells * sizeof *cube);
    } else {
        scatter(on->map, in, cube);
        transform_values(cube, &on->cube, problem->batch_axes, WEFFT_BACKWARD);
    }
    for (int64_t cell = 0; problem->kind == WEFFT_APPLY_POTENTIAL && cell < cells; cell++)
        cube[cell] = wide_multiply(cube[cell], on->potential[cell]);
    if (problem->kind == WEFFT_LIST_TO_GRID) {
        for (int64_t cell = 0; cell < cells; cell++)
            out[cell] = (wide){cube[cell].re, problem->real_grid ? 0 : cube[cell].im};
    } else {
        transform_values(cube, &on->cube, problem->batch_axes, WEFFT_FORWARD);
        for (int64_t i = 0; i < on->map->count; i++)
            out[i] = cube[on->map->index[i]];
    }
    free(cube);
}

static void define_result(const operands *on, wide *exact) {
    const wefft_planewave_problem *problem = on->problem;
    int64_t inputs = element_count(&on->run.in), outputs = element_count(&on->run.out);
    for (int64_t item = 0; item < problem->batch; item++)
        define_item(on, on->input + item * inputs / problem->batch,
                    exact + item * outputs / problem->batch);
    const wide *old = problem->flags & WEFFT_IN_PLACE ? on->input : on->old_output;
    for (int64_t i = 0; i < outputs; i++) {
        exact[i] = wide_multiply(exact[i], (wide){problem->scale == 0 ? 1 : problem->scale, 0});
        if (problem->flags & WEFFT_ACCUMULATE)
            exact[i] = wide_add(exact[i], old[i]);
    }
}

static wefft_status execute(const wefft_plan *plan, wefft_args *args, const void *data) {
    const operands *on = data;
    if (element_count(&on->run.in) == 0)
        args->in = (wefft_buffer){0};
    if (element_count(&on->run.out) == 0)
        args->out = (wefft_buffer){0};
    if (on->problem->kind != WEFFT_APPLY_POTENTIAL)
        return wefft_execute(plan, args);

    wefft_device *device = on->run.device;
    image potential = image_create(&on->potential_layout, NULL, on->potential);
    wefft_buffer whole = {0};
    REQUIRE_OK(wefft_alloc(device, potential.bytes, &whole));
    REQUIRE_OK(wefft_upload(device, whole, potential.memory, potential.bytes));
    wefft_buffer array = {whole.handle, potential.origin * potential.scalar_bytes};
    wefft_args with_array = *args;
    with_array.arrays = &array;
    with_array.array_count = 1;
    wefft_status status = wefft_execute(plan, &with_array);
    REQUIRE_OK(wefft_wait(device, NULL));
    wefft_free(device, whole);
    free(potential.memory);
    return status;
}

static void free_values(operands *on) {
    free(on->input);
    free(on->old_output);
    free(on->potential);
}

static void draw_values(random_stream *random, operands *on) {
    free_values(on);
    bool accumulates = on->problem->flags & WEFFT_ACCUMULATE;
    on->run.input = on->input = random_values(random, &on->run.in);
    on->old_output = random_values(random, &on->run.out);
    on->run.old_output = accumulates ? on->old_output : NULL;
    on->potential = random_values(random, &on->potential_layout);
}

/* The first element is the one that an absent entry of a table loads. */
static void require_nan_contained(operands *on, const wide *clean) {
    int64_t outputs = element_count(&on->run.out);
    wide *exact = allocate(outputs, sizeof *exact);
    on->input[0] = (wide){NAN, NAN};
    define_result(on, exact);
    wide *found = run_guarded(&on->run);
    for (int64_t i = 0; i < outputs; i++)
        REQUIRE(isnan(exact[i].re) || (found[i].re == clean[i].re && found[i].im == clean[i].im));
    free(found);
    free(exact);
}

long double rms_of(const wide *values, int64_t count) {
    long double squares = 0;
    for (int64_t i = 0; i < count; i++)
        squares += values[i].re * values[i].re + values[i].im * values[i].im;
    return count ? sqrtl(squares / (long double)count) : 0;
}

/* A line that the map leaves empty is no transform of random input, and says nothing of the RMS. */
static int64_t drop_exact_zeros(wide *found, wide *exact, int64_t count) {
    int64_t kept = 0;
    for (int64_t i = 0; i < count; i++) {
        if (found[i].re == 0 && found[i].im == 0 && exact[i].re == 0 && exact[i].im == 0)
            continue;
        found[kept] = found[i];
        exact[kept++] = exact[i];
    }
    return kept;
}

/* Repeats of a cell, and the conjugates of a real grid's cells, tell nothing new. */
static int64_t runs_to_pool(const drawn_map *drawn, int64_t batch) {
    int64_t half = cells_of(&drawn->map) / 2;
    int64_t count = drawn->map.count / (drawn->kind == REPEATS ? 2 : 1);
    int64_t distinct = count < half ? count : half;
    return drawn->map.count ? POOLED_VALUES / (batch * (distinct ? distinct : 1)) + 1 : 1;
}

void check_plan(wefft_device *device, const wefft_plan *plan, const drawn_map *drawn,
                const wefft_planewave_problem *problem, random_stream *random) {
    const wefft_planewave_map *map = &drawn->map;
    strided grids = grids_of(map, problem), lists = lists_of(map, problem);
    operands on = {.map = map,
                   .problem = problem,
                   .cube = {.rank = map->rank, .precision = problem->precision},
                   .potential_layout = grids,
                   .run = {.device = device,
                           .plan = plan,
                           .flags = problem->flags,
                           .in = problem->kind == WEFFT_GRID_TO_LIST ? grids : lists,
                           .out = problem->kind == WEFFT_LIST_TO_GRID ? grids : lists,
                           .execute = execute,
                           .data = &on}};
    memcpy(on.cube.shape, map->shape, sizeof map->shape);

    int64_t runs = runs_to_pool(drawn, problem->batch), outputs = element_count(&on.run.out);
    wide *found = allocate(runs * outputs, sizeof *found);
    wide *exact = allocate(runs * outputs, sizeof *exact);
    for (int64_t run = 0; run < runs; run++) {
        draw_values(random, &on);
        define_result(&on, exact + run * outputs);
        wide *result = run_guarded(&on.run);
        memcpy(found + run * outputs, result, (size_t)outputs * sizeof *result);
        if (run == runs - 1 && map->count > 0)
            require_nan_contained(&on, result);
        free(result);
    }
    int64_t count = drop_exact_zeros(found, exact, runs * outputs);
    int transforms = problem->kind == WEFFT_APPLY_POTENTIAL ? 2 : 1;
    double bound = transforms * transform_bound(&on.cube, problem->batch_axes);
    require_close(found, exact, count, bound * rms_of(exact, count));
    free(found);
    free(exact);
    free_values(&on);
}
