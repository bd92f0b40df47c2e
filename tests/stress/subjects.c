/* Every kind of plan that the library makes. */
#include "stress/subject.h"

#include <wefft/convolution.h>
#include <wefft/planewave.h>
#include <wefft/pme.h>
#include <wefft/rz.h>

/* ---- Convolution and PME ---- */

static wefft_status create_convolution(const scene *where, void **plan) {
    static const float TAPS[] = {1, -2, 3, 5, 0.5F, -1};
    wefft_convolution_problem problem = {
        WEFFT_CONVOLUTION_PROBLEM_INIT,
        .mode = WEFFT_CONVOLUTION_SAME,
        .rank = 3,
        .batch_axes = 1,
        .shape = {where->shape[0], where->shape[1], where->shape[2]},
        .kernel = TAPS,
        .kernel_shape = {1, 2, 3}};
    return wefft_convolution_plan_create(where->device, &problem, (wefft_plan **)plan);
}

static wefft_status create_pme(const scene *where, void **plan) {
    wefft_pme_problem problem = {WEFFT_PME_PROBLEM_INIT, .precision = where->subject->precision,
                                 .shape = {where->shape[0], where->shape[1], where->shape[2]}};
    return wefft_pme_plan_create(where->device, &problem, (wefft_plan **)plan);
}

static wefft_status execute_pme(const scene *where, void *plan, wefft_args args,
                                wefft_buffer spare) {
    (void)spare;
    wefft_pme_step step = {WEFFT_PME_STEP_INIT, .cell = {{3, 0, 0}, {1, 4, 0}, {0, 0, 5}},
                           .beta = 3};
    args.sums = scalars_into(where, args.out, array_scalars(where));
    return wefft_pme_execute(plan, &step, &args);
}

/* ---- Plane waves: low frequencies, with their mirror images for a real grid ---- */

static wefft_status create_wave_basis(scene *where) {
    enum { SIDE = 2, COUNT = SIDE * SIDE * SIDE };
    const int64_t *n = where->shape;
    int32_t index[COUNT], mirror[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int64_t x = i / (SIDE * SIDE), y = i / SIDE % SIDE, z = i % SIDE;
        index[i] = (int32_t)((x * n[1] + y) * n[2] + z);
        mirror[i] =
            (int32_t)(((n[0] - x) % n[0] * n[1] + (n[1] - y) % n[1]) * n[2] + (n[2] - z) % n[2]);
    }
    wefft_planewave_map map = {
        WEFFT_PLANEWAVE_MAP_INIT, .shape = {n[0], n[1], n[2]}, .count = COUNT, .index = index,
        .mirror = where->subject->kind == WEFFT_APPLY_POTENTIAL ? NULL : mirror};
    return wefft_planewave_basis_create(where->device, &map,
                                        (wefft_planewave_basis **)&where->basis);
}

static void destroy_wave_basis(scene *where) {
    wefft_planewave_basis_destroy(where->basis);
}

static wefft_status create_waves(const scene *where, void **plan) {
    wefft_planewave_kind kind = (wefft_planewave_kind)where->subject->kind;
    wefft_planewave_problem problem = {WEFFT_PLANEWAVE_PROBLEM_INIT, .kind = kind,
                                       .precision = where->subject->precision,
                                       .real_grid = kind != WEFFT_APPLY_POTENTIAL, .batch = 1};
    return wefft_planewave_plan_create(where->basis, &problem, (wefft_plan **)plan);
}

static wefft_status execute_waves(const scene *where, void *plan, wefft_args args,
                                  wefft_buffer spare) {
    args.arrays = &spare;
    args.array_count = where->subject->kind == WEFFT_APPLY_POTENTIAL;
    return wefft_execute(plan, &args);
}

/* ---- RZ: the shape is fields times modes, nz and nr ---- */

enum { FIELDS = 3, MODES = 2 };

static wefft_status create_rz_basis(scene *where) {
    wefft_rz_grid grid = {WEFFT_RZ_GRID_INIT,    .precision = where->subject->precision,
                          .modes = MODES,        .nz = where->shape[1],
                          .nr = where->shape[2], .radius = 1};
    return wefft_rz_basis_create(where->device, &grid, (wefft_rz_basis **)&where->basis);
}

static void destroy_rz_basis(scene *where) {
    wefft_rz_basis_destroy(where->basis);
}

static wefft_status create_rz(const scene *where, void **plan) {
    wefft_rz_field fields[FIELDS] = {
        {.component = WEFFT_RZ_RADIAL}, {.component = WEFFT_RZ_AZIMUTHAL}, {.cell_centred = true}};
    wefft_rz_problem problem = {WEFFT_RZ_PROBLEM_INIT,
                                .direction = (wefft_direction)where->subject->kind,
                                .fields = fields, .field_count = FIELDS};
    return wefft_rz_plan_create(where->basis, &problem, (wefft_plan **)plan);
}

static wefft_status execute_rz(const scene *where, void *plan, wefft_args args,
                               wefft_buffer spare) {
    (void)spare;
    wefft_buffer fields[FIELDS];
    wefft_buffer *all = where->subject->kind == WEFFT_FORWARD ? &args.in : &args.out;
    for (int i = 0; i < FIELDS; i++)
        fields[i] = scalars_into(where, *all, i * array_scalars(where) / FIELDS);
    *all = (wefft_buffer){0};
    args.arrays = fields;
    args.array_count = FIELDS;
    return wefft_execute(plan, &args);
}

/* ---- The list ---- */

static const subject_calls CONVOLUTION = {LIBRARY_CALLS(create_convolution, execute_plain)};
static const subject_calls PME = {LIBRARY_CALLS(create_pme, execute_pme)};
static const subject_calls WAVES = {LIBRARY_CALLS(create_waves, execute_waves), create_wave_basis,
                                    destroy_wave_basis};
static const subject_calls RZ = {LIBRARY_CALLS(create_rz, execute_rz), create_rz_basis,
                                 destroy_rz_basis};

/* The small shapes take several passes under shrunken limits, and the large ones under the usual.
 */
const subject SUBJECTS[] = {
    {"plain", &TRANSFORM, WEFFT_C2C, WEFFT_F32, .shapes = {{5, 1, 12}, {301, 1, 360}}},
    {"long", &TRANSFORM, WEFFT_C2C, WEFFT_F64, .shapes = {{1, 1, 256}, {1, 1, 262144}}},
    {"prime", &TRANSFORM, WEFFT_C2C, WEFFT_F32, .shapes = {{2, 1, 97}, {2, 1, 50021}}},
    {"r2c", &TRANSFORM, WEFFT_R2C, WEFFT_F64, .shapes = {{2, 4, 30}, {16, 97, 60}}},
    {"c2r", &TRANSFORM, WEFFT_C2R, WEFFT_F32, .shapes = {{1, 8, 45}, {1, 500, 375}}},
    {"r2r", &TRANSFORM, WEFFT_R2R, WEFFT_F32, .shapes = {{2, 6, 8}, {2, 200, 256}}},
    {"ops", &WITH_OPS, WEFFT_R2C2R, WEFFT_F64, .shapes = {{3, 1, 16}, {2, 200, 256}}},
    {"convolution", &CONVOLUTION, 0, WEFFT_F32, .shapes = {{2, 3, 6}, {2, 199, 254}}},
    {"pme", &PME, 0, WEFFT_F64, .shapes = {{4, 4, 6}, {40, 48, 50}}},
    {"gather", &WAVES, WEFFT_GRID_TO_LIST, WEFFT_F32, .shapes = {{4, 4, 4}, {40, 48, 50}}},
    {"scatter", &WAVES, WEFFT_LIST_TO_GRID, WEFFT_F64, .shapes = {{4, 4, 4}, {40, 48, 50}}},
    {"potential", &WAVES, WEFFT_APPLY_POTENTIAL, WEFFT_F32, .shapes = {{4, 4, 4}, {40, 48, 50}}},
    {"rz", &RZ, WEFFT_FORWARD, WEFFT_F64, .shapes = {{6, 8, 5}, {6, 256, 32}}},
    {"rz-back", &RZ, WEFFT_BACKWARD, WEFFT_F32, .shapes = {{6, 8, 5}, {6, 256, 32}}},
    {"measured", &TRANSFORM, WEFFT_C2C, WEFFT_F32, .shapes = {{2, 1, 4}, {301, 1, 64}},
     .flags = WEFFT_MEASURE, .is_optional = true},
    {0}};
