/* Finds functions through dlopen. */
#include "library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

void *open_library(const char *file) {
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (library)
        return library;
    fprintf(stderr, "%s\n", dlerror());
    exit(EXIT_FAILURE);
}

any_function *find_function(void *library, const char *name) {
    void *address = dlsym(library, name);
    if (!address)
        fail_msg("%s", dlerror());
    any_function *function = NULL;
    memcpy(&function, &address, sizeof function);
    return function;
}

#define FOUR_ADDRESSES const void *, const void *, const void *, const void *
typedef void subroutine(FOUR_ADDRESSES, FOUR_ADDRESSES, FOUR_ADDRESSES, FOUR_ADDRESSES);

void call_fortran(void *library, const char *name, const void *const arguments[MAX_ARGUMENTS]) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, FORTRAN_PREFIX "%s_", name);
    const void *const *a = arguments;
    ((subroutine *)find_function(library, symbol))(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7],
                                                   a[8], a[9], a[10], a[11], a[12], a[13], a[14],
                                                   a[15]);
}
