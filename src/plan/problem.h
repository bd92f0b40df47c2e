/* A valid problem with every default filled in: what the planner takes. */
#ifndef WF_PLAN_PROBLEM_H
#define WF_PLAN_PROBLEM_H

#include "plan/op.h"

typedef enum wf_format { WF_INTERLEAVED, WF_SPLIT, WF_REAL } wf_format;

/* No array has more elements, or spans more, so index arithmetic has room to spare. */
#define WF_MAX_ELEMENTS (INT64_C(1) << 48)

typedef struct wf_problem_axis {
    int64_t length;
    int64_t in_stride, out_stride; /* in elements, as in wefft_problem */
    bool transformed;
    bool halved; /* the complex side holds length/2+1 values */
    int number;  /* the ops' name for it */
    /* The zeros that end the input of a forward transform or a round trip, and the results that are
     * left off the end of a backward transform or a round trip. Neither is in memory. */
    int64_t in_padding, out_padding;
    int64_t spectrum_rows; /* as in wefft_problem */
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

    bool round_trip; /* `sign` is that of the way out */
    int first_op, op_count;
    bool keeps_output; /* until the last pass, since an op reads it */
    /* The ops do the loading, or the storing. The strides then say only in which order they are
     * best run, and whoever wrote them must see that they overwrite nothing that is still needed.
     */
    bool loaded_by_ops, stored_by_ops;
    wf_slot in_slot, out_slot; /* 0 for the plan's input and output; else an aligned array */
} wf_problem;

enum { WF_MAX_STAGES_IN_RECIPE = WEFFT_MAX_TRANSFORMED_AXES + 4 };
enum { WF_MAX_OPS = WEFFT_MAX_OPS + WEFFT_MAX_ARRAYS + 2 * WF_MAX_STAGES_IN_RECIPE };

/* Problems that run one after another. At most one has a scale, and all have the same arithmetic.
 */
typedef struct wf_recipe {
    bool in_place;           /* the plan's input and output are the same memory */
    uint64_t constant_slots; /* bit s: nothing writes to slot s, or reaches it by another way */
    int stage_count, op_count;
    wf_problem stages[WF_MAX_STAGES_IN_RECIPE];
    wf_op ops[WF_MAX_OPS];
} wf_recipe;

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
