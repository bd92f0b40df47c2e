/* Memory that is handed out piece by piece and freed all at once. */
#ifndef WF_CPU_ARENA_H
#define WF_CPU_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WF_CACHE_LINE = 64 };

/* Start from {0}. A failure sticks, so a caller may skip the work that needed the memory and let
 * the owner check once, at the end. */
typedef struct wf_arena {
    struct wf_arena_piece *pieces;
    bool failed;
} wf_arena;

/* Room for `count` items, aligned to a cache line and not cleared, or NULL. */
void *wf_arena_take(wf_arena *arena, int64_t count, size_t item_bytes);
void *wf_arena_copy(wf_arena *arena, const void *item, size_t bytes);
void wf_arena_free(wf_arena *arena);

#endif
