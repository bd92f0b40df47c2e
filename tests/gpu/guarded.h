/* Memory in which a stray access faults, and a stray or missing store shows. */
#ifndef TESTS_GPU_GUARDED_H
#define TESTS_GPU_GUARDED_H

#include <stdbool.h>
#include <stdint.h>

/* A byte that makes a NaN in every precision. */
enum { POISON = 0xFF };

/* Only opened pages can be reached or take up memory, so a sparse array may span terabytes. */
typedef struct guarded {
    char *start;
    char *mapping;
    int64_t pages;
    int64_t *open_pages, open_count;
} guarded;

/* Leaves `slack` bytes between the buffer and the guard page before it, or with `at_end`, the one
 * after it. */
guarded guarded_reserve(int64_t bytes, int slack, bool at_end);

/* Makes a range reachable. Pages are poisoned when they are first opened. */
void guarded_open(guarded *buffer, int64_t offset, int64_t bytes);

/* A buffer that is open throughout and touches one of its guard pages. */
guarded guarded_create(int64_t bytes, bool at_end);

void guarded_set_writable(const guarded *buffer, bool writable);

/* Whether all the open pages hold nothing but poison. */
bool guarded_is_poisoned(const guarded *buffer);

void guarded_free(guarded *buffer);

#endif
