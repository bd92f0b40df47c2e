/* Packing, unpacking and the checksum. */
#include "base/bytes.h"

#include <stdlib.h>
#include <string.h>

bool wf_same_slice(wf_slice a, wf_slice b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* One to one in either argument. */
static uint64_t mix(uint64_t sum, uint64_t word) {
    sum = (sum ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return sum ^ sum >> 29;
}

uint64_t wf_checksum(wf_slice block) {
    uint64_t sum = mix(1, block.size), word = 0;
    size_t at = 0;
    for (; block.size - at >= sizeof word; at += sizeof word) {
        memcpy(&word, block.data + at, sizeof word);
        sum = mix(sum, word);
    }
    word = 0;
    if (at < block.size)
        memcpy(&word, block.data + at, block.size - at);
    return mix(sum, word);
}

static void append(wf_bytes *out, const void *data, size_t size) {
    if (out->failed || size == 0)
        return;
    if (size > out->capacity - out->size) {
        size_t capacity = out->size + out->size / 2 + size + 1024;
        char *larger = realloc(out->data, capacity);
        out->failed = !larger;
        if (!larger)
            return;
        out->data = larger;
        out->capacity = capacity;
    }
    memcpy(out->data + out->size, data, size);
    out->size += size;
}

void wf_put_number(wf_bytes *out, int64_t number) {
    append(out, &number, sizeof number);
}

void wf_put_block(wf_bytes *out, wf_slice block) {
    wf_put_number(out, (int64_t)block.size);
    append(out, block.data, block.size);
}

void wf_put_text(wf_bytes *out, const char *text) {
    wf_put_block(out, (wf_slice){text, strlen(text) + 1});
}

static wf_slice take(wf_reader *in, size_t size) {
    in->failed |= size > in->rest.size;
    if (in->failed)
        return (wf_slice){"", 0};
    wf_slice taken = {in->rest.data, size};
    in->rest = (wf_slice){in->rest.data + size, in->rest.size - size};
    return taken;
}

int64_t wf_get_number(wf_reader *in, int64_t least, int64_t most) {
    int64_t number = least;
    wf_slice word = take(in, sizeof number);
    memcpy(&number, word.data, word.size);
    in->failed |= number < least || number > most;
    return in->failed ? least : number;
}

wf_slice wf_get_block(wf_reader *in) {
    return take(in, (size_t)wf_get_number(in, 0, PTRDIFF_MAX));
}

const char *wf_get_text(wf_reader *in) {
    wf_slice text = wf_get_block(in);
    in->failed |= text.size == 0 || strnlen(text.data, text.size) != text.size - 1;
    return in->failed ? "" : text.data;
}
