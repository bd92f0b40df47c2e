/* An adopted HIP device runs one plan, with one workspace, on two of the caller's streams. */
#include "api/device.h"
#include "api/sample.h"
#include "gpu/drivers/cuda_context.h"

#include <stdio.h>
#include <string.h>

enum { STREAMS = 2, ROUNDS = 20, LONG_PRIME = 263 };

int main(void) {
    wefft_device *opened = open_or_skip("hip"), *device = NULL;
    const wf_cuda_api *hip = &((const wf_cuda *)opened->gpu)->api;
    REQUIRE_OK(wefft_device_adopt_hip(&device));
    REQUIRE(strcmp(wefft_device_name(device), "hip:0") == 0);
    sample data = sample_create(LONG_PRIME, 50, 0);
    wefft_plan *plan = plan_with_limits(device, &data.problem, "tile_bytes=1024,max_prime=7");
    REQUIRE(wefft_plan_workspace_bytes(plan) > 0);

    trial runs[STREAMS];
    for (int i = 0; i < STREAMS; i++) {
        wf_cu_stream stream = NULL;
        REQUIRE(hip->create_stream(&stream, WF_CU_STREAM_NON_BLOCKING) == WF_CUDA_SUCCESS);
        runs[i] = trial_create(device, &data, i, 0);
        runs[i].args.queue = stream;
    }
    for (int i = 0; i < ROUNDS * STREAMS; i++)
        REQUIRE_OK(wefft_execute(plan, &runs[i % STREAMS].args));
    wefft_plan_destroy(plan);
    for (int i = 0; i < STREAMS; i++) {
        REQUIRE_OK(wefft_wait(device, runs[i].args.queue));
        REQUIRE(trial_is_right(&runs[i]));
        REQUIRE(hip->destroy_stream(runs[i].args.queue) == WF_CUDA_SUCCESS);
        trial_destroy(&runs[i]);
    }
    printf("two streams were right on %s\n", wefft_device_description(device));
    sample_destroy(&data);
    wefft_device_close(device);
    wefft_device_close(opened);
    return 0;
}
