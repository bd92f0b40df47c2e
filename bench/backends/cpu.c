/* The CPU as a place to race. */
#include "backend.h"
#include "pipelines/helper.h"

#include <string.h>

static bool copy(const bench_site *site, wefft_buffer to, wefft_buffer from, int64_t bytes,
                 message *error) {
    (void)site, (void)error;
    memcpy((char *)to.handle + to.offset, (char *)from.handle + from.offset, (size_t)bytes);
    return true;
}

static bool nothing_to_wait_for(const bench_site *site, message *error) {
    (void)site, (void)error;
    return true;
}

/* FFTW is loaded before the drop-in and MKL, which export FFTW's names too. */
static const char *const peer_names[] = {"fftw", "fftw-dropin", "mkl", "ducc", NULL};

const bench_backend bench_cpu_backend = {
    .name = "cpu",
    .peer_names = peer_names,
    /* Other processes only ever add time, so many short samples and their best are steadiest. */
    .rounds = BENCH_MAX_ROUNDS,
    .takes_best = true,
    .sample_seconds = 1e-3,
    .copy = copy,
    .wait = nothing_to_wait_for,
    .helpers = &bench_cpu_helpers,
};
