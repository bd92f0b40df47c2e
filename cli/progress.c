/* Draws the progress line. Each update is one call to stdio, which keeps threads apart. */
#include "progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

void progress_show(const char *label, int64_t done, int64_t total) {
    if (!isatty(STDERR_FILENO))
        return;
    if (total > 0)
        fprintf(stderr, ERASE_LINE "%.56s: %" PRId64 "/%" PRId64, label, done, total);
    else
        fprintf(stderr, ERASE_LINE "%.76s", label);
}

void progress_clear(void) {
    if (isatty(STDERR_FILENO))
        fputs(ERASE_LINE, stderr);
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
