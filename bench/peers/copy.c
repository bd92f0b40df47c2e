/* A plain copy of the larger array: the floor for one trip through memory. */
#include "backend.h"
#include "peers.h"

static bool run(const bench_site *site, const bench_problem *problem, void *state, message *error) {
    (void)state;
    return site->backend->copy(site, site->out, site->in, problem->bytes, error);
}

const bench_peer bench_copy_peer = {.name = "copy", .run = run, .has_r2r = true};
