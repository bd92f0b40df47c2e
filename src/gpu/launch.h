/* What the GPU generator hands to the run time: source text, tables and launch shapes.
 * Everything here is a pure function of a pass list and limits. */
#ifndef WF_GPU_LAUNCH_H
#define WF_GPU_LAUNCH_H

#include "plan/limits.h"
#include "plan/pass.h"

/* How one language spells the few things that the generated source cannot say in common C. */
typedef struct wf_dialect wf_dialect;
extern const wf_dialect wf_cuda_dialect, wf_hip_dialect, wf_opencl_dialect;

/* One kernel on a one-dimensional grid. Its arguments are, in order:
 *
 *     for the first slot_count slots: buffer, int64 byte offset
 *     the input's and the output's imaginary arrays: buffer, int64 byte offset, each
 *     the ops' parameters, each of the scale's type
 *     the launch's tables: buffer
 *     `count`: int64
 *     the list's scale: a float or a double, as the list's precision says
 *
 * Unused buffers may be NULL. Scratch slots must be aligned to 16 bytes. */
typedef struct wf_launch {
    char name[96];
    char *source;
    char *description;          /* a few lines for `wefft explain` */
    int first_pass, pass_count; /* none in a launch that adds up partial sums */
    int slot_count, parameter_count;
    uint64_t constant_slots;

    /* Each block's partial sums lie together, from this scalar of WF_PARTIAL_SUMS on. */
    wf_sum_range sums;
    int64_t first_partial;

    int64_t blocks;
    int threads;
    int cluster;     /* blocks in a cluster; 1 for none */
    int local_bytes; /* for dialects in which the launch, not the source, gives the size */
    int64_t count;   /* the one size that is not in the source, so that batches share kernels */

    bool early; /* it may start before earlier work has ended, and waits for that itself */

    void *tables; /* host memory, to be uploaded; NULL if there are none */
    int64_t table_bytes;

    /* Bytes at the start of WF_SCRATCH_B, a multiple of 4, to clear before each launch. */
    int64_t cleared_bytes;
} wf_launch;

/* The last `sum_launches` run only if sums are wanted. */
typedef struct wf_launch_list {
    int count, sum_launches;
    wf_launch *launches;
    int64_t scratch_bytes[WF_SLOT_COUNT]; /* replaces the pass list's */
    int64_t partial_bytes;
} wf_launch_list;

/* Sets the butterfly sizes that suit the generator, given the limits that the driver filled in:
 * tile_bytes and those under "read by the engines". */
void wf_gpu_complete_limits(wefft_precision precision, wf_limits *limits);

/* The engine's wf_pass_cost. */
double wf_gpu_pass_cost(const wf_pass *pass, const wf_limits *limits);

wefft_status wf_gpu_generate(const wf_pass_list *list, const wf_limits *limits,
                             const wf_dialect *dialect, wf_launch_list *launches);
void wf_launch_list_free(wf_launch_list *launches);

#endif
