/* One stage whose ops weave real planes into complex lines or back, and shift by half a cell. */
#include "solvers/rz/z_stage.h"

#include "base/error.h"
#include "base/roots.h"
#include "solvers/rz/basis.h"
#include "solvers/rz/planes.h"

#include <stdlib.h>

/* The arrays are the planes, and each wf_weave's planes and factors. The settings are the number of
 * modes and the scalars in a plane. `offset` is the place within a plane. */
#define LOCATE_PARTS                                                                               \
    const wide weave = index[0] * setting[0] + index[1];                                           \
    const wide first = offset + integers[1][2 * weave] * setting[1];                               \
    const wide second = offset + integers[1][2 * weave + 1] * setting[1];                          \
    const real2 factors = load_pair(array[2], weave)

/* clang-format off */
WEFFT_DEFINE_CODE(weave_planes, 3, 0, 0,
    LOCATE_PARTS;
    re = factors.x * array[0][first];
    im = factors.y * array[0][second];)

/* Where the two places are one, the real part is the one that stays. */
WEFFT_DEFINE_CODE(unweave_planes, 3, 0, 0,
    LOCATE_PARTS;
    array[0][second] = factors.y * im;
    array[0][first] = factors.x * re;)
/* clang-format on */

/* Instructions for each point: a thread's points mostly share their weave. */
enum { WEAVE_WORK = 6 };

static void fill_plane_numbers(const wf_rz_task *task, int field, void *table) {
    for (int64_t i = 0; i < 2 * (int64_t)task->grid.modes; i++)
        ((int32_t *)table)[i] = wf_weave_of(task, field, (int)i / 2).planes[i % 2];
}

static void fill_factors(const wf_rz_task *task, int field, void *table) {
    for (int i = 0; i < 2 * task->grid.modes; i++)
        wf_set_real(table, task->grid.precision, i, wf_weave_of(task, field, i / 2).factors[i % 2]);
}

static void fill_shifts(const wf_rz_task *task, int field, void *table) {
    int64_t nz = task->grid.nz, sign = task->forward ? -1 : 1;
    int64_t half_cells = task->fields[field].is.cell_centred ? sign : 0;
    for (int64_t i = 0; i < nz; i++) {
        wf_root shift = wf_root_of_unity(half_cells * wf_signed_bin(i, nz), 2 * nz);
        wf_set_real(table, task->grid.precision, 2 * i, shift.re);
        wf_set_real(table, task->grid.precision, 2 * i + 1, shift.im);
    }
}

/* A constant with `field_bytes` for each field. */
static wefft_status bind_table(wefft_device *device, const wf_rz_task *task, int64_t field_bytes,
                               void (*fill)(const wf_rz_task *, int field, void *table),
                               wf_request *request, wf_slot *slot) {
    int64_t bytes = task->field_count * field_bytes;
    void *table = NULL;
    WF_TRY(wf_constant_draft(device, bytes, "the fields' tables", &table));
    for (int field = 0; field < task->field_count; field++)
        fill(task, field, (char *)table + field * field_bytes);
    wefft_status status = wf_bind_table(request, device, table, bytes, slot);
    free(table);
    return status;
}

static wefft_status add_weave(wefft_device *device, const wf_rz_task *task, wf_slot planes,
                              wf_request *request) {
    const wefft_rz_grid *grid = &task->grid;
    int64_t parts = 2 * (int64_t)grid->modes;
    wf_op *op = NULL;
    WF_TRY(task->forward ? wf_add_op(request, &weave_planes, NULL, WEFFT_AT_LOAD, &op)
                         : wf_add_op(request, &unweave_planes, NULL, WEFFT_AT_STORE, &op));
    op->strides[WF_Z_AXIS] = wf_plane_pitch(grid);
    op->strides[WF_R_AXIS] = 1;
    op->settings[0] = grid->modes;
    op->settings[1] = wf_plane_scalars(grid);
    op->axes = 1U << WF_FIELD_AXIS | 1U << WF_MODE_AXIS;
    op->aligned_pairs = true;
    op->work = WEAVE_WORK;
    op->arrays[0] = planes;
    WF_TRY(bind_table(device, task, parts * (int64_t)sizeof(int32_t), fill_plane_numbers, request,
                      &op->arrays[1]));
    return bind_table(device, task, parts * wf_scalar_bytes(grid->precision), fill_factors, request,
                      &op->arrays[2]);
}

static wefft_status add_shift(wefft_device *device, const wf_rz_task *task, wf_request *request) {
    bool is_needed = false;
    for (int field = 0; field < task->field_count; field++)
        is_needed |= task->fields[field].is.cell_centred;
    if (!is_needed)
        return WEFFT_OK;
    int64_t bytes = task->grid.nz * wf_element_bytes(WF_INTERLEAVED, task->grid.precision);
    wf_slot shifts = WF_INPUT;
    WF_TRY(bind_table(device, task, bytes, fill_shifts, request, &shifts));
    const int64_t strides[WF_RZ_RANK] = {[WF_FIELD_AXIS] = task->grid.nz, [WF_Z_AXIS] = 1};
    return wf_add_multiply(request, task->forward ? WEFFT_AT_STORE : WEFFT_AT_LOAD, WEFFT_MULTIPLY,
                           shifts, strides);
}

/* The planes count as split, with strides that tell the planner how the ops reach memory. */
static void add_transform(const wf_rz_task *task, wf_request *request) {
    const wefft_rz_grid *grid = &task->grid;
    bool forward = task->forward;
    int64_t plane = wf_plane_scalars(grid);
    const int64_t planes[WF_RZ_RANK] = {grid->modes * plane, plane, wf_plane_pitch(grid), 1};
    wf_problem stage = {.in_format = forward ? WF_SPLIT : WF_INTERLEAVED,
                        .out_format = forward ? WF_INTERLEAVED : WF_SPLIT,
                        .storage = grid->precision,
                        .sign = forward ? WEFFT_FORWARD : WEFFT_BACKWARD,
                        .scale = forward ? 1 / (double)grid->nz : 1,
                        .rank = WF_RZ_RANK,
                        .loaded_by_ops = forward,
                        .stored_by_ops = !forward};
    for (int axis = 0; axis < WF_RZ_RANK; axis++)
        stage.axes[axis] =
            (wf_problem_axis){.length = task->spectra.extents[axis],
                              .in_stride = (forward ? planes : task->spectra.strides)[axis],
                              .out_stride = (forward ? task->spectra.strides : planes)[axis],
                              .transformed = axis == WF_Z_AXIS};
    wf_add_stage(request, &stage);
}

wefft_status wf_add_z_stage(wefft_device *device, const wf_rz_task *task, wf_slot planes,
                            wf_request *request) {
    request->storage = task->grid.precision;
    request->caller_workspace = task->caller_workspace;
    *(task->forward ? &request->out_span : &request->in_span) = task->spectra_span;
    add_transform(task, request);
    if (task->forward)
        WF_TRY(add_weave(device, task, planes, request));
    WF_TRY(add_shift(device, task, request));
    return task->forward ? WEFFT_OK : add_weave(device, task, planes, request);
}
