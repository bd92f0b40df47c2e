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

/* Work around a plan's passes that is no transform, such as the matrix products of an RZ plan. */
typedef struct wf_surround {
    wefft_status (*execute)(const wefft_plan *plan, const wefft_args *args); /* the passes too */
    void (*describe)(const wefft_plan *plan, wefft_detail detail, wf_writer *out);
    void (*destroy)(struct wf_surround *surround);
    int trips; /* through memory */
} wf_surround;

struct wefft_plan {
    wefft_device *device;
    wf_request request;
    wf_pass_list passes;
    wf_cpu_program *cpu; /* one of these two */
    wf_gpu_program *gpu;

    /* A plan from the cache has only the outline of `passes`, and these for its description. */
    struct {
        char *pass_text; /* NULL in any other plan */
        int64_t traffic;
    } recalled;

    /* Of the slots that lie in the workspace, from its first aligned byte. */
    int64_t workspace_offsets[WF_MAX_SLOTS];
    int64_t workspace_bytes;         /* with room to reach that byte */
    bool is_plain;                   /* on the CPU, with no ops, workspace or split array */
    int argument_count;              /* of the arrays that args.arrays must hold */
    wf_own_workspace *own_workspace; /* NULL if none is needed, or the caller brings it */
    wf_surround *surround;           /* NULL in most plans */
};

/* plan.c */
void wf_lay_out_workspace(wefft_plan *plan, const int64_t scratch_bytes[WF_SLOT_COUNT],
                          int64_t partial_bytes);

/* plan.c: for a plan that has its passes, before any table is filled. */
wefft_status wf_check_host_memory(const wefft_plan *plan);

/* gpu_plan.c: makes the passes, the program and the workspace's layout. */
wefft_status wf_build_for_gpu(wefft_plan *plan, const wf_limits *limits);

/* With the recipe, this decides a GPU plan. Later passes get the favourite shapes. */
enum { WF_PICKED_PASSES = 8, WF_PICKED_SHAPES = 6 };
typedef struct wf_choice {
    wf_limits limits; /* packed_plan.c lists those that may differ from the device's */
    uint8_t picks[WF_PICKED_PASSES];
} wf_choice;

/* The same for one choice, past the cache of plans. The caller frees `launches` in any case. */
wefft_status wf_try_for_gpu(wefft_plan *plan, const wf_choice *choice, wf_launch_list *launches,
                            wf_fit *fit);
void wf_unbuild_for_gpu(wefft_plan *plan);

/* measure.c: replaces the choice that built the plan with the fastest. False if it cannot. */
bool wf_measure_plan(const wefft_plan *plan, wf_choice *choice);

/* describe.c */
int64_t wf_plan_traffic(const wefft_plan *plan);
void wf_describe_passes(const wefft_plan *plan, wf_writer *out);

/* execute.c: the arguments must be valid. The run takes no fence. */
void wf_bind_run(const wefft_plan *plan, const wefft_args *args, wefft_buffer workspace,
                 wf_run *run);
wefft_status wf_run_on_cpu(const wefft_plan *plan, const wefft_args *args, wefft_buffer workspace);

#endif
