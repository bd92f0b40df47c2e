/* A cuFFT plan learns its direction and placement only at execution, which a graph may be
 * capturing. So it holds a finished wefft plan for each choice. */
#ifndef WEFFT_COMPAT_CUFFT_VARIANTS_H
#define WEFFT_COMPAT_CUFFT_VARIANTS_H

#include "cufft/request.h"

enum { VARIANT_IN_PLACE = 1, VARIANT_INVERSE = 2, MAX_VARIANTS = 4 };

typedef struct variant_set {
    wefft_device *device;
    transform_type type;
    /* Indexed by the VARIANT_ bits. A real transform has one direction, and no inverse here. Those
     * in place are NULL if the layout rules them out. */
    wefft_plan *plans[MAX_VARIANTS];
    int64_t work_bytes; /* enough for any of them */
} variant_set;

/* Plans on the current device. On failure `variants` is left empty. */
cufftResult variants_create(const plan_request *request, variant_set *variants);

/* Leaves `variants` empty. */
void variants_destroy(variant_set *variants);

#endif
