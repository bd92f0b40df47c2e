/* Named lists of problems, each problem in a class. */
#ifndef WEFFT_BENCH_SUITES_H
#define WEFFT_BENCH_SUITES_H

#include <stdint.h>

enum { BENCH_SUITE_CAPACITY = 256, BENCH_WORD_CAPACITY = 256, BENCH_DEFAULT_SEED = 1 };

typedef struct bench_item {
    const char *class_name;
    char word[BENCH_WORD_CAPACITY];
} bench_item;

/* Fills `items`, which has room for BENCH_SUITE_CAPACITY, and returns their number: 0 for an
 * unknown name. Only the random suites use the seed. */
int bench_suite_items(const char *name, uint64_t seed, bench_item *items);

int bench_pipeline_items(const char *name, bench_item *items);
int bench_random_gpu_items(uint64_t seed, bench_item *items);
int bench_random_cpu_items(uint64_t seed, bench_item *items);

#endif
