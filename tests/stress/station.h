/* What one thread needs to run one subject: seeded inputs and an output on the device. */
#ifndef WEFFT_TESTS_STRESS_STATION_H
#define WEFFT_TESTS_STRESS_STATION_H

#include "stress/subject.h"

typedef struct station {
    const scene *where;
    uint64_t seed;
    int64_t bytes; /* of each array */
    wefft_buffer in, spare, out;
    void *blank, *result; /* on the host: NaN, and the latest output */
} station;

station station_create(const scene *where, uint64_t seed);
void station_destroy(station *self);

/* Fills the output with NaN. */
wefft_status station_clear(const station *self);

/* `args` gives the queue and the workspace. */
wefft_status station_execute(const station *self, void *plan, wefft_args args);

/* Waits for the queue, and downloads the output. */
wefft_status station_fetch(const station *self, void *queue);

uint64_t station_checksum(const station *self);

/* Whether the result is that of the library on one CPU thread, but for rounding. On a device that
 * runs nothing, it is true. */
bool station_agrees_with_cpu(const station *self);

/* These two do nothing for a subject with no basis. */
wefft_status scene_open(scene *where);
void scene_close(scene *where);

/* Plans, runs and fetches on the default queue, all of which must succeed. */
void station_run_afresh(const station *self);

/* These evict a GPU's idle kernels, tables and plans: all but the most recent few, and all. */
enum { SQUEEZED_CACHE_BYTES = 256 << 10 };
void squeeze_cache(wefft_device *device);
void empty_cache(wefft_device *device);

#endif
