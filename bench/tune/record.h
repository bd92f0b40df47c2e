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
    wf_pass pass; /* what follows its used steps is written only if it has ops */
    wf_op ops[WF_MAX_OPS];
} record;

static inline size_t used_bytes(const wf_pass *pass) {
    return offsetof(wf_pass, steps) + (size_t)pass->step_count * sizeof(wf_step);
}

static inline bool has_ops(const wf_pass *pass) {
    return pass->has_site[0] || pass->has_site[1] || pass->has_site[2];
}

static inline bool same_bytes(const wf_pass *a, const wf_pass *b, size_t begin, size_t end) {
    return memcmp((const char *)a + begin, (const char *)b + begin, end - begin) == 0;
}

/* Padding may differ, which at worst has a pass timed twice. */
static inline bool same_pass(const wf_pass *a, const wf_pass *b) {
    return same_bytes(a, b, 0, offsetof(wf_pass, ops)) &&
           same_bytes(a, b, offsetof(wf_pass, steps), used_bytes(a));
}

enum { OP_BYTES = sizeof(record) - offsetof(record, pass) - offsetof(wf_pass, sites) };

static inline bool write_record(FILE *file, const record *sample) {
    return fwrite(sample, offsetof(record, pass) + used_bytes(&sample->pass), 1, file) == 1 &&
           (!has_ops(&sample->pass) ||
            fwrite((const char *)(sample + 1) - OP_BYTES, OP_BYTES, 1, file) == 1);
}

static inline bool read_record(FILE *file, record *sample) {
    if (fread(sample, offsetof(record, pass) + offsetof(wf_pass, steps), 1, file) != 1)
        return false;
    size_t steps = (size_t)sample->pass.step_count;
    sample->pass.ops = sample->ops;
    return steps <= WF_MAX_STEPS &&
           fread(sample->pass.steps, sizeof(wf_step), steps, file) == steps &&
           (!has_ops(&sample->pass) ||
            fread((char *)(sample + 1) - OP_BYTES, OP_BYTES, 1, file) == 1);
}

#endif
