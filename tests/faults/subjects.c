/* The plain transforms, ops, the solvers and the FFTW drop-in, as subjects. */
#include <wefft/op.h>

/* Before the harness, whose `wide` the op's would shadow. */
WEFFT_DEFINE_CODE(tilt, 1, 0, 0, re += load_pair(array[0], offset).x * (real)index[3];)

#include "subjects.h"

#include <wefft/convolution.h>
#include <wefft/planewave.h>
#include <wefft/pme.h>
#include <wefft/rz.h>

#include <stdlib.h>

#ifdef HAS_FFTW_HEADER
#include <fftw3.h>
#endif

#define COPY(to, from) memcpy(to, from, sizeof(to))

static wefft_args args_for(const fenced *arrays) {
    return (wefft_args){WEFFT_ARGS_INIT, .in = {arrays[IN].origin}, .out = {arrays[OUT].origin}};
}

static void execute_once(wefft_plan *plan, wefft_args args, const fenced *factors) {
    wefft_buffer buffer = {factors ? factors->origin : NULL, 0};
    if (factors) {
        args.arrays = &buffer;
        args.array_count = 1;
    }
    REQUIRE_OK(wefft_execute(plan, &args));
    wefft_plan_destroy(plan);
}

/* ---- wefft_problem: `kind` is its kind, and `variant` the r2r kind or what ops it has ---- */

enum { WITH_MULTIPLY = 100, WITH_CODE };

static void shape_transform(const subject *self, strided arrays[ARRAYS]) {
    int64_t half = arrays[IN].shape[RANK - 1] / 2 + 1;
    bool is_complex = self->kind == WEFFT_C2C || self->kind == WEFFT_C2C2C;
    arrays[IN].is_complex = is_complex || self->kind == WEFFT_C2R;
    arrays[OUT].is_complex = is_complex || self->kind == WEFFT_R2C;
    arrays[FACTORS].is_complex = true;
    for (int i = 0; i < ARRAYS; i++)
        if (arrays[i].is_complex && !is_complex && self->kind != WEFFT_R2R)
            arrays[i].shape[RANK - 1] = half;
}

static void run_transform(const subject *self, wefft_device *device, const grid_shape grid,
                          const fenced arrays[ARRAYS]) {
    bool has_op = self->variant >= WITH_MULTIPLY;
    wefft_op op = {WEFFT_OP_INIT, .kind = WEFFT_MULTIPLY,
                   .place = self->kind >= WEFFT_C2C2C ? WEFFT_AT_SPECTRUM : WEFFT_AT_STORE};
    if (self->variant == WITH_CODE)
        op = (wefft_op){WEFFT_OP_INIT, .code = &tilt};
    wefft_problem problem = {
        WEFFT_PROBLEM_INIT, .kind = self->kind, .precision = arrays[IN].layout.precision,
        .rank = RANK,       .batch_axes = 1,    .ops = &op,
        .op_count = has_op};
    COPY(op.strides, arrays[FACTORS].layout.strides);
    if (grid[0] > 1)
        op.strides[0] = 0; /* the items share the factors */
    COPY(problem.in_strides, arrays[IN].layout.strides);
    COPY(problem.out_strides, arrays[OUT].layout.strides);
    for (int axis = 0; axis < RANK; axis++) {
        problem.shape[axis] = grid[axis];
        if (self->kind == WEFFT_R2R)
            problem.r2r_kinds[axis] = grid[axis] > 1 ? (wefft_r2r_kind)self->variant : WEFFT_DCT3;
    }
    wefft_plan *plan = NULL;
    REQUIRE_OK(wefft_plan_create(device, &problem, &plan));
    execute_once(plan, args_for(arrays), has_op ? &arrays[FACTORS] : NULL);
}

/* ---- Convolution: `kind` is the mode, and `variant` says whether it is complex ---- */

static void shape_convolution(const subject *self, strided arrays[ARRAYS]) {
    for (int i = 0; i < ARRAYS; i++)
        arrays[i].is_complex = self->variant;
    for (int axis = 1; axis < RANK; axis++)
        arrays[FACTORS].shape[axis] = (arrays[IN].shape[axis] + 1) / 2;
}

static void run_convolution(const subject *self, wefft_device *device, const grid_shape grid,
                            const fenced arrays[ARRAYS]) {
    (void)grid;
    wefft_convolution_problem problem = {WEFFT_CONVOLUTION_PROBLEM_INIT,
                                         .mode = self->kind,
                                         .precision = arrays[IN].layout.precision,
                                         .is_complex = self->variant,
                                         .rank = RANK,
                                         .batch_axes = 1,
                                         .kernel = arrays[FACTORS].origin};
    COPY(problem.shape, arrays[IN].layout.shape);
    COPY(problem.in_strides, arrays[IN].layout.strides);
    COPY(problem.out_strides, arrays[OUT].layout.strides);
    COPY(problem.kernel_shape, arrays[FACTORS].layout.shape);
    COPY(problem.kernel_strides, arrays[FACTORS].layout.strides);
    wefft_plan *plan = NULL;
    REQUIRE_OK(wefft_convolution_plan_create(device, &problem, &plan));
    execute_once(plan, args_for(arrays), NULL);
}

/* ---- PME, which has no batch ---- */

static void shape_pme(const subject *self, strided arrays[ARRAYS]) {
    (void)self;
    arrays[IN].shape[0] = arrays[OUT].shape[0] = 1;
}

static void run_pme(const subject *self, wefft_device *device, const grid_shape grid,
                    const fenced arrays[ARRAYS]) {
    (void)self;
    wefft_pme_problem problem = {WEFFT_PME_PROBLEM_INIT, .precision = arrays[IN].layout.precision};
    COPY(problem.shape, grid + 1);
    COPY(problem.in_strides, arrays[IN].layout.strides + 1);
    COPY(problem.out_strides, arrays[OUT].layout.strides + 1);
    wefft_pme_step step = {WEFFT_PME_STEP_INIT, .cell = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                           .beta = 9};
    wefft_args args = args_for(arrays);
    wefft_plan *plan = NULL;
    REQUIRE_OK(wefft_pme_plan_create(device, &problem, &plan));
    REQUIRE_OK(wefft_pme_execute(plan, &step, &args));
    wefft_plan_destroy(plan);
}

/* ---- Plane waves: `variant` says whether the grid is real. The list has every fifth cell. ---- */

static int grid_array(const subject *self) {
    if (self->kind == WEFFT_APPLY_POTENTIAL)
        return FACTORS;
    return self->kind == WEFFT_GRID_TO_LIST ? IN : OUT;
}

static void shape_planewave(const subject *self, strided arrays[ARRAYS]) {
    int64_t count = (element_count(&arrays[IN]) / arrays[IN].shape[0] + 4) / 5;
    for (int i = IN; i <= OUT; i++) {
        arrays[i].is_complex = i != grid_array(self) || !self->variant;
        for (int axis = 1; axis < RANK && i != grid_array(self); axis++)
            arrays[i].shape[axis] = axis == RANK - 1 ? count : 1;
    }
}

static void run_planewave(const subject *self, wefft_device *device, const grid_shape grid,
                          const fenced arrays[ARRAYS]) {
    const strided *cells = &arrays[grid_array(self)].layout;
    const strided *list = &arrays[self->kind == WEFFT_GRID_TO_LIST ? OUT : IN].layout;
    int32_t *index = allocate(list->shape[RANK - 1], sizeof *index);
    wefft_planewave_map map = {WEFFT_PLANEWAVE_MAP_INIT, .count = list->shape[RANK - 1],
                               .index = index};
    for (int32_t i = 0; i < map.count; i++)
        index[i] = 5 * i;
    wefft_planewave_problem problem = {
        WEFFT_PLANEWAVE_PROBLEM_INIT,     .kind = self->kind, .precision = list->precision,
        .real_grid = self->variant,       .batch = grid[0],   .grid_distance = cells->strides[0],
        .list_distance = list->strides[0]};
    COPY(map.shape, grid + 1);
    COPY(problem.grid_strides, cells->strides + 1);
    wefft_planewave_basis *basis = NULL;
    wefft_plan *plan = NULL;
    REQUIRE_OK(wefft_planewave_basis_create(device, &map, &basis));
    REQUIRE_OK(wefft_planewave_plan_create(basis, &problem, &plan));
    execute_once(plan, args_for(arrays), grid_array(self) == FACTORS ? &arrays[FACTORS] : NULL);
    wefft_planewave_basis_destroy(basis);
    free(index);
}

/* ---- RZ: `kind` is the direction. The batch is of scalar fields, with one mode or two. ---- */

static void shape_rz(const subject *self, strided arrays[ARRAYS]) {
    strided *spectra = &arrays[self->kind == WEFFT_FORWARD ? OUT : IN];
    strided *fields = &arrays[self->kind == WEFFT_FORWARD ? IN : OUT];
    spectra->is_complex = true;
    spectra->shape[1] = spectra->shape[1] > 1 ? 2 : 1;
    fields->shape[1] = 2 * spectra->shape[1] - 1;
}

static void run_rz(const subject *self, wefft_device *device, const grid_shape grid,
                   const fenced arrays[ARRAYS]) {
    enum { MOST_FIELDS = 8 };
    const fenced *spectra = &arrays[self->kind == WEFFT_FORWARD ? OUT : IN];
    const fenced *fields = &arrays[self->kind == WEFFT_FORWARD ? IN : OUT];
    const int64_t *strides = fields->layout.strides;
    wefft_precision precision = fields->layout.precision;
    wefft_rz_field layouts[MOST_FIELDS];
    wefft_buffer buffers[MOST_FIELDS];
    REQUIRE(grid[0] <= MOST_FIELDS);
    for (int i = 0; i < grid[0]; i++) {
        layouts[i] = (wefft_rz_field){
            .cell_centred = i == 1, .plane_stride = strides[1], .row_stride = strides[2]};
        buffers[i] =
            (wefft_buffer){fields->origin, i * strides[0] * (precision == WEFFT_F64 ? 8 : 4)};
    }
    wefft_rz_grid cylinder = {
        WEFFT_RZ_GRID_INIT, .precision = precision, .modes = (int)spectra->layout.shape[1],
        .nz = grid[2],      .nr = grid[3],          .radius = 1};
    wefft_rz_problem problem = {WEFFT_RZ_PROBLEM_INIT, .direction = self->kind, .fields = layouts,
                                .field_count = (int)grid[0]};
    COPY(problem.spectrum_strides, spectra->layout.strides);
    wefft_args args = {WEFFT_ARGS_INIT, .arrays = buffers, .array_count = problem.field_count};
    (self->kind == WEFFT_FORWARD ? &args.out : &args.in)->handle = spectra->origin;
    wefft_rz_basis *basis = NULL;
    wefft_plan *plan = NULL;
    REQUIRE_OK(wefft_rz_basis_create(device, &cylinder, &basis));
    REQUIRE_OK(wefft_rz_plan_create(basis, &problem, &plan));
    execute_once(plan, args, NULL);
    wefft_rz_basis_destroy(basis);
}

/* ---- The FFTW drop-in: `kind` is as in a wefft_problem, and `variant` is FFTW's r2r kind ---- */

#ifdef HAS_FFTW_HEADER
#define DEFINE_GURU_CALL(name, X)                                                                  \
    static void name(const subject *self, const fftw_iodim64 *axes, void *in, void *out) {         \
        const unsigned flags = FFTW_ESTIMATE | FFTW_PRESERVE_INPUT;                                \
        X##r2r_kind kinds[RANK - 1];                                                               \
        for (int i = 0; i < RANK - 1; i++)                                                         \
            kinds[i] = (X##r2r_kind)self->variant;                                                 \
        X##plan plan = NULL;                                                                       \
        if (self->kind == WEFFT_C2C)                                                               \
            plan = X##plan_guru64_dft(RANK - 1, axes + 1, 1, axes, in, out, FFTW_FORWARD, flags);  \
        else if (self->kind == WEFFT_R2C)                                                          \
            plan = X##plan_guru64_dft_r2c(RANK - 1, axes + 1, 1, axes, in, out, flags);            \
        else if (self->kind == WEFFT_C2R)                                                          \
            plan = X##plan_guru64_dft_c2r(RANK - 1, axes + 1, 1, axes, in, out, flags);            \
        else                                                                                       \
            plan = X##plan_guru64_r2r(RANK - 1, axes + 1, 1, axes, in, out, kinds, flags);         \
        REQUIRE(plan != NULL && strstr(X##version, "wefft"));                                      \
        X##execute(plan);                                                                          \
        X##destroy_plan(plan);                                                                     \
    }
DEFINE_GURU_CALL(call_guru_f32, fftwf_)
DEFINE_GURU_CALL(call_guru_f64, fftw_)

static void run_fftw(const subject *self, wefft_device *device, const grid_shape grid,
                     const fenced arrays[ARRAYS]) {
    (void)device;
    fftw_iodim64 axes[RANK];
    for (int i = 0; i < RANK; i++)
        axes[i] =
            (fftw_iodim64){grid[i], arrays[IN].layout.strides[i], arrays[OUT].layout.strides[i]};
    (arrays[IN].layout.precision == WEFFT_F64 ? call_guru_f64 : call_guru_f32)(
        self, axes, arrays[IN].origin, arrays[OUT].origin);
}
#endif

/* ---- The list ---- */

enum { LIST = 0xE, ROWS = 0xC };

const subject SUBJECTS[] = {
    {"c2c", shape_transform, run_transform, .kind = WEFFT_C2C},
    {"r2c", shape_transform, run_transform, .kind = WEFFT_R2C},
    {"c2r", shape_transform, run_transform, .kind = WEFFT_C2R},
    {"dct1", shape_transform, run_transform, WEFFT_R2R, .variant = WEFFT_DCT1},
    {"dst1", shape_transform, run_transform, WEFFT_R2R, .variant = WEFFT_DST1},
    {"dct2", shape_transform, run_transform, WEFFT_R2R, .variant = WEFFT_DCT2},
    {"dst3", shape_transform, run_transform, WEFFT_R2R, .variant = WEFFT_DST3},
    {"dct4", shape_transform, run_transform, WEFFT_R2R, .variant = WEFFT_DCT4},
    {"code-at-load", shape_transform, run_transform, WEFFT_C2R, .variant = WITH_CODE},
    {"multiply-at-store", shape_transform, run_transform, WEFFT_R2C, .variant = WITH_MULTIPLY},
    {"c2c2c", shape_transform, run_transform, WEFFT_C2C2C, .variant = WITH_MULTIPLY},
    {"r2c2r", shape_transform, run_transform, WEFFT_R2C2R, .variant = WITH_MULTIPLY},
    {"convolve-real", shape_convolution, run_convolution, WEFFT_CONVOLUTION_SAME, .variant = false},
    {"convolve-complex", shape_convolution, run_convolution, WEFFT_CONVOLUTION_CIRCULAR,
     .variant = true},
    {"pme", shape_pme, run_pme, .kind = 0},
    {"to-list", shape_planewave, run_planewave, WEFFT_GRID_TO_LIST, false,
     .fixed_strides[OUT] = LIST},
    {"real-to-list", shape_planewave, run_planewave, WEFFT_GRID_TO_LIST, true,
     .fixed_strides[OUT] = LIST},
    {"to-grid", shape_planewave, run_planewave, WEFFT_LIST_TO_GRID, false,
     .fixed_strides[IN] = LIST},
    {"to-real-grid", shape_planewave, run_planewave, WEFFT_LIST_TO_GRID, true,
     .fixed_strides[IN] = LIST},
    {"potential", shape_planewave, run_planewave, WEFFT_APPLY_POTENTIAL,
     .fixed_strides = {LIST, LIST}},
    {"rz-forward", shape_rz, run_rz, WEFFT_FORWARD, .fixed_strides[IN] = ROWS},
    {"rz-backward", shape_rz, run_rz, WEFFT_BACKWARD, .fixed_strides[OUT] = ROWS},
#ifdef HAS_FFTW_HEADER
    {"fftw-c2c", shape_transform, run_fftw, .kind = WEFFT_C2C},
    {"fftw-r2c", shape_transform, run_fftw, .kind = WEFFT_R2C},
    {"fftw-c2r", shape_transform, run_fftw, .kind = WEFFT_C2R},
    {"fftw-r2hc", shape_transform, run_fftw, WEFFT_R2R, .variant = FFTW_R2HC},
    {"fftw-hc2r", shape_transform, run_fftw, WEFFT_R2R, .variant = FFTW_HC2R},
    {"fftw-dht", shape_transform, run_fftw, WEFFT_R2R, .variant = FFTW_DHT},
    {"fftw-rodft10", shape_transform, run_fftw, WEFFT_R2R, .variant = FFTW_RODFT10},
#endif
};
const int SUBJECT_COUNT = COUNT_OF(SUBJECTS);
