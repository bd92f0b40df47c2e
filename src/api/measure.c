/* The measuring planner: times a few routes, and a few shapes for each of their kernels, on memory
 * of its own. Whatever goes wrong here only leaves the plan as the model made it. */
#include "api/plan.h"
#include "base/error.h"
#include "base/integer.h"
#include "base/threads.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

/* Each shape of each route costs a compilation for every kernel. */
enum { ROUTES = 4, SHAPES = WF_PICKED_SHAPES, TRIALS = ROUTES * SHAPES };

/* Longer timings are steadier. A smaller gain than this is likely to be noise. */
static const double TIMING_SECONDS = 1e-3, LEAST_GAIN = 1.01;

typedef struct race {
    const wefft_plan *plan;
    int count;
    wf_choice choices[TRIALS];
    wefft_plan trials[TRIALS]; /* they borrow the plan's device and request */
    wefft_args args;
    wefft_buffer arrays[WF_MAX_BINDINGS], memory;
} race;

/* ---- Trials ---- */

static wefft_status build_trial(void *data, int number) {
    race *state = data;
    wefft_plan *trial = &state->trials[number];
    *trial = (wefft_plan){.device = state->plan->device, .request = state->plan->request};
    wf_fit fit;
    wf_launch_list launches;
    (void)wf_try_for_gpu(trial, &state->choices[number], &launches, &fit);
    wf_launch_list_free(&launches);
    return WEFFT_OK;
}

static void destroy_trials(race *state) {
    for (int i = 0; i < state->count; i++)
        wf_unbuild_for_gpu(&state->trials[i]);
    state->count = 0;
}

static wefft_buffer take(wefft_buffer memory, wf_span span, int64_t *used) {
    int64_t start = wf_round_up(*used - span.begin, WF_SCRATCH_ALIGNMENT);
    *used = start + span.end;
    return (wefft_buffer){memory.handle, start};
}

/* Returns the bytes of memory that the arguments take. The parts of split arrays are the same. */
static int64_t lay_out_arguments(race *state) {
    static const double ZEROS[WEFFT_MAX_PARAMETERS];
    const wf_request *request = &state->plan->request;
    wefft_args *args = &state->args;
    wf_span in = request->in_span, out = request->out_span, workspace = {0, 0};
    int64_t used = 0;
    if (request->recipe.in_place)
        in = (wf_span){wf_min(in.begin, out.begin), wf_max(in.end, out.end)};
    *args = (wefft_args){.arrays = state->arrays,
                         .parameters = ZEROS,
                         .parameter_count = state->plan->passes.parameter_count};
    args->in = args->in_imag = take(state->memory, in, &used);
    args->out = args->out_imag =
        request->recipe.in_place ? args->in : take(state->memory, out, &used);
    for (int i = 0; i < request->binding_count; i++)
        if (request->bindings[i].kind == WF_BIND_ARGUMENT)
            state->arrays[args->array_count++] =
                take(state->memory, request->bindings[i].span, &used);
    for (int i = 0; i < state->count; i++)
        workspace.end = wf_max(workspace.end, state->trials[i].workspace_bytes);
    args->workspace = take(state->memory, workspace, &used);
    return used;
}

static wefft_status build_trials(race *state) {
    wefft_device *device = state->plan->device;
    WF_TRY(wf_run_side_by_side(state->count, build_trial, state));
    wefft_free(device, state->memory);
    WF_TRY(wefft_alloc(device, lay_out_arguments(state), &state->memory));
    lay_out_arguments(state);
    return WEFFT_OK;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The seconds that the launches for passes `first` to `last` take; INFINITY if they fail. */
static double time_passes(const race *state, const wefft_plan *trial, int first, int last) {
    enum { ROUNDS = 4, MOST_REPEATS = 200 };
    wf_run run;
    if (!trial->gpu)
        return INFINITY;
    wf_bind_run(trial, &state->args, state->args.workspace, &run);
    double best = INFINITY;
    for (int round = 0, repeats = 1; round < ROUNDS; round++) {
        double start = now();
        for (int i = 0; i < repeats; i++)
            if (wf_gpu_program_run_passes(trial->gpu, first, last, &run) != WEFFT_OK)
                return INFINITY;
        if (wefft_wait(trial->device, NULL) != WEFFT_OK)
            return INFINITY;
        double seconds = (now() - start) / repeats;
        best = round > 0 ? fmin(best, seconds) : best;
        repeats = (int)fmin(ceil(TIMING_SECONDS / seconds), MOST_REPEATS);
    }
    return best;
}

/* ---- The race ---- */

/* Taking a capability away, or shrinking the tile, makes the search find another route. */
static int list_routes(const wf_limits *limits, wf_limits routes[ROUTES]) {
    int count = 0;
    routes[count++] = *limits;
    if (limits->chain_bytes > 0) {
        routes[count] = *limits;
        routes[count++].chain_bytes = 0;
    }
    if (limits->cluster > 1) {
        routes[count] = *limits;
        routes[count++].cluster = 1;
    }
    routes[count] = routes[count - 1];
    routes[count].tile_bytes = wf_max(limits->tile_bytes / 4, wf_min(limits->tile_bytes, 16 << 10));
    return count + 1;
}

/* The trials from `first` on have the same passes, each trial with another pick for all. */
static wf_choice best_picks(const race *state, int first) {
    wf_choice best = state->choices[first];
    int passes = (int)wf_min(state->trials[first].passes.pass_count, WF_PICKED_PASSES);
    for (int pass = 0; pass < passes; pass++) {
        double least = time_passes(state, &state->trials[first], pass, pass) / LEAST_GAIN;
        for (int pick = 1; pick < SHAPES; pick++) {
            double seconds = time_passes(state, &state->trials[first + pick], pass, pass);
            best.picks[pass] = (uint8_t)(seconds < least ? pick : best.picks[pass]);
            least = fmin(least, seconds);
        }
    }
    return best;
}

static wefft_status run_race(race *state, wf_choice *winner) {
    wf_limits routes[ROUTES];
    int route_count = list_routes(&winner->limits, routes);
    for (state->count = 0; state->count < route_count * SHAPES; state->count++) {
        wf_choice *next = &state->choices[state->count];
        next->limits = routes[state->count / SHAPES];
        for (int pass = 0; pass < WF_PICKED_PASSES; pass++)
            next->picks[pass] = (uint8_t)(state->count % SHAPES);
    }
    WF_TRY(build_trials(state));
    for (int route = 0; route < route_count; route++)
        state->choices[route] = best_picks(state, route * SHAPES);

    destroy_trials(state);
    state->count = route_count;
    WF_TRY(build_trials(state));
    double least = INFINITY;
    for (int route = 0; route < route_count; route++) {
        double seconds = time_passes(state, &state->trials[route], 0, INT32_MAX);
        if (seconds * LEAST_GAIN < least) {
            least = seconds;
            *winner = state->choices[route];
        }
    }
    return WEFFT_OK;
}

/* An array of unknown size cannot be made up, and its op could read anywhere. */
static bool can_measure(const wefft_plan *plan) {
    for (int i = 0; i < plan->request.binding_count; i++) {
        const wf_binding *binding = &plan->request.bindings[i];
        if (binding->kind == WF_BIND_ARGUMENT && binding->span.end == binding->span.begin)
            return false;
    }
    const wf_gpu *gpu = plan->device->gpu;
    return !gpu->absent && wf_has_compiler(gpu) && plan->passes.pass_count > 0;
}

bool wf_measure_plan(const wefft_plan *plan, wf_choice *choice) {
    race *state = can_measure(plan) ? calloc(1, sizeof *state) : NULL;
    if (!state)
        return false;
    state->plan = plan;
    bool finished = run_race(state, choice) == WEFFT_OK;
    destroy_trials(state);
    wefft_free(plan->device, state->memory);
    free(state);
    return finished;
}
