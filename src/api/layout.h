/* Where a strided array's elements lie, and whether any two coincide. */
#ifndef WF_API_LAYOUT_H
#define WF_API_LAYOUT_H

#include "plan/problem.h"

typedef struct wf_array {
    int rank;
    int64_t extents[WEFFT_MAX_RANK]; /* at least 1 */
    int64_t strides[WEFFT_MAX_RANK];
} wf_array;

static inline bool wf_are_zero(const int64_t *strides, int rank) {
    for (int axis = 0; axis < rank; axis++)
        if (strides[axis] != 0)
            return false;
    return true;
}

/* The range [begin, end) that an array reaches, around its element zero. */
typedef struct wf_span {
    int64_t begin, end;
} wf_span;

/* In elements. False if it is longer than WF_MAX_ELEMENTS. */
bool wf_array_span(const wf_array *layout, wf_span *span);

typedef enum wf_overlap { WF_DISJOINT, WF_OVERLAPPING, WF_UNDECIDED } wf_overlap;

/* Exact, but gives up after some tens of milliseconds: the question is a knapsack problem. Nested
 * strides take one step per axis. The layout's span must be valid. */
wf_overlap wf_array_overlap(const wf_array *layout);

/* Refuses an output whose elements may coincide. `cause` follows "with" in the message. */
wefft_status wf_check_output_layout(const wf_array *layout, const char *cause);

#endif
