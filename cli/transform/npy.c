/* Reads and writes .npy streams, trusting nothing that a header claims. */
#include "npy.h"

#include "min_max.h"
#include "npy_header.h"
#include "parallel.h"
#include "progress.h"
#include "scalar.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char magic[] = "\223NUMPY";

enum {
    MAGIC_BYTES = sizeof magic - 1,
    MAX_HEADER_BYTES = 65535, /* all that version 1 can hold, and far more than numbers need */
    HEADER_ALIGNMENT = 64,
    FIRST_READ_BYTES = 64 << 10,
    CHUNK_BYTES = 16 << 20 /* between updates of the progress line */
};

/* ---- Arrays ---- */

int64_t npy_bytes(const npy_array *array) {
    int64_t bytes = array->type.bytes;
    bool empty = false;
    for (int axis = 0; axis < array->rank; axis++) {
        if (array->shape[axis] == 0)
            empty = true;
        else if (__builtin_mul_overflow(bytes, array->shape[axis], &bytes))
            return -1;
    }
    return empty ? 0 : bytes;
}

int64_t npy_stride(const npy_array *array, int axis) {
    int64_t stride = 1;
    for (int other = 0; other < array->rank; other++)
        if (array->fortran_order ? other < axis : other > axis)
            stride *= array->shape[other];
    return stride;
}

static bool check_fits(int64_t bytes, message *error) {
    if (bytes < 0)
        return FAIL(error, "oversized: the array's size overflows 64 bits");
    if (bytes > memory_bytes())
        return FAIL(error,
                    "oversized: the array takes %" PRId64 " bytes, and this machine has %" PRId64
                    " bytes of memory",
                    bytes, memory_bytes());
    return true;
}

bool npy_allocate(npy_array *array, message *error) {
    int64_t bytes = npy_bytes(array);
    if (!check_fits(bytes, error))
        return false;
    array->data = calloc((size_t)bytes + 1, 1);
    return array->data != NULL || FAIL(error, "out of memory for %" PRId64 " bytes", bytes);
}

void npy_free(npy_array *array) {
    free(array->data);
    array->data = NULL;
}

static int part_bytes(npy_type type) {
    return type.kind == 'c' ? type.bytes / 2 : type.bytes;
}

static double load_integer(const npy_array *array, int64_t index) {
    int bytes = array->type.bytes;
    uint64_t bits =
        bytes == 1 ? ((const uint8_t *)array->data)[index] : scalar_bits(array->data, index, bytes);
    if (array->type.kind == 'b')
        return bits != 0;
    uint64_t sign = array->type.kind == 'i' ? UINT64_C(1) << (8 * bytes - 1) : 0;
    return (bits & sign) != 0 ? -(double)(sign - (bits ^ sign)) : (double)bits;
}

double npy_load(const npy_array *array, int64_t index, int part) {
    static const wefft_precision by_bytes[] = {[2] = WEFFT_F16, [4] = WEFFT_F32, [8] = WEFFT_F64};
    wefft_precision precision = by_bytes[part_bytes(array->type)];
    if (array->type.kind == 'c')
        return scalar_load(precision, array->data, 2 * index + part);
    if (part == 1)
        return 0;
    return array->type.kind == 'f' ? scalar_load(precision, array->data, index)
                                   : load_integer(array, index);
}

/* ---- Reading ---- */

static bool read_exactly(FILE *stream, void *to, size_t bytes, const char *if_short,
                         message *error) {
    if (fread(to, 1, bytes, stream) == bytes)
        return true;
    return ferror(stream) ? FAIL(error, "cannot read: %s", strerror(errno))
                          : FAIL(error, "%s", if_short);
}

static const char header_is_cut[] = "truncated: the file ends inside its header";

static bool read_preamble(FILE *stream, uint32_t *header_bytes, message *error) {
    unsigned char start[MAGIC_BYTES] = {0};
    bool complete = read_exactly(stream, start, MAGIC_BYTES,
                                 "truncated, or not an .npy file: it is empty or nearly so", error);
    if (!complete)
        return false;
    if (memcmp(start, "PK", 2) == 0)
        return FAIL(error, "not an .npy file, but a zip archive such as .npz: unpack it first");
    if (memcmp(start, magic, MAGIC_BYTES) != 0)
        return FAIL(error, "not an .npy file: it does not start with NumPy's magic string");
    unsigned char version[2];
    if (!read_exactly(stream, version, sizeof version, header_is_cut, error))
        return false;
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return FAIL(error, "unsupported .npy version %d.%d: expected 1.0, 2.0 or 3.0", version[0],
                    version[1]);
    unsigned char length[4] = {0};
    if (!read_exactly(stream, length, version[0] == 1 ? 2 : 4, header_is_cut, error))
        return false;
    *header_bytes = length[0] | length[1] << 8 | length[2] << 16 | (uint32_t)length[3] << 24;
    return *header_bytes <= MAX_HEADER_BYTES ||
           FAIL(error,
                "oversized: the header claims to be %" PRIu32 " bytes long, and the limit is %d",
                *header_bytes, MAX_HEADER_BYTES);
}

static bool read_header(FILE *stream, npy_array *array, bool *swapped, message *error) {
    uint32_t bytes = 0;
    if (!read_preamble(stream, &bytes, error))
        return false;
    char *text = calloc((size_t)bytes + 1, 1);
    if (text == NULL)
        return FAIL(error, "out of memory");
    bool ok = read_exactly(stream, text, bytes, header_is_cut, error) &&
              (strlen(text) == bytes || FAIL(error, "malformed header: it holds a zero byte")) &&
              npy_header_parse(text, array, swapped, error);
    free(text);
    return ok;
}

static bool check_size(int64_t described, int64_t present, message *error) {
    return present == described ||
           FAIL(error,
                "%s: the header describes %" PRId64 " bytes of data, but the file holds %" PRId64,
                present < described ? "truncated" : "oversized", described, present);
}

/* A regular file's size is known at once, and a pipe's only at its end. */
static bool check_file_size(FILE *stream, int64_t described, message *error) {
    struct stat status;
    if (fstat(fileno(stream), &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    return check_size(described, status.st_size - ftello(stream), error);
}

/* The buffer grows as the data arrives. */
static bool read_data(FILE *stream, npy_array *array, int64_t bytes, message *error) {
    int64_t done = 0;
    int64_t capacity = -1;
    do {
        int64_t wanted = min64(min64(done + FIRST_READ_BYTES, CHUNK_BYTES), bytes - done);
        if (done + wanted > capacity) {
            capacity = min64(2 * done + wanted, bytes);
            void *grown = realloc(array->data, (size_t)capacity + 1);
            if (grown == NULL)
                return FAIL(error, "out of memory for %" PRId64 " bytes", bytes);
            array->data = grown;
        }
        progress_show("reading, MiB", done >> 20, bytes >> 20);
        done += (int64_t)fread((char *)array->data + done, 1, (size_t)wanted, stream);
        if (ferror(stream))
            return FAIL(error, "cannot read: %s", strerror(errno));
    } while (done < bytes && !feof(stream));
    if (fgetc(stream) != EOF)
        return FAIL(error,
                    "oversized: more follows the %" PRId64 " bytes that the header describes",
                    bytes);
    return check_size(bytes, done, error);
}

void npy_swap_bytes(npy_type type, void *data, int64_t bytes) {
    int width = part_bytes(type);
    for (unsigned char *scalar = data; scalar < (unsigned char *)data + bytes; scalar += width) {
        for (int low = 0, high = width - 1; low < high; low++, high--) {
            unsigned char byte = scalar[low];
            scalar[low] = scalar[high];
            scalar[high] = byte;
        }
    }
}

bool npy_read_header(FILE *stream, npy_array *array, bool *swapped, message *error) {
    *array = (npy_array){.data = NULL};
    if (!read_header(stream, array, swapped, error))
        return false;
    int64_t bytes = npy_bytes(array);
    return bytes < 0 ? check_fits(bytes, error) : check_file_size(stream, bytes, error);
}

bool npy_read(FILE *stream, npy_array *array, message *error) {
    bool swapped = false;
    if (!npy_read_header(stream, array, &swapped, error))
        return false;
    int64_t bytes = npy_bytes(array);
    if (!check_fits(bytes, error) || !read_data(stream, array, bytes, error)) {
        npy_free(array);
        return false;
    }
    if (swapped)
        npy_swap_bytes(array->type, array->data, bytes);
    return true;
}

/* ---- Writing ---- */

/* Version 1.0, padded with spaces and a newline so that the data is aligned. */
bool npy_write_header(FILE *stream, const npy_array *array) {
    enum { PREAMBLE_BYTES = MAGIC_BYTES + 4 };
    char dict[NPY_HEADER_CAPACITY];
    int used = PREAMBLE_BYTES + npy_header_print(array, dict);
    int length = (used / HEADER_ALIGNMENT + 1) * HEADER_ALIGNMENT - PREAMBLE_BYTES;
    return fprintf(stream, "%s%c%c%c%c%-*s\n", magic, 1, 0, length & 0xFF, length >> 8, length - 1,
                   dict) > 0;
}

bool npy_write(FILE *stream, const npy_array *array) {
    if (!npy_write_header(stream, array))
        return false;
    int64_t bytes = npy_bytes(array);
    for (int64_t done = 0; done < bytes; done += CHUNK_BYTES) {
        progress_show("writing, MiB", done >> 20, bytes >> 20);
        size_t chunk = (size_t)min64(CHUNK_BYTES, bytes - done);
        if (fwrite((const char *)array->data + done, 1, chunk, stream) != chunk)
            return false;
    }
    return true;
}
