/* Reads and writes a box in runs along the file's fastest axis. */
#include "box_file.h"

#include "min_max.h"
#include "scalar.h"

#include <errno.h>

enum { RUN_BYTES = 1 << 16 };

typedef struct run {
    int64_t count, scalar, step; /* its elements, and their scalars in the part */
    double data[RUN_BYTES / sizeof(double)];
} run;

static bool read_run(const box_file *file, const part *array, run *next) {
    npy_array elements = {.type = file->header.type, .data = next->data};
    size_t bytes = (size_t)(next->count * elements.type.bytes);
    errno = EIO; /* if the file has shrunk */
    if (fread(next->data, 1, bytes, file->stream) != bytes)
        return false;
    if (file->swapped)
        npy_swap_bytes(elements.type, next->data, (int64_t)bytes);
    for (int64_t i = 0; i < next->count; i++)
        for (int half = 0; half < array->width; half++)
            scalar_store(array->precision, array->host, next->scalar + i * next->step + half,
                         npy_load(&elements, i, half));
    return true;
}

static bool write_run(const box_file *file, const part *array, run *next) {
    size_t size = (size_t)file->header.type.bytes;
    for (int64_t i = 0; i < next->count; i++)
        memcpy((char *)next->data + (size_t)i * size,
               (char *)array->host +
                   (next->scalar + i * next->step) * scalar_bytes(array->precision),
               size);
    return fwrite(next->data, size, (size_t)next->count, file->stream) == (size_t)next->count;
}

static bool visit_runs(const box_file *file, const part *array,
                       bool (*move)(const box_file *, const part *, run *)) {
    wefft_box rows = array->box;
    int64_t strides[WEFFT_MAX_RANK], size = file->header.type.bytes, position = -1;
    int fastest = array->rank - 1;
    for (int axis = 0; axis < array->rank; axis++) {
        int64_t length = file->header.shape[file->axes[axis]];
        rows.count[axis] = min64(rows.count[axis], length - rows.start[axis]);
        strides[axis] = npy_stride(&file->header, file->axes[axis]) * size;
        if (length > 1 && strides[axis] == size)
            fastest = axis;
    }
    int64_t length = rows.count[fastest];
    rows.count[fastest] = min64(length, 1);
    run next = {.step = array->strides[fastest] * array->width};
    for (point at = first_point(array->rank, &rows); at.valid;
         next_point(array->rank, &rows, &at)) {
        int64_t start = file->data_start;
        for (int axis = 0; axis < array->rank; axis++)
            start += at.index[axis] * strides[axis];
        /* Seeking would empty the stream's buffer. */
        if (start != position && fseeko(file->stream, start, SEEK_SET) != 0)
            return false;
        position = start + length * size;
        for (int64_t done = 0; done < length; done += next.count) {
            next.count = min64(length - done, RUN_BYTES / size);
            next.scalar = part_scalar(array, &at) + done * next.step;
            if (!move(file, array, &next))
                return false;
        }
    }
    return true;
}

bool box_file_read(const box_file *file, const part *array) {
    return visit_runs(file, array, read_run);
}

bool box_file_write(const box_file *file, const part *array) {
    return visit_runs(file, array, write_run);
}
