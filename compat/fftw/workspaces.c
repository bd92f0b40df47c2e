/* A list of idle workspaces, which grows to the number of threads that have run at once. */
#include "workspaces.h"

#include <stdlib.h>

void *allocate_aligned(size_t bytes) {
    void *memory = NULL;
    return posix_memalign(&memory, ALIGNMENT, bytes > 0 ? bytes : 1) == 0 ? memory : NULL;
}

static void *allocate_workspace(const workspaces *pool) {
    return allocate_aligned(pool->bytes < sizeof(void *) ? sizeof(void *) : pool->bytes);
}

static void *take_idle(workspaces *pool) {
    void **workspace = pool->idle;
    pool->idle = *workspace;
    return workspace;
}

bool workspaces_create(workspaces *pool, size_t bytes) {
    *pool = (workspaces){bytes, NULL, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    if (bytes == 0)
        return true;
    void *first = allocate_workspace(pool);
    workspaces_return(pool, first);
    return first != NULL;
}

void workspaces_destroy(workspaces *pool) {
    while (pool->idle)
        free(take_idle(pool));
    pthread_mutex_destroy(&pool->lock);
    pthread_cond_destroy(&pool->returned);
}

void *workspaces_borrow(workspaces *pool) {
    if (pool->bytes == 0)
        return NULL;
    pthread_mutex_lock(&pool->lock);
    void *workspace = pool->idle ? NULL : allocate_workspace(pool);
    if (!workspace) {
        while (!pool->idle)
            pthread_cond_wait(&pool->returned, &pool->lock);
        workspace = take_idle(pool);
    }
    pthread_mutex_unlock(&pool->lock);
    return workspace;
}

void workspaces_return(workspaces *pool, void *workspace) {
    if (!workspace)
        return;
    pthread_mutex_lock(&pool->lock);
    *(void **)workspace = pool->idle;
    pool->idle = workspace;
    pthread_cond_signal(&pool->returned);
    pthread_mutex_unlock(&pool->lock);
}
