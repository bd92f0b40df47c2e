/* Fails each allocation and each driver call in turn. The step that meets the failure must either
 * absorb it, or report it and then succeed when it is tried again. The result must have the same
 * bits as ever, and nothing may be left behind. */
#include "api/plan.h"
#include "api/sample.h"
#include "cpu/program.h"
#include "runtime/memory_cache.h"
#include "stress/sabotage.h"
#include "stress/station.h"
#include "stress/stress.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_COMPLAINTS = 10, NO_VICTIM = -1 };

static const char *const SUPPLIER_NAMES[] = {"host", "vendor"};

typedef struct ordeal ordeal;

/* Does the whole job, from nothing to nothing, and returns a checksum of the result. */
typedef uint64_t journey(ordeal *self);

struct ordeal {
    const char *name;
    const campaign *all;
    scene *where;
    station arrays;
    bool bits_vary;

    supplier whose;
    long victim;
    const char *failed_call; /* once a step has reported it */
    int complaints;
};

static void complain(ordeal *self, const char *step, const char *problem) {
    if (self->complaints++ < MOST_COMPLAINTS)
        printf("FAILED %s, %s call %ld (%s): %s %s [%.300s]\n", self->name,
               SUPPLIER_NAMES[self->whose], self->victim,
               self->failed_call ? self->failed_call : "none", step, problem, wefft_last_error());
}

static bool needs_retry(ordeal *self, wefft_status status, const char *step) {
    if (status == WEFFT_OK)
        return false;
    const char *victim = take_victim();
    if (!victim) {
        complain(self, step, "failed, though nothing was refused to it");
        exit(EXIT_FAILURE);
    }
    self->failed_call = victim;
    const char *cause = self->whose == HOST ? "memory" : " ";
    if (status != WEFFT_ERROR_OUT_OF_MEMORY || !strstr(wefft_last_error(), cause))
        complain(self, step, "gave the wrong status or message");
    return true;
}

/* The body runs after a failure, before the step is tried again. */
#define PERSIST(step) while (wefft_set_last_error(""), needs_retry(self, step, #step))

/* ---- Journeys ---- */

static void *plan_persistently(ordeal *self) {
    void *plan = NULL;
    PERSIST(self->where->subject->calls->create(self->where, &plan)) {
        if (plan)
            complain(self, "planning", "failed, and gave a plan");
    }
    return plan;
}

/* As if another thread were running it, a plan on the CPU has to allocate its tiles. */
static void occupy(const ordeal *self, const wefft_plan *plan) {
    if (!self->where->subject->calls->is_foreign && plan->cpu)
        atomic_flag_test_and_set(plan->cpu->memory_taken);
}

/* On a device that runs nothing, the source is all there is to compare. */
static uint64_t source_checksum(ordeal *self, const wefft_plan *plan) {
    static char text[1 << 20];
    size_t length = 0;
    if (self->where->subject->calls->is_foreign)
        return 0;
    while ((length = wefft_plan_describe(plan, WEFFT_DETAIL_SOURCE, text, sizeof text)) == 0)
        REQUIRE((self->failed_call = take_victim()));
    return wf_checksum((wf_slice){text, length < sizeof text ? length : sizeof text});
}

static uint64_t run_and_destroy(ordeal *self, void *plan) {
    PERSIST(station_clear(&self->arrays)) {
    }
    occupy(self, plan);
    PERSIST(station_execute(&self->arrays, plan, (wefft_args){0})) {
    }
    PERSIST(station_fetch(&self->arrays, NULL)) {
    }
    uint64_t checksum = station_checksum(&self->arrays) ^ source_checksum(self, plan);
    self->where->subject->calls->destroy(plan);
    return checksum;
}

static uint64_t plan_and_run(ordeal *self) {
    PERSIST(scene_open(self->where)) {
    }
    uint64_t checksum = run_and_destroy(self, plan_persistently(self));
    scene_close(self->where);
    return checksum;
}

static char directory[] = "/tmp/wefft-stress-XXXXXX";

/* Returns how many files there were. */
static int empty_directory(void) {
    int files = 0;
    DIR *listing = opendir(directory);
    REQUIRE(listing);
    for (const struct dirent *file; (file = readdir(listing));)
        files += unlinkat(dirfd(listing), file->d_name, 0) == 0;
    closedir(listing);
    return files;
}

static uint64_t through_the_caches(ordeal *self) {
    uint64_t cold = plan_and_run(self), from_memory = plan_and_run(self);
    empty_cache(self->where->device);
    uint64_t from_disk = plan_and_run(self);
    empty_directory();
    if (from_memory != cold || from_disk != cold)
        complain(self, "a cached plan", "gave other bits");
    return cold;
}

/* Unlike a cache, a precompiler must not succeed without writing every file. */
static uint64_t precompile(ordeal *self) {
    scene *where = self->where;
    PERSIST(wefft_device_open_precompiler("cuda:sm_80", directory, &where->device)) {
    }
    PERSIST(scene_open(where)) {
    }
    void *plan = plan_persistently(self);
    uint64_t checksum = source_checksum(self, plan);
    wefft_plan_destroy(plan);
    scene_close(where);
    wefft_device_close(where->device);
    where->device = self->all->device;
    return checksum + (uint64_t)empty_directory();
}

static uint64_t open_and_copy(ordeal *self) {
    static const char TEXT[] = "to the device and back";
    wefft_device *device = NULL;
    wefft_buffer buffer;
    void *host = NULL;
    PERSIST(wefft_device_open(self->all->device_name, &device)) {
        if (device)
            complain(self, "opening", "failed, and gave a device");
    }
    PERSIST(wefft_alloc(device, sizeof TEXT, &buffer)) {
    }
    PERSIST(wefft_alloc_host(device, sizeof TEXT, &host)) {
    }
    PERSIST(wefft_upload(device, buffer, TEXT, sizeof TEXT)) {
    }
    PERSIST(wefft_download(device, host, buffer, sizeof TEXT)) {
    }
    bool same = memcmp(host, TEXT, sizeof TEXT) == 0;
    REQUIRE(same);
    wefft_free_host(device, host);
    wefft_free(device, buffer);
    wefft_device_close(device);
    return same;
}

/* ---- The rounds ---- */

/* Returns how many calls the supplier had. */
static long travel(ordeal *self, journey *job, long victim, uint64_t *checksum) {
    self->victim = victim;
    self->failed_call = NULL;
    arm(self->whose, victim);
    *checksum = job(self);
    long calls = disarm();
    if (!self->failed_call)
        self->failed_call = take_victim();
    empty_cache(self->all->device);
    return calls;
}

static void check_round(ordeal *self, holdings before, bool same_bits) {
    holdings after = holdings_now();
    if (after.blocks != before.blocks)
        complain(self, "the round", "left host memory behind");
    if (after.objects != before.objects)
        complain(self, "the round", "left a vendor's object behind");
    if (self->bits_vary ? !station_agrees_with_cpu(&self->arrays) : !same_bits)
        complain(self, "the round", "gave another result");
}

/* What a process sets up only once, such as the pool's threads, gets its failures first. */
static void fail_first_use(ordeal *self, journey *job) {
    static bool done;
    uint64_t checksum = 0;
    self->whose = HOST;
    for (long victim = 0; !done; victim++)
        done = travel(self, job, victim, &checksum) <= victim || victim >= self->all->most_victims;
}

static void fail_each_call(ordeal *self, journey *job) {
    fail_first_use(self, job);
    for (self->whose = HOST; self->whose <= (self->all->device->gpu ? VENDOR : HOST);
         self->whose++) {
        uint64_t expected = 0, checksum = 0;
        long calls = travel(self, job, NO_VICTIM, &expected), rounds = 0;
        bool sampled = self->whose == HOST || self->bits_vary;
        long step = sampled ? 1 + (calls - 1) / self->all->most_victims : 1;
        REQUIRE(calls > 0);
        for (long victim = 0; victim < calls; victim += step, rounds++) {
            holdings before = holdings_now();
            travel(self, job, victim, &checksum);
            check_round(self, before, checksum == expected);
        }
        printf("%s: failed %ld of %ld %s calls in turn\n", self->name, rounds, calls,
               SUPPLIER_NAMES[self->whose]);
    }
}

static void check_that_execution_allocates_nothing(ordeal *self) {
    void *plan = NULL;
    REQUIRE_OK(scene_open(self->where));
    REQUIRE_OK(self->where->subject->calls->create(self->where, &plan));
    arm(HOST, NO_VICTIM);
    REQUIRE_OK(station_execute(&self->arrays, plan, (wefft_args){0}));
    REQUIRE(disarm() == 0);
    REQUIRE_OK(wefft_wait(self->where->device, NULL));
    self->where->subject->calls->destroy(plan);
    scene_close(self->where);
    empty_cache(self->where->device);
}

static int fail_each_subject(campaign *all, journey *job) {
    int complaints = 0;
    for (scene *where = all->scenes; where < all->scenes + all->count; where++) {
        ordeal self = {where->subject->name, all, where, station_create(where, 1),
                       .bits_vary = where->subject->flags & WEFFT_MEASURE};
        fail_each_call(&self, job);
        check_that_execution_allocates_nothing(&self);
        complaints += self.complaints + !station_agrees_with_cpu(&self.arrays);
        station_destroy(&self.arrays);
    }
    return complaints;
}

int fail_while_planning(campaign *all) {
    return fail_each_subject(all, plan_and_run);
}

static int fail_with_directory(campaign *all, journey *job) {
    REQUIRE(all->device->gpu && mkdtemp(directory));
    if (job == through_the_caches)
        wf_disk_from_setting(directory, wf_cache_disk(all->device->gpu));
    int complaints = fail_each_subject(all, job);
    empty_directory();
    REQUIRE(rmdir(directory) == 0);
    return complaints;
}

int fail_while_caching(campaign *all) {
    return fail_with_directory(all, through_the_caches);
}

int fail_while_precompiling(campaign *all) {
    return fail_with_directory(all, precompile);
}

int fail_while_opening(campaign *all) {
    ordeal self = {.name = "the device", .all = all};
    fail_each_call(&self, open_and_copy);
    return self.complaints;
}
