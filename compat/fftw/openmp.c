/* Runs plans on the program's OpenMP threads, with which a second pool would compete. */
#include "threading.h"

/* The team keeps its usual size: OpenMP runtimes end the threads that a smaller one leaves idle. */
static void openmp_loop(void *(*work)(char *), char *jobs, size_t job_bytes, int count,
                        void *unused) {
    (void)unused;
#pragma omp parallel for
    for (int i = 0; i < count; i++)
        work(jobs + (size_t)i * job_bytes);
}

/* On loading, since the link order decides whose fftw_init_threads a program calls. */
__attribute__((constructor)) static void use_openmp(void) {
    threading *settings = FFTW(wefft_threading)();
    if (!settings->loop)
        settings->loop = openmp_loop;
}
