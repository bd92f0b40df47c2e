/* An op as the planner and the engines see it: code, and the slots and numbers that it is given. */
#ifndef WF_PLAN_OP_H
#define WF_PLAN_OP_H

#include <stdbool.h>
#include <wefft/op.h>

/* The buffers of an execution. Every plan has the first WF_SLOT_COUNT. Scratch is interleaved, in
 * the precision of the arithmetic, and lies in the workspace. */
typedef enum wf_slot {
    WF_INPUT,
    WF_OUTPUT,
    WF_SCRATCH_A,
    WF_SCRATCH_B,
    WF_SLOT_COUNT,
    WF_SUMS = WF_SLOT_COUNT, /* NULL if this execution wants none */
    WF_PARTIAL_SUMS,         /* in the workspace, as large as the engine asks */
    WF_FIRST_ARRAY,          /* from here on: the ops' arrays, and data between stages */
    WF_MAX_SLOTS = WF_FIRST_ARRAY + WEFFT_MAX_ARRAYS + 2 * WEFFT_MAX_TRANSFORMED_AXES
} wf_slot;

typedef struct wf_op {
    wefft_code code; /* its strings belong to the request */
    wefft_op_place place;
    wf_slot arrays[WEFFT_MAX_ARRAYS];
    int first_parameter, first_sum;  /* its own, among those of the execution */
    int shape[WEFFT_MAX_RANK];       /* what the code sees as shape[] */
    int origin[WEFFT_MAX_RANK];      /* added to what it sees as index[] */
    int64_t strides[WEFFT_MAX_RANK]; /* of `offset`, by the axes' numbers */
    int64_t settings[WEFFT_MAX_SETTINGS];

    /* What is known of the code. A caller's is assumed to need everything. */
    wefft_op_kind kind; /* one of the three multiplications by an array, if that is all it does */
    uint32_t axes;      /* bit a: it reads index[a]; any other index may be given as 0 */
    bool aligned_pairs; /* load_pair and store_pair reach only the library's own arrays */
    int work;           /* roughly, in instructions for each point */
    int offset_bytes;   /* what it reads at each `offset`, or 0 */
    int offset_array;   /* from which of its arrays, as far as is known */
} wf_op;

#endif
