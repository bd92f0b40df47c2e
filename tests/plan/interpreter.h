/* A slow long-double interpreter of passes: the executable form of pass.h. It tells a planner's
 * faults from an engine's. */
#ifndef TESTS_PLAN_INTERPRETER_H
#define TESTS_PLAN_INTERPRETER_H

#include "plan/pass.h"

#include <complex.h>

/* An array of scalars with room on both sides of its origin. Every access is checked. */
typedef struct memory {
    long double *scalars;
    int64_t count, origin;
} memory;

typedef struct memories {
    memory data[WF_MAX_SLOTS], imag[WF_SLOT_COUNT];
    /* Ops run in double precision, on arrays of their own. */
    void *arrays[WF_MAX_SLOTS];
    const double *parameters;
    long double *sums;
} memories;

long double complex load_element(const memories *slots, wf_slot slot, wf_format format,
                                 int64_t offset);
void store_element(const memories *slots, wf_slot slot, wf_format format, int64_t offset,
                   long double complex element);

/* exp(2 pi i exponent/order), with none of the library's code. */
long double complex unit_root(int64_t exponent, int64_t order);

/* A table from its definition. The caller frees it. */
long double complex *define_table(const wf_table *table);

/* Runs the tiles one at a time, forwards or backwards, so that a tile that overwrites another's
 * input spoils the result. */
void interpret_pass(const wf_pass_list *list, const wf_pass *pass, const memories *slots,
                    bool backwards);

/* Splits each DFT axis into radices, as an engine might. `choose` gives a number below its
 * argument. */
void split_at_random(wf_pass *pass, int64_t (*choose)(int64_t));

/* Its scalars are NaN. The caller frees them with test_free. */
memory poisoned_memory(int64_t count, int64_t origin);

#endif
