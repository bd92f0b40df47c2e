/* What the benchmark needs from a kind of device, beyond wefft's public interface. */
#ifndef WEFFT_BENCH_BACKEND_H
#define WEFFT_BENCH_BACKEND_H

#include "peer.h"

enum { BENCH_MAX_ROUNDS = 15, BENCH_MAX_MARKS = 320 };

/* Timestamps that the device takes as it works through the queue. */
typedef struct bench_device_clock {
    bool (*mark)(const bench_site *site, int index, message *error);
    /* From mark `index` to the next one, once the queue is empty. */
    bool (*seconds)(int index, double *seconds, message *error);
} bench_device_clock;

/* Records enqueued work, to replay it without the host's cost for each launch. */
typedef struct bench_recorder {
    bool (*begin)(const bench_site *site, message *error);
    bool (*end)(const bench_site *site, void **recording, message *error);
    bool (*replay)(const bench_site *site, void *recording, message *error);
    void (*destroy)(void *recording);
} bench_recorder;

typedef struct bench_backend {
    const char *name;
    const char *const *peer_names; /* ends with NULL */

    /* A GPU's plans are all made first, in parallel. The CPU's are made one at a time, since
     * FFTW's planner measures. */
    bool plans_ahead;
    int rounds;
    bool takes_best;       /* of the rounds, rather than the median */
    double sample_seconds; /* shorter problems are repeated to fill this */

    bool (*copy)(const bench_site *site, wefft_buffer to, wefft_buffer from, int64_t bytes,
                 message *error);
    bool (*wait)(const bench_site *site, message *error);

    /* The rest may be NULL. */
    bool (*open)(bench_site *site, message *error);
    void (*close)(bench_site *site);
    bool (*enter_thread)(message *error);
    const bench_device_clock *clock;
    const bench_recorder *recorder;
    const struct bench_helper_runner *helpers;
} bench_backend;

extern const bench_backend bench_cpu_backend, bench_cuda_backend, bench_hip_backend,
    bench_opencl_backend;

/* Turns a CUresult into a message, once the CUDA back end is open. */
bool bench_cuda_check(int result, const char *action, message *error);

#endif
