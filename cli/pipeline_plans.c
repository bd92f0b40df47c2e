/* Makes each pipeline's map or kernel, and calls its solver. */
#include "pipeline_plans.h"

#include "device.h"
#include "layout.h"
#include "parallel.h"
#include "scalar.h"
#include "wave_map.h"

#include <stdlib.h>
#include <wefft/convolution.h>
#include <wefft/planewave.h>
#include <wefft/pme.h>

static wave_cutoff cutoff_of(const pipeline *spec) {
    return spec->kind == PIPELINE_POTENTIAL ? WAVES_SPHERE : WAVES_WHOLE_CUBE;
}

int64_t pipeline_list_length(const pipeline *spec) {
    return wave_map_length(spec->shape, cutoff_of(spec));
}

/* With 1/N a density would come back unchanged, and a check could not tell that it had run. */
double pipeline_gather_scale(const pipeline *spec) {
    return 0.5 / (double)shape_points(spec->shape);
}

/* The fractional parts of i^2 times the golden ratio, whose spectrum is flat. */
void *pipeline_noise(wefft_precision precision, int64_t count) {
    int64_t bytes = count * scalar_bytes(precision);
    void *noise = bytes < memory_bytes() ? malloc((size_t)bytes) : NULL;
    for (int64_t i = 0; noise && i < count; i++) {
        uint64_t fraction = (uint64_t)i * (uint64_t)i * 0x9E3779B97F4A7C15U;
        scalar_store(precision, noise, i, 1 - (double)(fraction >> 11) * 0x1p-52);
    }
    return noise;
}

bool pipeline_tables_create(const pipeline *spec, pipeline_tables *tables, message *error) {
    *tables = (pipeline_tables){0};
    if (spec->kind == PIPELINE_PME)
        return true;
    if (spec->kind != PIPELINE_CONVOLVE) {
        tables->map_length = pipeline_list_length(spec);
        tables->map = wave_map_create(spec->shape, cutoff_of(spec));
        return tables->map || FAIL(error, "out of memory for the map");
    }
    /* With open boundaries, the kernel spans every distance between two points of the box. */
    for (int axis = 0; axis < PIPELINE_AXES; axis++)
        tables->kernel_shape[axis] = spec->padded ? 2 * spec->shape[axis] - 1 : spec->shape[axis];
    int64_t scalars = shape_points(tables->kernel_shape) * (spec->is_real ? 1 : 2);
    tables->kernel = pipeline_noise(spec->precision, scalars);
    return tables->kernel || FAIL(error, "out of memory for the kernel");
}

void pipeline_tables_free(pipeline_tables *tables) {
    free(tables->map);
    free(tables->kernel);
    *tables = (pipeline_tables){0};
}

static wefft_status plan_pme(wefft_device *device, const pipeline *spec, wefft_plan **plan) {
    wefft_pme_problem problem = {WEFFT_PME_PROBLEM_INIT, .precision = spec->precision,
                                 .flags =
                                     WEFFT_CALLER_WORKSPACE | (spec->in_place ? WEFFT_IN_PLACE : 0),
                                 .shape = {spec->shape[0], spec->shape[1], spec->shape[2]}};
    if (spec->in_place) {
        /* Rows are padded, as codes keep them for transforms that store the spectrum there. */
        int64_t row = 2 * (spec->shape[2] / 2 + 1);
        const int64_t strides[] = {spec->shape[1] * row, row, 1};
        memcpy(problem.in_strides, strides, sizeof strides);
        memcpy(problem.out_strides, strides, sizeof strides);
    }
    return wefft_pme_plan_create(device, &problem, plan);
}

static wefft_status plan_convolution(wefft_device *device, const pipeline *spec,
                                     const pipeline_tables *tables, wefft_plan **plan) {
    wefft_convolution_problem problem = {WEFFT_CONVOLUTION_PROBLEM_INIT,
                                         .mode = spec->padded ? WEFFT_CONVOLUTION_SAME
                                                              : WEFFT_CONVOLUTION_CIRCULAR,
                                         .precision = spec->precision,
                                         .flags = WEFFT_CALLER_WORKSPACE,
                                         .is_complex = !spec->is_real,
                                         .kernel = tables->kernel};
    if (spec->batch > 1) {
        problem.batch_axes = 1;
        problem.shape[problem.rank++] = spec->batch;
    }
    for (int axis = PIPELINE_AXES - spec->rank; axis < PIPELINE_AXES; axis++) {
        problem.kernel_shape[problem.rank] = tables->kernel_shape[axis];
        problem.shape[problem.rank++] = spec->shape[axis];
    }
    return wefft_convolution_plan_create(device, &problem, plan);
}

static bool plan_waves(wefft_device *device, const pipeline *spec, const pipeline_tables *tables,
                       wefft_plan **plans, message *error) {
    wefft_planewave_map map = {WEFFT_PLANEWAVE_MAP_INIT,
                               .shape = {spec->shape[0], spec->shape[1], spec->shape[2]},
                               .count = tables->map_length, .index = tables->map};
    wefft_planewave_basis *basis = NULL;
    if (!library_ok(wefft_planewave_basis_create(device, &map, &basis), error))
        return false;
    bool is_density = spec->kind == PIPELINE_DENSITY;
    wefft_planewave_problem problem = {WEFFT_PLANEWAVE_PROBLEM_INIT,
                                       .kind =
                                           is_density ? WEFFT_GRID_TO_LIST : WEFFT_APPLY_POTENTIAL,
                                       .precision = spec->precision,
                                       .flags = WEFFT_CALLER_WORKSPACE,
                                       .real_grid = is_density,
                                       .batch = spec->batch,
                                       .scale = pipeline_gather_scale(spec)};
    bool ok = library_ok(wefft_planewave_plan_create(basis, &problem, &plans[0]), error);
    if (ok && is_density) {
        problem.kind = WEFFT_LIST_TO_GRID;
        problem.scale = 1;
        ok = library_ok(wefft_planewave_plan_create(basis, &problem, &plans[1]), error);
    }
    wefft_planewave_basis_destroy(basis);
    return ok;
}

bool pipeline_plans_create(wefft_device *device, const pipeline *spec,
                           const pipeline_tables *tables, pipeline_plans *made, message *error) {
    *made = (pipeline_plans){.count = spec->kind == PIPELINE_DENSITY ? 2 : 1};
    if (spec->kind == PIPELINE_PME)
        return library_ok(plan_pme(device, spec, made->plans), error);
    if (spec->kind == PIPELINE_CONVOLVE)
        return library_ok(plan_convolution(device, spec, tables, made->plans), error);
    return plan_waves(device, spec, tables, made->plans, error);
}

void pipeline_plans_destroy(pipeline_plans *made) {
    for (int i = 0; i < made->count; i++)
        wefft_plan_destroy(made->plans[i]);
    *made = (pipeline_plans){0};
}
