/* A line of progress on standard error, shown only on a terminal. Any thread may call these. */
#ifndef WEFFT_CLI_PROGRESS_H
#define WEFFT_CLI_PROGRESS_H

#include <stdint.h>

/* Shows "label: done/total", or the label alone if `total` is 0, in place of the previous line. */
void progress_show(const char *label, int64_t done, int64_t total);

/* Erases the line; call it before printing anything else. */
void progress_clear(void);

/* Seconds on a monotonic clock. */
double seconds_now(void);

#endif
