/* Calls the next definition of a name, which is the real library's. */
#define _GNU_SOURCE
#include "foreign.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

typedef union function {
    void *address;
    void (*on_plan)(void *);
    void (*on_arrays)(void *, real *, real *);
} function;

static function find_next(const char *name) {
    function next = {dlsym(RTLD_NEXT, name)};
    if (next.address)
        return next;
    fprintf(stderr, "wefft fftw: %s was given something that is not a plan\n", name);
    abort();
}

void foreign_run(void *foreign_plan) {
    find_next(PREFIX "execute").on_plan(foreign_plan);
}

/* The MPI library runs every kind of plan on new arrays through this name. */
void foreign_run_on(void *foreign_plan, const arrays *data) {
    find_next(PREFIX "execute_r2r").on_arrays(foreign_plan, data->in, data->out);
}

void foreign_destroy(void *foreign_plan) {
    find_next(PREFIX "destroy_plan").on_plan(foreign_plan);
}
