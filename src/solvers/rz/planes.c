/* With F+ = (Fr - i Ft)/2 and F- = (Fr + i Ft)/2, and so Fr = F+ + F- and Ft = i (F+ - F-), each
 * real plane on one side is the sum or the difference of two on the other. The products do those
 * sums, and the z transform's ops take the halves and the remaining signs.
 *
 * In mode 0 the fields are real, and F- has the matrices of F+ negated. Going forward, the two
 * planes A Fr and A Ft then serve both spectra. */
#include "solvers/rz/planes.h"

#include "solvers/rz/basis.h"

enum { RE, IM };

/* Going forward there are as many as the fields have. Going backward each mode has two. */
static int planes_per_field(const wf_rz_task *task) {
    return 2 * task->grid.modes - task->forward;
}

int64_t wf_plane_count(const wf_rz_task *task) {
    return (int64_t)task->field_count * planes_per_field(task);
}

static int field_plane_number(int mode, int part) {
    return mode == 0 ? 0 : 2 * mode - 1 + part;
}

static int32_t work_plane_number(const wf_rz_task *task, int field, int mode, int part) {
    return field * planes_per_field(task) +
           (task->forward ? field_plane_number(mode, part) : 2 * mode + part);
}

wf_weave wf_weave_of(const wf_rz_task *task, int field, int mode) {
    wefft_rz_component component = task->fields[field].is.component;
    int32_t re = work_plane_number(task, field, mode, RE);
    if (component == WEFFT_RZ_SCALAR)
        return mode == 0 ? (wf_weave){{re, re}, {1, 0}} : (wf_weave){{re, re + 1}, {1, 1}};
    if (!task->forward)
        return (wf_weave){{re, re + 1}, {1, mode == 0 ? -1 : 1}};
    if (mode > 0)
        return (wf_weave){{re, re + 1}, {0.5, 0.5}};
    int radial = field - (component == WEFFT_RZ_AZIMUTHAL);
    return (wf_weave){
        {work_plane_number(task, radial, 0, RE), work_plane_number(task, radial + 1, 0, RE)},
        {field == radial ? 0.5 : -0.5, -0.5}};
}

typedef struct one_mode {
    const wf_rz_task *task;
    int first_field, mode;
} one_mode;

static wf_plane in_field(const one_mode *at, int field, int part) {
    const wefft_rz_field *layout = &at->task->fields[field].is;
    return (wf_plane){WF_FIRST_FIELD_SLOT + field - at->first_field,
                      field_plane_number(at->mode, part) * layout->plane_stride,
                      layout->row_stride};
}

static wf_plane in_workspace(const one_mode *at, int field, int part) {
    const wefft_rz_grid *grid = &at->task->grid;
    return (wf_plane){WF_PLANES_SLOT,
                      work_plane_number(at->task, field, at->mode, part) * wf_plane_scalars(grid),
                      wf_plane_pitch(grid)};
}

static int matrix_of(const one_mode *at, wefft_rz_component component) {
    int mode = at->mode;
    if (component == WEFFT_RZ_SCALAR)
        return wf_matrix_number(mode, mode);
    return wf_matrix_number(mode, component == WEFFT_RZ_RADIAL || mode == 0 ? mode + 1 : mode - 1);
}

/* 2 F+ = (Re Fr + Im Ft) + i (Im Fr - Re Ft), and 2 F- has the other signs. */
static wf_product forward_product(const one_mode *at, int field, int part) {
    wefft_rz_component component = at->task->fields[field].is.component;
    wf_plane output = in_workspace(at, field, part);
    int matrix = matrix_of(at, component);
    if (component == WEFFT_RZ_SCALAR || at->mode == 0)
        return (wf_product){output, {in_field(at, field, part)}, {matrix}, 0};
    bool is_plus = component == WEFFT_RZ_RADIAL;
    int radial = field - !is_plus;
    return (wf_product){output,
                        {in_field(at, radial, part), in_field(at, radial + 1, !part)},
                        {matrix, matrix},
                        is_plus == (part == RE) ? 1 : -1};
}

/* Ft = (Im F- - Im F+) + i (Re F+ - Re F-). In mode 0 the weave has negated the imaginary parts. */
static wf_product backward_product(const one_mode *at, int field, int part) {
    wefft_rz_component component = at->task->fields[field].is.component;
    wf_plane output = in_field(at, field, part);
    if (component == WEFFT_RZ_SCALAR)
        return (wf_product){output, {in_workspace(at, field, part)}, {matrix_of(at, component)}, 0};
    bool is_radial = component == WEFFT_RZ_RADIAL;
    int radial = field - !is_radial, source = is_radial ? part : !part;
    wf_plane plus = in_workspace(at, radial, source), minus = in_workspace(at, radial + 1, source);
    int up = matrix_of(at, WEFFT_RZ_RADIAL), down = matrix_of(at, WEFFT_RZ_AZIMUTHAL);
    if (at->mode == 0)
        return (wf_product){output, {plus, minus}, {up, up}, is_radial ? -1 : 1};
    if (!is_radial && part == RE)
        return (wf_product){output, {minus, plus}, {down, up}, -1};
    return (wf_product){output, {plus, minus}, {up, down}, is_radial ? 1 : -1};
}

void wf_list_field_products(const wf_rz_task *task, int first_field, int field,
                            wf_product *products) {
    for (one_mode at = {task, first_field, 0}; at.mode < task->grid.modes; at.mode++)
        for (int part = RE; part <= (at.mode == 0 ? RE : IM); part++)
            *products++ = (task->forward ? forward_product : backward_product)(&at, field, part);
}
