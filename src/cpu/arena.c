/* An arena as a list of allocations. */
#include "cpu/arena.h"

#include <stdlib.h>
#include <string.h>

/* What is left over from aligning a piece would hide an overrun from AddressSanitizer. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define FORBID(start, bytes) ASAN_POISON_MEMORY_REGION(start, bytes)
#else
#define FORBID(start, bytes) ((void)0)
#endif

typedef struct wf_arena_piece {
    struct wf_arena_piece *next;
} wf_arena_piece;

void *wf_arena_take(wf_arena *arena, int64_t count, size_t item_bytes) {
    size_t overhead = sizeof(wf_arena_piece) + WF_CACHE_LINE;
    bool possible = !arena->failed && (uint64_t)count <= (SIZE_MAX - overhead) / item_bytes;
    wf_arena_piece *piece = possible ? malloc((size_t)count * item_bytes + overhead) : NULL;
    if (!piece) {
        arena->failed = true;
        return NULL;
    }
    piece->next = arena->pieces;
    arena->pieces = piece;
    char *room = (char *)(piece + 1);
    size_t skipped = -(uintptr_t)room % WF_CACHE_LINE;
    FORBID(room + skipped + (size_t)count * item_bytes, WF_CACHE_LINE - skipped);
    return room + skipped;
}

void *wf_arena_copy(wf_arena *arena, const void *item, size_t bytes) {
    void *copy = wf_arena_take(arena, 1, bytes);
    return copy ? memcpy(copy, item, bytes) : NULL;
}

void wf_arena_free(wf_arena *arena) {
    while (arena->pieces) {
        wf_arena_piece *next = arena->pieces->next;
        free(arena->pieces);
        arena->pieces = next;
    }
}
