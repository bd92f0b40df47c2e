/* Starts a thread for each task, and brings their messages back. */
#include "base/threads.h"

#include "base/error.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Compilers recurse deeply, and a new thread's stack can be as small as 128 KB. */
enum { STACK_BYTES = 16 << 20 };

typedef struct job {
    wefft_status (*task)(void *data, int number);
    void *data;
    int number;
    pthread_t thread;
    bool threaded;
    wefft_status status;
    char *message; /* of a failure, since messages belong to threads */
} job;

static void *run_job(void *argument) {
    job *work = argument;
    work->status = work->task(work->data, work->number);
    if (work->status != WEFFT_OK)
        work->message = strdup(wefft_last_error());
    return NULL;
}

static bool start_thread(job *work) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = pthread_create(&work->thread, &attributes, run_job, work) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

/* This thread takes the first job, and any for which no thread could be started. */
static void run_jobs(job *jobs, int count) {
    for (int i = 1; i < count; i++)
        jobs[i].threaded = start_thread(&jobs[i]);
    for (int i = 0; i < count; i++) {
        if (jobs[i].threaded)
            pthread_join(jobs[i].thread, NULL);
        else
            run_job(&jobs[i]);
    }
}

wefft_status wf_run_side_by_side(int count, wefft_status (*task)(void *data, int number),
                                 void *data) {
    job *jobs = calloc((size_t)count + 1, sizeof *jobs);
    if (!jobs)
        return WF_OUT_OF_HOST_MEMORY();
    for (int i = 0; i < count; i++)
        jobs[i] = (job){.task = task, .data = data, .number = i};
    run_jobs(jobs, count);

    wefft_status status = WEFFT_OK;
    for (int i = 0; i < count; i++) {
        if (status == WEFFT_OK && jobs[i].status != WEFFT_OK)
            status = jobs[i].message ? WF_FAIL(jobs[i].status, "%s", jobs[i].message)
                                     : WF_OUT_OF_HOST_MEMORY();
        free(jobs[i].message);
    }
    free(jobs);
    return status;
}
