/* Prints the results for people, on standard output. */
#ifndef WEFFT_BENCH_TABLE_H
#define WEFFT_BENCH_TABLE_H

#include "row.h"

typedef struct bench_table {
    const bench_roster *roster;
    int word_width;
    bool has_in_place_column;
    const char *class_name; /* of the latest row */
} bench_table;

/* Prints the device and the peers. The rows only set the widths. */
bench_table bench_table_begin(const bench_site *site, const bench_roster *roster,
                              const bench_row *rows, int count);

void bench_table_add(bench_table *table, const bench_row *row);

/* Geometric means and the worst row, for each class and for all rows. */
void bench_table_summarize(const bench_table *table, const bench_row *rows, int count);

#endif
