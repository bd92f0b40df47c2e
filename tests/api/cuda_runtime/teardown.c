/* Plans and devices that end with work in flight, for want of memory, or with the process. */
#include "api/cuda_runtime/fixture.h"
#include "api/cuda_runtime/tests.h"

#include <stdlib.h>
#include <string.h>

static void delay_stream(void *unused) {
    (void)unused;
    sleep_milliseconds(100);
}

static void start_late(const wefft_plan *plan, const trial *run) {
    CUDA(push_context(primary));
    CUDA(call_host(run->args.queue, delay_stream, NULL));
    pop_context();
    REQUIRE_OK(wefft_execute(plan, &run->args));
}

/* Another plan's tables then take the place of those that were freed. */
void destroy_in_flight(void) {
    trial run = trial_on(streams[0], &prime, 3);
    wefft_plan *plan = plan_prime(device);
    start_late(plan, &run);
    wefft_plan_destroy(plan);
    plan = plan_with_limits(device, &long_line.problem, SMALL_TILES);
    finish(&run);
    wefft_plan_destroy(plan);
}

/* Closing the only device unloads the kernels. This plan has no memory to free first. */
void close_in_flight(void) {
    sample tiny = sample_create(4, 64, 0);
    wefft_plan *plan = plan_with_limits(device, &tiny.problem, NULL);
    trial run = trial_on(streams[0], &tiny, 3);
    start_late(plan, &run);
    wefft_plan_destroy(plan);
    wefft_device_close(device);
    REQUIRE_OK(wefft_device_open("cuda", &device));
    run.device = device;
    finish(&run);
    sample_destroy(&tiny);
}

void out_of_device_memory(void) {
    wefft_buffer buffer;
    REQUIRE(wefft_alloc(device, INT64_C(1) << 42, &buffer) == WEFFT_ERROR_OUT_OF_MEMORY);
    wefft_problem huge = prime.problem;
    huge.shape[0] = INT64_C(1) << 22;
    wefft_plan *plan = NULL;
    setenv("WEFFT_LIMITS", SMALL_TILES, 1);
    REQUIRE(wefft_plan_create(device, &huge, &plan) == WEFFT_ERROR_OUT_OF_MEMORY);
    REQUIRE(plan == NULL && strstr(wefft_last_error(), "workspace"));
    transform_once(device);
}

static wefft_plan *destroyed_at_exit, *never_destroyed;

void clean_up_late(void) {
    wefft_plan_destroy(destroyed_at_exit);
}

/* The exit status is the check. */
void exit_with_live_plans(void) {
    destroyed_at_exit = plan_prime(device);
    never_destroyed = plan_prime(device);
    trial run = trial_on(streams[0], &prime, 0);
    REQUIRE_OK(wefft_execute(never_destroyed, &run.args));
}
