/* Reads the command line of a stress test. */
#include "api/device.h"
#include "api/sample.h"
#include "stress/sabotage.h"
#include "stress/station.h"
#include "stress/stress.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "usage: stress TEST DEVICE [--large] [--sample=N] [SUBJECT...]\n"
    "  failures  fail each allocation and driver call of planning and execution in turn\n"
    "  caches    the same, while plans go into the caches and come back\n"
    "  targets   the same, while plans are precompiled for cuda:sm_80\n"
    "  devices   the same, while the device is opened and gives memory\n"
    "  flat      make and destroy 10,000 plans\n"
    "  threads   plan and execute on 16 threads at once\n"
    "  rounding  plan while rounding upwards, with exceptions trapped\n"
    "--sample fails at most N of a subject's host allocations. The CPU gets four threads.\n";

static const struct {
    const char *name;
    stress_test *run;
} TESTS[] = {{"failures", fail_while_planning},
             {"caches", fail_while_caching},
             {"targets", fail_while_precompiling},
             {"devices", fail_while_opening},
             {"flat", stay_flat},
             {"threads", agree_on_threads},
             {"rounding", ignore_float_mode}};

static stress_test *find_test(const char *name) {
    for (size_t i = 0; i < sizeof TESTS / sizeof *TESTS; i++)
        if (strcmp(name, TESTS[i].name) == 0)
            return TESTS[i].run;
    return NULL;
}

static wefft_device *open_device(const char *name) {
    wefft_device *device = NULL;
    if (strcmp(name, "cpu") == 0) {
        wefft_cpu_options options = {WEFFT_CPU_OPTIONS_INIT, .threads = 4};
        REQUIRE_OK(wefft_device_open_cpu(&options, &device));
        return device;
    }
    device = open_or_skip(name);
    if (device->gpu && !wf_has_compiler(device->gpu)) {
        printf("skipped: %s\n", device->gpu->compiler.absence);
        exit(EXIT_SKIPPED);
    }
    return device;
}

static bool is_listed(const char *name, char **words, int count) {
    for (int i = 0; i < count; i++)
        if (strcmp(words[i], name) == 0)
            return true;
    return false;
}

/* False if a word is neither an option nor a subject. */
static bool read_words(char **words, int count, campaign *all) {
    bool large = is_listed("--large", words, count);
    int names = count - large;
    for (int i = 0; i < count; i++) {
        if (strncmp(words[i], "--sample=", strlen("--sample=")) == 0) {
            all->most_victims = strtol(strchr(words[i], '=') + 1, NULL, 10);
            names--;
        }
    }
    for (const subject *next = SUBJECTS; next->name; next++)
        if (names ? is_listed(next->name, words, count) : !next->is_optional)
            all->scenes[all->count++] =
                (scene){.subject = next, .device = all->device, .shape = next->shapes[large]};
    return all->most_victims > 0 && (names == 0 || names == all->count);
}

int main(int argc, char **argv) {
    stress_test *test = argc > 2 ? find_test(argv[1]) : NULL;
    setvbuf(stdout, NULL, _IOLBF, 0);
    REQUIRE(setenv("WEFFT_CACHE", "off", 1) == 0);
    campaign all = {.most_victims = LONG_MAX};
    if (test) {
        all.device_name = argv[2];
        all.device = open_device(argv[2]);
    }
    if (!test || !read_words(argv + 3, argc - 3, &all)) {
        fputs(USAGE, stderr);
        return EXIT_FAILURE;
    }
    int failures = test(&all);
    empty_cache(all.device);
    release_compiled_programs();
    wefft_device_close(all.device);
    printf("%s: %s on %s\n", failures ? "FAILED" : "passed", argv[1], argv[2]);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
