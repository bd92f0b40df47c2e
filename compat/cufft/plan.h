/* What a cufftHandle stands for. As in cuFFT, a plan is used by one thread at a time. */
#ifndef WEFFT_COMPAT_CUFFT_PLAN_H
#define WEFFT_COMPAT_CUFFT_PLAN_H

#include "cufft/variants.h"

enum { LAST_PROPERTY = NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS };

typedef struct cufft_plan {
    variant_set variants; /* empty until the plan is made */
    cudaStream_t stream;
    wefft_buffer work_area;
    bool allocates_work_area, owns_work_area;
    long long properties[LAST_PROPERTY + 1];
} cufft_plan;

static inline bool is_made(const cufft_plan *plan) {
    return plan->variants.device != NULL;
}

/* On failure the plan is as it was, and can be made again. */
cufftResult plan_make(cufft_plan *plan, const plan_request *request);

void plan_release_work_area(cufft_plan *plan);

#endif
