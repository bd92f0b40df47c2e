/* Lends each execution of a plan a workspace of its own, so that threads do not take turns. */
#ifndef WEFFT_COMPAT_FFTW_WORKSPACES_H
#define WEFFT_COMPAT_FFTW_WORKSPACES_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

enum { ALIGNMENT = 64 };

typedef struct workspaces {
    size_t bytes; /* of each; if 0, NULL is lent */
    void *idle;   /* a list: each starts with the address of the next */
    pthread_mutex_t lock;
    pthread_cond_t returned;
} workspaces;

/* Allocates the first workspace; false if it cannot. The struct is to be destroyed either way. */
bool workspaces_create(workspaces *pool, size_t bytes);
void workspaces_destroy(workspaces *pool);

/* Never fails: when memory runs out it waits for another thread's workspace. */
void *workspaces_borrow(workspaces *pool);
void workspaces_return(workspaces *pool, void *workspace);

/* Memory for free(), at a multiple of ALIGNMENT; NULL on failure. */
void *allocate_aligned(size_t bytes);

#endif
