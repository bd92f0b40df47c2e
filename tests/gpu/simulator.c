/* Schedules a launch's threads, each a fiber, and keeps its barriers and counters. */
#include "gpu/simulator.h"

#include "base/integer.h"
#include "gpu/fiber.h"
#include "gpu/guarded.h"
#include "plan/testing.h"

#include <string.h>

enum { MOST_THREADS_IN_FLIGHT = 4096, MOST_CLUSTERS_IN_FLIGHT = 128, SPEED_BITS = 16 };

typedef struct gpu_thread {
    fiber *fiber;            /* NULL before it starts and after it ends */
    const unsigned *counter; /* that it waits on, or NULL */
    unsigned wanted;
} gpu_thread;

typedef struct barrier {
    int arrived, line;
} barrier;

/* A place for one block at a time. The places of a cluster are neighbours. */
typedef struct gpu_block {
    int64_t number, speed;
    gpu_thread *threads;
    int *ready, ready_count, unfinished;
    bool started;
    barrier own_barrier, cluster_barrier; /* a cluster uses that of its first block */
    guarded tile;
} gpu_block;

/* The launch that is running. Kernels call back with no context. */
static struct {
    const wf_launch *launch;
    const host_kernel *kernel;
    const kernel_arguments *arguments;
    random_stream *random;
    gpu_block *blocks, *current;
    int block_count;
    int64_t next_block;
    const char *fault;
} gpu;

static gpu_block *cluster_of(const gpu_block *block) {
    return gpu.blocks + (block - gpu.blocks) / gpu.launch->cluster * gpu.launch->cluster;
}

static void make_all_ready(gpu_block *block) {
    for (block->ready_count = 0; block->ready_count < gpu.launch->threads; block->ready_count++)
        block->ready[block->ready_count] = block->ready_count;
}

/* ---- What threads call ---- */

/* Does not return. */
static void stop_launch(const char *fault) {
    gpu.fault = fault;
    fiber_pause();
}

static void wait_at_barrier(int line, int whole_cluster) {
    gpu_block *first = whole_cluster ? cluster_of(gpu.current) : gpu.current;
    barrier *meeting = whole_cluster ? &first->cluster_barrier : &first->own_barrier;
    int blocks = whole_cluster ? gpu.launch->cluster : 1;
    if (meeting->arrived > 0 && meeting->line != line)
        stop_launch("threads wait at different barriers");
    meeting->line = line;
    if (++meeting->arrived == blocks * gpu.launch->threads) {
        meeting->arrived = 0;
        for (int i = 0; i < blocks; i++)
            make_all_ready(&first[i]);
    }
    fiber_pause();
}

static void *find_remote(void *place, unsigned rank) {
    int64_t offset = (char *)place - gpu.current->tile.start;
    if (rank >= (unsigned)gpu.launch->cluster || offset < 0 || offset >= gpu.launch->local_bytes)
        stop_launch("a remote access lies outside the cluster's tiles");
    const gpu_block *owner = cluster_of(gpu.current) + rank;
    if (!owner->started || owner->unfinished == 0)
        stop_launch("a remote access reaches a block that is not running");
    return owner->tile.start + offset;
}

static void wake_waiters(gpu_block *block) {
    for (int i = 0; i < gpu.launch->threads; i++) {
        gpu_thread *thread = &block->threads[i];
        if (thread->counter && *thread->counter >= thread->wanted) {
            thread->counter = NULL;
            block->ready[block->ready_count++] = i;
        }
    }
}

static void check_counter(const unsigned *counter) {
    const char *first = gpu.arguments->buffers[WF_SCRATCH_B] + gpu.arguments->offsets[WF_SCRATCH_B];
    int64_t offset = (const char *)counter - first;
    if (offset < 0 || offset >= gpu.launch->cleared_bytes)
        stop_launch("a counter lies outside the cleared bytes");
}

static void count_done(unsigned *counter) {
    check_counter(counter);
    ++*counter;
    for (int i = 0; i < gpu.block_count; i++)
        wake_waiters(&gpu.blocks[i]);
}

static void await_count(const unsigned *counter, unsigned wanted) {
    check_counter(counter);
    if (*counter >= wanted)
        return;
    gpu_thread *thread = &gpu.current->threads[gpu.kernel->hardware->thread];
    thread->counter = counter;
    thread->wanted = wanted;
    fiber_pause();
}

/* ---- The scheduler ---- */

static void run_kernel(void) {
    const kernel_arguments *with = gpu.arguments;
    gpu.kernel->run(with->buffers, with->offsets, with->tables, with->count, with->scale,
                    with->parameters);
}

static int64_t random_speed(void) {
    return INT64_C(1) << random_between(gpu.random, 0, SPEED_BITS);
}

static void start_next_cluster_if_idle(gpu_block *first) {
    const wf_launch *launch = gpu.launch;
    for (int i = 0; i < launch->cluster; i++)
        if (first[i].unfinished > 0)
            return;
    for (int i = 0; i < launch->cluster && gpu.next_block < launch->blocks; i++) {
        gpu_block *block = &first[i];
        block->number = gpu.next_block++;
        block->speed = random_speed();
        block->unfinished = launch->threads;
        block->started = false;
        memset(block->tile.start, POISON, (size_t)launch->local_bytes);
        make_all_ready(block);
    }
}

/* NULL if no thread can run. */
static gpu_block *pick_block(void) {
    int64_t total = 0;
    for (int i = 0; i < gpu.block_count; i++)
        total += gpu.blocks[i].ready_count ? gpu.blocks[i].speed : 0;
    if (total == 0)
        return NULL;
    int64_t ticket = random_between(gpu.random, 0, total - 1);
    for (gpu_block *block = gpu.blocks;; block++) {
        ticket -= block->ready_count ? block->speed : 0;
        if (ticket < 0)
            return block;
    }
}

static void run_one_thread(gpu_block *block) {
    int64_t place = random_between(gpu.random, 0, block->ready_count - 1);
    int number = block->ready[place];
    block->ready[place] = block->ready[--block->ready_count];
    block->started = true;
    /* A block may stall between any two of its threads. */
    if (random_one_in(gpu.random, 2 * gpu.launch->threads))
        block->speed = random_speed();

    gpu.current = block;
    gpu.kernel->hardware->thread = (unsigned)number;
    gpu.kernel->hardware->block = (unsigned)block->number;
    gpu.kernel->hardware->tile = block->tile.start;
    gpu_thread *thread = &block->threads[number];
    if (!thread->fiber)
        thread->fiber = fiber_create(run_kernel);
    if (!fiber_resume(thread->fiber))
        return;
    fiber_free(thread->fiber);
    thread->fiber = NULL;
    if (--block->unfinished == 0)
        start_next_cluster_if_idle(cluster_of(block));
}

static void create_places(void) {
    const wf_launch *launch = gpu.launch;
    int64_t most = wf_min(MOST_CLUSTERS_IN_FLIGHT,
                          MOST_THREADS_IN_FLIGHT / (launch->threads * launch->cluster));
    most = wf_min(most, (launch->blocks - gpu.next_block) / launch->cluster);
    /* With a lone cluster in flight, a wait for a later block never ends. */
    int64_t clusters = most <= 1 || random_one_in(gpu.random, 4) ? 1 : most;
    gpu.block_count = (int)clusters * launch->cluster;
    gpu.blocks = test_calloc((size_t)gpu.block_count, sizeof *gpu.blocks);
    for (gpu_block *block = gpu.blocks; block < gpu.blocks + gpu.block_count; block++) {
        block->threads = test_calloc((size_t)launch->threads, sizeof *block->threads);
        block->ready = test_calloc((size_t)launch->threads, sizeof *block->ready);
        block->tile = guarded_create(launch->local_bytes, random_one_in(gpu.random, 2));
    }
}

static void free_places(void) {
    for (gpu_block *block = gpu.blocks; block < gpu.blocks + gpu.block_count; block++) {
        for (int i = 0; i < gpu.launch->threads; i++)
            fiber_free(block->threads[i].fiber);
        test_free(block->threads);
        test_free(block->ready);
        guarded_free(&block->tile);
    }
    test_free(gpu.blocks);
}

const char *simulate_launch(const wf_launch *launch, const host_kernel *kernel,
                            const kernel_arguments *arguments, int64_t first_block,
                            random_stream *random) {
    assert_int_equal(launch->blocks % launch->cluster, 0);
    kernel->hardware->barrier = wait_at_barrier;
    kernel->hardware->remote = find_remote;
    kernel->hardware->count_done = count_done;
    kernel->hardware->await_count = await_count;
    gpu.launch = launch;
    gpu.kernel = kernel;
    gpu.arguments = arguments;
    gpu.random = random;
    gpu.next_block = first_block;
    gpu.fault = NULL;

    create_places();
    for (int i = 0; i < gpu.block_count; i += launch->cluster)
        start_next_cluster_if_idle(&gpu.blocks[i]);
    for (gpu_block *block = pick_block(); block && !gpu.fault; block = pick_block())
        run_one_thread(block);
    for (int i = 0; i < gpu.block_count && !gpu.fault; i++)
        if (gpu.blocks[i].unfinished > 0)
            gpu.fault = "deadlock: threads wait for a barrier or a count that never comes";
    free_places();
    return gpu.fault;
}
