/* One timed kernel, as wefft_sample writes it and wefft_fit reads it. The file is raw memory: it
 * is for the build that wrote it, and for later ones only while these structs stay as they are. */
#ifndef WEFFT_BENCH_TUNE_RECORD_H
#define WEFFT_BENCH_TUNE_RECORD_H

#include "gpu/shape.h"

#include <stdio.h>
#include <string.h>

typedef struct record {
    char problem[96];
    wf_limits limits;
    wf_shape shape;
    int passes_left; /* that follow in the same launch, each in a record of its own */
    double seconds;
    wf_pass pass; /* last, so that its unused steps can be left out */
} record;

static inline size_t used_bytes(const wf_pass *pass) {
    return offsetof(wf_pass, steps) + (size_t)pass->step_count * sizeof(wf_step);
}

/* Padding may differ, which at worst has a pass timed twice. */
static inline bool same_pass(const wf_pass *a, const wf_pass *b) {
    return a->step_count == b->step_count &&
           memcmp((const char *)a, (const char *)b, used_bytes(a)) == 0;
}

static inline bool write_record(FILE *file, const record *sample) {
    return fwrite(sample, offsetof(record, pass) + used_bytes(&sample->pass), 1, file) == 1;
}

static inline bool read_record(FILE *file, record *sample) {
    if (fread(sample, offsetof(record, pass) + offsetof(wf_pass, steps), 1, file) != 1)
        return false;
    size_t steps = (size_t)sample->pass.step_count;
    return steps <= WF_MAX_STEPS &&
           fread(sample->pass.steps, sizeof(wf_step), steps, file) == steps;
}

#endif
