/* Fibers on ucontext. Their stacks are kept for reuse, since a launch starts thousands. */
#define _DEFAULT_SOURCE
#include "gpu/fiber.h"

#include "plan/testing.h"

#include <sys/mman.h>
#include <ucontext.h>

/* An unoptimised kernel gives each of its temporaries a place of its own. */
enum { STACK_BYTES = 1 << 20 };

struct fiber {
    char stack[STACK_BYTES];
    ucontext_t context;
    void (*body)(void);
    bool ended;
    fiber *next_spare;
};

static ucontext_t resumer;
static fiber *running, *spares;

static void run_body(void) {
    running->body();
    running->ended = true;
}

static fiber *take_spare(void) {
    fiber *spare = spares;
    if (spare) {
        spares = spare->next_spare;
        return spare;
    }
    spare = mmap(NULL, sizeof *spare, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(spare != MAP_FAILED);
    return spare;
}

static void prepare(fiber *fresh) {
    assert_int_equal(getcontext(&fresh->context), 0);
    fresh->context.uc_stack = (stack_t){.ss_sp = fresh->stack, .ss_size = sizeof fresh->stack};
    fresh->context.uc_link = &resumer;
    makecontext(&fresh->context, run_body, 0);
}

fiber *fiber_create(void (*body)(void)) {
    fiber *created = take_spare();
    created->body = body;
    created->ended = false;
    prepare(created);
    return created;
}

bool fiber_resume(fiber *paused) {
    running = paused;
    swapcontext(&resumer, &paused->context);
    return paused->ended;
}

void fiber_pause(void) {
    swapcontext(&running->context, &resumer);
}

void fiber_free(fiber *unused) {
    if (!unused)
        return;
    unused->next_spare = spares;
    spares = unused;
}
