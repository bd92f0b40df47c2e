/* Checks a wefft_rz_problem against its grid. */
#include "solvers/rz/task.h"

#include "api/tagged.h"
#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

/* With the most modes, the planes can still be numbered in 32 bits. */
enum { MOST_FIELDS = 1 << 20 };

enum { FIRST_FIELD_SIZE = offsetof(wefft_rz_field, plane_stride) + sizeof(int64_t) };

static wefft_status measure(const wf_array *layout, int element_bytes, bool is_written,
                            const char *name, wf_span *span) {
    if (!wf_array_span(layout, span))
        return WF_INVALID("with %s, an array spans more than 2^48 elements", name);
    span->begin *= element_bytes;
    span->end *= element_bytes;
    return is_written ? wf_check_output_layout(layout, name) : WEFFT_OK;
}

static wefft_status check_component(const wf_rz_task *task, int i) {
    const wefft_rz_field *field = &task->fields[i].is;
    if ((unsigned)field->component > WEFFT_RZ_AZIMUTHAL)
        return WF_INVALID("problem.fields[%d].component is %d, which is not a wefft_rz_component",
                          i, (int)field->component);
    if (field->component == WEFFT_RZ_AZIMUTHAL &&
        (i == 0 || task->fields[i - 1].is.component != WEFFT_RZ_RADIAL))
        return WF_INVALID("problem.fields[%d] is azimuthal, but does not follow a radial field", i);
    if (field->component != WEFFT_RZ_RADIAL)
        return WEFFT_OK;
    if (i + 1 == task->field_count || task->fields[i + 1].is.component != WEFFT_RZ_AZIMUTHAL)
        return WF_INVALID("problem.fields[%d] is radial, but no azimuthal field follows it", i);
    if (field->cell_centred != task->fields[i + 1].is.cell_centred)
        return WF_INVALID("problem.fields[%d] and [%d] are one vector, but differ in cell_centred",
                          i, i + 1);
    return WEFFT_OK;
}

static wefft_status complete_field(wf_rz_task *task, int i) {
    const wefft_rz_grid *grid = &task->grid;
    WF_TRY(check_component(task, i));
    wefft_rz_field *field = &task->fields[i].is;
    if (field->row_stride == 0)
        field->row_stride = grid->nr;
    if (field->row_stride < grid->nr || field->row_stride > INT32_MAX)
        return WF_INVALID(
            "problem.fields[%d].row_stride is %lld, and must be from nr = %lld to 2^31-1", i,
            (long long)field->row_stride, (long long)grid->nr);
    if (field->plane_stride == 0)
        field->plane_stride = grid->nz * field->row_stride;
    char name[64];
    (void)snprintf(name, sizeof name, "the strides of problem.fields[%d]", i);
    wf_array layout = {.rank = 3,
                       .extents = {2 * grid->modes - 1, grid->nz, grid->nr},
                       .strides = {field->plane_stride, field->row_stride, 1}};
    return measure(&layout, wf_scalar_bytes(grid->precision), !task->forward, name,
                   &task->fields[i].span);
}

static wefft_status read_spectra(const wefft_rz_problem *problem, wf_rz_task *task) {
    const wefft_rz_grid *grid = &task->grid;
    if (problem->field_count > WF_MAX_ELEMENTS / (grid->modes * grid->nz * grid->nr))
        return WF_INVALID("problem.field_count overflows: the spectra have at most 2^48 points");
    wf_array *layout = &task->spectra;
    *layout = (wf_array){.rank = WF_RZ_RANK,
                         .extents = {problem->field_count, grid->modes, grid->nz, grid->nr}};
    bool is_dense = wf_are_zero(problem->spectrum_strides, WF_RZ_RANK);
    int64_t dense_stride = 1;
    for (int axis = WF_RZ_RANK - 1; axis >= 0; axis--) {
        if (layout->extents[axis] > 1)
            layout->strides[axis] = is_dense ? dense_stride : problem->spectrum_strides[axis];
        dense_stride *= layout->extents[axis];
    }
    return measure(layout, wf_element_bytes(WF_INTERLEAVED, grid->precision), task->forward,
                   "problem.spectrum_strides", &task->spectra_span);
}

wefft_status wf_read_rz_task(const wefft_rz_grid *grid, const wefft_rz_problem *given,
                             wf_rz_task *task) {
    wefft_rz_problem problem;
    WF_TRY(wf_read_tagged(given, &problem, sizeof problem, "problem", "WEFFT_RZ_PROBLEM_INIT"));
    if (problem.direction < WEFFT_FORWARD || problem.direction > WEFFT_BACKWARD)
        return WF_INVALID("problem.direction is %d, which is not a wefft_direction",
                          (int)problem.direction);
    if (problem.flags & ~(uint32_t)WEFFT_CALLER_WORKSPACE)
        return WF_INVALID("problem.flags is 0x%x, but an RZ plan takes only WEFFT_CALLER_WORKSPACE",
                          problem.flags);
    if (problem.field_count < 1 || problem.field_count > MOST_FIELDS)
        return WF_INVALID("problem.field_count is %d, and must be from 1 to %d",
                          problem.field_count, MOST_FIELDS);
    if (!problem.fields)
        return WF_INVALID("problem.fields is NULL, but problem.field_count is %d",
                          problem.field_count);
    if (problem.field_size == 0)
        problem.field_size = FIRST_FIELD_SIZE;
    *task = (wf_rz_task){.grid = *grid,
                         .forward = problem.direction != WEFFT_BACKWARD,
                         .caller_workspace = problem.flags & WEFFT_CALLER_WORKSPACE,
                         .field_count = problem.field_count,
                         .fields = calloc((size_t)problem.field_count, sizeof *task->fields)};
    if (!task->fields)
        return WF_OUT_OF_HOST_MEMORY();
    for (int i = 0; i < problem.field_count; i++)
        WF_TRY(wf_read_sized((const char *)problem.fields + (size_t)i * problem.field_size,
                             problem.field_size, &task->fields[i].is, sizeof task->fields[i].is,
                             "problem.fields", "WEFFT_RZ_PROBLEM_INIT"));
    for (int i = 0; i < problem.field_count; i++)
        WF_TRY(complete_field(task, i));
    return read_spectra(&problem, task);
}
