/* Checks a list of problems on several threads, and prints the failures and a summary. */
#ifndef WEFFT_CLI_VERIFY_CAMPAIGN_H
#define WEFFT_CLI_VERIFY_CAMPAIGN_H

#include "check.h"

typedef struct campaign_options {
    check_options check;
    int jobs;
    bool verbose; /* also prints each problem as it starts and when it passes */
} campaign_options;

/* Returns the number that failed. */
int64_t campaign_run(wefft_device *device, const wefft_problem *problems, int64_t count,
                     const campaign_options *options);

#endif
