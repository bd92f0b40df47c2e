/* Checks what the generated source may and may not depend on. It compiles nothing. */
#include "api/check.h"
#include "gpu/generate.h"
#include "gpu/planning.h"

#include <locale.h>
#include <stdlib.h>

static const char *const PROBLEMS[] = {
    "c2c:f32:1000,batch=5000,scale=0.001", "r2c:f64:60x84x100,inplace", "c2r:f16:1009,batch=300",
    "c2c:f64:256x256,batch=200",           "c2c:f32:1048576,batch=16",  "c2c:bf16:65537"};

static wf_launch_list generate(const char *word, const char *overrides, const wf_dialect *dialect) {
    wefft_problem problem = problem_from(word);
    wf_limits limits = h100_limits(&problem, overrides);
    return plan_launches(&problem, &limits, dialect);
}

static void assert_same_launches(const wf_launch_list *a, const wf_launch_list *b) {
    assert_int_equal(a->count, b->count);
    assert_memory_equal(a->scratch_bytes, b->scratch_bytes, sizeof a->scratch_bytes);
    for (int i = 0; i < a->count; i++) {
        const wf_launch *one = &a->launches[i], *other = &b->launches[i];
        assert_string_equal(one->source, other->source);
        assert_string_equal(one->description, other->description);
        assert_int_equal(one->blocks, other->blocks);
        assert_int_equal(one->table_bytes, other->table_bytes);
        assert_memory_equal(one->tables, other->tables, (size_t)one->table_bytes);
    }
}

/* Other problems are planned in between, and leave other bytes on the stack and the heap. */
static void check_repeatable(const char *second_locale) {
    wf_launch_list first[COUNT_OF(PROBLEMS)];
    for (int i = 0; i < COUNT_OF(PROBLEMS); i++)
        first[i] = generate(PROBLEMS[i], "", &wf_cuda_dialect);
    for (int i = COUNT_OF(PROBLEMS) - 1; i >= 0; i--) {
        wefft_problem problem = problem_from(PROBLEMS[i]);
        wf_limits limits = h100_limits(&problem, "");
        assert_non_null(setlocale(LC_ALL, second_locale));
        wf_launch_list second = plan_launches(&problem, &limits, &wf_cuda_dialect);
        assert_non_null(setlocale(LC_ALL, "C"));
        assert_same_launches(&first[i], &second);
        wf_launch_list_free(&first[i]);
        wf_launch_list_free(&second);
    }
}

static void planning_is_deterministic(void **state) {
    (void)state;
    check_repeatable("C");
}

static void a_decimal_comma_changes_nothing(void **state) {
    (void)state;
    const char *const german = "de_DE.UTF-8";
    if (!setlocale(LC_ALL, german)) {
        print_message("skipped: the locale %s is not installed and could not be built\n", german);
        skip();
    }
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_non_null(setlocale(LC_ALL, "C"));
    check_repeatable(german);
}

/* Without a shape in `chosen`, picks the best and leaves it there. */
static wf_launch_list generate_in_shape(const char *word, int64_t batch, wf_candidate *chosen) {
    wefft_problem problem = problem_from(word);
    problem.shape[0] = batch;
    wf_limits limits = h100_limits(&problem, "chain_bytes=0");
    wf_pass_list passes = plan_passes(&problem, &limits, wf_gpu_pass_cost);
    assert_int_equal(passes.pass_count, 1);
    wf_profile profile;
    wf_profile_pass(passes.passes, &profile);
    if (chosen->shape.threads == 0)
        assert_int_equal(wf_choose_shapes(&profile, &limits, chosen, 1), 1);
    wf_launch_list list = {.count = 1, .launches = calloc(1, sizeof(wf_launch))};
    assert_ok(wf_generate_launch(&passes, 0, 1, chosen, &limits, &wf_cuda_dialect, list.launches));
    wf_pass_list_free(&passes);
    return list;
}

static void batches_share_their_source(void **state) {
    (void)state;
    const char *const words[] = {"c2c:f32:1024,batch=1,scale=0.5", "r2c:f64:32x32,batch=1",
                                 "c2r:f32:60,batch=1", "c2c:f32:257,batch=1"};
    const int64_t batches[] = {20000, 65535, 65536, 65537};
    for (int i = 0; i < COUNT_OF(words); i++) {
        wf_candidate shape = {0};
        wf_launch_list first = generate_in_shape(words[i], 10001, &shape);
        for (int j = 0; j < COUNT_OF(batches); j++) {
            wf_launch_list other = generate_in_shape(words[i], batches[j], &shape);
            assert_string_equal(first.launches->source, other.launches->source);
            assert_int_equal(other.launches->count, batches[j]);
            wf_launch_list_free(&other);
        }
        wf_launch_list_free(&first);
    }
}

static void small_devices_get_small_blocks(void **state) {
    (void)state;
    const char *const small = "threads=64,tile_bytes=32768,cluster=1,chain_bytes=0,early_launch=0";
    for (int i = 0; i < COUNT_OF(PROBLEMS); i++) {
        wf_launch_list list = generate(PROBLEMS[i], small, &wf_opencl_dialect);
        assert_true(list.count > 0);
        for (const wf_launch *launch = list.launches; launch < list.launches + list.count;
             launch++) {
            assert_in_range(launch->threads, 1, 64);
            assert_in_range(launch->local_bytes, 0, 32768);
            assert_int_equal(launch->cluster, 1);
            assert_int_equal(launch->pass_count, 1);
            assert_false(launch->early);
        }
        wf_launch_list_free(&list);
    }
}

static void assert_phases(const char *word, const char *phases, bool present) {
    wf_launch_list list = generate(word, "", &wf_cuda_dialect);
    assert_true(list.count > 0);
    for (int i = 0; i < list.count; i++)
        if ((strstr(list.launches[i].description, phases) != NULL) != present)
            fail_msg("%s has %s", word, list.launches[i].description);
    wf_launch_list_free(&list);
}

static void butterflies_that_spill_load_through_a_copy(void **state) {
    (void)state;
    const char *const words[] = {"c2c:f64:37,batch=100000", "c2c:f64:41,batch=300000",
                                 "c2c:f64:43,batch=390167", "c2c:f64:47,batch=2000000"};
    for (int i = 0; i < COUNT_OF(words); i++)
        assert_phases(words[i], "phases: copy", true);
}

/* Each of these shapes took 1.15 to 2.5 times as long as the best on an H100. */
static void large_butterflies_give_way(void **state) {
    (void)state;
    assert_phases("c2c:f32:61,batch=500000", " 61", false);
    assert_phases("c2c:f64:47x47,batch=7000", " 47 47", false);
    assert_phases("r2c:f32:49,batch=1000000", " 49", false);
    assert_phases("r2c:f32:120x90x56,batch=100", "copy 56", false);
    assert_phases("c2c:f64:116,batch=150000", "29 4; 8 lines", false);
    assert_phases("r2c:f32:53,batch=1000000", "phases: 53", true);
    assert_phases("r2c:f32:30,batch=2000000,inplace", "phases: copy 30", true);
}

/* On an H100 these took 1.06 and 1.17 times as long as with a larger first radix. */
static void long_lines_do_not_start_with_a_small_radix(void **state) {
    (void)state;
    assert_phases("c2c:f32:5488,batch=6000", "phases: 7 ", false);
    assert_phases("c2c:f32:7203,batch=5000", "phases: 7 ", false);
}

static bool stores_once(const char *word, const char *overrides) {
    wf_launch_list list = generate(word, overrides, &wf_cuda_dialect);
    assert_int_equal(list.count, 1);
    bool found = strstr(list.launches->source, "STORE_ONCE(to") != NULL;
    wf_launch_list_free(&list);
    return found;
}

static void only_results_that_outgrow_the_cache_leave_it_first(void **state) {
    (void)state;
    assert_true(stores_once("c2c:f32:4096,batch=1000", ""));
    assert_false(stores_once("c2c:f32:4096,batch=1000,inplace", ""));
    assert_true(stores_once("c2c:f32:4096,batch=2000,inplace", ""));
    assert_false(stores_once("c2c:f32:4096,batch=2000", "prefetch=0"));
    assert_false(stores_once("r2c:f32:28,batch=2000000", ""));
}

static void short_lines_take_one_pass(void **state) {
    (void)state;
    for (int length = 2; length <= 130; length++) {
        for (wefft_kind kind = WEFFT_C2C; kind <= WEFFT_C2R; kind++) {
            wefft_problem problem = {WEFFT_PROBLEM_INIT, .kind = kind, .rank = 2, .batch_axes = 1,
                                     .shape = {1000000, length}};
            wf_limits limits = h100_limits(&problem, "");
            wf_pass_list list = plan_passes(&problem, &limits, wf_gpu_pass_cost);
            if (list.pass_count != 1)
                fail_msg("kind %d, length %d: %d passes", kind, length, list.pass_count);
            wf_pass_list_free(&list);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planning_is_deterministic),
        cmocka_unit_test(a_decimal_comma_changes_nothing),
        cmocka_unit_test(batches_share_their_source),
        cmocka_unit_test(small_devices_get_small_blocks),
        cmocka_unit_test(large_butterflies_give_way),
        cmocka_unit_test(long_lines_do_not_start_with_a_small_radix),
        cmocka_unit_test(only_results_that_outgrow_the_cache_leave_it_first),
        cmocka_unit_test(short_lines_take_one_pass),
        cmocka_unit_test(butterflies_that_spill_load_through_a_copy)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
