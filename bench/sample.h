/* Compares results on windows of the output, since a whole download would take longer than the
 * race. */
#ifndef WEFFT_BENCH_SAMPLE_H
#define WEFFT_BENCH_SAMPLE_H

#include "peer.h"

enum { BENCH_WINDOWS = 16, BENCH_WINDOW_SCALARS = 2048 };

typedef struct bench_sample {
    int count;
    double values[BENCH_WINDOWS * BENCH_WINDOW_SCALARS];
} bench_sample;

/* Reads the start of the output, its end, and windows in between, leaving out any gaps. The queue
 * must be empty. */
bool bench_sample_read(const bench_site *site, const bench_problem *problem, bench_sample *sample,
                       message *error);

/* The relative L2 difference, which is not finite if either holds a NaN or `reference` is zero. */
double bench_sample_difference(const bench_sample *reference, const bench_sample *other);

/* The largest difference that counts as agreement. */
double bench_tolerance(wefft_precision precision);

#endif
