/* The drop-in takes wisdom and gives it back, so that the real FFTW finds its own again. */
#include "library.h"

#include <stdlib.h>
#include <string.h>

static void *ours, *theirs;

static void write_from_fortran(const char *character, FILE *file) {
    fputc(*character, file);
}

static void read_from_fortran(int *character, FILE *file) {
    *character = getc(file);
}

static void wisdom_survives_a_round_trip(void **state) {
    (void)state;
    char *text = API(ours, export_wisdom_to_string)();
    assert_true(API(ours, import_wisdom_from_string)(text));
    free(text);

    FILE *file = tmpfile();
    API(ours, export_wisdom_to_file)(file);
    ((void (*)(void (*)(const char *, FILE *), FILE *))find_function(
        ours, FORTRAN_PREFIX "export_wisdom_"))(write_from_fortran, file);
    rewind(file);
    assert_true(API(ours, import_wisdom_from_file)(file));
    int imported = 0;
    ((void (*)(int *, void (*)(int *, FILE *), FILE *))find_function(
        ours, FORTRAN_PREFIX "import_wisdom__"))(&imported, read_from_fortran, file);
    assert_true(imported);
    assert_false(API(ours, import_wisdom_from_file)(file));
    fclose(file);

    const char *path = LIBRARY ".wisdom";
    assert_true(API(ours, export_wisdom_to_filename)(path));
    assert_true(API(ours, import_wisdom_from_filename)(path));
    assert_int_equal(remove(path), 0);
    assert_false(API(ours, import_wisdom_from_filename)(path));
}

static void only_well_formed_wisdom_is_accepted(void **state) {
    (void)state;
    assert_true(
        API(ours, import_wisdom_from_string)(" (fftw-3.3.10 " PREFIX "wisdom\n(a 1) (b 2))"));
    assert_false(API(ours, import_wisdom_from_string)("(fftw-3.3.10 " PREFIX "wisdom (a 1)"));
    assert_false(API(ours, import_wisdom_from_string)("(fftw-3.3.10 fftwl_wisdom)"));
    assert_false(API(ours, import_wisdom_from_string)("nonsense"));
    assert_false(API(ours, import_wisdom_from_string)(""));
}

static bool can_plan(void *library, int length, unsigned flags) {
    static FFTW(complex) data[8];
    FFTW(plan) plan = API(library, plan_dft_1d)(length, data, data, FFTW_FORWARD, flags);
    API(library, destroy_plan)(plan);
    return plan != NULL;
}

static char *real_wisdom_of(int length) {
    API(theirs, forget_wisdom)();
    assert_true(can_plan(theirs, length, FFTW_MEASURE));
    return API(theirs, export_wisdom_to_string)();
}

static void imports_are_merged_and_given_back(void **state) {
    (void)state;
    char *first = real_wisdom_of(4), *second = real_wisdom_of(6);
    assert_true(API(ours, import_wisdom_from_string)(first));
    char *alone = API(ours, export_wisdom_to_string)();
    assert_string_equal(alone, first);
    assert_true(API(ours, import_wisdom_from_string)(second));
    char *both = API(ours, export_wisdom_to_string)();
    assert_true(API(ours, import_wisdom_from_string)(both));
    assert_true(API(ours, import_wisdom_from_string)("(wefft " PREFIX "wisdom)"));
    API(ours, forget_wisdom)();
    char *again = API(ours, export_wisdom_to_string)();
    assert_string_equal(again, both);

    API(theirs, forget_wisdom)();
    assert_true(API(theirs, import_wisdom_from_string)(both));
    assert_true(can_plan(theirs, 4, FFTW_WISDOM_ONLY) && can_plan(theirs, 6, FFTW_WISDOM_ONLY));
    assert_false(can_plan(theirs, 8, FFTW_WISDOM_ONLY));
    char *const texts[] = {first, second, alone, both, again};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        free(texts[i]);
}

static void a_file_that_was_never_imported_is_kept(void **state) {
    (void)state;
    const char *path = LIBRARY ".kept.wisdom";
    free(real_wisdom_of(5));
    assert_true(API(theirs, export_wisdom_to_filename)(path));
    assert_true(API(ours, export_wisdom_to_filename)(path));
    API(theirs, forget_wisdom)();
    assert_true(API(theirs, import_wisdom_from_filename)(path));
    assert_true(can_plan(theirs, 5, FFTW_WISDOM_ONLY));
    assert_int_equal(remove(path), 0);
}

static void wisdom_only_plans_follow_an_import(void **state) {
    (void)state;
    char *text = real_wisdom_of(4);
    void *const libraries[] = {theirs, ours};
    for (int i = 0; i < 2; i++) {
        API(libraries[i], forget_wisdom)();
        assert_false(can_plan(libraries[i], 4, FFTW_WISDOM_ONLY));
        assert_true(API(libraries[i], import_wisdom_from_string)(text));
        assert_true(can_plan(libraries[i], 4, FFTW_WISDOM_ONLY));
    }
    free(text);
}

int main(void) {
    theirs = open_library(REAL_LIBRARY);
    ours = open_library(DROP_IN_FOLDER "/" LIBRARY ".so.3");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wisdom_survives_a_round_trip),
        cmocka_unit_test(only_well_formed_wisdom_is_accepted),
        cmocka_unit_test(imports_are_merged_and_given_back),
        cmocka_unit_test(a_file_that_was_never_imported_is_kept),
        cmocka_unit_test(wisdom_only_plans_follow_an_import),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
