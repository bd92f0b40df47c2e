/* Functions that can be paused, on one thread of the system. */
#ifndef TESTS_GPU_FIBER_H
#define TESTS_GPU_FIBER_H

#include <stdbool.h>

typedef struct fiber fiber;

fiber *fiber_create(void (*body)(void));

/* Runs the fiber until it pauses or ends. True if it has ended. */
bool fiber_resume(fiber *paused);

/* Returns from the running fiber to the caller of fiber_resume. */
void fiber_pause(void);

/* The fiber need not have ended. NULL is ignored. */
void fiber_free(fiber *unused);

#endif
