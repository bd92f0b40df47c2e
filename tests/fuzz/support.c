/* Reports a broken property, and watches the allocator through the linker's --wrap. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local size_t largest_allocation;

static void note_allocation(size_t bytes) {
    largest_allocation = bytes > largest_allocation ? bytes : largest_allocation;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker sets these names
void *__real_malloc(size_t bytes), *__wrap_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t bytes), *__wrap_calloc(size_t count, size_t bytes);
void *__real_realloc(void *old, size_t bytes), *__wrap_realloc(void *old, size_t bytes);
void *__real_dlopen(const char *path, int flags), *__wrap_dlopen(const char *path, int flags);

void *__wrap_malloc(size_t bytes) {
    note_allocation(bytes);
    return __real_malloc(bytes);
}

void *__wrap_calloc(size_t count, size_t bytes) {
    note_allocation(count * bytes);
    return __real_calloc(count, bytes);
}

void *__wrap_realloc(void *old, size_t bytes) {
    note_allocation(bytes);
    return __real_realloc(old, bytes);
}

/* No vendor's library is ever found, so a device's name has the same fate on every machine. */
void *__wrap_dlopen(const char *path, int flags) {
    (void)path;
    return __real_dlopen("/dev/null/absent", flags);
}
// NOLINTEND(bugprone-reserved-identifier)

size_t take_largest_allocation(void) {
    size_t largest = largest_allocation;
    largest_allocation = 0;
    return largest;
}

void property_failed(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: %s does not hold\n", file, line, condition);
    abort();
}

char *copy_of(wf_slice bytes) {
    char *copy = calloc(bytes.size + 1, 1);
    PROPERTY(copy != NULL);
    return bytes.size > 0 ? memcpy(copy, bytes.data, bytes.size) : copy;
}
