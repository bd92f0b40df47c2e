/* Stands between the library and what it asks for: host memory, threads, and a vendor's objects. It
 * counts what is held, and can make one call fail. The linker's --wrap puts it there. */
#ifndef WEFFT_TESTS_STRESS_SABOTAGE_H
#define WEFFT_TESTS_STRESS_SABOTAGE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum supplier { HOST, VENDOR, SUPPLIER_COUNT } supplier;

/* Call number `victim` to this supplier, counted from now and from 0, will fail. */
void arm(supplier whose, long victim);

/* Returns how many calls that supplier has had since. */
long disarm(void);

/* The name of the call that was failed since this was last asked, or NULL. */
const char *take_victim(void);

typedef struct holdings {
    long blocks, bytes; /* of host memory */
    long objects;       /* a vendor's: buffers, modules, events, queues and contexts */
} holdings;

holdings holdings_now(void);

/* vendor_calls.c keeps compiled programs, so that a plan can be made afresh thousands of times. */
void release_compiled_programs(void);

/* ---- For the wrappers ---- */

bool must_fail(supplier whose, const char *call);
void count_objects(long change);

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
#define WRAPPER(result, function, ...)                                                             \
    result __real_##function(__VA_ARGS__);                                                         \
    result __wrap_##function(__VA_ARGS__);                                                         \
    result __wrap_##function(__VA_ARGS__)
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
