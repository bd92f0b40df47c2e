/* Checks a grid, and gives its wavenumbers and its matrices. */
#include "solvers/rz/basis.h"

#include "api/tagged.h"
#include "base/error.h"
#include "base/float_mode.h"
#include "base/host_memory.h"
#include "base/threads.h"
#include "products/products.h"
#include "solvers/rz/bessel.h"
#include "solvers/rz/hankel.h"

#include <math.h>
#include <stdlib.h>

/* These keep the indices within a matrix, and the numbers of rows and planes, in 32 bits. */
enum { MOST_NR = 1 << 14, MOST_NZ = 1 << 30, MOST_MODES = 1 << 8 };

static wefft_status check_count(int64_t count, int most, const char *name) {
    if (count >= 1 && count <= most)
        return WEFFT_OK;
    return WF_FAIL(count < 1 ? WEFFT_ERROR_INVALID : WEFFT_ERROR_UNSUPPORTED,
                   "grid.%s is %lld, and must be from 1 to %d", name, (long long)count, most);
}

static wefft_status read_grid(const wefft_rz_grid *given, wefft_rz_grid *grid) {
    WF_TRY(wf_read_tagged(given, grid, sizeof *grid, "grid", "WEFFT_RZ_GRID_INIT"));
    if (grid->precision != WEFFT_F32 && grid->precision != WEFFT_F64)
        return WF_INVALID("grid.precision is %d, and must be WEFFT_F32 or WEFFT_F64",
                          (int)grid->precision);
    WF_TRY(check_count(grid->nr, MOST_NR, "nr"));
    WF_TRY(check_count(grid->nz, MOST_NZ, "nz"));
    WF_TRY(check_count(grid->modes, MOST_MODES, "modes"));
    if (!isfinite(grid->radius) || !isgreater(grid->radius, 0))
        return WF_INVALID("grid.radius is %g, and must be positive and finite", grid->radius);
    if (!isfinite(grid->dz) || isless(grid->dz, 0))
        return WF_INVALID("grid.dz is %g, and must be positive and finite, or 0 for 1", grid->dz);
    grid->dz = grid->dz == 0 ? 1 : grid->dz;
    return WEFFT_OK;
}

wefft_status wefft_rz_wavenumbers(const wefft_rz_grid *grid, double *kr, double *kz) {
    static const double TURN = 6.28318530717958647693;
    wefft_rz_grid known;
    WF_TRY(read_grid(grid, &known));
    for (int mode = 0; kr && mode < known.modes; mode++, kr += known.nr) {
        wf_bessel_zeros(mode, known.nr, kr);
        for (int64_t k = 0; k < known.nr; k++)
            kr[k] /= known.radius;
    }
    for (int64_t i = 0; kz && i < known.nz; i++)
        kz[i] = TURN * (double)wf_signed_bin(i, known.nz) / ((double)known.nz * known.dz);
    return WEFFT_OK;
}

typedef struct workshop {
    const wefft_rz_grid *grid;
    int mode;
    int64_t matrix_bytes;
    char *forward, *backward;
} workshop;

static int count_orders(int mode) {
    return mode == 0 ? 2 : 3;
}

static wefft_status make_order(void *data, int number) {
    const workshop *work = data;
    int order = work->mode + 1 - number;
    int64_t start = wf_matrix_number(work->mode, order) * work->matrix_bytes;
    return wf_make_hankel_matrices(work->grid, work->mode, order, work->forward + start,
                                   work->backward + start);
}

/* The highest mode comes first, since it is the one that may be refused. */
static wefft_status make_matrices(wefft_device *device, wefft_rz_basis *basis) {
    const wefft_rz_grid *grid = &basis->grid;
    int64_t pitch = wf_matrix_pitch(grid->nr);
    workshop work = {grid, .matrix_bytes = pitch * pitch * wf_scalar_bytes(grid->precision)};
    int64_t bytes = (wf_matrix_number(grid->modes - 1, grid->modes) + 1) * work.matrix_bytes;
    int64_t working_bytes = count_orders(grid->modes - 1) * wf_hankel_working_bytes(grid);
    WF_TRY(wf_require_host_memory(2 * bytes + working_bytes, "the Hankel matrices"));
    void *both = NULL;
    WF_TRY(wf_constant_draft(device, 2 * bytes, "the Hankel matrices", &both));
    work.forward = both;
    work.backward = work.forward + bytes;
    wefft_status status = WEFFT_OK;
    for (work.mode = grid->modes - 1; work.mode >= 0 && status == WEFFT_OK; work.mode--)
        status = wf_run_side_by_side(count_orders(work.mode), make_order, &work);
    if (status == WEFFT_OK)
        status = wf_constant_create(device, work.forward, bytes, &basis->forward);
    if (status == WEFFT_OK)
        status = wf_constant_create(device, work.backward, bytes, &basis->backward);
    free(work.forward);
    return status;
}

wefft_status wefft_rz_basis_create(wefft_device *device, const wefft_rz_grid *grid,
                                   wefft_rz_basis **basis) {
    if (!basis)
        return WF_INVALID("basis is NULL: there is nowhere to put the result");
    *basis = NULL;
    wefft_rz_grid known;
    WF_TRY(read_grid(grid, &known));
    wefft_rz_basis *created = calloc(1, sizeof *created);
    if (!created)
        return WF_OUT_OF_HOST_MEMORY();
    created->grid = known;

    fenv_t callers = wf_use_default_float_mode();
    wefft_status status = make_matrices(device, created);
    fesetenv(&callers);
    if (status == WEFFT_OK)
        *basis = created;
    else
        wefft_rz_basis_destroy(created);
    return status;
}

void wefft_rz_basis_destroy(wefft_rz_basis *basis) {
    if (!basis)
        return;
    wf_constant_release(basis->forward);
    wf_constant_release(basis->backward);
    free(basis);
}
