/* Simulates kernels whose indices outgrow 32 bits. Only the pages that hold elements are mapped,
 * and signed overflow traps, so no wrapped index goes unseen. */
#include "api/check.h"
#include "gpu/host_kernel.h"
#include "gpu/planning.h"
#include "gpu/trial.h"

#include <inttypes.h>
#include <stdio.h>

/* Enough for both alignments of each buffer to come up. */
enum { RUNS = 8 };

static void check_trial(const char *word, const trial *setup) {
    random_stream random = {.seed = 1};
    const char *fault = run_trial(setup, &random);
    if (fault)
        fail_msg("%s: %s", word, fault);
}

static void check_sparse(const char *word, const char *overrides) {
    print_message("%s\n", word);
    wefft_problem problem = problem_from(word);
    wf_limits limits = h100_limits(&problem, overrides);
    wf_launch_list launches = plan_launches(&problem, &limits, &host_dialect);
    check_trial(word, &(trial){.problem = problem, .launches = &launches, .runs = RUNS});
    wf_launch_list_free(&launches);
}

static void a_chain_over_distant_items(void **state) {
    (void)state;
    const char *word = "c2c:f32:16x16,batch=9,istrides=-4294967297/16/1,ostrides=4294967299/16/1";
    wefft_problem problem = problem_from(word);
    wf_limits limits =
        h100_limits(&problem, "tile_bytes=256,cluster=1,chain_bytes=4096,processors=1");
    wf_launch_list launches = plan_fewest_launches(&problem, &limits, &host_dialect);
    assert_int_equal(launches.launches[0].pass_count, 2);
    check_trial(word, &(trial){.problem = problem, .launches = &launches, .runs = RUNS});
    wf_launch_list_free(&launches);
}

static void strides_beyond_32_bits(void **state) {
    (void)state;
    check_sparse("c2c:f32:6,batch=3,istrides=4294967297/1,ostrides=1/4294967299", "");
    check_sparse("c2c:f64:5x4,istrides=-4294967301/3,ostrides=-4294967301/3,inplace", "");
    check_sparse("c2c:f16:6x4,istrides=1/8589934593,ostrides=4294967296/1,split", "");
    check_sparse("r2c:f32:12,batch=2,istrides=1/4294967297,ostrides=1/-4294967297", "");
}

/* Folds, windows and several passes, with the array's reach on either side of each power of two
 * at which an index, or twice an index, stops fitting. */
static void reaches_around_the_limits_of_int(void **state) {
    (void)state;
    static const struct {
        const char *problem;
        int64_t in_steps, out_steps;
    } cases[] = {{"c2c:f32:48", 47, 47},
                 {"r2c:f32:30", 29, 15},
                 {"c2r:f32:30", 15, 29},
                 {"c2c:f32:7", 6, 6}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        for (int bits = 29; bits <= 32; bits++) {
            int64_t reach = (INT64_C(1) << bits) + (bits == 29 ? -100 : 100);
            char word[128];
            snprintf(word, sizeof word, "%s,istrides=%" PRId64 ",ostrides=%" PRId64,
                     cases[i].problem, reach / cases[i].in_steps, reach / cases[i].out_steps);
            check_sparse(word, "tile_bytes=256,cluster=1,max_prime=5,max_real_length=0");
        }
    }
}

/* One thread holds the whole transform, so its offsets are all constants. */
static void constant_offsets_beyond_30_bits(void **state) {
    (void)state;
    check_sparse("c2c:f32:2,istrides=1500000000,ostrides=-1500000000", "");
    check_sparse("r2c:f64:3,istrides=1,ostrides=1073741824", "");
}

static void check_end_of_batch(const char *item, int64_t batch) {
    char word[128];
    snprintf(word, sizeof word, "%s,batch=%" PRId64, item, batch);
    print_message("%s\n", word);
    wefft_problem problem = problem_from(word);
    wf_limits limits = h100_limits(&problem, "");
    wf_launch_list launches = plan_fewest_launches(&problem, &limits, &host_dialect);
    trial setup = {.problem = problem, .launches = &launches, .runs = RUNS};
    keep_end_of_batch(&setup);
    check_trial(word, &setup);
    wf_launch_list_free(&launches);
}

static void the_ends_of_huge_batches(void **state) {
    (void)state;
    for (int64_t more = -1; more <= 1; more++) {
        check_end_of_batch("c2c:f32:16", 65536 + more);
        check_end_of_batch("c2c:f32:2", (INT64_C(1) << 30) + more);
        check_end_of_batch("c2c:f32:2", (INT64_C(1) << 31) + more);
        check_end_of_batch("r2c:f32:3", (INT64_C(1) << 32) + more);
    }
    check_end_of_batch("c2c:f32:4", (INT64_C(1) << 27) - 2);
    check_end_of_batch("r2c:f64:1152", 178958);
    check_end_of_batch("c2r:f32:1152", 3728271);
    check_end_of_batch("c2c:f32:256x256", 65537);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_chain_over_distant_items),
                                       cmocka_unit_test(strides_beyond_32_bits),
                                       cmocka_unit_test(reaches_around_the_limits_of_int),
                                       cmocka_unit_test(constant_offsets_beyond_30_bits),
                                       cmocka_unit_test(the_ends_of_huge_batches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
