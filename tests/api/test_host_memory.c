/* Fails each of the library's allocations in turn, and counts those that stay live. The linker
 * sends its calls through the wrappers below. */
#include "api/check.h"
#include "api/sample.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <wefft/planewave.h>

static atomic_long live, until_failure = -1;

static bool must_fail(void) {
    return until_failure-- == 0;
}

static void *counted(void *memory) {
    live += memory != NULL;
    return memory;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
#define WRAPPER(result, function, ...)                                                             \
    result __real_##function(__VA_ARGS__);                                                         \
    result __wrap_##function(__VA_ARGS__);                                                         \
    result __wrap_##function(__VA_ARGS__)

WRAPPER(void *, malloc, size_t size) {
    return must_fail() ? NULL : counted(__real_malloc(size));
}

WRAPPER(void *, calloc, size_t count, size_t size) {
    return must_fail() ? NULL : counted(__real_calloc(count, size));
}

WRAPPER(void *, aligned_alloc, size_t alignment, size_t size) {
    return must_fail() ? NULL : counted(__real_aligned_alloc(alignment, size));
}

WRAPPER(char *, strdup, const char *text) {
    return must_fail() ? NULL : counted(__real_strdup(text));
}

WRAPPER(void *, realloc, void *memory, size_t size) {
    if (must_fail())
        return NULL;
    live += memory == NULL;
    return __real_realloc(memory, size);
}

WRAPPER(int, posix_memalign, void **memory, size_t alignment, size_t size) {
    int error = must_fail() ? ENOMEM : __real_posix_memalign(memory, alignment, size);
    live += error == 0;
    return error;
}

WRAPPER(void, free, void *memory) {
    live -= memory != NULL;
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier) */

typedef wefft_status opener(const char *name, wefft_device **device);

static wefft_status open_plan_and_close(opener *open, const char *name,
                                        const wefft_problem *problem) {
    wefft_device *device = NULL;
    wefft_plan *plan = NULL;
    wefft_status status = open(name, &device);
    if (status == WEFFT_OK)
        status = wefft_plan_create(device, problem, &plan);
    if (status == WEFFT_OK && wefft_plan_describe(plan, WEFFT_DETAIL_SOURCE, NULL, 0) == 0)
        status = WEFFT_ERROR_OUT_OF_MEMORY;
    wefft_plan_destroy(plan);
    wefft_device_close(device);
    return status;
}

static void fail_each_allocation(opener *open, const char *name, const wefft_problem *problem) {
    for (long victim = 0;; victim++) {
        long live_before = live;
        until_failure = victim;
        wefft_status status = open_plan_and_close(open, name, problem);
        bool reached = atomic_exchange(&until_failure, -1) < 0;
        assert_int_equal(live, live_before);
        if (!reached) {
            assert_ok(status);
            assert_true(victim > 0);
            return;
        }
        if (status != WEFFT_OK)
            assert_fails(status, WEFFT_ERROR_OUT_OF_MEMORY, "out of host memory");
    }
}

static void on_the_cpu(void **state) {
    (void)state;
    wefft_problem problem = {WEFFT_PROBLEM_INIT, .kind = WEFFT_R2C, .rank = 2,
                             .shape = {6, WORKSPACE_LENGTH}};
    setenv("WEFFT_LIMITS", TINY_LIMITS, 1);
    fail_each_allocation(wefft_device_open, "cpu", &problem);
    unsetenv("WEFFT_LIMITS");
}

static void on_a_target(void **state) {
    (void)state;
    wefft_problem problem = {WEFFT_PROBLEM_INIT, .rank = 1, .shape = {6}};
    if (open_plan_and_close(wefft_device_open_target, "cuda:sm_80", &problem) ==
        WEFFT_ERROR_NO_DEVICE) {
        print_message("skipped: %s\n", wefft_last_error());
        skip();
    }
    fail_each_allocation(wefft_device_open_target, "cuda:sm_80", &problem);
}

static wefft_status plan_each_kind(wefft_planewave_basis *basis) {
    wefft_status status = WEFFT_OK;
    for (int kind = WEFFT_GRID_TO_LIST; kind <= WEFFT_APPLY_POTENTIAL && !status; kind++) {
        wefft_planewave_problem problem = {WEFFT_PLANEWAVE_PROBLEM_INIT, .kind = kind,
                                           .real_grid = true};
        wefft_plan *plan = NULL;
        status = wefft_planewave_plan_create(basis, &problem, &plan);
        wefft_plan_destroy(plan);
    }
    return status;
}

/* A basis outlives a failure, and keeps nothing half made. */
static void in_a_basis(void **state) {
    (void)state;
    wefft_planewave_map map = {WEFFT_PLANEWAVE_MAP_INIT, .shape = {4, 4, 4}, .count = 2,
                               .index = (int32_t[]){0, 17}, .mirror = (int32_t[]){0, 51}};
    bool reached = true;
    for (long victim = 0; reached; victim++) {
        long live_before = live;
        wefft_planewave_basis *basis = NULL;
        until_failure = victim;
        wefft_status status = wefft_planewave_basis_create(NULL, &map, &basis);
        if (status == WEFFT_OK)
            status = plan_each_kind(basis);
        reached = atomic_exchange(&until_failure, -1) < 0;
        if (status != WEFFT_OK)
            assert_fails(status, WEFFT_ERROR_OUT_OF_MEMORY, "memory");
        if (basis)
            assert_ok(plan_each_kind(basis));
        wefft_planewave_basis_destroy(basis);
        assert_int_equal(live, live_before);
    }
}

static void ten_thousand_plans_leave_nothing(void **state) {
    (void)state;
    long live_before = live;
    for (int i = 0; i < 10000; i++) {
        wefft_problem problem = {WEFFT_PROBLEM_INIT, .kind = (wefft_kind)(i % 3), .rank = 1,
                                 .shape = {1 + i % 50}};
        wefft_plan *plan = NULL;
        assert_ok(wefft_plan_create(NULL, &problem, &plan));
        wefft_plan_destroy(plan);
    }
    assert_int_equal(live, live_before);
}

static void execution_allocates_nothing(void **state) {
    (void)state;
    sample data = sample_create(WORKSPACE_LENGTH, 3, 0);
    wefft_plan *plan = plan_with_limits(NULL, &data.problem, TINY_LIMITS);
    trial run = trial_create(NULL, &data, 0, 0);
    until_failure = 0;
    wefft_status status = wefft_execute(plan, &run.args);
    assert_int_equal(atomic_exchange(&until_failure, -1), 0);
    assert_ok(status);
    assert_true(trial_is_right(&run));
    trial_destroy(&run);
    wefft_plan_destroy(plan);
    sample_destroy(&data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_the_cpu),
        cmocka_unit_test(on_a_target),
        cmocka_unit_test(in_a_basis),
        cmocka_unit_test(ten_thousand_plans_leave_nothing),
        cmocka_unit_test(execution_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
