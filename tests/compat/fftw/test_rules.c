/* The drop-in's behaviour beyond single transforms: threads, placement and descriptions. */
#include "library.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static void *ours;

/* Large enough for wefft to share among threads. */
enum { SIDE = 384, POINTS = SIDE * SIDE, THREADS = 3 };

static real *ramp(size_t count, int phase) {
    real *values = API(ours, alloc_real)(count);
    assert_non_null(values);
    for (size_t i = 0; i < count; i++)
        values[i] = (real)((i * i + (size_t)phase) % 101);
    return values;
}

typedef struct runner {
    FFTW(plan) plan;
    real *data;
    pthread_t thread;
} runner;

static void *run_r2r(void *address) {
    runner *self = address;
    API(ours, execute_r2r)(self->plan, self->data, self->data);
    return NULL;
}

static void *run_dft(void *address) {
    runner *self = address;
    API(ours, execute_dft)(self->plan, (void *)self->data, (void *)self->data);
    return NULL;
}

static void check_concurrent_runs(FFTW(plan) plan, void *(*run)(void *), size_t scalars) {
    assert_non_null(plan);
    runner runners[THREADS];
    for (int i = 0; i < THREADS; i++)
        runners[i] = (runner){plan, .data = ramp(scalars, i)};
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&runners[i].thread, NULL, run, &runners[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        runner alone = {plan, .data = ramp(scalars, i)};
        pthread_join(runners[i].thread, NULL);
        run(&alone);
        assert_memory_equal(runners[i].data, alone.data, scalars * sizeof(real));
        API(ours, free)(runners[i].data);
        API(ours, free)(alone.data);
    }
    API(ours, destroy_plan)(plan);
}

/* Both plans need a workspace, and both are made without arrays. */
static void one_plan_runs_on_many_threads(void **state) {
    (void)state;
    check_concurrent_runs(
        API(ours, plan_r2r_2d)(SIDE, SIDE, NULL, NULL, FFTW_REDFT10, FFTW_RODFT11, FFTW_ESTIMATE),
        run_r2r, POINTS);
    const FFTW(iodim) transposing[] = {{SIDE, SIDE, 1}, {SIDE, 1, SIDE}};
    check_concurrent_runs(
        API(ours, plan_guru_dft)(2, transposing, 0, NULL, NULL, NULL, FFTW_FORWARD, FFTW_ESTIMATE),
        run_dft, (size_t)2 * POINTS);
}

static void c2r_ignores_the_imaginary_parts_at_the_ends(void **state) {
    (void)state;
    FFTW(complex) in[] = {{0, 100}, {0, 1}, {0, 2}, {0, 3}, {0, 4}};
    real out[8] = {0};
    const double outer = 8 * sqrt(0.5) + 4, inner = 8 * sqrt(0.5) - 4;
    const double expected[] = {0, -outer, 4, -inner, 0, inner, -4, outer};
    FFTW(plan) plan = API(ours, plan_dft_c2r_1d)(8, in, out, FFTW_ESTIMATE);
    assert_non_null(plan);
    API(ours, execute)(plan);
    API(ours, destroy_plan)(plan);
    for (int i = 0; i < 8; i++)
        assert_true(fabs(out[i] - expected[i]) <= 4 * ROUNDOFF * outer);
}

static void new_arrays_may_change_the_placement(void **state) {
    (void)state;
    FFTW(complex) in[2] = {{1, 2}, {3, 5}}, out[2] = {{0}};
    const FFTW(complex) spectrum[2] = {{4, 7}, {-2, -3}};
    FFTW(plan) in_place = API(ours, plan_dft_1d)(2, NULL, NULL, FFTW_FORWARD, FFTW_ESTIMATE);
    FFTW(plan) apart = API(ours, plan_dft_1d)(2, in, out, FFTW_FORWARD, FFTW_PATIENT);
    API(ours, execute_dft)(in_place, in, out);
    assert_memory_equal(out, spectrum, sizeof spectrum);
    API(ours, execute_dft)(apart, in, in);
    assert_memory_equal(in, spectrum, sizeof spectrum);
    API(ours, destroy_plan)(in_place);
    API(ours, destroy_plan)(apart);
}

static void what_cannot_be_done_has_no_plan(void **state) {
    (void)state;
    real a[4], b[4], c[4];
    const int nine_axes[] = {2, 2, 2, 2, 2, 2, 2, 2, 2};
    const int huge[] = {1 << 30, 1 << 30, 1 << 30, 1 << 30};
    const FFTW(r2r_kind) kinds[] = {FFTW_DHT, FFTW_DHT, FFTW_DHT, FFTW_DHT};
    const FFTW(iodim) line = {4, 1, 1}, overlapping = {4, 1, 0};
    assert_null(API(ours, plan_dft)(9, nine_axes, NULL, NULL, FFTW_FORWARD, 0));
    assert_null(API(ours, plan_dft)(-1, nine_axes, NULL, NULL, FFTW_FORWARD, 0));
    assert_null(API(ours, plan_dft_1d)(8, NULL, NULL, FFTW_FORWARD, FFTW_WISDOM_ONLY));
    for (int rank = 2; rank <= 4; rank++) {
        assert_null(API(ours, plan_dft_r2c)(rank, huge, NULL, NULL, 0));
        assert_null(API(ours, plan_r2r)(rank, huge, NULL, NULL, kinds, 0));
    }
    assert_null(API(ours, plan_r2r_1d)(4, a, b, FFTW_RODFT11 + 1, 0));
    assert_null(API(ours, plan_guru_split_dft)(1, &line, 0, NULL, a, b, a, c, 0));
    assert_null(API(ours, plan_guru_split_dft)(1, &line, 0, NULL, a, b, b, a, 0));
    assert_null(API(ours, plan_guru_split_dft_r2c)(1, &overlapping, 0, NULL, a, b, c, 0));
}

/* A DCT-III of length 2 turns (1, 0) into (1, 1). */
static void cosines_take_more_axes_than_one_wefft_plan(void **state) {
    (void)state;
    enum { RANK = 17, ELEMENTS = 1 << RANK };
    int lengths[RANK];
    FFTW(r2r_kind) kinds[RANK];
    for (int i = 0; i < RANK; i++) {
        lengths[i] = 2;
        kinds[i] = FFTW_REDFT01;
    }
    real *data = test_calloc(ELEMENTS, sizeof *data);
    FFTW(plan) plan = API(ours, plan_r2r)(RANK, lengths, data, data, kinds, 0);
    assert_non_null(plan);
    data[0] = 1;
    API(ours, execute)(plan);
    for (int i = 0; i < ELEMENTS; i++)
        assert_true(data[i] == 1);
    API(ours, destroy_plan)(plan);
    test_free(data);
}

static real *transform_with_threads(void *library, int threads) {
    assert_true(API(library, init_threads)());
    API(library, plan_with_nthreads)(threads);
    assert_int_equal(API(ours, planner_nthreads)(), threads);
    real *data = ramp((size_t)2 * POINTS, 0);
    FFTW(plan) plan = API(ours, plan_dft_2d)(SIDE, SIDE, (void *)data, (void *)data, 1, 0);
    API(ours, execute)(plan);
    API(ours, destroy_plan)(plan);
    API(library, cleanup_threads)();
    assert_int_equal(API(ours, planner_nthreads)(), 1);
    return data;
}

static void check_threads(void *library) {
    real *alone = transform_with_threads(ours, 1),
         *shared = transform_with_threads(library, THREADS);
    assert_memory_equal(alone, shared, sizeof(real) * 2 * POINTS);
    API(ours, free)(alone);
    API(ours, free)(shared);
}

static void counting_loop(void *(*work)(char *), char *jobs, size_t bytes, int count, void *total) {
    for (int i = 0; i < count; i++)
        work(jobs + (size_t)i * bytes);
    *(int *)total += count;
}

static void threads_do_not_change_results(void **state) {
    (void)state;
    check_threads(open_library(DROP_IN_FOLDER "/" LIBRARY "_threads.so.3"));
    check_threads(open_library(DROP_IN_FOLDER "/" LIBRARY "_omp.so.3"));
    int jobs = 0;
    API(ours, threads_set_callback)(counting_loop, &jobs);
    check_threads(ours);
    API(ours, threads_set_callback)(NULL, NULL);
    assert_true(jobs > 1);
}

static void plans_describe_themselves(void **state) {
    (void)state;
    assert_string_equal(dlsym(ours, PREFIX "version"), "fftw-3.3.10-wefft");
    FFTW(plan) plan = API(ours, plan_dft_2d)(4, 8, NULL, NULL, FFTW_FORWARD, FFTW_ESTIMATE);
    char *text = API(ours, sprint_plan)(plan);
    assert_string_equal(text, "(wefft c2c 4:8:8 8:1:1 batch 1:0:0)");
    free(text);
    double additions = 0, multiplications = 0, fused = 0;
    FORTRAN(ours, "flops", &plan, &additions, &multiplications, &fused);
    assert_int_equal(lround(additions + multiplications + 2 * fused), 5 * 32 * 5);
    API(ours, destroy_plan)(plan);
}

static void allocations_are_aligned(void **state) {
    (void)state;
    real *values = API(ours, alloc_real)(3);
    assert_int_equal((uintptr_t)values % 64, 0);
    assert_int_equal(API(ours, alignment_of)(values), 0);
    assert_int_equal(API(ours, alignment_of)(values + 1), sizeof(real));
    API(ours, free)(values);
    assert_null(API(ours, alloc_complex)(SIZE_MAX / 4 + 2));
}

int main(void) {
    ours = open_library(DROP_IN_FOLDER "/" LIBRARY ".so.3");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_plan_runs_on_many_threads),
        cmocka_unit_test(c2r_ignores_the_imaginary_parts_at_the_ends),
        cmocka_unit_test(new_arrays_may_change_the_placement),
        cmocka_unit_test(what_cannot_be_done_has_no_plan),
        cmocka_unit_test(cosines_take_more_axes_than_one_wefft_plan),
        cmocka_unit_test(threads_do_not_change_results),
        cmocka_unit_test(plans_describe_themselves),
        cmocka_unit_test(allocations_are_aligned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
