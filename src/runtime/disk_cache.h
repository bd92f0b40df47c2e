/* A directory with one checksummed file for each key: docs/cache.md. Any trouble is a miss. */
#ifndef WF_RUNTIME_DISK_CACHE_H
#define WF_RUNTIME_DISK_CACHE_H

#include "base/bytes.h"

#include <stdatomic.h>
#include <wefft/wefft.h>

enum { WF_PATH_CAPACITY = 4096 };

typedef enum wf_disk_mode {
    WF_DISK_OFF,
    WF_DISK_READ_WRITE,
    WF_DISK_READ_ONLY,
    WF_DISK_PRECOMPILE /* not capped, and a failure to write is an error */
} wf_disk_mode;

typedef struct wf_disk {
    wf_disk_mode mode;
    bool named; /* by the user; otherwise it is the default */
    char path[WF_PATH_CAPACITY];
    int64_t most_bytes;
    atomic_llong unchecked_room; /* what may be written before the files are next added up */
} wf_disk;

/* From a value of WEFFT_CACHE, which may be NULL. It touches no file. */
void wf_disk_from_setting(const char *setting, wf_disk *disk);

/* Makes the directory, if need be. */
wefft_status wf_disk_for_precompiling(const char *directory, wf_disk *disk);

bool wf_same_disk(const wf_disk *a, const wf_disk *b);

static inline bool wf_disk_is_written(const wf_disk *disk) {
    return disk->mode == WF_DISK_READ_WRITE || disk->mode == WF_DISK_PRECOMPILE;
}

/* `compiler` is this machine's; "", for none, accepts any. On a hit the caller frees the data. */
bool wf_disk_read(const wf_disk *disk, wf_slice key, const char *compiler, wf_bytes *contents);

/* Fails only when precompiling. */
wefft_status wf_disk_write(wf_disk *disk, wf_slice key, const char *compiler, wf_slice contents);

#endif
