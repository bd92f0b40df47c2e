/* The countdown to a failure, and the wrappers of the C library's calls. All counts are relaxed, or
 * they would order the threads and hide races from ThreadSanitizer. */
#include "stress/sabotage.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

static supplier armed = SUPPLIER_COUNT;
static long victim_number;
static _Atomic(const char *) victim_name;
static atomic_long calls, blocks, bytes, objects;

static long add(atomic_long *counter, long change) {
    return atomic_fetch_add_explicit(counter, change, memory_order_relaxed);
}

void arm(supplier whose, long victim) {
    armed = whose;
    victim_number = victim;
    victim_name = NULL;
    calls = 0;
}

long disarm(void) {
    armed = SUPPLIER_COUNT;
    return calls;
}

const char *take_victim(void) {
    return atomic_exchange(&victim_name, NULL);
}

bool must_fail(supplier whose, const char *call) {
    if (whose != armed || add(&calls, 1) != victim_number)
        return false;
    victim_name = call;
    return true;
}

void count_objects(long change) {
    add(&objects, change);
}

holdings holdings_now(void) {
    return (holdings){blocks, bytes, objects};
}

static void *counted(void *memory, long sign) {
    if (memory) {
        add(&blocks, sign);
        add(&bytes, sign * (long)malloc_usable_size(memory));
    }
    return memory;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
WRAPPER(void *, malloc, size_t size) {
    return must_fail(HOST, "malloc") ? NULL : counted(__real_malloc(size), 1);
}

WRAPPER(void *, calloc, size_t count, size_t size) {
    return must_fail(HOST, "calloc") ? NULL : counted(__real_calloc(count, size), 1);
}

WRAPPER(void *, aligned_alloc, size_t alignment, size_t size) {
    return must_fail(HOST, "aligned_alloc") ? NULL
                                            : counted(__real_aligned_alloc(alignment, size), 1);
}

WRAPPER(char *, strdup, const char *text) {
    return must_fail(HOST, "strdup") ? NULL : counted(__real_strdup(text), 1);
}

WRAPPER(void *, realloc, void *memory, size_t size) {
    return must_fail(HOST, "realloc") ? NULL
                                      : counted(__real_realloc(counted(memory, -1), size), 1);
}

WRAPPER(int, posix_memalign, void **memory, size_t alignment, size_t size) {
    int error =
        must_fail(HOST, "posix_memalign") ? ENOMEM : __real_posix_memalign(memory, alignment, size);
    if (error == 0)
        counted(*memory, 1);
    return error;
}

WRAPPER(void, free, void *memory) {
    __real_free(counted(memory, -1));
}

WRAPPER(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
        void *(*body)(void *), void *data) {
    return must_fail(HOST, "pthread_create")
               ? EAGAIN
               : __real_pthread_create(thread, attributes, body, data);
}
/* NOLINTEND(bugprone-reserved-identifier) */
