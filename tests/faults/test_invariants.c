/* What must not change a result, for every subject: where the arrays lie, the strides of unit axes,
 * strides beyond 32 bits, and what another batch item holds. Inputs are always on read-only pages.
 * Other tests hold the dense result against the definition.
 *
 * usage: test_invariants cpu | simulated SUBJECT...
 * Each plan on the simulated GPU takes a second to compile, so that gets fewer cases. */
#include "subjects.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct experiment {
    wefft_device *device;
    const subject *tested;
    const int64_t *grid;
    strided dense[ARRAYS];
    wide *values[ARRAYS]; /* those of OUT are the dense result */
} experiment;

static int runs;

static wide *run(const experiment *test, const strided *layouts, int shift) {
    fenced arrays[ARRAYS];
    for (int i = 0; i < ARRAYS; i++)
        arrays[i] = fenced_create(&layouts[i], shift, i == OUT ? NULL : test->values[i]);
    /* A vector's idle lanes may read between the factors, and drop what they find. */
    fenced_open_gaps(&arrays[FACTORS]);
    test->tested->run(test->tested, test->device, test->grid, arrays);
    runs++;
    free(fenced_finish(&arrays[IN]));
    free(fenced_finish(&arrays[FACTORS]));
    return fenced_finish(&arrays[OUT]);
}

/* Outside the one item, which may be -1 for none. Frees the result. */
static void require_same_bits(const experiment *test, wide *result, int64_t but_item,
                              const char *change) {
    int64_t count = element_count(&test->dense[OUT]), per_item = count / test->dense[OUT].shape[0];
    for (int64_t i = 0; i < count; i++) {
        wide dense = test->values[OUT][i];
        if (i / per_item == but_item || (result[i].re == dense.re && result[i].im == dense.im))
            continue;
        printf("with %s, element %lld is %La%+Lai, and not %La%+Lai\n", change, (long long)i,
               result[i].re, result[i].im, dense.re, dense.im);
        exit(EXIT_FAILURE);
    }
    free(result);
}

/* Another layout may take another route. Both are within the bound of up to two transforms, which
 * is twice as wide for a DCT as transform_bound says. Frees the result. */
static void require_same_values(const experiment *test, wide *result) {
    const wide *dense = test->values[OUT];
    int64_t count = element_count(&test->dense[OUT]);
    long double squares = 0;
    for (int64_t i = 0; i < count; i++)
        squares += dense[i].re * dense[i].re + dense[i].im * dense[i].im;
    strided grid = {.rank = RANK, .precision = test->dense[OUT].precision};
    memcpy(grid.shape, test->grid, sizeof(grid_shape));
    REQUIRE(squares > 0);
    require_close(result, dense, count, 4 * transform_bound(&grid, 1) * sqrtl(squares / count));
    free(result);
}

static bool is_free(const experiment *test, int array, int axis) {
    return !(test->tested->fixed_strides[array] >> axis & 1);
}

static void scalar_alignment_is_enough(const experiment *test) {
    require_same_bits(test, run(test, test->dense, 1), -1, "a shift of 1");
    require_same_bits(test, run(test, test->dense, 3), -1, "a shift of 3");
    require_same_bits(test, run(test, test->dense, AT_END_OF_PAGE), -1, "a fence behind");
}

static void unit_axes_may_have_any_stride(const experiment *test) {
    static const int64_t junk[] = {INT64_MIN, INT64_MAX, -7};
    for (int turn = 0; turn < COUNT_OF(junk); turn++) {
        strided layouts[ARRAYS];
        memcpy(layouts, test->dense, sizeof layouts);
        for (int i = 0; i < ARRAYS; i++)
            for (int axis = 0; axis < RANK; axis++)
                if (layouts[i].shape[axis] == 1 && is_free(test, i, axis))
                    layouts[i].strides[axis] = junk[(turn + i + axis) % COUNT_OF(junk)];
        require_same_bits(test, run(test, layouts, 0), -1, "junk strides");
    }
}

static void batch_items_do_not_mix(const experiment *test) {
    static const double poisons[] = {NAN, 1e30, -INFINITY};
    int64_t items = test->dense[IN].shape[0], per_item = element_count(&test->dense[IN]) / items;
    for (int i = 0; i < COUNT_OF(poisons) && items > 1; i++) {
        int64_t item = i % items;
        wide *clean = test->values[IN];
        experiment spoilt = *test;
        spoilt.values[IN] = allocate(items * per_item, sizeof *clean);
        for (int64_t at = 0; at < items * per_item; at++)
            spoilt.values[IN][at] =
                at / per_item == item ? (wide){poisons[i], poisons[i]} : clean[at];
        require_same_bits(test, run(&spoilt, test->dense, 0), item, "a poisoned item");
        free(spoilt.values[IN]);
    }
}

/* Spreads one axis of each array over a little more than `reach` elements. */
static void any_reach_will_do(const experiment *test, int axis, int64_t reach) {
    strided layouts[ARRAYS];
    memcpy(layouts, test->dense, sizeof layouts);
    for (int i = 0; i < ARRAYS; i++)
        if (layouts[i].shape[axis] > 1 && is_free(test, i, axis))
            layouts[i].strides[axis] = reach / (layouts[i].shape[axis] - 1) + (reach > 0 ? 3 : -3);
    require_same_values(test, run(test, layouts, 1));
}

static void check_subject(wefft_device *device, const subject *tested, const grid_shape grid,
                          wefft_precision precision, bool is_thorough) {
    printf("%s, %s, %lld of %lldx%lldx%lld\n", tested->name, precision == WEFFT_F64 ? "f64" : "f32",
           (long long)grid[0], (long long)grid[1], (long long)grid[2], (long long)grid[3]);
    experiment test = {.device = device, .tested = tested, .grid = grid};
    for (int i = 0; i < ARRAYS; i++) {
        test.dense[i] = (strided){.rank = RANK, .precision = precision};
        memcpy(test.dense[i].shape, grid, sizeof(grid_shape));
    }
    test.dense[FACTORS].shape[0] = 1;
    tested->shape_arrays(tested, test.dense);
    random_stream random = {.seed = 1};
    for (int i = 0; i < ARRAYS; i++) {
        make_dense(&test.dense[i]);
        test.values[i] = i == OUT ? NULL : random_values(&random, &test.dense[i]);
    }
    test.values[OUT] = run(&test, test.dense, 0);

    scalar_alignment_is_enough(&test);
    unit_axes_may_have_any_stride(&test);
    batch_items_do_not_mix(&test);
    /* A complex element's scalar outgrows an int at 2^30. */
    for (int axis = 0; axis < RANK; axis++)
        for (int bits = is_thorough ? 30 : 32; bits <= 32 && grid[axis] > 1; bits++)
            any_reach_will_do(&test, axis, ((axis + bits) % 2 ? -1 : 1) * (INT64_C(1) << bits));
    for (int i = 0; i < ARRAYS; i++)
        free(test.values[i]);
}

static void check_all(wefft_device *device) {
    static const grid_shape grids[] = {{3, 4, 6, 10}, {5, 1, 1, 11}, {1, 5, 1, 4},
                                       {2, 3, 8, 1},  {2, 1, 67, 2}, {3, 1, 1, 134}};
    static const char *const limits[] = {"", "tile_bytes=256,max_prime=5,max_radix=4,rader=0"};
    for (int i = 0; i < COUNT_OF(limits); i++) {
        REQUIRE(setenv("WEFFT_LIMITS", limits[i], 1) == 0);
        for (int number = 0; number < SUBJECT_COUNT; number++)
            for (int grid = 0; grid < COUNT_OF(grids); grid++)
                check_subject(device, &SUBJECTS[number], grids[grid],
                              (grid + i) % 2 ? WEFFT_F64 : WEFFT_F32, true);
    }
}

int main(int argc, char **argv) {
    REQUIRE(argc > 1);
    setvbuf(stdout, NULL, _IOLBF, 0); /* a fault must not lose the case's description */
    wefft_device *device = open_or_skip(argv[1]);
    if (argc == 2)
        check_all(device);
    for (int i = 2; i < argc; i++) {
        const subject *tested = SUBJECTS;
        while (strcmp(tested->name, argv[i]) != 0)
            REQUIRE(++tested < SUBJECTS + SUBJECT_COUNT);
        check_subject(device, tested, (grid_shape){3, 1, 1, 6}, WEFFT_F32, false);
    }
    wefft_device_close(device);
    printf("passed, in %d runs\n", runs);
    return EXIT_SUCCESS;
}
