/* Cylindrical spectral transforms: a Hankel transform along r and an FFT along z, for all fields
 * and azimuthal modes in one call.
 *
 *     wefft_rz_grid grid = {WEFFT_RZ_GRID_INIT, .nr = 64, .nz = 160, .modes = 2, .radius = 2e-5};
 *     wefft_rz_basis_create(device, &grid, &basis);
 *
 *     wefft_rz_field e[3] = {{.component = WEFFT_RZ_RADIAL}, {.component = WEFFT_RZ_AZIMUTHAL}};
 *     wefft_rz_problem problem = {WEFFT_RZ_PROBLEM_INIT, .fields = e, .field_count = 3};
 *     wefft_rz_plan_create(basis, &problem, &plan);
 *
 *     wefft_execute(plan, &(wefft_args){WEFFT_ARGS_INIT, .arrays = (wefft_buffer[]){er, et, ez},
 *                                       .array_count = 3, .out = spectra});
 *
 * docs/rz.md has the formulas. */
#ifndef WEFFT_RZ_H
#define WEFFT_RZ_H

#include <stdbool.h>
#include <wefft/wefft.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wefft_rz_grid {
    size_t size;
    wefft_precision precision; /* WEFFT_F32 or WEFFT_F64 */
    int modes;                 /* m runs from 0 to modes - 1 */
    int64_t nr, nz;            /* cell j lies at r = (j + 1/2) radius / nr */
    double radius;
    double dz; /* it affects only kz; 0 means 1 */
} wefft_rz_grid;

#define WEFFT_RZ_GRID_INIT .size = sizeof(wefft_rz_grid)

/* Fills kr[modes][nr] and kz[nz], in host memory. Either may be NULL. */
WEFFT_API wefft_status wefft_rz_wavenumbers(const wefft_rz_grid *grid, double *kr, double *kz);

/* A grid's Hankel matrices on a device, which its plans share. */
typedef struct wefft_rz_basis wefft_rz_basis;

/* A matrix that is too ill-conditioned for the precision gives WEFFT_ERROR_UNSUPPORTED. */
WEFFT_API wefft_status wefft_rz_basis_create(wefft_device *device, const wefft_rz_grid *grid,
                                             wefft_rz_basis **basis);

/* Its plans stay usable. NULL is ignored. */
WEFFT_API void wefft_rz_basis_destroy(wefft_rz_basis *basis);

typedef enum wefft_rz_component {
    WEFFT_RZ_SCALAR = 0, /* or a vector's z component */
    /* These come as neighbours, in this order. Their spectra are those of F+ and F-. */
    WEFFT_RZ_RADIAL = 1,
    WEFFT_RZ_AZIMUTHAL = 2
} wefft_rz_component;

/* In real space a field is 2 modes - 1 real planes, F_0, Re F_1, Im F_1 and so on, each of nz rows
 * of nr neighbouring values. What lies between them is neither read nor written. */
typedef struct wefft_rz_field {
    wefft_rz_component component;
    bool cell_centred;    /* its rows lie at z = (i + 1/2) dz, not at i dz */
    int64_t row_stride;   /* in reals; 0 means nr */
    int64_t plane_stride; /* 0 means nz * row_stride */
} wefft_rz_field;

typedef struct wefft_rz_problem {
    size_t size;
    wefft_direction direction; /* forward, the default, goes to the spectra and divides by nz */
    uint32_t flags;            /* 0 or WEFFT_CALLER_WORKSPACE */

    const wefft_rz_field *fields; /* they are copied */
    int field_count;
    size_t field_size; /* the initialiser sets it, so that wefft_rz_field can grow */

    /* The spectra are one complex array [field][mode][kz][kr]. All zero means dense C order. */
    int64_t spectrum_strides[4];
} wefft_rz_problem;

#define WEFFT_RZ_PROBLEM_INIT .size = sizeof(wefft_rz_problem), .field_size = sizeof(wefft_rz_field)

/* Makes an ordinary plan, on the basis's device. For wefft_execute, args.arrays holds a buffer for
 * each field, at its first cell. The spectra are args.out going forward and args.in going backward.
 * The input is kept. */
WEFFT_API wefft_status wefft_rz_plan_create(const wefft_rz_basis *basis,
                                            const wefft_rz_problem *problem, wefft_plan **plan);

#ifdef __cplusplus
}
#endif

#endif
