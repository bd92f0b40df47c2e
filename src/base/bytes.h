/* Packs numbers and blocks into bytes, and unpacks bytes that may be damaged. A failure sticks, so
 * callers check once, at the end. */
#ifndef WF_BASE_BYTES_H
#define WF_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bytes that belong to someone else. */
typedef struct wf_slice {
    const char *data;
    size_t size;
} wf_slice;

/* Start from {0}. The owner frees `data`. */
typedef struct wf_bytes {
    char *data;
    size_t size, capacity;
    bool failed;
} wf_bytes;

static inline wf_slice wf_slice_of(const wf_bytes *bytes) {
    return (wf_slice){bytes->data, bytes->size};
}

bool wf_same_slice(wf_slice a, wf_slice b);

/* Fast, and changed by any change within one word, but no match for a forger. */
uint64_t wf_checksum(wf_slice block);

/* A number takes 8 bytes. A block is its size and its bytes; a text is a block with its NUL. */
void wf_put_number(wf_bytes *out, int64_t number);
void wf_put_block(wf_bytes *out, wf_slice block);
void wf_put_text(wf_bytes *out, const char *text);

typedef struct wf_reader {
    wf_slice rest;
    bool failed;
} wf_reader;

/* After a failure these give `least`, an empty block and "". Results point into the bytes. */
int64_t wf_get_number(wf_reader *in, int64_t least, int64_t most);
wf_slice wf_get_block(wf_reader *in);
const char *wf_get_text(wf_reader *in);

static inline bool wf_read_to_end(const wf_reader *in) {
    return !in->failed && in->rest.size == 0;
}

#endif
