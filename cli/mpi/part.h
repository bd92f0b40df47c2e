/* A rank's part of an array, on the host and on the device. */
#ifndef WEFFT_CLI_MPI_PART_H
#define WEFFT_CLI_MPI_PART_H

#include "layout.h"
#include "message.h"

#include <wefft/box.h>

typedef struct part {
    /* Set by part_describe; the strides may be changed before part_allocate. */
    int rank, width; /* 2 scalars to an element if it is complex, else 1 */
    wefft_precision precision;
    int64_t shape[WEFFT_MAX_RANK]; /* of the whole array */
    wefft_box box;
    int64_t strides[WEFFT_MAX_RANK];

    /* In scalars: the memory's size, and the place of the box's first point in it. */
    int64_t scalars, origin;
    void *host;
    wefft_buffer device;
} part;

/* With the whole array as its box. The problem's shape must be one that wefft_mpi_split takes. */
part part_describe(const wefft_problem *problem, array_side side);

/* Sets the box, and dense strides for it. */
void part_set_box(part *array, const wefft_box *box);

/* Sets the box that wefft_mpi_split proposes. */
bool part_split(part *array, uint32_t whole_axes, message *error);

/* Sets `scalars` and `origin` to fit the strides. */
void part_measure(part *array);

/* The host's memory starts as zeros. */
bool part_allocate(wefft_device *device, part *array, message *error);
void part_free(wefft_device *device, part *array);
bool part_upload(wefft_device *device, const part *array, message *error);
bool part_download(wefft_device *device, const part *array, message *error);

/* For wefft_args. */
wefft_buffer part_buffer(const part *array);

/* ---- Visiting points in C order ---- */

typedef struct point {
    int64_t index[WEFFT_MAX_RANK]; /* in the whole array */
    bool valid;
} point;

point first_point(int rank, const wefft_box *box);
void next_point(int rank, const wefft_box *box, point *at);

#define FOR_EACH_POINT(at, array)                                                                  \
    for (point at = first_point((array)->rank, &(array)->box); (at).valid;                         \
         next_point((array)->rank, &(array)->box, &(at)))

/* The point's first scalar in the part's memory. */
int64_t part_scalar(const part *array, const point *at);

/* Fills the host's copy with values in [-1, 1] that depend only on the seed and on the index in the
 * whole array, and that are exact in `exact_in`. */
void part_fill(part *array, uint64_t seed, wefft_precision exact_in);

#endif
