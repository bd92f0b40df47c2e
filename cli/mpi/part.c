/* Lays out, allocates and fills a rank's part of an array. */
#include "part.h"

#include "device.h"
#include "parallel.h"
#include "scalar.h"
#include "verify/random.h"
#include "world.h"

#include <stdlib.h>

part part_describe(const wefft_problem *problem, array_side side) {
    bool real = problem->kind == WEFFT_R2C2R ||
                problem->kind == (side == SIDE_INPUT ? WEFFT_R2C : WEFFT_C2R);
    part array = {.rank = problem->rank, .width = real ? 1 : 2, .precision = problem->precision};
    memcpy(array.shape, problem->shape, sizeof array.shape);
    int halved = problem->kind == WEFFT_C2C2C ? -1 : halved_axis(problem);
    if (!real && halved >= 0)
        array.shape[halved] = array.shape[halved] / 2 + 1;
    memcpy(array.box.count, array.shape, sizeof array.shape);
    return array;
}

void part_set_box(part *array, const wefft_box *box) {
    array->box = *box;
    int64_t elements = 1;
    for (int axis = array->rank - 1; axis >= 0; elements *= box->count[axis--])
        array->strides[axis] = elements;
    part_measure(array);
}

bool part_split(part *array, uint32_t whole_axes, message *error) {
    wefft_box box;
    if (!library_ok(wefft_mpi_split(array->rank, array->shape, whole_axes, world_size(),
                                    world_rank(), &box),
                    error))
        return false;
    part_set_box(array, &box);
    return true;
}

void part_measure(part *array) {
    array->scalars = array->origin = 0;
    if (!first_point(array->rank, &array->box).valid)
        return;
    array->scalars = array->width;
    for (int axis = 0; axis < array->rank; axis++) {
        int64_t reach = (array->box.count[axis] - 1) * array->strides[axis] * array->width;
        array->origin += reach < 0 ? -reach : 0;
        array->scalars += reach < 0 ? -reach : reach;
    }
}

static int64_t bytes_of(const part *array) {
    return array->scalars * scalar_bytes(array->precision);
}

bool part_allocate(wefft_device *device, part *array, message *error) {
    if (bytes_of(array) <= memory_bytes())
        array->host = calloc((size_t)bytes_of(array) + 1, 1);
    if (array->host == NULL)
        return FAIL(error, "out of memory for a rank's %lld bytes", (long long)bytes_of(array));
    return library_ok(wefft_alloc(device, bytes_of(array), &array->device), error);
}

void part_free(wefft_device *device, part *array) {
    free(array->host);
    wefft_free(device, array->device);
    array->host = array->device.handle = NULL;
}

bool part_upload(wefft_device *device, const part *array, message *error) {
    return library_ok(wefft_upload(device, array->device, array->host, bytes_of(array)), error);
}

bool part_download(wefft_device *device, const part *array, message *error) {
    return library_ok(wefft_download(device, array->host, array->device, bytes_of(array)), error);
}

wefft_buffer part_buffer(const part *array) {
    return (wefft_buffer){array->device.handle, array->origin * scalar_bytes(array->precision)};
}

point first_point(int rank, const wefft_box *box) {
    point at = {.valid = true};
    for (int axis = 0; axis < rank; axis++) {
        at.index[axis] = box->start[axis];
        at.valid &= box->count[axis] > 0;
    }
    return at;
}

void next_point(int rank, const wefft_box *box, point *at) {
    for (int axis = rank - 1; axis >= 0; axis--) {
        if (++at->index[axis] < box->start[axis] + box->count[axis])
            return;
        at->index[axis] = box->start[axis];
    }
    at->valid = false;
}

int64_t part_scalar(const part *array, const point *at) {
    int64_t element = 0;
    for (int axis = 0; axis < array->rank; axis++)
        element += (at->index[axis] - array->box.start[axis]) * array->strides[axis];
    return array->origin + element * array->width;
}

void part_fill(part *array, uint64_t seed, wefft_precision exact_in) {
    FOR_EACH_POINT(at, array) {
        random_stream random = {seed, 0};
        for (int axis = 0; axis < array->rank; axis++)
            random.position =
                random.position * (uint64_t)array->shape[axis] + 2 * (uint64_t)at.index[axis];
        int64_t first = part_scalar(array, &at);
        for (int i = 0; i < array->width; i++) {
            double value = random_signed(&random);
            scalar_store(array->precision, array->host, first + i,
                         exact_in == WEFFT_F32 ? (float)value : value);
        }
    }
}
