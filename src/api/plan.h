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

#endif
