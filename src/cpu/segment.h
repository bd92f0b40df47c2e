/* Segments: a phase cut wherever its block must rest in memory, in the worker's *spans*. That is
 * where an op's code sees it, and where a real line's spectrum is put in order. */
#ifndef WF_CPU_SEGMENT_H
#define WF_CPU_SEGMENT_H

#include "cpu/arrange.h"

/* How a block lies in the spans: as rows of adjacent points. */
typedef struct wf_span_layout {
    wf_format format;
    int row_axis, point_axis;
    int64_t rows, count, pitch;
} wf_span_layout;

/* A segment is run like a phase of its own, and then come the ops that need the spans. */
typedef struct wf_segment {
    wf_phase phase;
    bool from_spans, to_spans;
    wf_span_layout layout; /* of the spans, once the phase has run */
    const wf_step *ops;
    int op_count;
} wf_segment;

typedef struct wf_segmenter {
    const wf_pass *pass;
    const wf_phase *whole;
    const wf_arrangement *arrangement;
    int64_t lines;
    int next_step; /* -1 once all are taken */
    wf_segment segment;
} wf_segmenter;

/* Leaves in `segment` the block's start, which is in the spans if the ops do the loading. */
void wf_start_segments(wf_segmenter *cutter, const wf_pass *pass, const wf_phase *whole,
                       const wf_arrangement *arrangement, int64_t lines);

/* Moves `segment` on, or returns false after the last. */
bool wf_next_segment(wf_segmenter *cutter);

/* Whether the segment's phase would only put the block back where it is, or where nothing goes. */
bool wf_segment_is_idle(const wf_segment *segment);

#endif
