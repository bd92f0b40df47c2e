/* wefft inside a CUDA program: contexts, streams, graphs and lifetimes. It needs a GPU but no
 * cmocka. The first failure ends it, and a test's name as the argument runs only that test. */
#include "api/cuda_client.h"
#include "api/device.h"
#include "api/sample.h"
#include "gpu/drivers/blas.h"
#include "gpu/drivers/library.h"
#include "runtime/program.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wefft/pme.h>
#include <wefft/rz.h>

#define CUDA(call) REQUIRE(cuda.call == WF_CUDA_SUCCESS)

/* Makes the prime take several passes and a workspace on any card. */
static const char SMALL_TILES[] = "tile_bytes=32768,cluster=1";

enum { GATE_PATIENCE_MILLISECONDS = 2000 };

static cuda_client cuda;
static wefft_device *device;
static int ordinal;
static wf_cu_context primary;
static wf_cu_stream streams[2];
static sample one_pass, long_line, prime;

static void sleep_milliseconds(long count) {
    nanosleep(&(struct timespec){.tv_nsec = count * 1000000}, NULL);
}

static wf_cu_context current_context(void) {
    wf_cu_context context = NULL;
    CUDA(current_context(&context));
    return context;
}

static void pop_context(void) {
    wf_cu_context popped = NULL;
    CUDA(pop_context(&popped));
}

/* The new context is not left current. */
static wf_cu_context create_context(void) {
    wf_cu_context context = NULL;
    CUDA(create_context(&context, 0, ordinal));
    pop_context();
    return context;
}

static wefft_plan *plan_prime(wefft_device *on) {
    wefft_plan *plan = plan_with_limits(on, &prime.problem, SMALL_TILES);
    REQUIRE(wefft_plan_passes(plan) > 1 && wefft_plan_workspace_bytes(plan) > 0);
    return plan;
}

static void transform_once(wefft_device *on) {
    wefft_plan *plan = plan_prime(on);
    trial run = trial_create(on, &prime, 1, sizeof(float));
    REQUIRE_OK(wefft_execute(plan, &run.args));
    REQUIRE(trial_is_right(&run));
    trial_destroy(&run);
    wefft_plan_destroy(plan);
}

/* ---- Launch shapes ---- */

/* Adds to the second scratch slot, for each block, its cluster's size times the scale, `count` and
 * the table's entry, after passing the sum through the last word of shared memory. */
static char ADDING_SOURCE[] =
    "extern \"C\" __global__ void add(char *in, long long in_at, char *out, long long out_at,\n"
    "        char *a, long long a_at, char *b, long long b_at, char *in_imag,\n"
    "        long long in_imag_at, char *out_imag, long long out_imag_at, const int *table,\n"
    "        long long count, double scale) {\n"
    "    extern __shared__ volatile int words[];\n"
    "    unsigned bytes, cluster = 1;\n"
    "    asm(\"mov.u32 %0, %%dynamic_smem_size;\" : \"=r\"(bytes));\n"
    "#if __CUDA_ARCH__ >= 900\n"
    "    asm(\"mov.u32 %0, %%cluster_nctarank;\" : \"=r\"(cluster));\n"
    "#endif\n"
    "    words[bytes / 4 - 1] = (int)(cluster * scale) + (int)count + table[1];\n"
    "    atomicAdd((int *)(b + b_at), words[bytes / 4 - 1]);\n"
    "}\n";

static wf_gpu_program *create_adding_program(wf_launch *launch) {
    wf_gpu_program *program = NULL;
    wf_fit fit = WF_FITS;
    wf_launch_list list = {.count = 1, .launches = launch};
    while (wf_gpu_program_create(device->gpu, &list, WEFFT_F64, 1000, &program, &fit) != WEFFT_OK) {
        REQUIRE(fit == WF_CLUSTER_TOO_LARGE);
        launch->cluster /= 2;
    }
    return program;
}

static void largest_tile_and_cluster(void) {
    const wf_limits *limits = &device->gpu->limits;
    int table[] = {0, 100};
    wf_launch launch = {.name = "add",
                        .slot_count = WF_SLOT_COUNT,
                        .source = ADDING_SOURCE,
                        .blocks = 32,
                        .threads = 1,
                        .cluster = limits->cluster,
                        .local_bytes = (int)limits->tile_bytes,
                        .count = 7,
                        .tables = table,
                        .table_bytes = sizeof table,
                        .cleared_bytes = sizeof(int)};
    wf_gpu_program *program = create_adding_program(&launch);
    printf("clusters of %d with %d bytes a block; ", launch.cluster, launch.local_bytes);

    int words[] = {-1, -1, -1, -1, -1, -1};
    wefft_buffer scratch;
    REQUIRE_OK(wefft_alloc(device, sizeof words, &scratch));
    REQUIRE_OK(wefft_upload(device, scratch, words, sizeof words));
    REQUIRE_OK(wf_gpu_program_run(program, &(wf_run){.data[WF_SCRATCH_B] = {scratch.handle, 16}}));
    REQUIRE_OK(wefft_download(device, words, scratch, sizeof words));
    REQUIRE(words[3] == -1 && words[5] == -1);
    REQUIRE(words[4] == 32 * (1000 * launch.cluster + 7 + 100));
    wefft_free(device, scratch);
    wf_gpu_program_destroy(program);
}

/* ---- Contexts ---- */

static void no_context_is_left_current(void) {
    wefft_device *adopted = NULL;
    REQUIRE(wefft_device_adopt_cuda(NULL, &adopted) == WEFFT_ERROR_INVALID);
    transform_once(device);
    REQUIRE(current_context() == NULL);
}

static void the_current_context_is_adopted(void) {
    wefft_device *adopted = NULL;
    CUDA(push_context(primary));
    REQUIRE_OK(wefft_device_adopt_cuda(NULL, &adopted));
    REQUIRE(strcmp(wefft_device_name(adopted), wefft_device_name(device)) == 0);
    REQUIRE(adopted->gpu->cache == device->gpu->cache);
    transform_once(adopted);
    wefft_device_close(adopted);
    REQUIRE(current_context() == primary);
    pop_context();
}

static void two_contexts_on_one_gpu(void) {
    wf_cu_context second = create_context();
    wefft_device *adopted = NULL;
    REQUIRE_OK(wefft_device_adopt_cuda(second, &adopted));
    REQUIRE(adopted->gpu->cache != device->gpu->cache);
    CUDA(push_context(primary));
    transform_once(adopted);
    REQUIRE(current_context() == primary);
    CUDA(push_context(second));
    transform_once(device);
    wefft_device_close(adopted);
    REQUIRE(current_context() == second);
    pop_context();
    pop_context();
    CUDA(destroy_context(second));
}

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

static void delay_stream(void *unused) {
    (void)unused;
    sleep_milliseconds(100);
}

static trial trial_on(wf_cu_stream stream, const sample *data, int variant) {
    trial run = trial_create(device, data, variant, 0);
    run.args.queue = stream;
    return run;
}

static void finish(trial *run) {
    REQUIRE_OK(wefft_wait(device, run->args.queue));
    REQUIRE(trial_is_right(run));
    trial_destroy(run);
}

/* The first stream is held at a gate. The second must wait too, while the host does not. */
static void two_streams_take_turns(void) {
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

static void two_streams_with_workspaces(void) {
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

static void begin_capture(void) {
    CUDA(push_context(primary));
    CUDA(begin_capture(streams[0], WF_CU_STREAM_CAPTURE_MODE_GLOBAL));
}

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

static void graphs_of_each_algorithm(void) {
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
static void replays_take_turns(void) {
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

enum { PME_POINTS = 40 * 36 * 50, PME_VALUES = PME_POINTS + WEFFT_PME_SUM_COUNT };

/* A graph keeps the step that it captured, and gives the bits of a plain run: the potential, and
 * the sums behind it. The plan is made during the capture, as load balancing might. */
static void replay_pme(const char *limits) {
    static float plain[PME_VALUES], replayed[PME_VALUES];
    const int64_t grid_bytes = PME_POINTS * sizeof(float);
    const wefft_pme_problem problem = {WEFFT_PME_PROBLEM_INIT, .shape = {40, 36, 50}};
    const wefft_pme_step step = {WEFFT_PME_STEP_INIT, .beta = 3,
                                 .cell = {{4, 0, 0}, {1, 4, 0}, {-1, 1, 5}}};
    wefft_args args = {WEFFT_ARGS_INIT, .queue = streams[0]};
    REQUIRE_OK(wefft_alloc(device, grid_bytes, &args.in));
    REQUIRE_OK(wefft_alloc(device, sizeof plain, &args.out));
    args.sums = (wefft_buffer){args.out.handle, grid_bytes};

    wefft_plan *plan = NULL;
    wefft_pme_step captured = step;
    cu_graph graph = NULL;
    cu_executable executable = NULL;
    REQUIRE(setenv("WEFFT_LIMITS", limits, 1) == 0);
    begin_capture();
    REQUIRE_OK(wefft_pme_plan_create(device, &problem, &plan));
    REQUIRE_OK(wefft_pme_execute(plan, &captured, &args));
    captured.beta = 1;
    CUDA(end_capture(streams[0], &graph));
    CUDA(instantiate(&executable, graph, 0));
    REQUIRE(unsetenv("WEFFT_LIMITS") == 0);

    for (int replay = 0; replay < 2; replay++) {
        REQUIRE_OK(wefft_upload(device, args.in, long_line.input + replay, grid_bytes));
        fill_with_nan(device, args.out, sizeof plain);
        CUDA(replay(executable, streams[replay]));
        REQUIRE_OK(wefft_wait(device, streams[replay]));
        REQUIRE_OK(wefft_download(device, replayed, args.out, sizeof replayed));
        fill_with_nan(device, args.out, sizeof plain);
        REQUIRE_OK(wefft_pme_execute(plan, &step, &args));
        REQUIRE_OK(wefft_wait(device, args.queue));
        REQUIRE_OK(wefft_download(device, plain, args.out, sizeof plain));
        for (int i = 0; i < PME_VALUES; i++)
            REQUIRE(isfinite(plain[i]) && replayed[i] == plain[i]);
        REQUIRE(plain[PME_POINTS + WEFFT_PME_ENERGY] > 0);
    }
    CUDA(destroy_executable(executable));
    CUDA(destroy_graph(graph));
    pop_context();
    wefft_plan_destroy(plan);
    wefft_free(device, args.in);
    wefft_free(device, args.out);
}

static void graphs_of_pme(void) {
    replay_pme("");
    replay_pme("tile_bytes=4096,cluster=1");
}

enum { RZ_NR = 96, RZ_NZ = 120, RZ_MODES = 2, RZ_FIELDS = 3 };
enum {
    RZ_FIELD_VALUES = (2 * RZ_MODES - 1) * RZ_NZ * RZ_NR,
    RZ_VALUES = RZ_FIELDS * RZ_FIELD_VALUES
};

typedef struct rz_round_trip {
    wefft_plan *forward, *backward;
    wefft_buffer in, spectra, out, workspace;
    int64_t workspace_bytes;
} rz_round_trip;

/* One way has the caller's workspace, and the other the plan's own. The list of buffers is gone by
 * the time a graph runs. */
static void enqueue_rz(const rz_round_trip *trip) {
    wefft_buffer fields[RZ_FIELDS];
    wefft_args args = {WEFFT_ARGS_INIT, .arrays = fields, .array_count = RZ_FIELDS,
                       .queue = streams[0]};
    wefft_args there = args, back = args;
    there.out = back.in = trip->spectra;
    there.workspace = trip->workspace;
    there.workspace_bytes = trip->workspace_bytes;
    for (int i = 0; i < RZ_FIELDS; i++)
        fields[i] = (wefft_buffer){trip->in.handle, i * (int64_t)sizeof(float[RZ_FIELD_VALUES])};
    REQUIRE_OK(wefft_execute(trip->forward, &there));
    for (int i = 0; i < RZ_FIELDS; i++)
        fields[i].handle = trip->out.handle;
    REQUIRE_OK(wefft_execute(trip->backward, &back));
}

static rz_round_trip plan_rz(const char *route) {
    const wefft_rz_grid grid = {WEFFT_RZ_GRID_INIT, .modes = RZ_MODES, .nr = RZ_NR, .nz = RZ_NZ,
                                .radius = 1};
    const wefft_rz_field fields[RZ_FIELDS] = {
        {.component = WEFFT_RZ_RADIAL}, {.component = WEFFT_RZ_AZIMUTHAL}, {.cell_centred = true}};
    wefft_rz_problem problem = {WEFFT_RZ_PROBLEM_INIT, .fields = fields, .field_count = RZ_FIELDS};
    wefft_rz_basis *basis = NULL;
    rz_round_trip trip = {0};
    REQUIRE(setenv("WEFFT_PRODUCTS", route, 1) == 0);
    REQUIRE_OK(wefft_rz_basis_create(device, &grid, &basis));
    REQUIRE_OK(wefft_rz_plan_create(basis, &problem, &trip.forward));
    problem.direction = WEFFT_BACKWARD;
    REQUIRE_OK(wefft_rz_plan_create(basis, &problem, &trip.backward));
    REQUIRE(unsetenv("WEFFT_PRODUCTS") == 0);
    wefft_rz_basis_destroy(basis);
    trip.workspace_bytes = wefft_plan_workspace_bytes(trip.forward);
    REQUIRE_OK(wefft_alloc(device, trip.workspace_bytes, &trip.workspace));
    REQUIRE_OK(wefft_alloc(device, sizeof(float[RZ_VALUES]), &trip.in));
    REQUIRE_OK(wefft_alloc(device, sizeof(float[RZ_VALUES]), &trip.out));
    REQUIRE_OK(
        wefft_alloc(device, sizeof(float[RZ_FIELDS][RZ_MODES][RZ_NZ][RZ_NR][2]), &trip.spectra));
    return trip;
}

/* The plans' first run is the captured one, and a replay gives the bits of a plain run. */
static void replay_rz(const char *route) {
    static float plain[RZ_VALUES], replayed[RZ_VALUES];
    rz_round_trip trip = plan_rz(route);
    cu_graph graph = NULL;
    cu_executable executable = NULL;
    begin_capture();
    enqueue_rz(&trip);
    CUDA(end_capture(streams[0], &graph));
    CUDA(instantiate(&executable, graph, 0));
    for (int replay = 0; replay < 2; replay++) {
        REQUIRE_OK(wefft_upload(device, trip.in, long_line.input + replay, sizeof plain));
        fill_with_nan(device, trip.out, sizeof plain);
        fill_with_nan(device, trip.workspace, trip.workspace_bytes);
        CUDA(replay(executable, streams[replay]));
        REQUIRE_OK(wefft_wait(device, streams[replay]));
        REQUIRE_OK(wefft_download(device, replayed, trip.out, sizeof replayed));
        fill_with_nan(device, trip.out, sizeof plain);
        enqueue_rz(&trip);
        REQUIRE_OK(wefft_wait(device, streams[0]));
        REQUIRE_OK(wefft_download(device, plain, trip.out, sizeof plain));
        for (int i = 0; i < RZ_VALUES; i++)
            REQUIRE(isfinite(plain[i]) && replayed[i] == plain[i]);
        /* A scalar's mode 0 comes back as it was, which it would not from products in TF32. */
        for (int i = 2 * RZ_FIELD_VALUES; i < 2 * RZ_FIELD_VALUES + RZ_NZ * RZ_NR; i++)
            REQUIRE(fabsf(plain[i] - long_line.input[replay + i]) < 1e-4F);
    }
    CUDA(destroy_executable(executable));
    CUDA(destroy_graph(graph));
    pop_context();
    wefft_plan_destroy(trip.forward);
    wefft_plan_destroy(trip.backward);
    const wefft_buffer buffers[] = {trip.in, trip.spectra, trip.out, trip.workspace};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        wefft_free(device, buffers[i]);
}

static void graphs_of_rz(void) {
    wf_blas *blas = NULL;
    replay_rz("own");
    if (wf_blas_open(device->gpu, &blas) == WEFFT_OK)
        replay_rz("blas");
    else
        printf("with cuBLAS: skipped: %s; ", wefft_last_error());
    wf_blas_close(blas);
}

static void planning_does_not_ruin_a_capture(void) {
    trial run = trial_on(streams[0], &prime, 0);
    begin_capture();
    wefft_plan *plan = plan_prime(device);
    wefft_plan_destroy(plan_with_limits(device, &one_pass.problem, "threads=32"));
    REQUIRE_OK(wefft_execute(plan, &run.args));
    end_capture_and_replay(&run);
    trial_destroy(&run);
    wefft_plan_destroy(plan);
}

/* ---- Lifetimes ---- */

static void start_late(const wefft_plan *plan, const trial *run) {
    CUDA(push_context(primary));
    CUDA(call_host(run->args.queue, delay_stream, NULL));
    pop_context();
    REQUIRE_OK(wefft_execute(plan, &run->args));
}

/* Another plan's tables then take the place of those that were freed. */
static void destroy_in_flight(void) {
    trial run = trial_on(streams[0], &prime, 3);
    wefft_plan *plan = plan_prime(device);
    start_late(plan, &run);
    wefft_plan_destroy(plan);
    plan = plan_with_limits(device, &long_line.problem, SMALL_TILES);
    finish(&run);
    wefft_plan_destroy(plan);
}

/* Closing the only device unloads the kernels. This plan has no memory to free first. */
static void close_in_flight(void) {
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

static void out_of_device_memory(void) {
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

/* Registered before CUDA starts, so it runs after CUDA's own exit handlers. */
static void clean_up_late(void) {
    wefft_plan_destroy(destroyed_at_exit);
}

/* The exit status is the check. */
static void exit_with_live_plans(void) {
    destroyed_at_exit = plan_prime(device);
    never_destroyed = plan_prime(device);
    trial run = trial_on(streams[0], &prime, 0);
    REQUIRE_OK(wefft_execute(never_destroyed, &run.args));
}

static void set_up(void) {
#define SYMBOL(member, function, suffix, optional, ...)                                            \
    {#function suffix, offsetof(cuda_client, member), optional},
    static const wf_symbol SYMBOLS[] = {WF_CUDA_FUNCTIONS(SYMBOL) CLIENT_FUNCTIONS(SYMBOL)
                                            CLIENT_OLDER_FUNCTIONS(SYMBOL)};
    REQUIRE(atexit(clean_up_late) == 0);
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

#define TEST(name)                                                                                 \
    { #name, name }

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } TESTS[] = {
        TEST(largest_tile_and_cluster),
        TEST(no_context_is_left_current),
        TEST(the_current_context_is_adopted),
        TEST(two_contexts_on_one_gpu),
        TEST(two_streams_take_turns),
        TEST(two_streams_with_workspaces),
        TEST(graphs_of_each_algorithm),
        TEST(replays_take_turns),
        TEST(graphs_of_pme),
        TEST(graphs_of_rz),
        TEST(destroy_in_flight),
        TEST(out_of_device_memory),
        TEST(planning_does_not_ruin_a_capture),
        TEST(close_in_flight),
        TEST(exit_with_live_plans),
    };
    set_up();
    int passed = 0;
    for (size_t i = 0; i < sizeof TESTS / sizeof *TESTS; i++) {
        if (argc > 1 && strcmp(argv[1], TESTS[i].name) != 0)
            continue;
        printf("%s: ", TESTS[i].name);
        fflush(stdout);
        TESTS[i].run();
        printf("ok\n");
        passed++;
    }
    REQUIRE(passed > 0);
    return 0;
}
