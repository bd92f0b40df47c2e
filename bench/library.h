/* Loads a shared library and its functions at run time, so that building needs none of them. */
#ifndef WEFFT_BENCH_LIBRARY_H
#define WEFFT_BENCH_LIBRARY_H

#include "message.h"

typedef struct bench_symbol {
    const char *name;
    void *pointer; /* the address of the pointer to set */
} bench_symbol;

/* Opens the first of `files` that loads, for good, and looks up `symbols`. Both lists end with a
 * NULL name. */
bool bench_library_load(const char *const *files, const bench_symbol *symbols, message *error);

enum { BENCH_PATH_CAPACITY = 8192 };

/* The path that `relative` names from this program's folder. */
void bench_path_from_program(const char *relative, char path[BENCH_PATH_CAPACITY]);

#endif
