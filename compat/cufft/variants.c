/* Plans a request's variants side by side, so that they take about the time of one. */
#include "cufft/variants.h"

#include "cufft/device.h"
#include "cufft/result.h"

#include <pthread.h>

/* The compiler runs on these threads, and recurses deeply. */
enum { STACK_BYTES = 16 << 20 };

typedef struct job {
    wefft_device *device;
    wefft_problem problem;
    wefft_plan **plan;
    wefft_status status;
    pthread_t thread;
    bool threaded;
} job;

static wefft_problem variant_of(wefft_problem problem, int variant) {
    /* The variants share one work area, and a plan's own would cost an event on every run. */
    problem.flags |= WEFFT_CALLER_WORKSPACE;
    if (variant & VARIANT_IN_PLACE)
        problem.flags |= WEFFT_IN_PLACE;
    if (variant & VARIANT_INVERSE)
        problem.direction = WEFFT_BACKWARD;
    return problem;
}

static void *run_job(void *argument) {
    job *work = argument;
    work->status = compat_plan_create(LAYER, work->device, &work->problem, work->plan);
    return NULL;
}

static bool start_thread(job *work) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = pthread_create(&work->thread, &attributes, run_job, work) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static void run_jobs(job *jobs, int count) {
    for (int i = 0; i < count; i++)
        jobs[i].threaded = start_thread(&jobs[i]);
    for (int i = 0; i < count; i++) {
        if (jobs[i].threaded)
            pthread_join(jobs[i].thread, NULL);
        else
            run_job(&jobs[i]);
    }
}

static cufftResult result_of(const job *work) {
    /* Overlapping inputs, for one, are sound out of place only. */
    bool optional = work->problem.flags & WEFFT_IN_PLACE;
    switch (work->status) {
    case WEFFT_OK:
        return CUFFT_SUCCESS;
    case WEFFT_ERROR_INVALID:
        return optional ? CUFFT_SUCCESS : CUFFT_INVALID_SIZE;
    case WEFFT_ERROR_UNSUPPORTED:
        return optional ? CUFFT_SUCCESS : CUFFT_NOT_SUPPORTED;
    case WEFFT_ERROR_OUT_OF_MEMORY:
        return CUFFT_ALLOC_FAILED;
    case WEFFT_ERROR_NO_DEVICE: /* no NVRTC, and not precompiled */
        return CUFFT_SETUP_FAILED;
    case WEFFT_ERROR_COMPILE:
        return CUFFT_NVRTC_FAILURE;
    default:
        return CUFFT_INTERNAL_ERROR;
    }
}

static cufftResult plan_variants(const wefft_problem *problem, variant_set *variants) {
    job jobs[MAX_VARIANTS];
    int count = problem->kind == WEFFT_C2C ? MAX_VARIANTS : MAX_VARIANTS / 2;
    for (int i = 0; i < count; i++)
        jobs[i] = (job){.device = variants->device,
                        .problem = variant_of(*problem, i),
                        .plan = &variants->plans[i]};
    run_jobs(jobs, count);
    for (int i = 0; i < count; i++) {
        TRY(result_of(&jobs[i]));
        int64_t bytes = variants->plans[i] ? wefft_plan_workspace_bytes(variants->plans[i]) : 0;
        if (bytes > variants->work_bytes)
            variants->work_bytes = bytes;
    }
    return CUFFT_SUCCESS;
}

cufftResult variants_create(const plan_request *request, variant_set *variants) {
    wefft_problem problem;
    wefft_device *device = NULL;
    *variants = (variant_set){0};
    TRY(translate_request(request, &problem));
    TRY(current_device(&device));
    *variants = (variant_set){.device = device, .type = request->type};
    cufftResult result = plan_variants(&problem, variants);
    if (result != CUFFT_SUCCESS)
        variants_destroy(variants);
    return result;
}

void variants_destroy(variant_set *variants) {
    for (int i = 0; i < MAX_VARIANTS; i++)
        wefft_plan_destroy(variants->plans[i]);
    *variants = (variant_set){0};
}
