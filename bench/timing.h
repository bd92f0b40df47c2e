/* Times the contenders of a heat in interleaved rounds. */
#ifndef WEFFT_BENCH_TIMING_H
#define WEFFT_BENCH_TIMING_H

#include "arena.h"
#include "row.h"

/* Sets `seconds` in each entry that is still racing. An entry that fails is skipped; false means
 * that the device itself failed. */
bool bench_time_heat(const bench_arena *arena, bench_heat *heat, message *error);

/* The most runs on their own output that cannot overflow, given an input within (-1, 1). */
int bench_safe_repeats(const bench_problem *problem);

/* Sorts `values`, of which there is at least one. */
double bench_median(double *values, int count);

#endif
