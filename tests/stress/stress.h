/* The stress tests. Each prints what it did, and returns the number of its failures. */
#ifndef WEFFT_TESTS_STRESS_STRESS_H
#define WEFFT_TESTS_STRESS_STRESS_H

#include "stress/subject.h"

enum { MOST_SUBJECTS = 32 };

typedef struct campaign {
    const char *device_name;
    wefft_device *device;
    scene scenes[MOST_SUBJECTS]; /* with no bases yet */
    int count;
    long most_victims; /* of more host allocations than this, an even sample is failed */
} campaign;

typedef int stress_test(campaign *all);

stress_test fail_while_planning, fail_while_caching, fail_while_precompiling, fail_while_opening;
stress_test stay_flat, agree_on_threads, ignore_float_mode;

#endif
