/* Keeps each context's entries in a list, the most recently used first. */
#include "runtime/memory_cache.h"

#include "base/error.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct entry {
    wf_cached cached;
    uint64_t hash;
    int64_t bytes;
    wf_destructor *destroy;
    int users;
    struct entry *next;
    char key[];
} entry;

typedef struct wf_cache {
    /* Guarded by caches_lock. */
    const wf_driver *driver;
    uint64_t identity[2];
    int gpus;
    struct wf_cache *next;

    /* Guarded by lock. */
    pthread_mutex_t lock;
    pthread_cond_t claim_settled;
    entry *entries;

    wf_disk disk;
} wf_cache;

static pthread_mutex_t caches_lock = PTHREAD_MUTEX_INITIALIZER;
static wf_cache *caches;

/* ---- Entries ---- */

static entry *find(const wf_cache *cache, wf_slice key, uint64_t hash) {
    entry *found = cache->entries;
    while (found && !(found->hash == hash && wf_same_slice(found->cached.key, key)))
        found = found->next;
    return found;
}

static void push(entry **list, entry *added) {
    added->next = *list;
    *list = added;
}

static void take_out(wf_cache *cache, entry *removed) {
    entry **link = &cache->entries;
    while (*link != removed)
        link = &(*link)->next;
    *link = removed->next;
    removed->next = NULL;
}

static entry *add_unfilled(wf_cache *cache, wf_slice key, uint64_t hash) {
    entry *added = malloc(sizeof *added + key.size);
    if (!added)
        return NULL;
    *added = (entry){.cached.key = {added->key, key.size}, .hash = hash};
    memcpy(added->key, key.data, key.size);
    push(&cache->entries, added);
    return added;
}

/* This can wait for the device, so it happens outside the lock. */
static void destroy_entries(wf_gpu *gpu, entry *list) {
    while (list) {
        entry *next = list->next;
        if (list->cached.value)
            list->destroy(gpu, list->cached.value);
        free(list);
        list = next;
    }
}

/* Takes out the idle entries beyond the cap, and returns them as a list. */
static entry *evict(wf_cache *cache) {
    entry *evicted = NULL;
    int64_t idle_bytes = 0;
    for (entry **link = &cache->entries; *link;) {
        entry *current = *link;
        if (current->users == 0)
            idle_bytes += current->bytes;
        if (current->users == 0 && idle_bytes > WF_IDLE_BYTES) {
            *link = current->next;
            push(&evicted, current);
        } else {
            link = &current->next;
        }
    }
    return evicted;
}

wefft_status wf_cache_claim(wf_gpu *gpu, const wf_bytes *key, bool patient, wf_cached **cached) {
    *cached = NULL;
    if (key->failed)
        return WF_OUT_OF_HOST_MEMORY();
    wf_cache *cache = gpu->cache;
    uint64_t hash = wf_checksum(wf_slice_of(key));
    pthread_mutex_lock(&cache->lock);
    entry *found = find(cache, wf_slice_of(key), hash);
    while (found && !found->cached.value && patient) {
        pthread_cond_wait(&cache->claim_settled, &cache->lock);
        found = find(cache, wf_slice_of(key), hash);
    }
    bool busy = found && !found->cached.value;
    if (!found)
        found = add_unfilled(cache, wf_slice_of(key), hash);
    if (found && !busy) {
        found->users++;
        *cached = &found->cached;
    }
    pthread_mutex_unlock(&cache->lock);
    return found ? WEFFT_OK : WF_OUT_OF_HOST_MEMORY();
}

void wf_cache_fill(wf_gpu *gpu, wf_cached *cached, void *value, int64_t bytes,
                   wf_destructor *destroy) {
    wf_cache *cache = gpu->cache;
    entry *held = (entry *)cached;
    pthread_mutex_lock(&cache->lock);
    cached->value = value;
    held->bytes = bytes + (int64_t)cached->key.size;
    held->destroy = destroy;
    pthread_cond_broadcast(&cache->claim_settled);
    pthread_mutex_unlock(&cache->lock);
}

void wf_cache_release(wf_gpu *gpu, wf_cached *cached) {
    if (!cached)
        return;
    wf_cache *cache = gpu->cache;
    entry *held = (entry *)cached, *unwanted = held;
    pthread_mutex_lock(&cache->lock);
    held->users--;
    take_out(cache, held);
    if (cached->value) {
        push(&cache->entries, held);
        unwanted = evict(cache);
    } else {
        pthread_cond_broadcast(&cache->claim_settled);
    }
    pthread_mutex_unlock(&cache->lock);
    destroy_entries(gpu, unwanted);
}

/* ---- One cache per context ---- */

static bool serves(const wf_cache *cache, const wf_gpu *gpu, const wf_disk *disk) {
    /* A precompiler starts empty, or it would not write what an earlier one had in memory. */
    return cache->driver == gpu->driver &&
           memcmp(cache->identity, gpu->identity, sizeof gpu->identity) == 0 &&
           wf_same_disk(&cache->disk, disk) && disk->mode != WF_DISK_PRECOMPILE;
}

static wf_cache *add_cache(const wf_gpu *gpu, const wf_disk *disk) {
    wf_cache *cache = malloc(sizeof *cache);
    if (!cache)
        return NULL;
    *cache = (wf_cache){.driver = gpu->driver,
                        .identity = {gpu->identity[0], gpu->identity[1]},
                        .next = caches,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .claim_settled = PTHREAD_COND_INITIALIZER,
                        .disk = *disk};
    caches = cache;
    return cache;
}

static void remove_cache(const wf_cache *cache) {
    wf_cache **link = &caches;
    while (*link != cache)
        link = &(*link)->next;
    *link = cache->next;
}

wefft_status wf_cache_attach(wf_gpu *gpu, const wf_disk *disk) {
    pthread_mutex_lock(&caches_lock);
    wf_cache *cache = caches;
    while (cache && !serves(cache, gpu, disk))
        cache = cache->next;
    if (!cache)
        cache = add_cache(gpu, disk);
    if (cache)
        cache->gpus++;
    pthread_mutex_unlock(&caches_lock);
    gpu->cache = cache;
    return cache ? WEFFT_OK : WF_OUT_OF_HOST_MEMORY();
}

void wf_cache_detach(wf_gpu *gpu) {
    wf_cache *cache = gpu->cache;
    gpu->cache = NULL;
    pthread_mutex_lock(&caches_lock);
    bool last = --cache->gpus == 0;
    if (last)
        remove_cache(cache);
    pthread_mutex_unlock(&caches_lock);
    if (!last)
        return;
    destroy_entries(gpu, cache->entries);
    pthread_cond_destroy(&cache->claim_settled);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

wf_disk *wf_cache_disk(const wf_gpu *gpu) {
    return &gpu->cache->disk;
}
