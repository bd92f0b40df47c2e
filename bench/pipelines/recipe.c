/* Lists the stages of each unfused pipeline. */
#include "pipelines/recipe.h"

#include "backend.h"
#include "device.h"
#include "layout.h"
#include "pipelines/tables.h"
#include "problem.h"

#include <limits.h>
#include <stdlib.h>

/* After a failure the calls below do no harm, so `ok` is read once, at the end. */
typedef struct builder {
    const bench_site *site;
    const bench_fixture *fixture;
    const pipeline *spec;
    bench_recipe *recipe;
    int64_t items; /* in one part */
    int64_t real_bytes, pair_bytes;
    void *in, *out;
    bool ok;
    message *error;
} builder;

static void *allocate(builder *build, int64_t bytes) {
    wefft_buffer *buffer = &build->recipe->buffers[build->recipe->buffer_count++];
    build->ok =
        build->ok && library_ok(wefft_alloc(build->site->device, bytes, buffer), build->error);
    return buffer->handle;
}

static void *upload(builder *build, const void *contents, int64_t bytes) {
    wefft_buffer *buffer = &build->recipe->buffers[build->recipe->buffer_count++];
    build->ok =
        build->ok && bench_upload_new(build->site->device, contents, bytes, buffer, build->error);
    return buffer->handle;
}

static void *upload_and_free(builder *build, void *contents, int64_t bytes) {
    void *copy = upload(build, contents, bytes);
    free(contents);
    return copy;
}

static bench_stage *add_stage(builder *build, bench_stage_kind kind, void *to, void *from) {
    bench_stage *stage = &build->recipe->stages[build->recipe->stage_count++];
    *stage = (bench_stage){.kind = kind, .to = to, .from = from};
    return stage;
}

static void add_transform(builder *build, wefft_direction direction, bool is_real,
                          const int64_t *shape, void *to, void *from) {
    wefft_problem problem =
        bench_dense_transform(build->spec, shape, is_real, direction, build->items);
    if (to == from)
        problem.flags = WEFFT_IN_PLACE;
    else if (direction == WEFFT_BACKWARD)
        problem.flags = WEFFT_OVERWRITE_INPUT;
    add_stage(build, BENCH_TRANSFORM, to, from)->transform = bench_problem_from(problem);
}

static bench_helper *add_helper(builder *build, bench_formula formula, const int64_t *shape,
                                const int64_t *other_shape, void *to, void *from) {
    bench_helper *helper = &add_stage(build, BENCH_HELPER, to, from)->helper;
    *helper = (bench_helper){formula, build->spec->precision, .items = (int)build->items};
    for (int axis = 0; axis < PIPELINE_AXES; axis++) {
        helper->shape[axis] = (int)shape[axis];
        helper->other_shape[axis] = (int)other_shape[axis];
    }
    return helper;
}

/* For a formula that has no use for x, y and z: one long row makes the best loop. */
static bench_helper *add_flat_helper(builder *build, bench_formula formula, int64_t points,
                                     void *to, void *from) {
    return add_helper(build, formula, (int64_t[]){1, 1, points}, build->spec->shape, to, from);
}

static void add_gather(builder *build, void *map, double scale, void *to, void *from) {
    bench_helper *gather =
        add_flat_helper(build, BENCH_GATHER, build->fixture->tables.map_length, to, from);
    gather->map = map;
    gather->constants[0] = scale;
}

static void split_batch_if_it_pays(builder *build) {
    if (build->site->backend->helpers->item_by_item) {
        build->recipe->parts = build->items;
        build->items = 1;
    }
}

static void list_pme(builder *build) {
    const int64_t *grid = build->spec->shape;
    const int64_t half[] = {grid[0], grid[1], grid[2] / 2 + 1};
    void *spectrum = build->in;
    if (!build->spec->in_place)
        spectrum = allocate(build, shape_points(half) * build->pair_bytes);
    add_transform(build, WEFFT_FORWARD, true, grid, spectrum, build->in);
    bench_helper *solve = add_helper(build, BENCH_SOLVE, half, grid, spectrum, spectrum);
    solve->table = upload_and_free(build, bench_spline_table(build->spec),
                                   (grid[0] + grid[1] + grid[2]) * build->real_bytes);
    solve->sums = build->fixture->by_product.handle;
    bench_solve_constants(&build->fixture->step, solve->constants);
    add_transform(build, WEFFT_BACKWARD, true, grid, build->out, spectrum);
}

static void list_potential(builder *build) {
    const pipeline_tables *tables = &build->fixture->tables;
    const int64_t *shape = build->spec->shape;
    split_batch_if_it_pays(build);
    int64_t cube_bytes = build->items * shape_points(shape) * build->pair_bytes;
    void *cube = allocate(build, cube_bytes);
    void *map = upload(build, tables->map, tables->map_length * (int64_t)sizeof(int32_t));
    add_stage(build, BENCH_CLEAR, cube, NULL)->bytes = cube_bytes;
    add_flat_helper(build, BENCH_SCATTER, tables->map_length, cube, build->in)->map = map;
    add_transform(build, WEFFT_BACKWARD, false, shape, cube, cube);
    add_flat_helper(build, BENCH_MULTIPLY_REAL, shape_points(shape), cube, cube)->table =
        build->fixture->potential.handle;
    add_transform(build, WEFFT_FORWARD, false, shape, cube, cube);
    add_gather(build, map, pipeline_gather_scale(build->spec), build->out, cube);
}

/* The way back reads through the inverse map, which is much faster than scattered stores. */
static void list_density(builder *build) {
    const pipeline_tables *tables = &build->fixture->tables;
    const int64_t *shape = build->spec->shape;
    int64_t points = shape_points(shape);
    int64_t map_bytes = points * (int64_t)sizeof(int32_t);
    void *cube = allocate(build, points * build->pair_bytes);
    void *map = upload(build, tables->map, map_bytes);
    void *inverse_map = upload_and_free(build, bench_inverse_map(tables), map_bytes);
    void *list = build->fixture->by_product.handle;
    add_flat_helper(build, BENCH_WIDEN, points, cube, build->in);
    add_transform(build, WEFFT_FORWARD, false, shape, cube, cube);
    add_gather(build, map, pipeline_gather_scale(build->spec), list, cube);
    add_gather(build, inverse_map, 1, cube, list);
    add_transform(build, WEFFT_BACKWARD, false, shape, cube, cube);
    add_flat_helper(build, BENCH_REAL_PART, points, build->out, cube);
}

static void add_circular_convolution(builder *build, const int64_t *shape, void *to, void *from) {
    bool is_real = build->spec->is_real;
    int64_t bins = shape[0] * shape[1] * (is_real ? shape[2] / 2 + 1 : shape[2]);
    void *spectrum = allocate(build, build->items * bins * build->pair_bytes);
    void *factors = NULL;
    build->ok = build->ok && bench_kernel_spectrum(build->fixture, shape, &factors, build->error);
    add_transform(build, WEFFT_FORWARD, is_real, shape, spectrum, from);
    add_flat_helper(build, BENCH_MULTIPLY, bins, spectrum, spectrum)->table =
        upload_and_free(build, factors, bins * build->pair_bytes);
    add_transform(build, WEFFT_BACKWARD, is_real, shape, to, spectrum);
}

/* The forward transform keeps its input, so the zeros around the box are written only once. */
static void list_padded(builder *build) {
    const int64_t *box = build->spec->shape;
    int64_t doubled[PIPELINE_AXES];
    for (int axis = 0; axis < PIPELINE_AXES; axis++)
        doubled[axis] = axis < PIPELINE_AXES - build->spec->rank ? 1 : 2 * box[axis];
    split_batch_if_it_pays(build);
    int64_t bytes = build->items * shape_points(doubled) * build->real_bytes;
    void *padded = allocate(build, bytes);
    void *result = allocate(build, bytes);
    build->recipe->zeros = padded;
    build->recipe->zero_bytes = bytes;
    add_helper(build, BENCH_PAD, box, doubled, padded, build->in);
    add_circular_convolution(build, doubled, result, padded);
    add_helper(build, BENCH_CROP, box, doubled, build->out, result);
}

bool bench_recipe_create(const bench_site *site, const bench_fixture *fixture, bench_recipe *recipe,
                         message *error) {
    const pipeline *spec = &fixture->spec;
    if ((spec->batch * shape_points(spec->shape)) << (spec->padded ? spec->rank : 0) > INT_MAX)
        return FAIL(error, "the helper kernels take fewer than 2^31 points");
    int64_t real_bytes = scalar_bytes(spec->precision);
    builder build = {.site = site,
                     .fixture = fixture,
                     .spec = spec,
                     .recipe = recipe,
                     .items = spec->batch,
                     .real_bytes = real_bytes,
                     .pair_bytes = 2 * real_bytes,
                     .in = site->in.handle,
                     .out = spec->in_place ? site->in.handle : site->out.handle,
                     .ok = true,
                     .error = error};
    recipe->parts = 1;
    if (spec->kind == PIPELINE_PME)
        list_pme(&build);
    else if (spec->kind == PIPELINE_POTENTIAL)
        list_potential(&build);
    else if (spec->kind == PIPELINE_DENSITY)
        list_density(&build);
    else if (spec->padded)
        list_padded(&build);
    else
        add_circular_convolution(&build, spec->shape, build.out, build.in);
    return build.ok;
}

void bench_recipe_free(wefft_device *device, bench_recipe *recipe) {
    for (int i = 0; i < recipe->buffer_count; i++)
        if (recipe->buffers[i].handle)
            wefft_free(device, recipe->buffers[i]);
}
