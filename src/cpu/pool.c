/* One pool for the process: a list of loops that have tasks left, under one lock. */
#include "cpu/pool.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

enum { MAX_THREADS = 1024 };

typedef struct loop {
    void (*task)(void *, int);
    void *task_data;
    int count, started, finished;
    struct loop *next;
} loop;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t loop_opened = PTHREAD_COND_INITIALIZER;
static pthread_cond_t loop_finished = PTHREAD_COND_INITIALIZER;
static loop *open_loops;
static pthread_t threads[MAX_THREADS];
static int thread_count;
static bool closing;

/* Called with the lock held, which it releases while the task runs. */
static void run_next_task(loop *work) {
    int index = work->started++;
    if (work->started == work->count) {
        loop **link = &open_loops;
        while (*link != work)
            link = &(*link)->next;
        *link = work->next;
    }
    pthread_mutex_unlock(&lock);
    work->task(work->task_data, index);
    pthread_mutex_lock(&lock);
    if (++work->finished == work->count)
        pthread_cond_broadcast(&loop_finished);
}

static void *serve(void *unused) {
    (void)unused;
    pthread_mutex_lock(&lock);
    while (!closing) {
        if (open_loops)
            run_next_task(open_loops);
        else
            pthread_cond_wait(&loop_opened, &lock);
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

static void before_fork(void) {
    pthread_mutex_lock(&lock);
}

static void after_fork_in_parent(void) {
    pthread_mutex_unlock(&lock);
}

/* The child has none of the threads, nor any of those that were waiting for a loop. */
static void after_fork_in_child(void) {
    thread_count = 0;
    open_loops = NULL;
    pthread_cond_init(&loop_opened, NULL);
    pthread_cond_init(&loop_finished, NULL);
    pthread_mutex_unlock(&lock);
}

static bool survives_fork;

static void watch_forks(void) {
    survives_fork = pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0;
}

/* The threads block all signals, which are the application's to handle. */
static void start_threads(int wanted) {
    if (thread_count >= wanted || closing || !survives_fork)
        return;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (thread_count < wanted && thread_count < MAX_THREADS &&
           pthread_create(&threads[thread_count], NULL, serve, NULL) == 0)
        thread_count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* No thread may outlive the library's code, which dlclose can unmap. */
__attribute__((destructor)) static void stop_threads(void) {
    pthread_mutex_lock(&lock);
    closing = true;
    int count = thread_count;
    pthread_cond_broadcast(&loop_opened);
    pthread_mutex_unlock(&lock);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

void wf_pool_for(void *user_data, int count, void (*task)(void *, int), void *task_data) {
    (void)user_data;
    if (count <= 0)
        return;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&lock);
    start_threads(count - 1);
    loop work = {.task = task, .task_data = task_data, .count = count, .next = open_loops};
    open_loops = &work;
    for (int i = 1; i < count; i++)
        pthread_cond_signal(&loop_opened);
    while (work.started < count)
        run_next_task(&work);
    while (work.finished < count)
        pthread_cond_wait(&loop_finished, &lock);
    pthread_mutex_unlock(&lock);
}
