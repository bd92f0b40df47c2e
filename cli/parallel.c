/* Shares the iterations of a loop among threads through one counter. */
#define _GNU_SOURCE /* for sched_getaffinity */
#include "parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

int core_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

int64_t memory_bytes(void) {
    int64_t bytes = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    return bytes > 0 && bytes < PTRDIFF_MAX ? bytes : PTRDIFF_MAX;
}

typedef struct loop {
    _Atomic int64_t next;
    int64_t count;
    void (*task)(void *data, int64_t i);
    void *data;
} loop;

static void *work_on(void *argument) {
    loop *shared = argument;
    for (int64_t i = shared->next++; i < shared->count; i = shared->next++)
        shared->task(shared->data, i);
    return NULL;
}

void parallel_for(int jobs, int64_t count, void (*task)(void *data, int64_t i), void *data) {
    loop shared = {.count = count, .task = task, .data = data};
    int wanted = (count < jobs ? (int)count : jobs) - 1;
    pthread_t *threads = wanted > 0 ? malloc((size_t)wanted * sizeof *threads) : NULL;
    int started = 0;
    while (threads != NULL && started < wanted &&
           pthread_create(&threads[started], NULL, work_on, &shared) == 0)
        started++;
    work_on(&shared);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}
