/* What a plan holds. */
#ifndef WF_API_PLAN_H
#define WF_API_PLAN_H

#include "api/device.h"
#include "api/validate.h"
#include "cpu/cpu.h"
#include "runtime/program.h"

#include <pthread.h>

/* Scratch slots start on this boundary, which suits every device's widest access. */
enum { WF_SCRATCH_ALIGNMENT = 256 };

/* The plan's own workspace: all of a plan that changes after planning. */
typedef struct wf_own_workspace {
    wefft_buffer buffer;
    pthread_mutex_t lock; /* held for a whole run on the CPU, and while enqueueing on a GPU */
    void *fence;          /* orders the runs on a GPU */
} wf_own_workspace;

struct wefft_plan {
    wefft_device *device;
    wf_request request;
    wf_pass_list passes;
    wf_cpu_program *cpu; /* one of these two */
    wf_gpu_program *gpu;

    /* Of the slots that lie in the workspace, from its first aligned byte. */
    int64_t workspace_offsets[WF_MAX_SLOTS];
    int64_t workspace_bytes;         /* with room to reach that byte */
    int argument_count;              /* of the arrays that args.arrays must hold */
    wf_own_workspace *own_workspace; /* NULL if none is needed, or the caller brings it */
};

/* plan.c: the measuring planner's say in a GPU plan. Later passes get the favourite shapes. */
enum { WF_PICKED_PASSES = 8 };
typedef struct wf_picks {
    uint8_t of_pass[WF_PICKED_PASSES];
} wf_picks;

/* Makes, and unmakes, the passes, the program and the workspace's layout. */
wefft_status wf_try_for_gpu(wefft_plan *plan, const wf_limits *limits, const wf_picks *picks,
                            wf_fit *fit);
void wf_unbuild_for_gpu(wefft_plan *plan);

/* measure.c: builds again a plan that was built with these limits, as is fastest. */
wefft_status wf_measure_plan(wefft_plan *plan, const wf_limits *limits);

/* execute.c: the arguments must be valid. The run takes no fence. */
void wf_bind_run(const wefft_plan *plan, const wefft_args *args, wefft_buffer workspace,
                 wf_run *run);

#endif
