/* A problem with random input, for tests that compare runs bit for bit. `wefft verify` is what
 * checks that the bits are right. */
#ifndef WEFFT_TESTS_CPU_SUBJECT_H
#define WEFFT_TESTS_CPU_SUBJECT_H

#include "api/check.h"
#include "layout.h"

typedef struct subject {
    wefft_problem problem;
    array_layout layouts[2];
    size_t bytes[2]; /* of the input and the output; a split array's two parts lie end to end */
    char *input;
} subject;

/* From a PROBLEM word that is not in place. */
subject subject_create(const char *word);
void subject_destroy(subject *tested);

wefft_plan *subject_plan(const subject *tested, wefft_cpu_options options);

/* Runs on arrays whose lowest bytes are `input` and `output`. It asserts nothing, so that other
 * threads and processes can call it. */
bool subject_run_at(const subject *tested, const wefft_plan *plan, char *input, char *output);

/* The output of one run on the subject's input, for the caller to free; NULL on failure. */
char *subject_result(const subject *tested, const wefft_plan *plan);

/* Whether one more run gives `expected`. */
bool subject_gives(const subject *tested, const wefft_plan *plan, const char *expected);

#endif
