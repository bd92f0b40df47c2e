/* Finds a vendor's functions at run time, so that building needs no SDK. */
#ifndef WF_GPU_DRIVERS_LIBRARY_H
#define WF_GPU_DRIVERS_LIBRARY_H

#include <stdbool.h>
#include <wefft/wefft.h>

/* A function's name in the library, and the place of its pointer in a struct of pointers. */
typedef struct wf_symbol {
    const char *name;
    size_t offset;
    bool optional;
} wf_symbol;

/* NULL on failure, with the loader's reason as the message. The library is never unloaded:
 * vendors' libraries start threads and register exit handlers. */
void *wf_open_library(const char *file);

/* The same in a toolkit's folders of libraries. A NULL root means the loader's own path. */
void *wf_open_in_toolkit(const char *root, const char *file);

/* The library with this soname if the process has loaded it already, from anywhere; else NULL. */
void *wf_loaded_library(const char *file);

/* The program's own libraries, preloaded ones included, if they have this function; else NULL. */
void *wf_linked_library(const char *function);

/* Fills `table`. A missing optional function becomes NULL. */
wefft_status wf_bind_symbols(void *library, const char *library_name, const wf_symbol *symbols,
                             size_t count, void *table);

#endif
