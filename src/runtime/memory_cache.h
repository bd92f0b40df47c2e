/* What the plans of one context share, counted, and kept for a while after its last user: kernels,
 * tables on the device, and packed plans. */
#ifndef WF_RUNTIME_MEMORY_CACHE_H
#define WF_RUNTIME_MEMORY_CACHE_H

#include "gpu/drivers/driver.h"
#include "runtime/disk_cache.h"

/* The most that entries with no user may hold: some hundreds of plans. */
#define WF_IDLE_BYTES (INT64_C(64) << 20)

/* Sets gpu->cache, to that of any other open GPU with the same identity and directory. */
wefft_status wf_cache_attach(wf_gpu *gpu, const wf_disk *disk);

/* The last GPU to leave a cache destroys its entries, all of which must have been released. */
void wf_cache_detach(wf_gpu *gpu);

wf_disk *wf_cache_disk(const wf_gpu *gpu);

typedef struct wf_cached {
    wf_slice key;
    void *value; /* NULL until it is filled */
} wf_cached;

/* Holds the key's entry. If that has no value, the caller is the one to fill it or give it up. If
 * another thread is doing so, this waits, or gives NULL if it is not `patient`. */
wefft_status wf_cache_claim(wf_gpu *gpu, const wf_bytes *key, bool patient, wf_cached **cached);

typedef void wf_destructor(wf_gpu *gpu, void *value);
void wf_cache_fill(wf_gpu *gpu, wf_cached *cached, void *value, int64_t bytes,
                   wf_destructor *destroy);

/* An entry that was not filled goes, so each thread that waited tries for itself. NULL is ignored.
 */
void wf_cache_release(wf_gpu *gpu, wf_cached *cached);

#endif
