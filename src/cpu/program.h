/* A pass list made ready to run: built by program.c and run by run.c. */
#ifndef WF_CPU_PROGRAM_H
#define WF_CPU_PROGRAM_H

#include "cpu/chain.h"
#include "cpu/cpu.h"

#include <stdatomic.h>

typedef struct wf_loop {
    int axis;
    int64_t count, step; /* the step is along the axis */
    ptrdiff_t bytes[2];  /* the same step in the source and in the destination */
} wf_loop;

/* A phase as loops around a chain. Its blocks are numbered with loops[0] fastest, which steps over
 * the line axis and may end in a block of another size. */
typedef struct wf_nest {
    wf_arrangement arrangement;
    wf_chain chain, last_chain;
    int memories[2];
    int axis_count, loop_count;
    wf_loop loops[WF_MAX_AXES];
    int64_t unit_blocks;
    ptrdiff_t ahead_step; /* by which WF_AHEAD moves after each block */
} wf_nest;

/* The work comes in units that share nothing: tiles, or blocks if there is only one phase. */
typedef struct wf_cpu_pass {
    wf_nest *nests;
    int nest_count;
    int64_t units;
    int workers;
} wf_cpu_pass;

struct wf_cpu_program {
    wf_arena arena;
    const char *isa_name;
    wf_cpu_pass *passes;
    int pass_count;
    wefft_parallel_for *parallel_for;
    void *user_data;

    /* Each worker has two buffers and two tiles, at these offsets in its share of the memory. */
    int64_t buffer_offsets[2], tile_offsets[2], worker_bytes;
    int workers;
    char *memory;
    atomic_flag *memory_taken; /* a run that finds it set allocates its own */
};

#endif
