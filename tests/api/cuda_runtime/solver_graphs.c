/* PME and cylindrical transforms in graphs. */
#include "api/cuda_runtime/fixture.h"
#include "api/cuda_runtime/tests.h"
#include "api/device.h"
#include "gpu/drivers/blas.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <wefft/pme.h>
#include <wefft/rz.h>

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

void graphs_of_pme(void) {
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

void graphs_of_rz(void) {
    wf_blas *blas = NULL;
    replay_rz("own");
    if (wf_blas_open(device->gpu, &blas) == WEFFT_OK)
        replay_rz("blas");
    else
        printf("with cuBLAS: skipped: %s; ", wefft_last_error());
    wf_blas_close(blas);
}
