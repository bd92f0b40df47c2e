/* Opens the GPU and makes what the tests share. */
#include "api/cuda_runtime/fixture.h"

#include "gpu/drivers/library.h"

#include <time.h>

cuda_client cuda;
wefft_device *device;
int ordinal;
wf_cu_context primary;
wf_cu_stream streams[2];
sample one_pass, long_line, prime;

void set_up(void) {
#define SYMBOL(member, function, suffix, optional, ...)                                            \
    {#function suffix, offsetof(cuda_client, member), optional},
    static const wf_symbol SYMBOLS[] = {WF_CUDA_FUNCTIONS(SYMBOL) CLIENT_FUNCTIONS(SYMBOL)
                                            CLIENT_OLDER_FUNCTIONS(SYMBOL)};
    device = open_or_skip("cuda");
    REQUIRE_OK(wf_bind_symbols(wf_open_library("libcuda.so.1"), "CUDA", SYMBOLS,
                               sizeof SYMBOLS / sizeof *SYMBOLS, &cuda));
    CUDA(device(&ordinal, 0));
    CUDA(retain_primary(&primary, ordinal));
    CUDA(push_context(primary));
    CUDA(create_stream(&streams[0], WF_CU_STREAM_NON_BLOCKING));
    CUDA(create_stream(&streams[1], WF_CU_STREAM_NON_BLOCKING));
    pop_context();
    one_pass = sample_create(256, 64, 0);
    long_line = sample_create(65536, 2, WEFFT_IN_PLACE);
    prime = sample_create(20011, 4, 0);
}

void sleep_milliseconds(long count) {
    nanosleep(&(struct timespec){.tv_nsec = count * 1000000}, NULL);
}

void pop_context(void) {
    wf_cu_context popped = NULL;
    CUDA(pop_context(&popped));
}

wefft_plan *plan_prime(wefft_device *on) {
    wefft_plan *plan = plan_with_limits(on, &prime.problem, SMALL_TILES);
    REQUIRE(wefft_plan_passes(plan) > 1 && wefft_plan_workspace_bytes(plan) > 0);
    return plan;
}

void transform_once(wefft_device *on) {
    wefft_plan *plan = plan_prime(on);
    trial run = trial_create(on, &prime, 1, sizeof(float));
    REQUIRE_OK(wefft_execute(plan, &run.args));
    REQUIRE(trial_is_right(&run));
    trial_destroy(&run);
    wefft_plan_destroy(plan);
}

trial trial_on(wf_cu_stream stream, const sample *data, int variant) {
    trial run = trial_create(device, data, variant, 0);
    run.args.queue = stream;
    return run;
}

void finish(trial *run) {
    REQUIRE_OK(wefft_wait(device, run->args.queue));
    REQUIRE(trial_is_right(run));
    trial_destroy(run);
}

void begin_capture(void) {
    CUDA(push_context(primary));
    CUDA(begin_capture(streams[0], WF_CU_STREAM_CAPTURE_MODE_GLOBAL));
}
