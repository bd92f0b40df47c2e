/* What the examples share: giving up with a message, copies to the device, and a clock. */
#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <wefft/wefft.h>

#define PI 3.14159265358979323846

static inline void require(wefft_status status) {
    if (status != WEFFT_OK) {
        fprintf(stderr, "wefft: %s\n", wefft_last_error());
        exit(EXIT_FAILURE);
    }
}

static inline void *zeros(int64_t count, size_t size) {
    void *memory = calloc((size_t)count, size);
    if (memory == NULL) {
        fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static inline wefft_buffer device_copy(wefft_device *device, const void *data, int64_t bytes) {
    wefft_buffer buffer;
    require(wefft_alloc(device, bytes, &buffer));
    require(wefft_upload(device, buffer, data, bytes));
    return buffer;
}

static inline double seconds_now(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
