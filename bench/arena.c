/* Opens the device, allocates once, and makes data without sending much of it from the host. */
#include "arena.h"

#include "device.h"
#include "layout.h"
#include "random.h"
#include "scalar.h"

#include <stdlib.h>
#include <string.h>

/* A prime far from any round number, so that batch items differ although the block repeats. */
enum { BLOCK_SCALARS = 1299709 };

/* Keeps the workspace's handle valid when no plan needs one. */
enum { MIN_WORKSPACE_BYTES = 256 };

bool bench_arena_open(bench_arena *arena, const char *device_name, int threads, message *error) {
    static const bench_backend *const backends[] = {
        &bench_cpu_backend, &bench_cuda_backend, &bench_hip_backend, &bench_opencl_backend, NULL};
    bench_site *site = &arena->site;
    site->threads = threads;
    if (!device_open(device_name, threads, &site->device, error))
        return false;
    const char *name = wefft_device_name(site->device);
    for (const bench_backend *const *backend = backends; *backend; backend++)
        if (strncmp(name, (*backend)->name, strlen((*backend)->name)) == 0)
            site->backend = *backend;
    return site->backend || FAIL(error, "there is no benchmark for %s", name);
}

bool bench_arena_allocate(bench_arena *arena, int64_t array_bytes, message *error) {
    bench_site *site = &arena->site;
    return library_ok(wefft_alloc(site->device, array_bytes, &site->in), error) &&
           library_ok(wefft_alloc(site->device, array_bytes, &site->out), error) &&
           library_ok(wefft_alloc(site->device, array_bytes, &arena->source), error) &&
           (!site->backend->open || site->backend->open(site, error)) &&
           bench_arena_reserve_workspace(arena, MIN_WORKSPACE_BYTES, error);
}

static void release(wefft_device *device, wefft_buffer *buffer) {
    if (buffer->handle)
        wefft_free(device, *buffer);
    *buffer = (wefft_buffer){0};
}

void bench_arena_close(bench_arena *arena) {
    bench_site *site = &arena->site;
    if (site->backend && site->backend->close)
        site->backend->close(site);
    release(site->device, &site->in);
    release(site->device, &site->out);
    release(site->device, &site->workspace);
    release(site->device, &arena->source);
    wefft_device_close(site->device);
    for (int precision = 0; precision <= WEFFT_BF16; precision++)
        free(arena->random_blocks[precision]);
}

bool bench_arena_reserve_workspace(bench_arena *arena, int64_t bytes, message *error) {
    bench_site *site = &arena->site;
    if (bytes <= site->workspace_bytes)
        return true;
    release(site->device, &site->workspace);
    site->workspace_bytes = bytes;
    return library_ok(wefft_alloc(site->device, bytes, &site->workspace), error);
}

static void *make_random_block(wefft_precision precision) {
    void *block = malloc((size_t)BLOCK_SCALARS * (size_t)scalar_bytes(precision));
    uint64_t state = 1;
    for (int64_t i = 0; block && i < BLOCK_SCALARS; i++) {
        double magnitude = 0.01 + 0.98 * bench_random_uniform(&state);
        bool negative = bench_random_uniform(&state) < 0.5;
        scalar_store(precision, block, i, negative ? -magnitude : magnitude);
    }
    return block;
}

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

bool bench_arena_randomize(bench_arena *arena, const bench_problem *problem, message *error) {
    const bench_site *site = &arena->site;
    wefft_precision precision = problem->wefft.precision;
    if (!arena->random_blocks[precision])
        arena->random_blocks[precision] = make_random_block(precision);
    const void *block = arena->random_blocks[precision];
    if (!block)
        return FAIL(error, "out of memory");

    int64_t filled = smaller(problem->bytes, (int64_t)BLOCK_SCALARS * scalar_bytes(precision));
    bool ok = site->backend->wait(site, error) &&
              library_ok(wefft_upload(site->device, arena->source, block, filled), error) &&
              site->backend->wait(site, error);
    for (; ok && filled < problem->bytes; filled *= 2) {
        wefft_buffer rest = {arena->source.handle, arena->source.offset + filled};
        ok = site->backend->copy(site, rest, arena->source,
                                 smaller(filled, problem->bytes - filled), error);
    }
    return ok;
}

bool bench_arena_restore(const bench_arena *arena, wefft_buffer to, const bench_problem *problem,
                         message *error) {
    return arena->site.backend->copy(&arena->site, to, arena->source, problem->bytes, error);
}
