/* A pass with every decision made: what the emitters turn into source.
 *
 * The pass's tile axes are split into digits, one per radix. A phase holds some digits in
 * registers and spreads the others, and the block's lines, over the threads. A point keeps its
 * place in local memory from the first phase to the last, so a thread overwrites only what it has
 * read itself, and one barrier between phases is enough. */
#ifndef WF_GPU_SCHEDULE_H
#define WF_GPU_SCHEDULE_H

#include "gpu/shape.h"

/* The line within the block counts as one more digit. */
enum { WF_LINE_DIGIT = WF_MAX_AXES, WF_MAX_DIGITS, WF_MAX_PHASES = WF_MAX_ROUNDS + 2 };

typedef struct wf_digit_list {
    int count;
    int digits[WF_MAX_DIGITS];
} wf_digit_list;

typedef struct wf_phase {
    int first_step, end_step;
    wf_digit_list held;
    wf_digit_list spread;       /* neighbouring threads differ in the first of these */
    int extents[WF_MAX_DIGITS]; /* of the spread digits, within this block */
    int items;                  /* their product */
    bool remote; /* it holds the cluster's digit, and the blocks share out the items instead */
} wf_phase;

typedef struct wf_schedule {
    wf_pass pass;
    int lines, threads, resident;
    bool follows, leads; /* another pass of its chain */
    bool whole_rows[2];  /* each warp fills every cache line that it touches, loading and storing */
    bool loads_runs;     /* the source has neighbouring elements, so the rest of a line is wanted */
    int64_t lines_ahead; /* a block has the cache fetch the source this much further on; or 0 */
    bool streams;        /* its results should leave the cache first, to make room for that */
    int loop_count;
    int loop_axes[WF_MAX_AXES];

    int phase_count;
    wf_phase phases[WF_MAX_PHASES];

    /* Block b of a cluster keeps the points whose cluster digit, over cluster_share, is b. */
    int cluster, cluster_digit, cluster_share;
    int local_strides[WF_MAX_DIGITS];
    int local_points;
    double conflicts; /* as in wf_rounds */
} wf_schedule;

/* schedule.c. False if the kernel would not fit after all. */
bool wf_schedule_kernel(const wf_pass *pass, const wf_candidate *candidate, const wf_limits *limits,
                        wf_schedule *kernel);

/* Sorts digits by a key each, keeping the order of equal ones. */
void wf_sort_digits(wf_digit_list *list, const int64_t keys[WF_MAX_DIGITS]);

/* Sorts digits by their strides in a view. */
void wf_sort_by_view(const wf_schedule *kernel, const wf_view *view, wf_digit_list *list);

/* banks.c: lays out local memory, in at most `capacity` points if padding would exceed that, and
 * orders the middle phases' threads. */
void wf_lay_out_tile(wf_schedule *kernel, int capacity);

/* Whether local memory holds real values before this step, and along which digit they are paired.
 * -1 if it holds complex ones. */
int wf_paired_digit(const wf_pass *pass, int step);

static inline bool wf_has_digit(const wf_digit_list *list, int digit) {
    for (int i = 0; i < list->count; i++)
        if (list->digits[i] == digit)
            return true;
    return false;
}

#endif
