/* Run-time loading through dlopen. */
#include "library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool bench_library_load(const char *const *files, const bench_symbol *symbols, message *error) {
    void *library = NULL;
    for (int i = 0; files[i] && !library; i++) {
        library = dlopen(files[i], RTLD_NOW | RTLD_LOCAL);
        if (!library && i == 0)
            message_set(error, "%s", dlerror());
    }
    if (!library)
        return false;
    for (; symbols->name; symbols++) {
        void *address = dlsym(library, symbols->name);
        if (!address)
            return FAIL(error, "%s", dlerror());
        memcpy(symbols->pointer, &address, sizeof address);
    }
    return true;
}

void bench_path_from_program(const char *relative, char path[BENCH_PATH_CAPACITY]) {
    char folder[BENCH_PATH_CAPACITY / 2] = ".";
    if (readlink("/proc/self/exe", folder, sizeof folder - 1) > 0)
        *strrchr(folder, '/') = '\0';
    snprintf(path, BENCH_PATH_CAPACITY, "%s/%s", folder, relative);
}
