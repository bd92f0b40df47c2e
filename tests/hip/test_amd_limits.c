/* Plans made under the limits of AMD's cards, with wavefronts of 64 and of 32, run through OpenCL.
 */
#include "api/device.h"
#include "api/sample.h"
#include "gpu/drivers/amd.h"

#include <stdio.h>

static void check(wefft_device *device, int64_t length, int64_t batch) {
    sample data = sample_create(length, batch, 0);
    wefft_plan *plan = plan_with_limits(device, &data.problem, NULL);
    trial run = trial_create(device, &data, 0, 0);
    REQUIRE_OK(wefft_execute(plan, &run.args));
    REQUIRE(trial_is_right(&run));
    printf("length %lld, batch %lld: %d passes\n", (long long)length, (long long)batch,
           wefft_plan_passes(plan));
    trial_destroy(&run);
    wefft_plan_destroy(plan);
    sample_destroy(&data);
}

int main(void) {
    const char *const architectures[] = {"gfx90a", "gfx1100"};
    wefft_device *device = open_or_skip("opencl");
    wf_limits *limits = &device->gpu->limits;
    printf("%s\n", wefft_device_description(device));
    if (limits->tile_bytes < WF_AMD_LOCAL_BYTES || limits->threads < 1024) {
        printf("skipped: the device has less local memory, or smaller groups, than AMD's\n");
        return EXIT_SKIPPED;
    }
    for (size_t i = 0; i < sizeof architectures / sizeof *architectures; i++) {
        REQUIRE(wf_amd_limits(architectures[i], limits));
        limits->processors = 1; /* so that a few lines make full blocks */
        check(device, 60, 37);
        check(device, 67, 9);
        check(device, 7680, 1); /* 60 KB */
    }
    wefft_device_close(device);
    return 0;
}
