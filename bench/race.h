/* Races one planned row: first for agreement, then for time. */
#ifndef WEFFT_BENCH_RACE_H
#define WEFFT_BENCH_RACE_H

#include "arena.h"
#include "row.h"

/* The results go into the row. False means that the device failed, and nothing more can run. */
bool bench_race(bench_arena *arena, bench_row *row, message *error);

#endif
