/* Verifies the lengths on both sides of each size at which the planner must change its route. They
 * follow from the device's limits, so the list cannot go stale.
 * usage: test_thresholds DEVICE */
#include "api/device.h"
#include "api/sample.h"
#include "base/integer.h"
#include "parallel.h"
#include "verify/campaign.h"

#include <stdlib.h>

enum { MOST_PROBLEMS = 400 };

typedef struct problem_list {
    int count;
    wefft_problem problems[MOST_PROBLEMS];
} problem_list;

static bool is_smooth(int64_t length) {
    return wf_smooth_part(length, 7) == length;
}

static bool is_prime(int64_t length) {
    return wf_smallest_factor(length) == length;
}

/* The last length of a class that is within the threshold, and the first that is beyond it. */
static void add_neighbours(problem_list *list, wefft_kind kind, wefft_precision precision,
                           int64_t threshold, bool (*is_of_class)(int64_t)) {
    for (int step = -1; step <= 1 && threshold > 1; step += 2) {
        int64_t length = threshold + (step > 0);
        while (!is_of_class(length))
            length += step;
        REQUIRE(list->count < MOST_PROBLEMS);
        list->problems[list->count++] =
            (wefft_problem){WEFFT_PROBLEM_INIT, .kind = kind,    .precision = precision,
                            .rank = 2,          .batch_axes = 1, .shape = {3, length}};
    }
}

static void add_thresholds(problem_list *list, const wf_limits *limits, wefft_kind kind,
                           wefft_precision precision) {
    int64_t tile = limits->tile_bytes / wf_element_bytes(WF_INTERLEAVED, precision);
    int64_t cluster = limits->cluster > 1 ? tile * limits->cluster : 0;
    /* A real line needs half the room, and Bluestein's convolution twice the room, or 1.5 times. */
    bool is_real = kind != WEFFT_C2C;
    const int64_t rooms[] = {tile, cluster};
    for (size_t i = 0; i < sizeof rooms / sizeof *rooms; i++) {
        add_neighbours(list, kind, precision, is_real ? 2 * rooms[i] : rooms[i], is_smooth);
        add_neighbours(list, kind, precision, is_real ? 2 * rooms[i] / 3 : rooms[i] / 2, is_prime);
    }
    add_neighbours(list, kind, precision, limits->max_prime, is_prime);
    add_neighbours(list, kind, precision, limits->longest_uncut, is_smooth);
    add_neighbours(list, kind, precision, is_real ? limits->max_real_length : limits->max_radix,
                   is_smooth);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    wefft_device *device = open_or_skip(argv[1]);
    static problem_list list;
    for (wefft_precision precision = WEFFT_F32; precision <= WEFFT_F64; precision++) {
        wf_limits limits;
        REQUIRE_OK(wf_device_limits(device, precision, &limits));
        for (wefft_kind kind = WEFFT_C2C; kind <= WEFFT_C2R; kind++)
            add_thresholds(&list, &limits, kind, precision);
    }
    campaign_options options = {.check = {.seed = 1, .quick = true, .execute = wefft_execute},
                                .jobs = device->gpu ? core_count() : 1};
    int64_t failures = campaign_run(device, list.problems, list.count, &options);
    wefft_device_close(device);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
