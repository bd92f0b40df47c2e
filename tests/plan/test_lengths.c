/* Checks that every length gets a route, and kernels that fit, on large, small and tiny GPUs. */
#include "api/check.h"
#include "gpu/planning.h"
#include "gpu/schedule.h"
#include "problem_text.h"

static const char *const DEVICES[] = {
    "", "tile_bytes=32768,threads=256,cluster=1,chain_bytes=0,early_launch=0",
    "tile_bytes=256,threads=8,cluster=1,max_prime=5,max_radix=4,max_real_length=0"};

enum { LONGEST = 5000 };

/* Whether the pass can be scheduled in the shapes that the model likes best. This stops short of
 * the source and the tables, which take most of the time, and for a huge prime, gigabytes. */
static bool has_kernel(const wf_pass *pass, const wf_limits *limits) {
    static wf_schedule kernel;
    wf_profile profile;
    wf_profile_pass(pass, &profile);
    wf_candidate shapes[8];
    int count = wf_choose_shapes(&profile, limits, shapes, COUNT_OF(shapes));
    for (int i = 0; i < count; i++)
        if (wf_schedule_kernel(pass, &shapes[i], limits, &kernel))
            return kernel.threads <= limits->threads && kernel.cluster <= limits->cluster;
    return false;
}

static void check_planned(const wefft_problem *problem, const char *device) {
    wf_limits limits = h100_limits(problem, device);
    wf_pass_list list = plan_passes(problem, &limits, wf_gpu_pass_cost);
    assert_true(list.pass_count > 0);
    for (int i = 0; i < list.pass_count; i++)
        if (!has_kernel(&list.passes[i], &limits))
            fail_msg("%s under \"%s\": pass %d has no kernel", problem_print(problem).text, device,
                     i + 1);
    wf_pass_list_free(&list);
}

/* A batch whose kind and precision follow from `number`. */
static wefft_problem batch_of(int64_t length, int64_t batch, int64_t number) {
    return (wefft_problem){WEFFT_PROBLEM_INIT,
                           .kind = (wefft_kind)(number % 3),
                           .precision = number / 3 % 2 ? WEFFT_F64 : WEFFT_F32,
                           .rank = 2,
                           .batch_axes = 1,
                           .shape = {batch, length}};
}

/* Each length meets each device in another kind. */
static void every_short_length(void **state) {
    (void)state;
    for (int64_t length = 1; length <= LONGEST; length++) {
        for (int device = 0; device < COUNT_OF(DEVICES); device++) {
            wefft_problem problem = batch_of(length, 1000, length / 2 + device);
            check_planned(&problem, DEVICES[device]);
        }
    }
}

static void huge_lengths(void **state) {
    (void)state;
    const int64_t lengths[] = {
        40353607,   /* 7^9 */
        47045881,   /* 19^6 */
        20151121,   /* 67^4 */
        2147483647, /* 2^31 - 1, a prime */
        2147483648, 2147483649, 4294967295, 4294967296, 4294967297, INT64_C(1) << 40,
    };
    for (int i = 0; i < COUNT_OF(lengths); i++) {
        for (int device = 0; device < COUNT_OF(DEVICES); device++) {
            wefft_problem problem = batch_of(lengths[i], 1, i + device);
            check_planned(&problem, DEVICES[device]);
        }
    }
}

/* A tile may hold several convolutions, each padded in its turn. */
static void several_prime_axes(void **state) {
    (void)state;
    const int64_t primes[] = {7, 53, 67, 71, 101, 127, 151, 257};
    for (int i = 0; i < COUNT_OF(primes) * COUNT_OF(primes); i++) {
        for (int number = 0; number < 6 * COUNT_OF(DEVICES); number++) {
            wefft_problem problem = batch_of(primes[i / COUNT_OF(primes)], 1, number);
            problem.shape[problem.rank++] = primes[i % COUNT_OF(primes)];
            check_planned(&problem, DEVICES[number / 6]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_short_length),
                                       cmocka_unit_test(huge_lengths),
                                       cmocka_unit_test(several_prime_axes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
