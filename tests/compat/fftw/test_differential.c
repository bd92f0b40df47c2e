/* Puts seeded random problems to FFTW and to the drop-in, and compares plans, data and gaps.
 * usage: test_differential [COUNT [FIRST_SEED]] */
#include "scenario.h"

#include <math.h>
#include <stdlib.h>

static void *theirs, *ours;
static unsigned long scenario_count = 3000, first_seed = 1;

typedef enum role { KEPT, EXPENDABLE, RESULT } role;

static void mark(const scenario *test, const side *array, role given, char *roles) {
    int axes = test->rank + test->batch_rank;
    ptrdiff_t elements = 1;
    for (int i = 0; i < axes; i++)
        elements *= array->extents[i];
    for (ptrdiff_t element = 0; element < elements; element++) {
        ptrdiff_t offset = 0, rest = element;
        for (int i = 0; i < axes; rest /= array->extents[i++])
            offset += rest % array->extents[i] * array->strides[i] * element_scalars(test, array);
        roles[array->origin + offset] = (char)given;
        if (array->is_complex)
            roles[(test->split ? array->imaginary : array->origin + 1) + offset] = (char)given;
    }
}

static char *find_roles(const scenario *test) {
    bool destroys = test->transform == C2R || (test->flags & FFTW_DESTROY_INPUT);
    char *roles = calloc((size_t)test->scalars, 1);
    assert_non_null(roles);
    if (test->in_place || (destroys && !(test->flags & FFTW_PRESERVE_INPUT)))
        mark(test, &test->sides[IN], EXPENDABLE, roles);
    mark(test, &test->sides[OUT], RESULT, roles);
    return roles;
}

static real initial_value(ptrdiff_t index) {
    uint64_t bits = (uint64_t)(index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U;
    return (real)(0x1p-64 * (double)bits - 0.5);
}

/* Two copies, for reference_scenario. */
static real *filled_memory(const scenario *test) {
    real *memory = API(theirs, alloc_real)(2 * (size_t)test->scalars);
    assert_non_null(memory);
    for (ptrdiff_t i = 0; i < test->scalars; i++)
        memory[i] = memory[test->scalars + i] = initial_value(i);
    return memory;
}

/* The memory after the transform, or NULL if there is no plan. */
static real *outcome(void *library, const scenario *test) {
    real *planned = filled_memory(test);
    FFTW(plan) plan = plan_scenario(library, test, planned);
    real *used = NULL;
    if (plan) {
        used = test->new_arrays ? filled_memory(test) : planned;
        execute_scenario(library, test, plan, used);
    }
    if (test->fortran)
        FORTRAN(library, "destroy_plan", &plan);
    else
        API(library, destroy_plan)(plan);
    if (used != planned)
        API(theirs, free)(planned);
    return used;
}

/* Each library is allowed 3 u sqrt(log2 N). A few values can cancel by chance, so the error is
 * measured against no less than the size that N values within +-0.5 can be expected to sum to. */
static double allowed_error(const scenario *test, double squared_norm, double results) {
    double points = 1;
    for (int i = 0; i < test->rank; i++)
        points *= test->lengths[i];
    double norm = sqrt(fmax(squared_norm, results * points / 12));
    return 2 * 3 * ROUNDOFF * sqrt(fmax(1, log2(points))) * norm;
}

static void compare(unsigned long seed, const scenario *test, const real *expected,
                    const real *got) {
    char *roles = find_roles(test);
    double squared_error = 0, squared_norm = 0, results = 0;
    for (ptrdiff_t i = 0; i < test->scalars; i++) {
        if (roles[i] == KEPT && got[i] != initial_value(i))
            fail_msg("seed %lu: scalar %td should have been left alone", seed, i);
        if (roles[i] == RESULT) {
            squared_error += pow(got[i] - expected[i], 2);
            squared_norm += pow(expected[i], 2);
            results++;
        }
    }
    free(roles);
    double allowed = allowed_error(test, squared_norm, results);
    if (!(sqrt(squared_error) <= allowed))
        fail_msg("seed %lu: the error is %g, over %g", seed, sqrt(squared_error), allowed);
}

static void agrees_with_fftw(void **state) {
    (void)state;
    unsigned long compared = 0, refused = 0;
    for (unsigned long seed = first_seed; seed < first_seed + scenario_count; seed++) {
        scenario test = random_scenario(seed);
        scenario reference = reference_scenario(test);
        real *expected = outcome(theirs, &reference);
        real *got = outcome(ours, &test);
        if (expected && !got)
            fail_msg("seed %lu: only FFTW has a plan", seed);
        if (got && !expected)
            fail_msg("seed %lu: only the drop-in has a plan", seed);
        if (expected && got)
            compare(seed, &test, expected, got);
        compared += expected != NULL;
        refused += got == NULL;
        API(theirs, free)(expected);
        API(theirs, free)(got);
    }
    print_message("%lu compared, %lu refused by both\n", compared, refused);
    assert_true(compared >= scenario_count * 3 / 4);
    assert_true(refused >= scenario_count / 100);
}

static void the_libraries_are_distinct(void **state) {
    (void)state;
    assert_true(API(theirs, execute) != API(ours, execute));
}

int main(int argc, char **argv) {
    if (argc > 1)
        scenario_count = strtoul(argv[1], NULL, 10);
    if (argc > 2)
        first_seed = strtoul(argv[2], NULL, 10);
    theirs = open_library(REAL_LIBRARY);
    ours = open_library(DROP_IN_FOLDER "/" LIBRARY ".so.3");
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_libraries_are_distinct),
                                       cmocka_unit_test(agrees_with_fftw)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
