/* One plan on several streams, and in graphs. */
#include "api/cuda_runtime/fixture.h"
#include "api/cuda_runtime/tests.h"

#include <stdatomic.h>

enum { GATE_PATIENCE_MILLISECONDS = 2000 };

/* ---- Streams ---- */

typedef struct gate {
    atomic_bool open, timed_out;
} gate;

static void wait_at_gate(void *argument) {
    gate *barrier = argument;
    for (int waited = 0; !barrier->open && waited < GATE_PATIENCE_MILLISECONDS; waited++)
        sleep_milliseconds(1);
    barrier->timed_out = !barrier->open;
}

/* The first stream is held at a gate. The second must wait too, while the host does not. */
void two_streams_take_turns(void) {
    wefft_plan *plan = plan_prime(device);
    trial runs[] = {trial_on(streams[0], &prime, 1), trial_on(streams[1], &prime, 2)};
    transform_once(device); /* a kernel's first launch may wait for the device */
    gate barrier = {false, false};
    CUDA(push_context(primary));
    CUDA(call_host(streams[0], wait_at_gate, &barrier));
    REQUIRE_OK(wefft_execute(plan, &runs[0].args));
    REQUIRE_OK(wefft_execute(plan, &runs[1].args));
    sleep_milliseconds(50);
    REQUIRE(cuda.query(streams[1]) == WF_CUDA_ERROR_NOT_READY);
    barrier.open = true;
    pop_context();
    finish(&runs[0]);
    finish(&runs[1]);
    REQUIRE(!barrier.timed_out);
    wefft_plan_destroy(plan);
}

void two_streams_with_workspaces(void) {
    wefft_plan *plan = plan_prime(device);
    trial runs[] = {trial_on(streams[0], &prime, 1), trial_on(streams[1], &prime, 2)};
    trial_add_workspace(&runs[0], plan, 0);
    trial_add_workspace(&runs[1], plan, sizeof(float));
    for (int i = 0; i < 100; i++)
        REQUIRE_OK(wefft_execute(plan, &runs[i % 2].args));
    finish(&runs[0]);
    finish(&runs[1]);
    wefft_plan_destroy(plan);
}

/* ---- Graphs ---- */

static void end_capture_and_replay(trial *run) {
    cu_graph graph = NULL;
    cu_executable executable = NULL;
    CUDA(end_capture(streams[0], &graph));
    CUDA(instantiate(&executable, graph, 0));
    REQUIRE_OK(wefft_wait(device, streams[0]));
    REQUIRE(trial_is_untouched(run));
    for (int replay = 0; replay < 2; replay++) {
        run->variant++;
        trial_load(run);
        CUDA(replay(executable, streams[replay]));
        REQUIRE_OK(wefft_wait(device, streams[replay]));
        REQUIRE(trial_is_right(run));
    }
    CUDA(destroy_executable(executable));
    CUDA(destroy_graph(graph));
    pop_context();
}

/* Plain runs come before and after, since a capture must neither wait for them nor hinder them. */
static void capture_and_replay(const wefft_plan *plan, const sample *data, bool with_workspace) {
    trial run = trial_on(streams[0], data, 0);
    trial plain = trial_on(streams[1], data, 5);
    if (with_workspace)
        trial_add_workspace(&run, plan, 0);
    REQUIRE_OK(wefft_execute(plan, &plain.args));
    REQUIRE_OK(wefft_wait(device, streams[1]));
    begin_capture();
    REQUIRE_OK(wefft_execute(plan, &run.args));
    end_capture_and_replay(&run);
    trial_load(&plain);
    REQUIRE_OK(wefft_execute(plan, &plain.args));
    finish(&plain);
    trial_destroy(&run);
}

void graphs_of_each_algorithm(void) {
    const sample *samples[] = {&one_pass, &long_line, &prime};
    for (int i = 0; i < 3; i++) {
        wefft_plan *plan = plan_with_limits(device, &samples[i]->problem, SMALL_TILES);
        REQUIRE((wefft_plan_passes(plan) == 1) == (samples[i] == &one_pass));
        capture_and_replay(plan, samples[i], false);
        capture_and_replay(plan, samples[i], true);
        wefft_plan_destroy(plan);
    }
}

/* A replay of two runs is held at a gate. Another graph and a plain run must wait behind it. */
void replays_take_turns(void) {
    wefft_plan *plan = plan_prime(device);
    trial runs[] = {trial_on(streams[0], &prime, 1), trial_on(streams[0], &prime, 2)};
    trial plain = trial_on(streams[1], &prime, 3);
    cu_graph graphs[2] = {NULL};
    cu_executable executables[2] = {NULL};
    for (int i = 0; i < 2; i++) {
        begin_capture();
        REQUIRE_OK(wefft_execute(plan, &runs[i].args));
        REQUIRE_OK(wefft_execute(plan, &runs[i].args));
        CUDA(end_capture(streams[0], &graphs[i]));
        CUDA(instantiate(&executables[i], graphs[i], 0));
        CUDA(replay(executables[i], streams[i])); /* a first launch may wait for the device */
        REQUIRE_OK(wefft_wait(device, streams[i]));
        trial_load(&runs[i]);
        pop_context();
    }
    CUDA(push_context(primary));
    for (int by_graph = 0; by_graph < 2; by_graph++) {
        gate barrier = {false, false};
        CUDA(call_host(streams[0], wait_at_gate, &barrier));
        CUDA(replay(executables[0], streams[0]));
        if (by_graph)
            CUDA(replay(executables[1], streams[1]));
        else
            REQUIRE_OK(wefft_execute(plan, &plain.args));
        sleep_milliseconds(50);
        REQUIRE(cuda.query(streams[1]) == WF_CUDA_ERROR_NOT_READY);
        barrier.open = true;
        REQUIRE_OK(wefft_wait(device, streams[0]));
        REQUIRE_OK(wefft_wait(device, streams[1]));
        REQUIRE(!barrier.timed_out);
    }
    for (int i = 0; i < 2; i++) {
        CUDA(destroy_executable(executables[i]));
        CUDA(destroy_graph(graphs[i]));
        finish(&runs[i]);
    }
    pop_context();
    finish(&plain);
    wefft_plan_destroy(plan);
}

void planning_does_not_ruin_a_capture(void) {
    trial run = trial_on(streams[0], &prime, 0);
    begin_capture();
    wefft_plan *plan = plan_prime(device);
    wefft_plan_destroy(plan_with_limits(device, &one_pass.problem, "threads=32"));
    REQUIRE_OK(wefft_execute(plan, &run.args));
    end_capture_and_replay(&run);
    trial_destroy(&run);
    wefft_plan_destroy(plan);
}
