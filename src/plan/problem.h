/* A valid problem with every default filled in: what the planner takes. */
#ifndef WF_PLAN_PROBLEM_H
#define WF_PLAN_PROBLEM_H

#include <stdbool.h>
#include <wefft/wefft.h>

typedef enum wf_format { WF_INTERLEAVED, WF_SPLIT, WF_REAL } wf_format;

/* No array has more elements, or spans more, so index arithmetic has room to spare. */
#define WF_MAX_ELEMENTS (INT64_C(1) << 48)

typedef struct wf_problem_axis {
    int64_t length;
    int64_t in_stride, out_stride; /* in elements, as in wefft_problem */
    bool transformed;
    bool halved; /* the complex side holds length/2+1 values */
} wf_problem_axis;

/* Axes of length 1 may remain, with any strides: the planner drops them. */
typedef struct wf_problem {
    wf_format in_format, out_format; /* r2c reads WF_REAL, and c2r writes it */
    wefft_precision storage;
    int sign; /* -1 forward, +1 backward */
    bool in_place;
    bool may_overwrite_input; /* set only if the input's elements are known not to overlap */
    double scale;
    int rank;
    wf_problem_axis axes[WEFFT_MAX_RANK];
} wf_problem;

static inline int wf_scalar_bytes(wefft_precision precision) {
    return precision == WEFFT_F64 ? 8 : precision == WEFFT_F32 ? 4 : 2;
}

/* The bytes that a stride of 1 steps over. */
static inline int wf_element_bytes(wf_format format, wefft_precision precision) {
    return wf_scalar_bytes(precision) * (format == WF_INTERLEAVED ? 2 : 1);
}

/* The precision in which a storage format is computed. */
static inline wefft_precision wf_arithmetic(wefft_precision storage) {
    return storage == WEFFT_F64 ? WEFFT_F64 : WEFFT_F32;
}

#endif
