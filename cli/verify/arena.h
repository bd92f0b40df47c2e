/* The device buffers of one check. Every scalar that is not input holds a NaN, the guard, so that
 * reading it spoils the result and writing it is seen. */
#ifndef WEFFT_CLI_VERIFY_ARENA_H
#define WEFFT_CLI_VERIFY_ARENA_H

#include "message.h"
#include "random.h"
#include "walk.h"

typedef enum buffer_role {
    BUFFER_IN,
    BUFFER_IN_IMAG,
    BUFFER_OUT,
    BUFFER_OUT_IMAG,
    BUFFER_WORKSPACE,
    BUFFER_ROLES
} buffer_role;

/* Positions count scalars. */
typedef struct guarded_buffer {
    wefft_buffer memory;
    int64_t lowest, end; /* what its occupants reach, from their element zero */
    int64_t origin;      /* the aligned position of element zero */
    int64_t shift;       /* what the present run adds to `origin` */
    int64_t length;      /* 0 if nothing uses the buffer */
} guarded_buffer;

typedef enum content { CONTENT_INPUT, CONTENT_OUTPUT, CONTENT_SCRATCH } content;

/* The real or the imaginary parts of an array, or the workspace. */
typedef struct occupant {
    content content;
    int part; /* 0 real, 1 imaginary */
    buffer_role buffer;
    int64_t offset; /* 1 for interleaved imaginary parts */
    walk walk;
} occupant;

typedef struct arena {
    wefft_device *device;
    const known_data *known;
    int scalar_bytes;
    bool input_is_kept;
    int64_t workspace_bytes;
    guarded_buffer buffers[BUFFER_ROLES];
    occupant occupants[5];
    int occupant_count;
    void *expected, *actual; /* host copies of one window */
    bool out_of_memory;      /* the cause of the latest failure */
} arena;

/* A workspace of 0 bytes is none. Free the arena whether or not this succeeds. */
bool arena_init(arena *memory, wefft_device *device, const wefft_problem *problem,
                const known_data *known, int64_t workspace_bytes, message *error);
void arena_free(arena *memory);

/* Moves each array 0 to 3 scalars off its aligned place, or back to it if `random` is NULL. */
void arena_shift(arena *memory, random_stream *random);

/* Writes the guards, and the input unless `input_is_current`. */
bool arena_fill(arena *memory, int data_set, bool input_is_current, message *error);

wefft_args arena_args(const arena *memory, bool with_workspace);

/* Receives output scalars, whose positions in `run` index `window`. */
typedef void output_visitor(void *data, const void *window, const element_run *run, int part);

/* Passes the output to `visit`, and fails if anything else changed that should not have. A large
 * buffer is sampled, in windows spread from its first byte to its last. */
bool arena_inspect(arena *memory, int data_set, output_visitor *visit, void *data, message *error);

#endif
