/* Makes and destroys the plans of rows, apart from all timing. */
#ifndef WEFFT_BENCH_PLANNING_H
#define WEFFT_BENCH_PLANNING_H

#include "arena.h"
#include "row.h"

/* Plans on `jobs` threads and reserves the largest workspace. A refused plan only skips its
 * entry. */
bool bench_plan_rows(bench_arena *arena, bench_row *rows, int count, int jobs, message *error);

void bench_destroy_plans(bench_row *row);

#endif
