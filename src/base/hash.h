/* FNV-1a, for telling texts apart. */
#ifndef WF_BASE_HASH_H
#define WF_BASE_HASH_H

#include <stdint.h>

#define WF_EMPTY_HASH UINT64_C(0xcbf29ce484222325)

static inline uint64_t wf_hash_text(uint64_t hash, const char *text) {
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    return hash;
}

#endif
