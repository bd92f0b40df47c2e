/* A small seeded generator, so that sizes and data are the same on every platform. */
#ifndef WEFFT_BENCH_RANDOM_H
#define WEFFT_BENCH_RANDOM_H

#include <stdint.h>

/* Uniform in [0, 1). The low bits of a linear congruential generator are poor, so they are
 * dropped. */
static inline double bench_random_uniform(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}

#endif
