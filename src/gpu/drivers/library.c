/* Wraps dlopen and dlsym. */
#include "gpu/drivers/library.h"

#include "base/error.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { PATH_CAPACITY = 4096 };

void *wf_open_library(const char *file) {
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        const char *reason = dlerror();
        wf_set_error("%s", reason ? reason : file);
    }
    return library;
}

void *wf_open_in_toolkit(const char *root, const char *file) {
    static const char *const FOLDERS[] = {"lib64", "lib"};
    if (!root)
        return wf_open_library(file);
    void *library = NULL;
    for (size_t i = 0; i < sizeof FOLDERS / sizeof *FOLDERS && !library; i++) {
        char path[PATH_CAPACITY];
        if (snprintf(path, sizeof path, "%s/%s/%s", root, FOLDERS[i], file) < PATH_CAPACITY)
            library = wf_open_library(path);
    }
    return library;
}

void *wf_loaded_library(const char *file) {
    return dlopen(file, RTLD_NOW | RTLD_NOLOAD);
}

void *wf_linked_library(const char *function) {
    void *program = dlopen(NULL, RTLD_NOW);
    return program && dlsym(program, function) ? program : NULL;
}

wefft_status wf_bind_symbols(void *library, const char *library_name, const wf_symbol *symbols,
                             size_t count, void *table) {
    for (size_t i = 0; i < count; i++) {
        void *function = dlsym(library, symbols[i].name);
        if (!function && !symbols[i].optional)
            return WF_FAIL(WEFFT_ERROR_NO_DEVICE, "%s is too old: it lacks %s", library_name,
                           symbols[i].name);
        memcpy((char *)table + symbols[i].offset, &function, sizeof function);
    }
    return WEFFT_OK;
}
