/* A caller's distributed problem, checked and at this version's sizes. */
#ifndef WF_MPI_TASK_H
#define WF_MPI_TASK_H

#include "mpi/schedule.h"

/* How many of each thing some ops take. */
typedef struct wm_operands {
    int arrays, parameters, sums;
} wm_operands;

/* The ops at one place, and where their operands lie among all. */
typedef struct wm_op_group {
    int first_op, op_count;
    wm_operands first, count;
} wm_op_group;

enum { WM_OP_PLACES = WEFFT_AT_STORE + 1 };

typedef struct wm_task {
    wefft_problem problem; /* its direction is never the default */
    wefft_op ops[WEFFT_MAX_OPS];
    wm_op_group groups[WM_OP_PLACES];
    wm_operands operands;
    uint64_t op_hash;   /* of what all ranks' ops must share */
    wefft_box boxes[2]; /* by wm_side */
    wm_tuning tuning;
    bool on_cpu, staged, shares_memory;
} wm_task;

/* Checks what one rank can. The task points at the ops' code, which is read until planning ends. */
wefft_status wm_read_task(wefft_device *device, const wefft_problem *problem, const wefft_box *in,
                          const wefft_box *out, wm_task *task);

/* Names the first thing that differs, but must not. It follows no pointers. */
wefft_status wm_compare_tasks(const wm_task *own, const wm_task *first);

uint64_t wm_hash_bytes(uint64_t hash, const void *data, size_t bytes);

#endif
