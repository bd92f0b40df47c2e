/* A pass list made ready to run: built by program.c and run by run.c. */
#ifndef WF_CPU_PROGRAM_H
#define WF_CPU_PROGRAM_H

#include "base/integer.h"
#include "cpu/chain.h"
#include "cpu/cpu.h"

#include <stdatomic.h>

typedef struct wf_loop {
    int axis;
    int64_t count, step;   /* the step is along the axis */
    ptrdiff_t bytes[2];    /* the same step in the source and in the destination */
    ptrdiff_t ahead_bytes; /* and in WF_AHEAD */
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
    int ahead_memory;
    bool fetches_next_unit; /* WF_AHEAD is then where it would be one unit later */
} wf_nest;

/* The work comes in units that share nothing: tiles, or blocks if there is only one phase. */
typedef struct wf_cpu_pass {
    wf_nest *nests;
    int nest_count;
    int64_t units;
    int64_t group_units; /* that add to one set of partial sums; 0 if the pass has no sums */
    int workers;
} wf_cpu_pass;

/* The groups do not depend on the number of threads, so neither do the sums' bits. More groups
 * could keep more threads busy. */
enum { WF_MAX_GROUPS = 256 };
typedef double wf_partial_sums[WEFFT_MAX_SUMS];

static inline int64_t wf_group_count(const wf_cpu_pass *pass) {
    return pass->group_units ? wf_ceil_div(pass->units, pass->group_units) : 0;
}

struct wf_cpu_program {
    wf_arena arena;
    const char *isa_name;
    wf_cpu_pass *passes;
    int pass_count, parameter_count, sum_count;
    bool has_ops;
    wefft_precision precision;
    wefft_parallel_for *parallel_for;
    void *user_data;

    /* Each worker has two buffers, two tiles and the spans, at these offsets in its share of the
     * memory. */
    int64_t buffer_offsets[WF_BUFFER_COUNT], tile_offsets[2], span_offsets[2], worker_bytes;
    int workers;
    char *memory;
    atomic_flag *memory_taken; /* a run that finds it set allocates its own */
};

#endif
