/* Threads change nothing but the time: not their number, not who provides them, not a fork. */
#include "cpu/pool.h"
#include "cpu/subject.h"

#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char *const CUBE = "r2c:f32:60x84x100";

/* Runs the tasks last to first on the calling thread, and remembers the most that it was given. */
static void backwards_for(void *most_tasks, int count, void (*task)(void *, int), void *data) {
    if (count > *(int *)most_tasks)
        *(int *)most_tasks = count;
    for (int i = count - 1; i >= 0; i--)
        task(data, i);
}

static char *serial_result(const subject *tested) {
    wefft_plan *plan = subject_plan(tested, (wefft_cpu_options){.threads = 1});
    char *result = subject_result(tested, plan);
    wefft_plan_destroy(plan);
    return result;
}

static void check_options(const subject *tested, wefft_cpu_options options, const char *expected) {
    wefft_plan *plan = subject_plan(tested, options);
    assert_true(subject_gives(tested, plan, expected));
    wefft_plan_destroy(plan);
}

static void bits_do_not_depend_on_who_runs_the_tasks(void **state) {
    (void)state;
    static const char *const words[] = {
        "r2c:f32:60x84x100",      "c2r:f64:45x50x75",
        "c2c:f64:1000,batch=201", "c2c:f32:8,batch=50001",
        "c2c:f64:360000",         "r2c:f64:600000",
        "c2c:f32:400009",         "c2c:f16:500,batch=333,stride=333"};
    for (int i = 0; i < COUNT_OF(words); i++) {
        subject tested = subject_create(words[i]);
        char *expected = serial_result(&tested);
        for (int threads = 2; threads <= 16; threads = 2 * threads - 1)
            check_options(&tested, (wefft_cpu_options){.threads = threads}, expected);
        int most_tasks = 0;
        check_options(&tested,
                      (wefft_cpu_options){
                          .threads = 4, .parallel_for = backwards_for, .user_data = &most_tasks},
                      expected);
        assert_in_range(most_tasks, 2, 4);
        free(expected);
        subject_destroy(&tested);
    }
}

static void small_problems_stay_on_the_calling_thread(void **state) {
    (void)state;
    subject tested = subject_create("c2c:f64:256,batch=8");
    char *expected = serial_result(&tested);
    int most_tasks = 0;
    check_options(
        &tested,
        (wefft_cpu_options){.threads = 8, .parallel_for = backwards_for, .user_data = &most_tasks},
        expected);
    assert_int_equal(most_tasks, 0);
    free(expected);
    subject_destroy(&tested);
}

/* A plan for four threads whose pool has already run. */
typedef struct fixture {
    subject tested;
    wefft_plan *plan;
    char *expected;
} fixture;

static int set_up(void **state) {
    static fixture warm;
    warm.tested = subject_create(CUBE);
    warm.plan = subject_plan(&warm.tested, (wefft_cpu_options){.threads = 4});
    warm.expected = serial_result(&warm.tested);
    *state = &warm;
    return subject_gives(&warm.tested, warm.plan, warm.expected) ? 0 : -1;
}

static int tear_down(void **state) {
    fixture *warm = *state;
    free(warm->expected);
    wefft_plan_destroy(warm->plan);
    subject_destroy(&warm->tested);
    return 0;
}

static void workers_round_as_the_caller_does(void **state) {
    fixture *warm = *state;
    wefft_plan *serial = subject_plan(&warm->tested, (wefft_cpu_options){.threads = 1});
    assert_int_equal(fesetround(FE_UPWARD), 0);
    char *rounded_up = subject_result(&warm->tested, serial);
    bool same = true;
    for (int i = 0; i < 10; i++)
        same = same && subject_gives(&warm->tested, warm->plan, rounded_up);
    fesetround(FE_TONEAREST);
    assert_true(same);
    assert_false(subject_gives(&warm->tested, warm->plan, rounded_up));
    assert_true(subject_gives(&warm->tested, warm->plan, warm->expected));
    free(rounded_up);
    wefft_plan_destroy(serial);
}

/* Returns its argument if every run was right. */
static void *run_repeatedly(void *data) {
    fixture *warm = data;
    for (int i = 0; i < 20; i++)
        if (!subject_gives(&warm->tested, warm->plan, warm->expected))
            return NULL;
    return warm;
}

static void callers_can_share_a_plan_and_the_pool(void **state) {
    pthread_t callers[3];
    for (int i = 0; i < COUNT_OF(callers); i++)
        assert_int_equal(pthread_create(&callers[i], NULL, run_repeatedly, *state), 0);
    for (int i = 0; i < COUNT_OF(callers); i++) {
        void *result;
        assert_int_equal(pthread_join(callers[i], &result), 0);
        assert_non_null(result);
    }
}

static void check_child(const fixture *warm, void (*leave)(int)) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        leave(subject_gives(&warm->tested, warm->plan, warm->expected) ? 0 : 1);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void the_pool_survives_fork(void **state) {
#if defined(__SANITIZE_THREAD__)
    print_message("ThreadSanitizer does not allow new threads after a threaded fork\n");
    skip();
#endif
    /* Exit has to stop the child's own threads, and wait for no others. */
    check_child(*state, exit);

    /* Now another thread keeps the plan and the pool busy meanwhile. */
    pthread_t busy;
    assert_int_equal(pthread_create(&busy, NULL, run_repeatedly, *state), 0);
    for (int i = 0; i < 5; i++)
        check_child(*state, _exit);
    void *result;
    assert_int_equal(pthread_join(busy, &result), 0);
    assert_non_null(result);
}

enum { NOT_STARTED, STARTED, FINISHED };

/* The caller takes task 0, and ends it as soon as a worker is in task 1, which then dawdles. */
static void straggle(void *data, int index) {
    atomic_int *straggler = data;
    while (index == 0 && *straggler == NOT_STARTED)
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    if (index == 0)
        return;
    *straggler = STARTED;
    nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
    *straggler = FINISHED;
}

/* This is the only barrier between two passes. */
static void the_pool_waits_for_its_slowest_task(void **state) {
    (void)state;
    static atomic_int straggler;
    wf_pool_for(NULL, 2, straggle, &straggler);
    assert_int_equal(straggler, FINISHED);
}

static void an_idle_pool_uses_no_time(void **state) {
    (void)state;
    clock_t before = clock();
    nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
    assert_true(clock() - before < CLOCKS_PER_SEC / 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(bits_do_not_depend_on_who_runs_the_tasks),
                                       cmocka_unit_test(small_problems_stay_on_the_calling_thread),
                                       cmocka_unit_test(workers_round_as_the_caller_does),
                                       cmocka_unit_test(callers_can_share_a_plan_and_the_pool),
                                       cmocka_unit_test(the_pool_survives_fork),
                                       cmocka_unit_test(the_pool_waits_for_its_slowest_task),
                                       cmocka_unit_test(an_idle_pool_uses_no_time)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
