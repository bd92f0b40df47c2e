/* The sweeps that work on the spans. Their loops are the ops' own, so they need no vectors. */
#ifndef WF_CPU_SPANS_H
#define WF_CPU_SPANS_H

#include "cpu/segment.h"

/* The spans are three planes: real parts, imaginary parts, and short runs of sums. */
enum { WF_SPAN_PLANES = 3 };

typedef struct wf_span_task {
    wf_span_layout layout;
    int axis_count, scalar_bytes;
    /* Clearing needs no more. */
    void (*loops)(const wefft_span *span);
    wf_op op;
    wf_op_site site;
    wf_index offset;
    wefft_span blank; /* zeros, which are copied faster than a span is cleared */
} wf_span_task;

int64_t wf_span_plane_bytes(const wf_span_task *task);

wf_sweep_kernel wf_clear_spans, wf_run_op;

#endif
