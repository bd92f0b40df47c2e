/* What the tests of wefft inside a CUDA program share: the GPU, two streams and three samples. */
#ifndef WEFFT_TESTS_API_CUDA_RUNTIME_FIXTURE_H
#define WEFFT_TESTS_API_CUDA_RUNTIME_FIXTURE_H

#include "api/cuda_client.h"
#include "api/sample.h"

#define CUDA(call) REQUIRE(cuda.call == WF_CUDA_SUCCESS)

/* Makes the prime take several passes and a workspace on any card. */
#define SMALL_TILES "tile_bytes=32768,cluster=1"

extern cuda_client cuda;
extern wefft_device *device;
extern int ordinal;
extern wf_cu_context primary;
extern wf_cu_stream streams[2];
extern sample one_pass, long_line, prime;

/* Leaves no context current. */
void set_up(void);

void sleep_milliseconds(long count);
void pop_context(void);

wefft_plan *plan_prime(wefft_device *on);
void transform_once(wefft_device *on);

trial trial_on(wf_cu_stream stream, const sample *data, int variant);

/* Waits for the run, checks it and destroys it. */
void finish(trial *run);

/* On the first stream. It pushes the primary context. */
void begin_capture(void);

#endif
