/* Sixteen threads plan and execute at once, each on its own data and its own queue, starting from
 * an empty cache. Every result must have the bits that one thread then gets alone. */
#include "api/device.h"
#include "api/sample.h"
#include "gpu/drivers/cuda_context.h"
#include "gpu/drivers/opencl_context.h"
#include "stress/station.h"
#include "stress/stress.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { THREADS = 16, RUNS_IN_FLIGHT = 3 };

/* Whose plan, and whose workspace. */
enum { OWN_PLAN, SHARED_PLAN, SHARED_PLAN_OWN_WORKSPACE, PLAN_AMID_EVICTIONS, WAYS };

typedef struct crowd {
    campaign *all;
    pthread_barrier_t meeting;
    void *shared_plans[MOST_SUBJECTS];
} crowd;

typedef struct worker {
    pthread_t thread;
    crowd *crowd;
    int number;
    void *queue;
    uint64_t checksums[MOST_SUBJECTS][WAYS];
} worker;

/* ---- Queues ---- */

static void *create_queue(const wf_gpu *gpu) {
    if (!gpu)
        return NULL;
    if (gpu->driver == &wf_opencl_driver) {
        const wf_opencl *cl = (const wf_opencl *)gpu;
        int32_t result = 0;
        void *queue = cl->api.create_queue(cl->context, cl->device, 0, &result);
        REQUIRE(result == WF_CL_SUCCESS);
        return queue;
    }
    const wf_cuda *cuda = (const wf_cuda *)gpu;
    wf_cuda_visit visit;
    wf_cu_stream stream = NULL;
    REQUIRE_OK(wf_cuda_enter(cuda, WF_CUDA_SET_UP, &visit));
    REQUIRE(cuda->api.create_stream(&stream, WF_CU_STREAM_NON_BLOCKING) == WF_CUDA_SUCCESS);
    wf_cuda_leave(cuda, visit);
    return stream;
}

static void destroy_queue(const wf_gpu *gpu, void *queue) {
    if (gpu && gpu->driver == &wf_opencl_driver)
        ((const wf_opencl *)gpu)->api.release_queue(queue);
    else if (gpu)
        ((const wf_cuda *)gpu)->api.destroy_stream(queue);
}

/* ---- A worker ---- */

static void *make_plan(const scene *where) {
    void *plan = NULL;
    REQUIRE_OK(where->subject->calls->create(where, &plan));
    return plan;
}

static uint64_t run(const worker *self, const station *arrays, void *plan, bool brings_workspace) {
    wefft_device *device = arrays->where->device;
    wefft_args args = {.queue = self->queue};
    if (brings_workspace && !arrays->where->subject->calls->is_foreign) {
        args.workspace_bytes = wefft_plan_workspace_bytes(plan);
        REQUIRE_OK(wefft_alloc(device, args.workspace_bytes, &args.workspace));
        fill_with_nan(device, args.workspace, args.workspace_bytes);
    }
    REQUIRE_OK(station_clear(arrays));
    for (int i = 0; i < (device->gpu ? RUNS_IN_FLIGHT : 1); i++)
        REQUIRE_OK(station_execute(arrays, plan, args));
    REQUIRE_OK(station_fetch(arrays, self->queue));
    wefft_free(device, args.workspace);
    return station_checksum(arrays);
}

static uint64_t run_own_plan(const worker *self, const station *arrays, bool brings_workspace) {
    void *plan = make_plan(arrays->where);
    uint64_t checksum = run(self, arrays, plan, brings_workspace);
    arrays->where->subject->calls->destroy(plan);
    return checksum;
}

/* Neighbours start on the same subject, so that one waits for the other's kernels. */
static void plan_everything(worker *self, const station *arrays) {
    int count = self->crowd->all->count;
    for (int step = 0; step < count; step++) {
        int i = (self->number / 2 * 2 + step) % count;
        self->checksums[i][OWN_PLAN] = run_own_plan(self, &arrays[i], self->number % 2);
        if (i % THREADS == self->number)
            self->crowd->shared_plans[i] = make_plan(arrays[i].where);
    }
}

static void share_everything(worker *self, const station *arrays) {
    for (int i = 0; i < self->crowd->all->count; i++) {
        bool is_private = arrays[i].where->subject->calls->is_private;
        pthread_barrier_wait(&self->crowd->meeting);
        for (int turn = 0; turn < 2; turn++) {
            bool brings = (self->number + turn) % 2;
            self->checksums[i][SHARED_PLAN + brings] =
                is_private ? run_own_plan(self, &arrays[i], brings)
                           : run(self, &arrays[i], self->crowd->shared_plans[i], brings);
        }
    }
}

/* With the shared plans gone, one thread's kernels are evicted as another asks for them. */
static void plan_amid_evictions(worker *self, const station *arrays) {
    const campaign *all = self->crowd->all;
    pthread_barrier_wait(&self->crowd->meeting);
    for (int i = self->number; i < all->count; i += THREADS)
        arrays[i].where->subject->calls->destroy(self->crowd->shared_plans[i]);
    for (int step = 0; step < all->count; step++) {
        int i = (self->number / 4 + step) % all->count;
        self->checksums[i][PLAN_AMID_EVICTIONS] = run_own_plan(self, &arrays[i], false);
        if (self->number % 4 == 0)
            empty_cache(all->device);
    }
}

static void *work(void *argument) {
    worker *self = argument;
    const campaign *all = self->crowd->all;
    station arrays[MOST_SUBJECTS];
    for (int i = 0; i < all->count; i++)
        arrays[i] = station_create(&all->scenes[i], (uint64_t)self->number);
    self->queue = create_queue(all->device->gpu);
    pthread_barrier_wait(&self->crowd->meeting);
    plan_everything(self, arrays);
    share_everything(self, arrays);
    plan_amid_evictions(self, arrays);
    destroy_queue(all->device->gpu, self->queue);
    for (int i = 0; i < all->count; i++)
        station_destroy(&arrays[i]);
    return NULL;
}

/* ---- The comparison ---- */

static int count_differences(const scene *crowded, int number, const worker *workers) {
    scene alone = {crowded->subject, crowded->device->gpu ? crowded->device : NULL, crowded->shape,
                   NULL};
    int differences = 0;
    REQUIRE_OK(scene_open(&alone));
    for (int thread = 0; thread < THREADS; thread++) {
        station arrays = station_create(&alone, (uint64_t)thread);
        station_run_afresh(&arrays);
        differences += thread == 0 && !station_agrees_with_cpu(&arrays);
        for (int way = 0; way < WAYS; way++)
            if (workers[thread].checksums[number][way] != station_checksum(&arrays) &&
                differences++ < WAYS)
                printf("FAILED %s: thread %d got other bits in way %d\n", alone.subject->name,
                       thread, way);
        station_destroy(&arrays);
    }
    scene_close(&alone);
    return differences;
}

int agree_on_threads(campaign *all) {
    static worker workers[THREADS];
    crowd together = {.all = all};
    for (int i = 0; i < all->count; i++)
        REQUIRE_OK(scene_open(&all->scenes[i]));
    REQUIRE(pthread_barrier_init(&together.meeting, NULL, THREADS) == 0);
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){.crowd = &together, .number = i};
        REQUIRE(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    pthread_barrier_destroy(&together.meeting);

    int differences = 0;
    for (int i = 0; i < all->count; i++)
        scene_close(&all->scenes[i]);
    empty_cache(all->device);
    for (int i = 0; i < all->count; i++)
        differences += count_differences(&all->scenes[i], i, workers);
    printf("%d results of %d threads compared\n", all->count * THREADS * WAYS, THREADS);
    return differences;
}
