/* The device, the buffers that all contenders share, and the random data in them. */
#ifndef WEFFT_BENCH_ARENA_H
#define WEFFT_BENCH_ARENA_H

#include "backend.h"

typedef struct bench_arena {
    bench_site site;
    wefft_buffer source;                 /* the input, kept where no contender writes */
    void *random_blocks[WEFFT_BF16 + 1]; /* on the host, by precision */
} bench_arena;

/* An arena starts as zeros, and is closed even if one of these fails. */
bool bench_arena_open(bench_arena *arena, const char *device_name, int threads, message *error);
bool bench_arena_allocate(bench_arena *arena, int64_t array_bytes, message *error);
void bench_arena_close(bench_arena *arena);

/* Moves the workspace if it has to grow. */
bool bench_arena_reserve_workspace(bench_arena *arena, int64_t bytes, message *error);

/* Fills the source with numbers in (-1, 1), none of them zero. */
bool bench_arena_randomize(bench_arena *arena, const bench_problem *problem, message *error);

/* Enqueues a copy of the source. */
bool bench_arena_restore(const bench_arena *arena, wefft_buffer to, const bench_problem *problem,
                         message *error);

#endif
