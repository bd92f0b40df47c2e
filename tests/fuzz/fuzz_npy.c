/* Reads any bytes as an .npy stream whose length is unknown, like a pipe's. */
#include "fuzz.h"
#include "transform/npy.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* What a reader may take before it has seen the bytes to fill it. */
enum { ADVANCE_BYTES = 65 << 10 };

static bool read_bytes(wf_slice file, npy_array *array, message *error) {
    FILE *stream = fmemopen((void *)file.data, file.size, "rb");
    PROPERTY(stream != NULL);
    (void)take_largest_allocation();
    bool is_read = npy_read(stream, array, error);
    PROPERTY(take_largest_allocation() <= 3 * file.size + ADVANCE_BYTES);
    fclose(stream);
    return is_read;
}

static void check_round_trip(const npy_array *array) {
    wf_bytes file = {0};
    FILE *stream = open_memstream(&file.data, &file.size);
    PROPERTY(stream != NULL && npy_write(stream, array) && fclose(stream) == 0);
    npy_array again;
    message error;
    PROPERTY(read_bytes(wf_slice_of(&file), &again, &error));
    PROPERTY(again.type.kind == array->type.kind && again.type.bytes == array->type.bytes);
    PROPERTY(again.fortran_order == array->fortran_order && again.rank == array->rank);
    PROPERTY(memcmp(again.shape, array->shape, (size_t)array->rank * sizeof(int64_t)) == 0);
    PROPERTY(memcmp(again.data, array->data, (size_t)npy_bytes(array)) == 0);
    npy_free(&again);
    free(file.data);
}

static void check_elements(const npy_array *array) {
    int64_t count = npy_bytes(array) / array->type.bytes, last = 0;
    for (int axis = 0; axis < array->rank; axis++) {
        int64_t stride = npy_stride(array, axis);
        last += count > 0 ? (array->shape[axis] - 1) * stride : 0;
    }
    PROPERTY(count == 0 || last == count - 1);
    for (int64_t i = 0; i < count; i++) {
        double real = npy_load(array, i, 0), imaginary = npy_load(array, i, 1);
        PROPERTY(array->type.kind == 'c' || imaginary == 0);
        PROPERTY(array->type.kind != 'u' || real >= 0);
        PROPERTY(array->type.kind != 'b' || real == 0 || real == 1);
    }
}

/* A header that is accepted was parsed to its end, so it is text all the way. */
static void check_header(wf_slice file, size_t data_bytes) {
    size_t preamble_bytes = file.data[6] == 1 ? 10 : 12;
    PROPERTY(preamble_bytes + data_bytes < file.size);
    PROPERTY(!memchr(file.data + preamble_bytes, 0, file.size - preamble_bytes - data_bytes));
}

bool fuzz_input(wf_slice input) {
    npy_array array;
    message error = {""};
    if (!read_bytes(input, &array, &error)) {
        PROPERTY(array.data == NULL && error.text[0] != '\0');
        for (const char *letter = error.text; *letter != '\0'; letter++)
            PROPERTY(isprint((unsigned char)*letter));
        return false;
    }
    check_header(input, (size_t)npy_bytes(&array));
    check_elements(&array);
    check_round_trip(&array);
    npy_free(&array);
    return true;
}

void fuzz_seeds(seed_visitor *visit) {
    static const struct {
        int version;
        const char *type, *order, *shape;
        int data_bytes;
        bool is_valid;
    } files[] = {
        {1, "<f4", "False", "2, 3", 24, true},
        {2, ">c16", "True", "1, 2L,", 32, true},
        {3, "|b1", "False", "", 1, true},
        {1, ">i8", "True", "2,", 16, true},
        {1, "=u2", "False", "0, 4611686018427387903", 0, true},
        {1, "<f2", "False", "1, 1, 1, 1, 1, 1, 1, 1, 3", 6, true},
        {1, "<f8", "False", "137438953472,", 8, false},
        {1, "<f8", "False", "10000000,", 8, false},
        {1, "<f16", "False", "1,", 16, false},
    };
    for (int i = 0; i < COUNT_OF(files); i++) {
        char file[256] = {'\223', 'N', 'U', 'M', 'P', 'Y', (char)files[i].version};
        int start = files[i].version == 1 ? 10 : 12;
        int length =
            sprintf(file + start, "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n",
                    files[i].type, files[i].order, files[i].shape);
        file[8] = (char)length;
        for (int byte = 0; byte < files[i].data_bytes; byte++)
            file[start + length + byte] = (char)(37 * byte + 1);
        visit((wf_slice){file, (size_t)start + (size_t)length + (size_t)files[i].data_bytes},
              files[i].is_valid);
    }
    static const char zero_in_header[] =
        "\223NUMPY\1\0\x37\0{'descr':'f4','fortran_order':False,'shape':(0,)}\0junk\n";
    visit((wf_slice){zero_in_header, sizeof zero_in_header - 1}, false);
}
