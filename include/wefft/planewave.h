/* Plane waves: transforms between a grid and a list of its Fourier coefficients, which a map places
 * in the cube of all coefficients.
 *
 *     gather:   list[i] = cube[index[i]]
 *     scatter:  cube = 0;  cube[index[i]] = list[i];  then cube[mirror[i]] = conj(list[i])
 *
 * A basis holds one map. The plans made from it are ordinary ones, run by wefft_execute.
 * docs/planewave.md is the manual. */
#ifndef WEFFT_PLANEWAVE_H
#define WEFFT_PLANEWAVE_H

#include <stdbool.h>
#include <wefft/wefft.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wefft_planewave_map {
    size_t size;
    int rank;         /* 1 to 3; 0 means 3 */
    int64_t shape[3]; /* of the cube and the grid, slowest axis first; under 2^31 points in all */
    int64_t count;    /* the length of the list, which may be 0; under 2^31 */

    /* `count` offsets into the cube, which is in dense C order. They may come in any order, and lie
     * in host memory. */
    const int32_t *index;
    const int32_t *mirror; /* optional; only a scatter reads it */
} wefft_planewave_map;

#define WEFFT_PLANEWAVE_MAP_INIT .size = sizeof(wefft_planewave_map)

/* Any number of threads may make plans from one basis at once. */
typedef struct wefft_planewave_basis wefft_planewave_basis;

/* Copies and analyses the map. An offset outside the cube is refused, with its position. The basis
 * holds the device, and keeps there the tables that its plans share, each made when a plan first
 * needs it. */
WEFFT_API wefft_status wefft_planewave_basis_create(wefft_device *device,
                                                    const wefft_planewave_map *map,
                                                    wefft_planewave_basis **basis);

/* Its plans stay usable. NULL is ignored. */
WEFFT_API void wefft_planewave_basis_destroy(wefft_planewave_basis *basis);

/* Lists are interleaved complex values. No transform scales unless the problem asks. */
typedef enum wefft_planewave_kind {
    WEFFT_GRID_TO_LIST = 0, /* forward, gather */
    WEFFT_LIST_TO_GRID = 1, /* scatter, backward; a real grid gets the real part */
    /* From list to list: scatter, backward, multiply by the real grid args.arrays[0], forward,
     * gather. One potential serves the whole batch. */
    WEFFT_APPLY_POTENTIAL = 2
} wefft_planewave_kind;

typedef struct wefft_planewave_problem {
    size_t size;
    wefft_planewave_kind kind;
    wefft_precision precision; /* WEFFT_F32 or WEFFT_F64 */

    /* WEFFT_ACCUMULATE, WEFFT_CALLER_WORKSPACE and, for WEFFT_APPLY_POTENTIAL, WEFFT_IN_PLACE. */
    uint32_t flags;

    bool real_grid; /* the grid holds reals, as a potential always does, and not complex values */
    int64_t batch;  /* the number of bands or densities; with 0 there is nothing to do */
    double scale;   /* multiplies the result; 0 means 1 */

    /* Bit i set: axis i is not transformed. This gives the stages of a distributed transform. */
    uint32_t batch_axes;

    /* Of the grid or the potential, in its elements, as in wefft_problem. All zero means dense C
     * order. */
    int64_t grid_strides[3];

    /* From one batch item to the next, in elements. 0 means the array's span: no gap. */
    int64_t grid_distance, list_distance;
} wefft_planewave_problem;

#define WEFFT_PLANEWAVE_PROBLEM_INIT .size = sizeof(wefft_planewave_problem)

/* Plans on the basis's device. A problem with a scatter is refused, with the positions, if the map
 * names a cell twice, unless as index[i] and mirror[i] of one i. A gather may repeat cells. Lists
 * of length 0 need no buffer. */
WEFFT_API wefft_status wefft_planewave_plan_create(const wefft_planewave_basis *basis,
                                                   const wefft_planewave_problem *problem,
                                                   wefft_plan **plan);

#ifdef __cplusplus
}
#endif

#endif
