/* Boards as POSIX shared memory. A rank on another host simply finds no segment of that name. MPI's
 * shared windows would do too, but can end the job where /dev/shm is small. */
#include "mpi/board.h"

#include "base/error.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

typedef struct segment {
    char name[96];
    int64_t bytes; /* 0 if the rank has none */
} segment;

struct wm_board {
    int ranks;
    segment *segments;
    char **memory;
    bool *reads, *is_read_by;
};

static char *map(int file, const segment *shared, int protection) {
    void *memory = mmap(NULL, (size_t)shared->bytes, protection, MAP_SHARED, file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

/* The pages are reserved here: a full file system would otherwise show as SIGBUS at a store. */
static char *create_segment(int rank, segment *own) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_REALTIME, &now);
    (void)snprintf(own->name, sizeof own->name, "/wefft-%d-%lld-%lld.%ld-%p", rank,
                   (long long)getpid(), (long long)now.tv_sec, now.tv_nsec, (void *)own);
    int file = shm_open(own->name, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (file < 0)
        return NULL;
    bool reserved = posix_fallocate(file, 0, own->bytes) == 0;
    char *memory = reserved ? map(file, own, PROT_READ | PROT_WRITE) : NULL;
    close(file);
    if (!memory)
        shm_unlink(own->name);
    return memory;
}

static char *open_segment(const segment *shared) {
    int file = shared->bytes > 0 ? shm_open(shared->name, O_RDONLY, 0) : -1;
    if (file < 0)
        return NULL;
    char *memory = map(file, shared, PROT_READ);
    close(file);
    return memory;
}

static wefft_status meet_neighbours(const wm_team *team, const segment *own, const bool *sources,
                                    wm_board *board) {
    WF_TRY(wm_gather(team, own, sizeof *own, board->segments));
    for (int rank = 0; rank < team->size; rank++) {
        if (rank == team->me || !sources[rank])
            continue;
        board->memory[rank] = open_segment(&board->segments[rank]);
        board->reads[rank] = board->memory[rank] != NULL;
    }
    return wm_swap(team, board->reads, sizeof(bool), board->is_read_by);
}

static wefft_status allocate(size_t ranks, wm_board **board) {
    wm_board *made = *board = calloc(1, sizeof *made);
    if (!made)
        return WF_OUT_OF_HOST_MEMORY();
    made->segments = calloc(ranks, sizeof *made->segments);
    made->memory = calloc(ranks, sizeof *made->memory);
    made->reads = calloc(ranks, sizeof *made->reads);
    made->is_read_by = calloc(ranks, sizeof *made->is_read_by);
    if (!made->segments || !made->memory || !made->reads || !made->is_read_by)
        return WF_OUT_OF_HOST_MEMORY();
    made->ranks = (int)ranks;
    return WEFFT_OK;
}

wefft_status wm_board_create(const wm_team *team, int64_t bytes, const bool *sources,
                             wm_board **board) {
    wefft_status allocated = allocate((size_t)team->size, board);
    wefft_status agreed = wm_agree(team, allocated);
    if (allocated != WEFFT_OK || agreed != WEFFT_OK)
        return agreed;
    segment own = {.bytes = bytes};
    char *memory = (*board)->memory[team->me] = bytes > 0 ? create_segment(team->me, &own) : NULL;
    if (!memory)
        own.bytes = 0;
    (*board)->segments[team->me] = own;
    wefft_status status = meet_neighbours(team, &own, sources, *board);
    /* All readers have it open by now, and it goes when the last of them ends. */
    if (memory)
        shm_unlink(own.name);
    return status;
}

void wm_board_destroy(wm_board *board) {
    if (!board)
        return;
    for (int rank = 0; rank < board->ranks; rank++)
        if (board->memory[rank])
            munmap(board->memory[rank], (size_t)board->segments[rank].bytes);
    free(board->segments);
    free(board->memory);
    free(board->reads);
    free(board->is_read_by);
    free(board);
}

char *wm_board_memory(const wm_board *board, int rank) {
    return board->memory[rank];
}

bool wm_board_is_read_by(const wm_board *board, int rank) {
    return board->is_read_by[rank];
}
