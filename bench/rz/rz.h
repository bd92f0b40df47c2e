/* The race of the cylindrical transforms: 11 fields and 2 modes forward, in f64. */
#ifndef WEFFT_BENCH_RZ_RZ_H
#define WEFFT_BENCH_RZ_RZ_H

#include "arena.h"

#include <stdio.h>

enum { BENCH_RZ_FIELDS = 11, BENCH_RZ_MODES = 2, BENCH_RZ_PLANES = 2 * BENCH_RZ_MODES - 1 };

/* The word is the suite, such as gpu/pipelines/rz, or one size: rz:f64:NRxNZ. */
bool bench_is_rz_word(const char *word);

/* The arena is open, but has no arrays yet. `json` may be NULL. */
bool bench_race_rz(bench_arena *arena, char *const *words, int count, FILE *json, message *error);

#endif
