/* The .npy header grammar, and streams that end or go wrong at any byte. */
#include "testing.h"
#include "transform/npy_header.h"

#include <stdlib.h>

static void headers_may_vary_in_spelling(void **state) {
    (void)state;
    const char *const spellings[] = {
        "{'descr': '=c8', 'fortran_order': True, 'shape': (3, 40), }   \n",
        "{\"shape\":(3,40,),\"fortran_order\":True,\"descr\":\"c8\"}",
        " { 'fortran_order' : True , 'descr' : '=c8' , 'shape' : ( 3L , 40L ) }",
    };
    for (size_t i = 0; i < COUNT(spellings); i++) {
        npy_array array = {.data = NULL};
        bool swapped = true;
        message error;
        assert_true(npy_header_parse(spellings[i], &array, &swapped, &error));
        assert_false(swapped);
        assert_true(array.fortran_order);
        assert_int_equal(array.type.kind, 'c');
        assert_int_equal(array.rank, 2);
        assert_int_equal(npy_stride(&array, 1), 3);
        assert_int_equal(npy_bytes(&array), 3 * 40 * 8);
    }
}

static void bad_headers_name_the_cause(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"", "not a dict"},
        {"{", "expected a key"},
        {"{'descr", "expected a key"},
        {"{}", "no 'descr'"},
        {"{'descr': '<f4', 'shape': ()}", "no 'fortran_order'"},
        {"{'descr': '<f4' 'shape': ()}", "expected a comma"},
        {"{'descr': 4}", "not a string"},
        {"{'descr': ''}", "not a known number type"},
        {"{'descr': '<f16'}", "long double"},
        {"{'descr': '|O'}", "objects"},
        {"{'descr': [('a', '<f4')]}", "structured"},
        {"{'fortran_order': 1}", "neither True nor False"},
        {"{'shape': 3}", "not a tuple"},
        {"{'shape': (3 4)}", "tuple of integers"},
        {"{'shape': (3.0,)}", "tuple of integers"},
        {"{'shape': (-3,)}", "negative"},
        {"{'shape': (99999999999999999999,)}", "overflows"},
        {"{'colour': 3}", "unknown key 'colour'"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': ()} x", "text follows"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        npy_array array = {.data = NULL};
        bool swapped = false;
        message error;
        assert_false(npy_header_parse(cases[i][0], &array, &swapped, &error));
        assert_mentions(error.text, cases[i][1]);
    }
}

static int16_t sample_values[] = {1, -2, 3, INT16_MIN, 5, INT16_MAX};

/* The caller frees the result. */
static char *sample_file(size_t *bytes) {
    char *file = NULL;
    FILE *stream = open_memstream(&file, bytes);
    assert_true(npy_write(
        stream, &(npy_array){.type = {'i', 2}, .rank = 2, .shape = {2, 3}, .data = sample_values}));
    assert_int_equal(fclose(stream), 0);
    return file;
}

static bool read_bytes(char *file, size_t bytes, npy_array *array, message *error) {
    FILE *stream = fmemopen(file, bytes, "rb");
    assert_non_null(stream);
    bool ok = npy_read(stream, array, error);
    fclose(stream);
    return ok;
}

static void what_is_written_reads_back(void **state) {
    (void)state;
    size_t bytes = 0;
    char *file = sample_file(&bytes);
    assert_int_equal((bytes - sizeof sample_values) % 64, 0);
    npy_array array;
    message error;
    assert_true(read_bytes(file, bytes, &array, &error));
    for (size_t i = 0; i < COUNT(sample_values); i++)
        assert_true(npy_load(&array, (int64_t)i, 0) == sample_values[i]);
    npy_free(&array);
    free(file);
}

static void every_prefix_is_truncated(void **state) {
    (void)state;
    size_t bytes = 0;
    char *file = sample_file(&bytes);
    for (size_t kept = 1; kept < bytes; kept++) {
        npy_array array;
        message error;
        assert_false(read_bytes(file, kept, &array, &error));
        assert_mentions(error.text, "truncated");
        assert_null(array.data);
    }
    free(file);
}

/* Whatever is accepted must still describe exactly the data that is there. */
static void any_changed_byte_is_survived(void **state) {
    (void)state;
    size_t bytes = 0;
    char *file = sample_file(&bytes);
    for (size_t at = 0; at < bytes; at++) {
        char original = file[at];
        for (int byte = 0; byte < 256; byte++) {
            file[at] = (char)byte;
            npy_array array;
            message error = {""};
            if (read_bytes(file, bytes, &array, &error))
                assert_int_equal(npy_bytes(&array), sizeof sample_values);
            else
                assert_string_not_equal(error.text, "");
            npy_free(&array);
        }
        file[at] = original;
    }
    free(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headers_may_vary_in_spelling),
        cmocka_unit_test(bad_headers_name_the_cause),
        cmocka_unit_test(what_is_written_reads_back),
        cmocka_unit_test(every_prefix_is_truncated),
        cmocka_unit_test(any_changed_byte_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
