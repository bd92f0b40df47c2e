/* Plans one problem, runs it several times, and holds the results against the reference. */
#ifndef WEFFT_CLI_VERIFY_CHECK_H
#define WEFFT_CLI_VERIFY_CHECK_H

#include "accuracy.h"
#include "message.h"

typedef struct check_options {
    uint64_t seed;
    bool quick; /* one run, unless the problem is too tiny for that to measure an error */
    /* wefft_execute; the tests of the checker put faulty ones here. */
    wefft_status (*execute)(const wefft_plan *plan, const wefft_args *args);
} check_options;

typedef struct check_result {
    bool passed;
    bool out_of_memory; /* it may pass with the device to itself */
    error_ratios ratios;
    message cause;
} check_result;

/* The data and the offsets depend only on the problem and the seed. */
check_result check_problem(wefft_device *device, const wefft_problem *problem,
                           const check_options *options);

#endif
