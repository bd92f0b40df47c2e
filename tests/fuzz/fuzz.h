/* What a fuzzing harness gives to its two drivers, libfuzzer.c and replay.c, and what it may use.
 */
#ifndef WEFFT_TESTS_FUZZ_FUZZ_H
#define WEFFT_TESTS_FUZZ_FUZZ_H

#include "base/bytes.h"

/* Gives any bytes to the parser, checks its properties, and returns whether it accepted them. */
bool fuzz_input(wf_slice input);

/* Lists the inputs that fuzzing starts from, and those that it has found, with their verdicts. */
typedef void seed_visitor(wf_slice seed, bool is_valid);
void fuzz_seeds(seed_visitor *visit);

/* ---- support.c ---- */

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* It aborts, so that libFuzzer saves the input. */
#define PROPERTY(condition)                                                                        \
    ((condition) ? (void)0 : property_failed(#condition, __FILE__, __LINE__))
_Noreturn void property_failed(const char *condition, const char *file, int line);

/* The most bytes asked for in one allocation since the last call. */
size_t take_largest_allocation(void);

/* A string with no byte to spare, for the sanitizer. The caller frees it. */
char *copy_of(wf_slice bytes);

#endif
