/* Holds the thread settings, and adapts a program's loop to the form that wefft calls. */
#include "threading.h"

static threading settings = {.count = 1};

threading *FFTW(wefft_threading)(void) {
    return &settings;
}

/* The jobs lie on the stack, so this caps the threads of a program's own loop. */
enum { MAX_JOBS = 256 };

typedef struct job {
    void (*task)(void *, int);
    void *task_data;
    int index;
} job;

static void *run_job(char *address) {
    job *own = (job *)address;
    own->task(own->task_data, own->index);
    return NULL;
}

static void run_in_loop(void *unused, int count, void (*task)(void *, int), void *task_data) {
    (void)unused;
    job jobs[MAX_JOBS];
    for (int i = 0; i < count; i++)
        jobs[i] = (job){task, task_data, i};
    if (settings.loop) {
        settings.loop(run_job, (char *)jobs, sizeof(job), count, settings.loop_data);
        return;
    }
    /* The program has withdrawn its loop since planning. */
    for (int i = 0; i < count; i++)
        run_job((char *)&jobs[i]);
}

wefft_status threading_open_device(wefft_device **device) {
    wefft_cpu_options options = {WEFFT_CPU_OPTIONS_INIT, .threads = settings.count};
    if (settings.loop) {
        options.parallel_for = run_in_loop;
        options.threads = options.threads < MAX_JOBS ? options.threads : MAX_JOBS;
    }
    return wefft_device_open_cpu(&options, device);
}
