/* The drop-in's handles, codes, work areas and contexts, as a linked program sees them. */
#include "api/check.h"
#include "cufft/functions.h"
#include "mock_cuda.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#define assert_result(call, result) assert_int_equal(call, result)
#define assert_success(call) assert_result(call, CUFFT_SUCCESS)

enum { N = WORKSPACE_LENGTH };

struct cufftComplex {
    float re, im;
};

/* An impulse at index 1 transforms to exp(direction 2 pi i k/n). */
static bool transforms_an_impulse(cufftHandle plan, int n, int direction, bool in_place) {
    cufftComplex in[N] = {[1] = {1, 0}}, other[N] = {{0, 0}};
    cufftComplex *out = in_place ? in : other;
    bool right = cufftExecC2C(plan, in, out, direction) == CUFFT_SUCCESS;
    for (int k = 0; k < n; k++) {
        double angle = direction * 2 * acos(-1) * k / n;
        right &= hypot(out[k].re - cos(angle), out[k].im - sin(angle)) < 1e-5;
    }
    return right;
}

static void assert_every_variant_works(cufftHandle plan) {
    for (int in_place = 0; in_place < 2; in_place++) {
        assert_true(transforms_an_impulse(plan, N, CUFFT_FORWARD, in_place));
        assert_true(transforms_an_impulse(plan, N, CUFFT_INVERSE, in_place));
    }
}

static void execution_neither_plans_nor_allocates(void **state) {
    (void)state;
    cufftHandle plan;
    assert_success(cufftPlan1d(&plan, N, CUFFT_C2C, 1));
    int plans_made = mock.plans_made;
    assert_int_equal(mock.live_buffers, 1);
    assert_every_variant_works(plan);
    assert_int_equal(mock.plans_made, plans_made);
    assert_int_equal(mock.live_buffers, 1);
    assert_non_null(mock_last_execution()->workspace.handle);
    assert_success(cufftDestroy(plan));
    assert_int_equal(mock.live_buffers, 0);
}

static void the_callers_work_area_serves_every_variant(void **state) {
    (void)state;
    cufftHandle plan;
    size_t bytes = 0;
    cufftComplex data[N];
    assert_success(cufftCreate(&plan));
    assert_success(cufftSetAutoAllocation(plan, 0));
    assert_success(cufftMakePlan1d(plan, N, CUFFT_C2C, 1, &bytes));
    assert_int_equal(mock.live_buffers, 0);
    assert_result(cufftExecC2C(plan, data, data, CUFFT_FORWARD), CUFFT_NO_WORKSPACE);

    void *area = test_malloc(bytes); /* cmocka checks its guards */
    assert_success(cufftSetWorkArea(plan, area));
    assert_every_variant_works(plan);
    assert_ptr_equal(mock_last_execution()->workspace.handle, area);
    assert_success(cufftDestroy(plan));
    test_free(area);
}

static void a_new_work_area_frees_the_automatic_one(void **state) {
    (void)state;
    cufftHandle plan;
    size_t bytes = 0;
    assert_success(cufftPlan1d(&plan, N, CUFFT_C2C, 1));
    assert_success(cufftGetSize(plan, &bytes));
    void *area = test_malloc(bytes);
    assert_success(cufftSetWorkArea(plan, area));
    assert_int_equal(mock.live_buffers, 0);
    assert_every_variant_works(plan);
    assert_success(cufftDestroy(plan));
    assert_int_equal(mock.live_buffers, 0);
    test_free(area);
}

static void planning_can_be_retried_after_memory_ran_out(void **state) {
    (void)state;
    cufftHandle plan;
    assert_success(cufftCreate(&plan));
    mock.out_of_memory = true;
    assert_result(cufftMakePlan1d(plan, N, CUFFT_C2C, 1, NULL), CUFFT_ALLOC_FAILED);
    mock.out_of_memory = false;
    assert_success(cufftMakePlan1d(plan, N, CUFFT_C2C, 1, NULL));
    assert_every_variant_works(plan);
    assert_success(cufftDestroy(plan));
}

enum { SIZE_CALLS = 10 };

/* Every call that can describe a dense c2r of the last `rank` lengths of 2x3xN. */
static void assert_sizes_agree(int rank) {
    int lengths[] = {2, 3, N}, *n = lengths + 3 - rank;
    long long wide_lengths[] = {2, 3, N}, *wide = wide_lengths + 3 - rank;
    size_t bytes[SIZE_CALLS] = {0};
    cufftHandle plans[3];
    for (int i = 0; i < 3; i++)
        assert_success(cufftCreate(&plans[i]));
    cufftHandle plan = plans[0];
    if (rank == 1) {
        assert_success(cufftEstimate1d(N, CUFFT_C2R, 1, &bytes[0]));
        assert_success(cufftGetSize1d(plan, N, CUFFT_C2R, 1, &bytes[1]));
        assert_success(cufftMakePlan1d(plan, N, CUFFT_C2R, 1, &bytes[2]));
    } else if (rank == 2) {
        assert_success(cufftEstimate2d(3, N, CUFFT_C2R, &bytes[0]));
        assert_success(cufftGetSize2d(plan, 3, N, CUFFT_C2R, &bytes[1]));
        assert_success(cufftMakePlan2d(plan, 3, N, CUFFT_C2R, &bytes[2]));
    } else {
        assert_success(cufftEstimate3d(2, 3, N, CUFFT_C2R, &bytes[0]));
        assert_success(cufftGetSize3d(plan, 2, 3, N, CUFFT_C2R, &bytes[1]));
        assert_success(cufftMakePlan3d(plan, 2, 3, N, CUFFT_C2R, &bytes[2]));
    }
    assert_success(cufftGetSize(plan, &bytes[3]));
    assert_success(cufftEstimateMany(rank, n, NULL, 0, 0, NULL, 0, 0, CUFFT_C2R, 1, &bytes[4]));
    assert_success(
        cufftGetSizeMany(plan, rank, n, NULL, 0, 0, NULL, 0, 0, CUFFT_C2R, 1, &bytes[5]));
    assert_success(
        cufftGetSizeMany64(plan, rank, wide, NULL, 0, 0, NULL, 0, 0, CUFFT_C2R, 1, &bytes[6]));
    assert_success(cufftXtGetSizeMany(plan, rank, wide, NULL, 0, 0, CUDA_C_32F, NULL, 0, 0,
                                      CUDA_R_32F, 1, &bytes[7], CUDA_C_32F));
    assert_success(
        cufftMakePlanMany(plans[1], rank, n, NULL, 0, 0, NULL, 0, 0, CUFFT_C2R, 1, &bytes[8]));
    assert_success(
        cufftMakePlanMany64(plans[2], rank, wide, NULL, 0, 0, NULL, 0, 0, CUFFT_C2R, 1, &bytes[9]));
    assert_true(bytes[0] > 0);
    for (int i = 1; i < SIZE_CALLS; i++)
        assert_int_equal(bytes[i], bytes[0]);
    for (int i = 0; i < 3; i++)
        assert_success(cufftDestroy(plans[i]));
}

static void estimates_equal_the_plans_size(void **state) {
    (void)state;
    for (int rank = 1; rank <= 3; rank++)
        assert_sizes_agree(rank);
}

static void work_goes_to_the_plans_stream(void **state) {
    cufftHandle plan;
    cudaStream_t stream = (cudaStream_t)state;
    assert_success(cufftCreate(&plan));
    assert_success(cufftSetStream(plan, stream));
    assert_success(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, NULL));
    assert_true(transforms_an_impulse(plan, 8, CUFFT_FORWARD, false));
    assert_ptr_equal(mock_last_execution()->queue, stream);
    assert_success(cufftSetStream(plan, NULL));
    assert_true(transforms_an_impulse(plan, 8, CUFFT_FORWARD, false));
    assert_null(mock_last_execution()->queue);
    assert_success(cufftDestroy(plan));
}

static void bad_descriptions_are_refused(void **state) {
    (void)state;
    cufftHandle plan = 0;
    int n[] = {4, 4, 4, 4}, flat[] = {4, 0};
    assert_result(cufftPlan1d(&plan, 0, CUFFT_C2C, 1), CUFFT_INVALID_SIZE);
    assert_int_equal(plan, CUFFT_PLAN_NULL);
    assert_result(cufftPlan1d(NULL, 4, CUFFT_C2C, 1), CUFFT_INVALID_VALUE);
    assert_result(cufftPlan1d(&plan, 4, CUFFT_C2C, 0), CUFFT_INVALID_SIZE);
    assert_result(cufftPlan2d(&plan, 4, 4, (cufftType)0), CUFFT_INVALID_TYPE);
    assert_result(cufftPlan3d(&plan, INT32_MAX, INT32_MAX, 4, CUFFT_C2C), CUFFT_INVALID_SIZE);
    assert_result(cufftPlanMany(&plan, 4, n, n, 1, 1, n, 1, 1, CUFFT_C2C, 1), CUFFT_INVALID_SIZE);
    assert_result(cufftPlanMany(&plan, 1, NULL, n, 1, 4, n, 1, 4, CUFFT_C2C, 1),
                  CUFFT_INVALID_VALUE);
    assert_result(cufftPlanMany(&plan, 1, n, NULL, 1, 4, n, 1, 4, CUFFT_C2C, 1),
                  CUFFT_INVALID_VALUE);
    assert_result(cufftPlanMany(&plan, 1, n, n, 1, 4, NULL, 1, 4, CUFFT_C2C, 1),
                  CUFFT_INVALID_VALUE);
    assert_result(cufftPlanMany(&plan, 1, n, n, 0, 0, n, 1, 4, CUFFT_C2C, 2), CUFFT_INVALID_SIZE);
    assert_result(cufftPlanMany(&plan, 2, n, flat, 1, 0, n, 1, 0, CUFFT_C2C, 1),
                  CUFFT_INVALID_SIZE);
    /* The outputs overlap. */
    assert_result(cufftPlanMany(&plan, 1, n, n, 1, 4, n, 1, 2, CUFFT_C2C, 2), CUFFT_INVALID_SIZE);

    long long wide[] = {4, 4}, huge[] = {4, INT64_MAX};
    assert_success(cufftCreate(&plan));
    assert_result(cufftMakePlanMany64(plan, 2, wide, huge, 2, 0, wide, 1, 0, CUFFT_C2C, 1, NULL),
                  CUFFT_INVALID_SIZE);
    assert_result(cufftXtMakePlanMany(plan, 1, wide, NULL, 1, 1, CUDA_C_16F, NULL, 1, 1, CUDA_C_32F,
                                      1, NULL, CUDA_C_32F),
                  CUFFT_INVALID_TYPE);
    assert_result(cufftXtMakePlanMany(plan, 1, wide, NULL, 1, 1, CUDA_R_32F, NULL, 1, 1, CUDA_R_32F,
                                      1, NULL, CUDA_C_32F),
                  CUFFT_INVALID_TYPE);
    assert_success(cufftDestroy(plan));
}

static void bad_executions_are_refused(void **state) {
    (void)state;
    cufftHandle plan;
    cufftComplex in[8] = {{0, 0}}, out[8];
    int n = 4;
    assert_success(cufftCreate(&plan));
    assert_result(cufftExecC2C(plan, in, out, CUFFT_FORWARD), CUFFT_INVALID_PLAN);
    assert_success(cufftMakePlanMany(plan, 1, &n, &n, 1, 2, &n, 1, 4, CUFFT_C2C, 2, NULL));
    assert_result(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, NULL), CUFFT_INVALID_PLAN);
    assert_success(cufftExecC2C(plan, in, out, CUFFT_FORWARD));
    /* The inputs overlap. */
    assert_result(cufftExecC2C(plan, in, in, CUFFT_FORWARD), CUFFT_NOT_SUPPORTED);
    assert_result(cufftExecC2C(plan, in, NULL, CUFFT_FORWARD), CUFFT_INVALID_VALUE);
    assert_result(cufftExecC2C(plan, in, out, 0), CUFFT_INVALID_VALUE);
    assert_result(cufftXtExec(plan, (char *)in + 1, out, CUFFT_FORWARD), CUFFT_INVALID_VALUE);
    assert_result(cufftExecR2C(plan, &in->re, out), CUFFT_INVALID_TYPE);
    assert_result(cufftExecZ2Z(plan, (void *)in, (void *)out, CUFFT_FORWARD), CUFFT_INVALID_TYPE);
    assert_success(cufftDestroy(plan));
    const cufftHandle unknown[] = {plan, 0, CUFFT_PLAN_NULL, INT32_MAX};
    for (int i = 0; i < COUNT_OF(unknown); i++) {
        assert_result(cufftExecC2C(unknown[i], in, out, CUFFT_FORWARD), CUFFT_INVALID_PLAN);
        assert_result(cufftDestroy(unknown[i]), CUFFT_INVALID_PLAN);
    }
}

static void properties_and_versions_read_back(void **state) {
    (void)state;
    const cufftProperty patient = NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT;
    cufftHandle plan;
    long long value = -1;
    assert_success(cufftCreate(&plan));
    assert_success(cufftSetPlanPropertyInt64(plan, patient, 1));
    assert_success(cufftGetPlanPropertyInt64(plan, patient, &value));
    assert_int_equal(value, 1);
    assert_success(cufftResetPlanProperty(plan, patient));
    assert_success(cufftGetPlanPropertyInt64(plan, patient, &value));
    assert_int_equal(value, 0);
    assert_result(cufftSetPlanPropertyInt64(plan, (cufftProperty)3, 1), CUFFT_NOT_SUPPORTED);
    assert_success(cufftDestroy(plan));

    int version = 0;
    assert_success(cufftGetVersion(&version));
    assert_int_equal(version, 12000);
    assert_success(cufftGetProperty(MAJOR_VERSION, &version));
    assert_int_equal(version, 12);
    assert_result(cufftGetProperty((libraryPropertyType)7, &version), CUFFT_INVALID_TYPE);
}

enum { THREADS = 4, PLANS_PER_THREAD = 20 };

/* A new thread has no context. Its plans are all alive at once, so the table has to grow. */
static void *use_many_plans(void *argument) {
    bool *right = argument;
    cufftHandle plans[PLANS_PER_THREAD];
    *right = true;
    for (int i = 0; i < PLANS_PER_THREAD; i++)
        *right &= cufftPlan1d(&plans[i], 2 + i, CUFFT_C2C, 1) == CUFFT_SUCCESS;
    for (int i = 0; i < PLANS_PER_THREAD; i++) {
        *right &= transforms_an_impulse(plans[i], 2 + i, CUFFT_INVERSE, i % 2);
        *right &= cufftDestroy(plans[i]) == CUFFT_SUCCESS;
    }
    return NULL;
}

static void threads_share_one_device_for_a_new_context(void **state) {
    (void)state;
    pthread_t threads[THREADS];
    bool right[THREADS];
    int adoptions = mock.adoptions;
    mock.primary_id++;
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, use_many_plans, &right[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_true(right[i]);
    }
    assert_int_equal(mock.adoptions, adoptions + 1);
}

int main(void) {
    setenv("WEFFT_LIMITS", TINY_LIMITS, 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(execution_neither_plans_nor_allocates),
        cmocka_unit_test(the_callers_work_area_serves_every_variant),
        cmocka_unit_test(a_new_work_area_frees_the_automatic_one),
        cmocka_unit_test(planning_can_be_retried_after_memory_ran_out),
        cmocka_unit_test(estimates_equal_the_plans_size),
        cmocka_unit_test(work_goes_to_the_plans_stream),
        cmocka_unit_test(bad_descriptions_are_refused),
        cmocka_unit_test(bad_executions_are_refused),
        cmocka_unit_test(properties_and_versions_read_back),
        cmocka_unit_test(threads_share_one_device_for_a_new_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
