/* Runs generated kernels, clusters and chains among them, in the simulator.
 *
 *     test_simulated              some hundred problems, picked so that every trait occurs
 *     test_simulated FIRST LAST   every seed in that range */
#include "api/check.h"
#include "gpu/host_kernel.h"
#include "gpu/planning.h"
#include "gpu/traits.h"
#include "gpu/trial.h"
#include "problem_text.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BEST_SEEDS = 40, DRAFTS_PER_TRAIT = 5, RUNS = 3 };

static int64_t first_seed, last_seed;

/* The seed that is being tried, or 0: a stray access ends a test with no other word. */
static int64_t open_seed;

static int name_open_seed(void **state) {
    (void)state;
    if (open_seed != 0) {
        draft plan = draw_problem(open_seed);
        print_error("at seed %" PRId64 ": %s\n", open_seed, problem_print(&plan.problem).text);
    }
    open_seed = 0;
    return 0;
}

static void check_and_free(const draft *plan, wf_launch_list launches) {
    open_seed = plan->seed;
    for (const wf_launch *launch = launches.launches; launch < launches.launches + launches.count;
         launch++) {
        assert_in_range(launch->threads, 1, plan->limits.threads);
        assert_in_range(launch->cluster, 1, plan->limits.cluster);
        assert_in_range(launch->local_bytes, 0, plan->limits.tile_bytes);
    }
    random_stream random = {.seed = ~(uint64_t)plan->seed};
    const char *fault =
        run_trial(&(trial){.problem = plan->problem, .launches = &launches, .runs = RUNS}, &random);
    for (int i = 0; fault && i < launches.count; i++)
        print_error("%s", launches.launches[i].description);
    wf_launch_list_free(&launches);
    if (fault)
        fail_msg("%s", fault);
    open_seed = 0;
}

static void check_best_plan(int64_t seed) {
    draft plan = draw_problem(seed);
    check_and_free(&plan, plan_launches(&plan.problem, &plan.limits, &host_dialect));
}

static void check_draft(const draft *plan, void *data) {
    (void)data;
    check_and_free(plan, write_draft(plan, &host_dialect));
}

static void best_plans_compute_the_dft(void **state) {
    (void)state;
    for (int64_t seed = 1; seed <= BEST_SEEDS; seed++)
        check_best_plan(seed);
}

static void every_trait_computes_the_dft(void **state) {
    (void)state;
    cover_traits(DRAFTS_PER_TRAIT, check_draft, NULL);
}

/* Blocks of hundreds of threads, and tiles that only a cluster can hold. */
static void full_size_kernels_compute_the_dft(void **state) {
    (void)state;
    const char *const words[] = {"c2c:f64:128x128,batch=1000,inplace",
                                 "r2c:f32:320x320,batch=1000",
                                 "c2r:f32:48x48x48,batch=1000",
                                 "c2c:f32:32768,batch=1000",
                                 "c2c:f32:4093,batch=1000",
                                 "r2c:f16:61,batch=100000"};
    int clustered = 0;
    for (int i = 0; i < COUNT_OF(words); i++) {
        wefft_problem problem = problem_from(words[i]);
        wf_limits limits = h100_limits(&problem, "chain_bytes=0");
        wf_launch_list launches = plan_fewest_launches(&problem, &limits, &host_dialect);
        clustered += launches.launches[0].cluster > 1;
        trial setup = {.problem = problem, .launches = &launches, .runs = 1};
        keep_end_of_batch(&setup);
        const char *fault = run_trial(&setup, &(random_stream){.seed = 1});
        if (fault)
            fail_msg("%s: %s", words[i], fault);
        wf_launch_list_free(&launches);
    }
    assert_true(clustered >= 4);
}

static void given_seeds_compute_the_dft(void **state) {
    (void)state;
    assert_in_range(first_seed, 1, last_seed);
    for (int64_t seed = first_seed; seed <= last_seed; seed++) {
        draft plan = draw_draft(seed);
        check_draft(&plan, NULL);
        draft_free(&plan);
        check_best_plan(seed);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest usual[] = {
        cmocka_unit_test_teardown(best_plans_compute_the_dft, name_open_seed),
        cmocka_unit_test_teardown(every_trait_computes_the_dft, name_open_seed),
        cmocka_unit_test(full_size_kernels_compute_the_dft)};
    const struct CMUnitTest given[] = {
        cmocka_unit_test_teardown(given_seeds_compute_the_dft, name_open_seed)};
    if (argc == 1)
        return cmocka_run_group_tests(usual, NULL, NULL);
    first_seed = strtoll(argv[1], NULL, 10);
    last_seed = strtoll(argv[argc - 1], NULL, 10);
    return cmocka_run_group_tests(given, NULL, NULL);
}
