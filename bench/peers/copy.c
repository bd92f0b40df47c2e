/* A plain copy of the larger array: the floor for one trip through memory. */
#include "backend.h"
#include "peers.h"

/* In a CUDA graph, a copy that ends within a page takes a quarter longer, which would flatter
 * everyone else. So the odd bytes are left out, where they are under 1% of the whole. */
static const int64_t PAGE_BYTES = 4096, FEWEST_PAGES = 100;

static bool run(const bench_site *site, const bench_problem *problem, void *state, message *error) {
    (void)state;
    int64_t odd_bytes =
        problem->bytes >= FEWEST_PAGES * PAGE_BYTES ? problem->bytes % PAGE_BYTES : 0;
    return site->backend->copy(site, site->out, site->in, problem->bytes - odd_bytes, error);
}

const bench_peer bench_copy_peer = {.name = "copy", .run = run, .has_r2r = true};
