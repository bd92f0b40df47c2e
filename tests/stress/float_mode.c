/* A plan that is made while the caller rounds upwards and traps exceptions must give the same bits
 * as any other, and leave that mode as it was. */
#define _GNU_SOURCE
#include "api/sample.h"
#include "stress/station.h"
#include "stress/stress.h"

#include <fenv.h>
#include <stdio.h>

static uint64_t result_when_planned_with(scene *where, int rounding, int traps) {
    void *plan = NULL;
    empty_cache(where->device);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(traps); /* some processors cannot trap */
    traps = fegetexcept();
    REQUIRE(fesetround(rounding) == 0);
    REQUIRE_OK(scene_open(where));
    REQUIRE_OK(where->subject->calls->create(where, &plan));
    REQUIRE(fegetround() == rounding && fegetexcept() == traps);
    fesetenv(FE_DFL_ENV);

    station arrays = station_create(where, 1);
    REQUIRE_OK(station_clear(&arrays));
    REQUIRE_OK(station_execute(&arrays, plan, (wefft_args){0}));
    REQUIRE_OK(station_fetch(&arrays, NULL));
    uint64_t checksum = station_checksum(&arrays);
    station_destroy(&arrays);
    where->subject->calls->destroy(plan);
    scene_close(where);
    return checksum;
}

int ignore_float_mode(campaign *all) {
    int differences = 0;
    for (scene *where = all->scenes; where < all->scenes + all->count; where++) {
        uint64_t usual = result_when_planned_with(where, FE_TONEAREST, 0);
        int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
        if (result_when_planned_with(where, FE_UPWARD, traps) != usual) {
            printf("FAILED %s: other bits\n", where->subject->name);
            differences++;
        }
    }
    return differences;
}
