/* Seeded random numbers that are the same on every platform. */
#ifndef WEFFT_CLI_VERIFY_RANDOM_H
#define WEFFT_CLI_VERIFY_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

/* Folds `value` into `hash`, with the multiply and shift rounds of the SplitMix64 generator. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    uint64_t bits = (hash ^ value) + UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

typedef struct random_stream {
    uint64_t seed, position;
} random_stream;

static inline uint64_t random_bits(random_stream *random) {
    return hash_mix(hash_mix(random->seed, 0), random->position++);
}

/* From `low` to `high`, both included. */
static inline int64_t random_between(random_stream *random, int64_t low, int64_t high) {
    return low + (int64_t)(random_bits(random) % (uint64_t)(high - low + 1));
}

static inline bool random_one_in(random_stream *random, int odds) {
    return random_between(random, 1, odds) == 1;
}

/* In [-1, 1]. Small values have full significands too, or sums of them would be exact. */
static inline double random_signed(random_stream *random) {
    return (double)(int64_t)random_bits(random) * 0x1p-63;
}

#endif
