/* Gives a pipeline its arrays and its physical setting. */
#include "pipelines/fixture.h"

#include "backend.h"
#include "device.h"
#include "layout.h"
#include "min_max.h"
#include "problem.h"

#include <stdlib.h>

static wefft_problem output_layout(const pipeline *spec) {
    wefft_problem layout = {WEFFT_PROBLEM_INIT,
                            .kind = spec->is_real ? WEFFT_C2R : WEFFT_C2C,
                            .precision = spec->precision,
                            .flags = spec->in_place ? WEFFT_IN_PLACE : 0,
                            .rank = 1 + PIPELINE_AXES,
                            .batch_axes = 1,
                            .shape = {spec->batch, spec->shape[0], spec->shape[1], spec->shape[2]}};
    if (spec->kind == PIPELINE_POTENTIAL) {
        layout.rank = 2;
        layout.shape[1] = pipeline_list_length(spec);
    }
    return layout;
}

bool bench_pipeline_parse(const char *word, bench_problem *problem, message *error) {
    pipeline spec;
    if (!pipeline_parse(word, &spec, error))
        return false;
    *problem = bench_problem_from(output_layout(&spec));
    if (!spec.in_place) {
        array_layout output = layout_of(&problem->wefft, SIDE_OUTPUT);
        problem->bytes = output.span * output.scalar_bytes;
    }
    return true;
}

bool bench_upload_new(wefft_device *device, const void *contents, int64_t bytes,
                      wefft_buffer *buffer, message *error) {
    if (!contents)
        return FAIL(error, "out of memory");
    return library_ok(wefft_alloc(device, bytes, buffer), error) &&
           library_ok(wefft_upload(device, *buffer, contents, bytes), error);
}

/* The usual settings of a biomolecular run, in nm and kJ/mol. A skewed cell leaves the Nyquist
 * planes slightly short of Hermitian, and libraries differ in what a c2r makes of that: by too
 * little to see in f32, but not in f64. The work is the same for any cell. */
static wefft_pme_step pme_step(const pipeline *spec) {
    const double spacing = 0.12;
    double skew = spec->precision == WEFFT_F32 ? 0.1 : 0;
    wefft_pme_step step = {WEFFT_PME_STEP_INIT, .beta = 3.12, .prefactor = 138.935};
    for (int row = 0; row < PIPELINE_AXES; row++)
        for (int column = 0; column <= row; column++)
            step.cell[row][column] =
                spacing * (double)spec->shape[row] * (column == row ? 1 : skew);
    return step;
}

static bool make_potential(bench_fixture *fixture, message *error) {
    wefft_precision precision = fixture->spec.precision;
    int64_t points = shape_points(fixture->spec.shape);
    void *values = pipeline_noise(precision, points);
    bool ok = bench_upload_new(fixture->device, values, points * scalar_bytes(precision),
                               &fixture->potential, error);
    free(values);
    return ok;
}

static int64_t by_product_bytes(const bench_fixture *fixture) {
    return fixture->by_product_scalars * scalar_bytes(fixture->spec.precision);
}

bool bench_fixture_prepare(bench_fixture *fixture, wefft_device *device, message *error) {
    const pipeline *spec = &fixture->spec;
    fixture->device = device;
    fixture->step = pme_step(spec);
    if (!pipeline_tables_create(spec, &fixture->tables, error))
        return false;
    if (spec->kind == PIPELINE_POTENTIAL)
        return make_potential(fixture, error);
    if (spec->kind == PIPELINE_DENSITY)
        fixture->by_product_scalars = 2 * fixture->tables.map_length;
    if (spec->sums)
        fixture->by_product_scalars = WEFFT_PME_SUM_COUNT;
    return fixture->by_product_scalars == 0 ||
           library_ok(wefft_alloc(device, by_product_bytes(fixture), &fixture->by_product), error);
}

void bench_fixture_release(bench_fixture *fixture) {
    pipeline_tables_free(&fixture->tables);
    if (fixture->potential.handle)
        wefft_free(fixture->device, fixture->potential);
    if (fixture->by_product.handle)
        wefft_free(fixture->device, fixture->by_product);
    *fixture = (bench_fixture){.spec = fixture->spec};
}

bool bench_spoil_by_product(const bench_site *site, const bench_problem *problem, message *error) {
    const bench_fixture *fixture = problem->fixture;
    return site->backend->copy(site, fixture->by_product, site->in,
                               min64(problem->bytes, by_product_bytes(fixture)), error);
}

bool bench_sample_by_product(const bench_site *site, const bench_problem *problem,
                             bench_sample *sample, message *error) {
    const bench_fixture *fixture = problem->fixture;
    bench_problem reals = bench_problem_from(
        (wefft_problem){WEFFT_PROBLEM_INIT, .kind = WEFFT_C2R, .precision = fixture->spec.precision,
                        .rank = 1, .shape = {fixture->by_product_scalars}});
    bench_site there = *site;
    there.out = fixture->by_product;
    return bench_sample_read(&there, &reals, sample, error);
}
