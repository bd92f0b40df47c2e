/* Makes and destroys 10,000 plans. Some are new to the cache, which is squeezed so that it turns
 * over. After the first rounds, memory must not grow by any measure. */
#define _GNU_SOURCE
#include "api/device.h"
#include "api/sample.h"
#include "stress/sabotage.h"
#include "stress/station.h"
#include "stress/stress.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A round has some plans of each subject in a row. Those that are new to the cache also run. */
enum { PLANS = 10000, ROUNDS = 20, SETTLING_ROUNDS = 8, ONE_NEW_IN = 20 };

/* The heap holds the vendors' memory too. A leak of 200 bytes for each plan would exceed this. */
enum { HEAP_SLACK_BYTES = 1 << 20 };

/* What the card's driver says is in use on all of it, so nothing else may run there. 0 if there is
 * no NVIDIA card. */
static long card_bytes(const wefft_device *device) {
    static void *driver, *context;
    unsigned (*start)(unsigned), (*retain)(void **, int), (*enter)(void *);
    unsigned (*ask)(size_t *, size_t *);
    if (!strstr(wefft_device_description(device), "NVIDIA"))
        return 0;
    REQUIRE(driver || (driver = dlopen("libcuda.so.1", RTLD_NOW)));
    memcpy(&start, &(void *){dlsym(driver, "cuInit")}, sizeof start);
    memcpy(&retain, &(void *){dlsym(driver, "cuDevicePrimaryCtxRetain")}, sizeof retain);
    memcpy(&enter, &(void *){dlsym(driver, "cuCtxSetCurrent")}, sizeof enter);
    memcpy(&ask, &(void *){dlsym(driver, "cuMemGetInfo_v2")}, sizeof ask);
    size_t unused = 0, total = 0;
    REQUIRE(context || (start(0) == 0 && retain(&context, 0) == 0));
    REQUIRE(enter(context) == 0 && ask(&unused, &total) == 0);
    return (long)(total - unused);
}

typedef struct reading {
    holdings held;
    long heap, card;
} reading;

static reading take_reading(const wefft_device *device) {
    long card = card_bytes(device);
    struct mallinfo2 heap = mallinfo2();
    return (reading){holdings_now(), (long)(heap.uordblks + heap.hblkhd), card};
}

static void print_reading(long plans, reading now) {
    printf("after %ld plans: %ld blocks of %ld bytes, %ld vendor objects, heap %ld, card %ld\n",
           plans, now.held.blocks, now.held.bytes, now.held.objects, now.heap, now.card);
}

/* The limits are part of a plan's key. So slight a change spares it new kernels, which are slow.
 * setenv would keep every value that it was given, and so grow the heap. */
static void change_limits(void) {
    static char limits[512];
    static int given, cache_bytes = 200000;
    if (given == 0) {
        const char *usual = getenv("WEFFT_LIMITS");
        given =
            snprintf(limits, sizeof limits / 2, "WEFFT_LIMITS=%s%scache_bytes=", usual ? usual : "",
                     usual && *usual ? "," : "");
        REQUIRE(given < (int)sizeof limits / 2);
    }
    snprintf(limits + given, sizeof limits / 2, "%d", cache_bytes++);
    REQUIRE(putenv(limits) == 0);
}

static void plan_in_a_row(const station *arrays, scene *where, int count) {
    const subject_calls *calls = where->subject->calls;
    REQUIRE_OK(scene_open(where));
    for (int i = 0; i < count; i++) {
        void *plan = NULL;
        bool is_new = i % ONE_NEW_IN == 0;
        if (is_new)
            change_limits();
        REQUIRE_OK(calls->create(where, &plan));
        if (is_new)
            REQUIRE_OK(station_execute(arrays, plan, (wefft_args){0}));
        calls->destroy(plan);
    }
    REQUIRE_OK(wefft_wait(where->device, NULL));
    scene_close(where);
    squeeze_cache(where->device);
}

static bool has_grown(reading from, reading to) {
    /* The allocator may round a block up by different amounts. */
    long rounding = 32 * to.held.blocks;
    return to.held.blocks > from.held.blocks || to.held.bytes > from.held.bytes + rounding ||
           to.held.objects != from.held.objects || to.heap > from.heap + HEAP_SLACK_BYTES ||
           to.card > from.card;
}

int stay_flat(campaign *all) {
    station arrays[MOST_SUBJECTS];
    for (int i = 0; i < all->count; i++)
        arrays[i] = station_create(&all->scenes[i], 1);
    int in_a_row = (PLANS - 1) / (ROUNDS * all->count) + 1;
    long plans = 0;
    reading settled = {0}, now = {0};
    for (int round = 1; round <= ROUNDS; round++) {
        for (int i = 0; i < all->count; i++, plans += in_a_row)
            plan_in_a_row(&arrays[i], &all->scenes[i], in_a_row);
        now = take_reading(all->device);
        if (round == SETTLING_ROUNDS)
            settled = now;
        if (round == 1 || round % 4 == 0)
            print_reading(plans, now);
    }
    for (int i = 0; i < all->count; i++)
        station_destroy(&arrays[i]);
    return has_grown(settled, now);
}
