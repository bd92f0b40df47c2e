/* The pointwise kernels that an unfused pipeline runs between its transforms. */
#ifndef WEFFT_BENCH_PIPELINES_HELPER_H
#define WEFFT_BENCH_PIPELINES_HELPER_H

#include "peer.h"

#include <wefft/pme.h>

/* formulas.h defines each. */
typedef enum bench_formula {
    BENCH_WIDEN,
    BENCH_REAL_PART,
    BENCH_GATHER,
    BENCH_SCATTER,
    BENCH_PAD,
    BENCH_CROP,
    BENCH_MULTIPLY,
    BENCH_MULTIPLY_REAL,
    BENCH_SOLVE,
    BENCH_FORMULAS
} bench_formula;

enum { BENCH_CONSTANTS = 8, BENCH_SUMS = WEFFT_PME_SUM_COUNT };

/* A formula, applied at each point of each item. Every index fits in an int. */
typedef struct bench_helper {
    bench_formula formula;
    wefft_precision precision;
    int items;
    int shape[3];       /* of the points */
    int other_shape[3]; /* of the larger array that they come from or go to */
    double constants[BENCH_CONSTANTS];
    void *table, *map, *sums; /* on the device; each may be NULL */
} bench_helper;

/* How a kind of device runs helpers. */
typedef struct bench_helper_runner {
    /* Whether to take a batch one item at a time, which then stays in the cache. */
    bool item_by_item;
    /* These two may be NULL. `prepare` is called from many threads at once. */
    bool (*prepare)(const bench_site *site, const bench_helper *helper, void **state,
                    message *error);
    void (*destroy)(void *state);
    bool (*run)(const bench_site *site, const bench_helper *helper, void *state, void *to,
                const void *from, message *error);
    bool (*clear)(const bench_site *site, void *array, int64_t bytes, message *error);
} bench_helper_runner;

extern const bench_helper_runner bench_cpu_helpers, bench_cuda_helpers;

static inline int bench_helper_points(const bench_helper *helper) {
    return helper->shape[0] * helper->shape[1] * helper->shape[2];
}

#endif
