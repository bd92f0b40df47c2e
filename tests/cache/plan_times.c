/* usage: plan_times DEVICE PROBLEM...
 * Times each plan from the disk, which must hold it, and then from memory. Fails if a median is
 * above its limit. */
#include "api/sample.h"
#include "parallel.h"
#include "problem_text.h"
#include "progress.h"

#include <stdio.h>
#include <stdlib.h>

static const double MOST_FROM_DISK = 5, MOST_FROM_MEMORY = 1; /* milliseconds */

static double time_plan(wefft_device *device, const wefft_problem *problem) {
    wefft_plan *plan = NULL;
    double start = seconds_now();
    REQUIRE_OK(wefft_plan_create(device, problem, &plan));
    double milliseconds = 1e3 * (seconds_now() - start);
    wefft_plan_destroy(plan);
    return milliseconds;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times, int count) {
    qsort(times, (size_t)count, sizeof *times, ascending);
    return times[count / 2];
}

int main(int argc, char **argv) {
    REQUIRE(argc > 2);
    wefft_device *device = open_or_skip(argv[1]);
    int count = argc - 2;
    double *disk = allocate(count, sizeof *disk), *memory = allocate(count, sizeof *memory);
    for (int i = 0; i < count; i++) {
        wefft_problem problem;
        message error;
        REQUIRE(problem_parse(argv[i + 2], &problem, &error));
        disk[i] = time_plan(device, &problem);
        memory[i] = time_plan(device, &problem);
        printf("%-36s disk %7.3f ms, memory %7.3f ms\n", argv[i + 2], disk[i], memory[i]);
    }
    double from_disk = median(disk, count), from_memory = median(memory, count);
    printf("%s\nmedians of %d: %.3f ms from the disk (limit %g), %.3f ms from memory (limit %g)\n",
           wefft_device_description(device), count, from_disk, MOST_FROM_DISK, from_memory,
           MOST_FROM_MEMORY);
    free(disk);
    free(memory);
    wefft_device_close(device);
    return from_disk < MOST_FROM_DISK && from_memory < MOST_FROM_MEMORY ? EXIT_SUCCESS
                                                                        : EXIT_FAILURE;
}
