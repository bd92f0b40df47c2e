/* Finds a vendor's functions at run time, so that a drop-in links to none of its libraries. */
#ifndef WEFFT_COMPAT_COMMON_SYMBOLS_H
#define WEFFT_COMPAT_COMMON_SYMBOLS_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* `pointer` is the address of a pointer to a function. */
static inline bool find_function(void *library, const char *name, void *pointer) {
    void *address = dlsym(library, name);
    memcpy(pointer, &address, sizeof address);
    return address != NULL;
}

#endif
