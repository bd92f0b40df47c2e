/* A plain copy of the larger array: the floor for one trip through memory. */
#include "backend.h"
#include "peers.h"

/* In a CUDA graph, a copy takes a quarter longer unless it divides into at most 65,536 pieces of a
 * power of two pages each. That would flatter everyone else, so the odd bytes are left out, where
 * they are under 1% of the whole. */
static int64_t even_bytes(int64_t bytes) {
    enum { PAGE_BYTES = 4096, FEWEST_PIECES = 100, MOST_PIECES = 65536 };
    int64_t piece = PAGE_BYTES;
    while (bytes / piece > MOST_PIECES)
        piece *= 2;
    return bytes / piece < FEWEST_PIECES ? bytes : bytes - bytes % piece;
}

static bool run(const bench_site *site, const bench_problem *problem, void *state, message *error) {
    (void)state;
    return site->backend->copy(site, site->out, site->in, even_bytes(problem->bytes), error);
}

const bench_peer bench_copy_peer = {.name = "copy", .run = run, .has_r2r = true};
