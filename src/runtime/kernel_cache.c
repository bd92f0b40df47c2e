/* Keeps each context's kernels in a list, the most recently used first. */
#include "runtime/kernel_cache.h"

#include "base/error.h"
#include "base/hash.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Everything that a driver reads when it loads a kernel. The name is part of the source. */
typedef struct key {
    uint64_t hash;
    const char *source;
    int threads, cluster, local_bytes;
} key;

typedef struct entry {
    wf_cached_kernel cached;
    key key;
    int64_t bytes;
    int users;
    struct entry *next;
} entry;

typedef struct wf_kernel_cache {
    /* Guarded by caches_lock. */
    const wf_driver *driver;
    uint64_t identity[2];
    int gpus;
    struct wf_kernel_cache *next;

    /* Guarded by lock. */
    pthread_mutex_t lock;
    pthread_cond_t compilation_ended;
    entry *entries;
} wf_kernel_cache;

static pthread_mutex_t caches_lock = PTHREAD_MUTEX_INITIALIZER;
static wf_kernel_cache *caches;

/* ---- Entries ---- */

static key key_of(const wf_launch *launch) {
    uint64_t hash = wf_hash_text(WF_EMPTY_HASH, launch->source);
    return (key){hash, launch->source, launch->threads, launch->cluster, launch->local_bytes};
}

static bool same_key(const key *a, const key *b) {
    return a->hash == b->hash && a->threads == b->threads && a->cluster == b->cluster &&
           a->local_bytes == b->local_bytes && strcmp(a->source, b->source) == 0;
}

static entry *find(const wf_kernel_cache *cache, const key *wanted) {
    entry *found = cache->entries;
    while (found && !same_key(&found->key, wanted))
        found = found->next;
    return found;
}

static void push(entry **list, entry *added) {
    added->next = *list;
    *list = added;
}

static void take_out(wf_kernel_cache *cache, entry *removed) {
    entry **link = &cache->entries;
    while (*link != removed)
        link = &(*link)->next;
    *link = removed->next;
    removed->next = NULL;
}

static entry *add_uncompiled(wf_kernel_cache *cache, const key *wanted) {
    entry *added = malloc(sizeof *added);
    char *source = strdup(wanted->source);
    if (!added || !source) {
        free(added);
        free(source);
        return NULL;
    }
    *added = (entry){.cached.source = source, .key = *wanted};
    added->key.source = source;
    push(&cache->entries, added);
    return added;
}

/* Unloading can wait for the device, so it happens outside the lock. */
static void destroy_entries(wf_gpu *gpu, entry *list) {
    while (list) {
        entry *next = list->next;
        if (list->cached.kernel)
            gpu->driver->unload(gpu, list->cached.kernel);
        free(list->cached.source);
        free(list);
        list = next;
    }
}

/* Takes out the idle entries beyond the cap, and returns them as a list. */
static entry *evict(wf_kernel_cache *cache) {
    entry *evicted = NULL;
    int64_t idle_bytes = 0;
    for (entry **link = &cache->entries; *link;) {
        entry *current = *link;
        if (current->users == 0)
            idle_bytes += current->bytes;
        if (current->users == 0 && idle_bytes > WF_IDLE_KERNEL_BYTES) {
            *link = current->next;
            push(&evicted, current);
        } else {
            link = &current->next;
        }
    }
    return evicted;
}

/* A failure leaves no entry, so each thread that waited tries for itself and gets the message. */
static wefft_status compile(wf_gpu *gpu, const wf_launch *launch, entry *pending) {
    wf_kernel_cache *cache = gpu->kernels;
    wf_kernel *kernel = NULL;
    wefft_status status = gpu->driver->load(gpu, launch, &kernel);
    pthread_mutex_lock(&cache->lock);
    if (status == WEFFT_OK) {
        pending->cached.kernel = kernel;
        pending->bytes = kernel->bytes + (int64_t)strlen(launch->source);
    } else {
        take_out(cache, pending);
    }
    pthread_cond_broadcast(&cache->compilation_ended);
    pthread_mutex_unlock(&cache->lock);
    if (status != WEFFT_OK)
        destroy_entries(gpu, pending);
    return status;
}

wefft_status wf_kernel_acquire(wf_gpu *gpu, const wf_launch *launch, wf_cached_kernel **kernel) {
    wf_kernel_cache *cache = gpu->kernels;
    key wanted = key_of(launch);
    pthread_mutex_lock(&cache->lock);
    entry *found = find(cache, &wanted);
    while (found && !found->cached.kernel) {
        pthread_cond_wait(&cache->compilation_ended, &cache->lock);
        found = find(cache, &wanted);
    }
    entry *held = found ? found : add_uncompiled(cache, &wanted);
    if (held)
        held->users++;
    pthread_mutex_unlock(&cache->lock);

    if (!held)
        return WF_OUT_OF_HOST_MEMORY();
    if (!found)
        WF_TRY(compile(gpu, launch, held));
    *kernel = &held->cached;
    return WEFFT_OK;
}

void wf_kernel_release(wf_gpu *gpu, wf_cached_kernel *kernel) {
    wf_kernel_cache *cache = gpu->kernels;
    entry *held = (entry *)kernel;
    pthread_mutex_lock(&cache->lock);
    held->users--;
    take_out(cache, held);
    push(&cache->entries, held);
    entry *evicted = evict(cache);
    pthread_mutex_unlock(&cache->lock);
    destroy_entries(gpu, evicted);
}

/* ---- One cache per context ---- */

static bool serves(const wf_kernel_cache *cache, const wf_gpu *gpu) {
    return cache->driver == gpu->driver &&
           memcmp(cache->identity, gpu->identity, sizeof gpu->identity) == 0;
}

static wf_kernel_cache *add_cache(const wf_gpu *gpu) {
    wf_kernel_cache *cache = malloc(sizeof *cache);
    if (!cache)
        return NULL;
    *cache = (wf_kernel_cache){.driver = gpu->driver,
                               .identity = {gpu->identity[0], gpu->identity[1]},
                               .next = caches,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .compilation_ended = PTHREAD_COND_INITIALIZER};
    caches = cache;
    return cache;
}

static void remove_cache(const wf_kernel_cache *cache) {
    wf_kernel_cache **link = &caches;
    while (*link != cache)
        link = &(*link)->next;
    *link = cache->next;
}

wefft_status wf_kernel_cache_attach(wf_gpu *gpu) {
    pthread_mutex_lock(&caches_lock);
    wf_kernel_cache *cache = caches;
    while (cache && !serves(cache, gpu))
        cache = cache->next;
    if (!cache)
        cache = add_cache(gpu);
    if (cache)
        cache->gpus++;
    pthread_mutex_unlock(&caches_lock);
    gpu->kernels = cache;
    return cache ? WEFFT_OK : WF_OUT_OF_HOST_MEMORY();
}

void wf_kernel_cache_detach(wf_gpu *gpu) {
    wf_kernel_cache *cache = gpu->kernels;
    gpu->kernels = NULL;
    pthread_mutex_lock(&caches_lock);
    bool last = --cache->gpus == 0;
    if (last)
        remove_cache(cache);
    pthread_mutex_unlock(&caches_lock);
    if (!last)
        return;
    destroy_entries(gpu, cache->entries);
    pthread_cond_destroy(&cache->compilation_ended);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}
