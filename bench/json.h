/* Writes the results for programs, in the format that docs/benchmarking.md describes. */
#ifndef WEFFT_BENCH_JSON_H
#define WEFFT_BENCH_JSON_H

#include "row.h"

#include <stdio.h>

void bench_write_json(FILE *file, const bench_site *site, const bench_roster *roster,
                      const bench_row *rows, int count);

#endif
