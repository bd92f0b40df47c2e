/* Preloaded, it makes a machine look as if it had no run-time compiler for GPUs. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
void *dlopen(const char *file, int mode) {
    if (file && (strstr(file, "libnvrtc") || strstr(file, "libhiprtc")))
        return NULL;
    return (__extension__(__typeof__(&dlopen)) dlsym(RTLD_NEXT, "dlopen"))(file, mode);
}
