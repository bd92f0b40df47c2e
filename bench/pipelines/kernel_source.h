/* Writes a helper as a CUDA kernel, with its sizes compiled in. */
#ifndef WEFFT_BENCH_PIPELINES_KERNEL_SOURCE_H
#define WEFFT_BENCH_PIPELINES_KERNEL_SOURCE_H

#include "pipelines/helper.h"

enum { BENCH_KERNEL_THREADS = 256, BENCH_KERNEL_PARAMETERS = 6 };

/* The parameters of the kernel `helper`: to, from, table, map, sums, and these by value. */
typedef union bench_kernel_constants {
    float f32[BENCH_CONSTANTS];
    double f64[BENCH_CONSTANTS];
} bench_kernel_constants;

typedef struct bench_kernel_source {
    char text[8192];
    unsigned blocks;
    bench_kernel_constants constants;
} bench_kernel_source;

/* `resident_threads` is the most that the device runs at once. */
void bench_write_kernel(const bench_helper *helper, int resident_threads,
                        bench_kernel_source *source);

#endif
