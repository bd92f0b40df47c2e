/* The entry points for threads. The main library and both companions each export them. */
#include "threading.h"

static void set_count(int count) {
    FFTW(wefft_threading)()->count = count > 1 ? count : 1;
}

ENTRY(int, init_threads, void) {
    return 1;
}

ENTRY(void, plan_with_nthreads, int count) {
    set_count(count);
}

ENTRY(int, planner_nthreads, void) {
    return FFTW(wefft_threading)()->count;
}

ENTRY(void, cleanup_threads, void) {
    set_count(1);
}

ENTRY(void, threads_set_callback, job_loop *loop, void *data) {
    threading *settings = FFTW(wefft_threading)();
    settings->loop = loop;
    settings->loop_data = data;
}

/* It always is. */
ENTRY(void, make_planner_thread_safe, void) {
}

SUBROUTINE(init_threads, int *succeeded) {
    *succeeded = FFTW(init_threads)();
}

SUBROUTINE(plan_with_nthreads, const int *count) {
    set_count(*count);
}

SUBROUTINE(planner_nthreads, int *count) {
    *count = FFTW(planner_nthreads)();
}

SUBROUTINE(cleanup_threads, void) {
    FFTW(cleanup_threads)();
}
