/* The command line of the solvers' tests, and their verdict on errors. */
#define _GNU_SOURCE
#include "solvers/harness.h"

#include "verify/accuracy.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* With fewer elements than this, the RMS of the errors is a matter of chance. */
enum { LEAST_SAMPLE = 64, LARGEST_ERROR_FACTOR = 10 };

/* On this, modest problems take clusters or chains. */
#define SMALL_GPU "processors=2,tile_bytes=20000,processor_bytes=65536,"

static const char *const SHRUNKEN_LIMITS[] = {
    "tile_bytes=512,threads=32,max_prime=13,max_radix=8,cluster=1",
    "tile_bytes=4096,threads=64,max_prime=7,max_radix=8,max_real_length=16",
    SMALL_GPU "chain_bytes=0", SMALL_GPU "cluster=1,chain_bytes=131072,cache_bytes=393216"};

/* Errors as fractions of what is allowed. */
static struct {
    long double squares;
    int64_t count;
} pool;
static long double worst_rms;

void trap_exceptions(bool enabled) {
    feclearexcept(FE_ALL_EXCEPT);
    (enabled ? feenableexcept : fedisableexcept)(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
}

wefft_device *open_target_if_present(const char *subject) {
    wefft_device *target = NULL;
    wefft_status status = wefft_device_open_target("cuda:sm_90", &target);
    if (status == WEFFT_ERROR_NO_DEVICE)
        printf("%s: skipped: %s\n", subject, wefft_last_error());
    else
        REQUIRE_OK(status);
    return target;
}

const char *data_file(const char *name, const char *subject) {
    static char path[4096];
    const char *folder = getenv("WEFFT_TEST_DATA");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : DEFAULT_DATA_FOLDER, name);
    if (access(path, R_OK) == 0)
        return path;
    printf("%s: skipped: there is no %s; see WEFFT_TEST_DATA\n", subject, path);
    return NULL;
}

double transform_bound(const strided *array, uint32_t batch_axes) {
    wefft_problem problem = {WEFFT_PROBLEM_INIT, .precision = array->precision, .rank = array->rank,
                             .batch_axes = batch_axes};
    memcpy(problem.shape, array->shape, sizeof problem.shape);
    return accuracy_bound(&problem, 0);
}

static void require_rms(long double squares, int64_t count) {
    long double rms = sqrtl(squares / (long double)count);
    worst_rms = fmaxl(worst_rms, rms);
    if (rms > 1)
        printf("the error is %.3Lg times its bound\n", rms);
    REQUIRE(rms <= 1);
}

void require_close(const wide *actual, const wide *exact, int64_t count, long double allowed) {
    long double squares = 0;
    for (int64_t i = 0; i < count; i++) {
        long double error = hypotl(actual[i].re - exact[i].re, actual[i].im - exact[i].im);
        bool is_close = error <= LARGEST_ERROR_FACTOR * allowed;
        if (!is_close)
            printf("element %lld is %.17Lg%+.17Lgi, and not %.17Lg%+.17Lgi\n", (long long)i,
                   actual[i].re, actual[i].im, exact[i].re, exact[i].im);
        REQUIRE(is_close);
        squares += error * error / (allowed * allowed);
    }
    if (count >= LEAST_SAMPLE) {
        require_rms(squares, count);
    } else {
        pool.squares += squares;
        pool.count += count;
    }
}

static int64_t argument(int argc, char **argv, int index, int64_t absent) {
    if (index >= argc)
        return absent;
    char *end = NULL;
    int64_t value = strtoll(argv[index], &end, 10);
    if (*end != '\0' || value < 0 || argc > 5) {
        fprintf(stderr, "usage: %s DEVICE [CASES [SEED [MOST_POINTS]]]\n", argv[0]);
        exit(EXIT_FAILURE);
    }
    return value;
}

int run_solver_test(int argc, char **argv, void (*fixed_checks)(wefft_device *),
                    void (*random_case)(wefft_device *, random_stream *, int64_t most_points)) {
    int64_t cases = argument(argc, argv, 2, 0);
    int64_t first_seed = argument(argc, argv, 3, 1);
    int64_t most_points = argument(argc, argv, 4, 100000);
    setvbuf(stdout, NULL, _IOLBF, 0); /* a trap must not lose the case's description */
    wefft_device *device = open_or_skip(argc > 1 ? argv[1] : "cpu");
    if (cases == 0)
        fixed_checks(device);
    for (int64_t seed = first_seed; seed < first_seed + cases; seed++) {
        random_stream random = {.seed = (uint64_t)seed};
        const char *limits = SHRUNKEN_LIMITS[random_between(&random, 0, 3)];
        limits = random_one_in(&random, 2) ? limits : "";
        REQUIRE(setenv("WEFFT_LIMITS", limits, 1) == 0);
        printf("seed %lld, limits \"%s\": ", (long long)seed, limits);
        random_case(device, &random, most_points);
    }
    if (pool.count >= LEAST_SAMPLE)
        require_rms(pool.squares, pool.count);
    wefft_device_close(device);
    printf("passed; the worst error was %.2Lf of its bound\n", worst_rms);
    return EXIT_SUCCESS;
}
