/* Plants faults in right kernels, to show that the simulator can tell. */
#include "api/check.h"
#include "gpu/host_kernel.h"
#include "gpu/traits.h"
#include "gpu/trial.h"

enum { RUNS = 30 };

/* A plan of one launch, with enough busy threads in a block to race. */
static draft find_draft(trait needed) {
    for (int64_t seed = 1;; seed++) {
        assert_in_range(seed, 1, MOST_DRAFTS);
        draft plan = draw_draft(seed);
        const wf_schedule *kernel = plan.launches[0].chain.passes;
        if (plan.launch_count == 1 && traits_of(&plan).has[needed] && kernel->threads >= 8 &&
            kernel->phases[0].items >= 8)
            return plan;
        draft_free(&plan);
    }
}

/* Puts `replacement`, padded with spaces, in the place of each `text` in the kernel's body. */
static void replace(char *source, const char *text, const char *replacement) {
    char *place = strstr(strstr(source, "real scale)"), text);
    assert_non_null(place);
    for (; place; place = strstr(place + strlen(text), text)) {
        memset(place, ' ', strlen(text));
        for (size_t i = 0; replacement[i]; i++)
            place[i] = replacement[i];
    }
}

static void check_caught(trait needed, const char *text, const char *replacement,
                         const char *verdict) {
    draft plan = find_draft(needed);
    wf_launch_list launches = write_draft(&plan, &host_dialect);
    trial setup = {.problem = plan.problem, .launches = &launches, .runs = RUNS};
    random_stream random = {.seed = 1};
    assert_null(run_trial(&setup, &random));

    replace(launches.launches[0].source, text, replacement);
    const char *fault = run_trial(&setup, &random);
    assert_non_null(fault);
    if (!strstr(fault, verdict))
        fail_msg("expected \"%s\", but got \"%s\"", verdict, fault);
    wf_launch_list_free(&launches);
    draft_free(&plan);
}

static void a_missing_barrier(void **state) {
    (void)state;
    check_caught(STAGED_LOAD, " BARRIER();", "", "wrong");
}

static void a_barrier_that_spans_only_one_block(void **state) {
    (void)state;
    check_caught(CLUSTER_IN_FIRST_PHASE, "CLUSTER_BARRIER();", "BARRIER();", "");
}

static void a_store_to_a_block_that_has_not_started(void **state) {
    (void)state;
    check_caught(CLUSTER_IN_FIRST_PHASE, "CLUSTER_MEETING();", "", "not running");
}

static void a_load_from_a_block_that_has_ended(void **state) {
    (void)state;
    check_caught(CLUSTER_IN_LAST_PHASE, "CLUSTER_MEETING();", "", "not running");
}

static void a_barrier_that_one_thread_skips(void **state) {
    (void)state;
    check_caught(CHAIN_OF_2, "if (THREAD == 0) await_count(", "if (THREAD == 0) return; (",
                 "deadlock");
}

static void a_missing_wait(void **state) {
    (void)state;
    check_caught(CHAIN_OF_2, "if (THREAD == 0) await_count", "if (0) await_count", "wrong");
}

static void a_missing_count(void **state) {
    (void)state;
    check_caught(CHAIN_OF_2, "if (THREAD == 0) count_done", "if (0) count_done", "deadlock");
}

static void a_count_before_the_stores_have_ended(void **state) {
    (void)state;
    check_caught(CHAIN_OF_2, "BARRIER();\n        if (THREAD == 0) count_done",
                 "if (THREAD == 0) count_done", "wrong");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_missing_barrier),
                                       cmocka_unit_test(a_barrier_that_spans_only_one_block),
                                       cmocka_unit_test(a_store_to_a_block_that_has_not_started),
                                       cmocka_unit_test(a_load_from_a_block_that_has_ended),
                                       cmocka_unit_test(a_barrier_that_one_thread_skips),
                                       cmocka_unit_test(a_missing_wait),
                                       cmocka_unit_test(a_missing_count),
                                       cmocka_unit_test(a_count_before_the_stores_have_ended)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
