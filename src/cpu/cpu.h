/* The CPU engine, as the rest of the library sees it. */
#ifndef WF_CPU_CPU_H
#define WF_CPU_CPU_H

#include "plan/limits.h"
#include "plan/pass.h"

typedef struct wf_cpu_program wf_cpu_program;

/* The limits of the instruction set in use. Fails only on a bad WEFFT_CPU_ISA. */
wefft_status wf_cpu_limits(wefft_precision precision, wf_limits *limits);

/* Such as "AVX2". */
const char *wf_cpu_isa_name(void);

/* The engine's wf_pass_cost. */
double wf_cpu_pass_cost(const wf_pass *pass, const wf_limits *limits);

/* The program keeps no pointer to its arguments. `options` has its defaults filled in. */
wefft_status wf_cpu_program_create(const wf_pass_list *list, const wf_limits *limits,
                                   const wefft_cpu_options *options, wf_cpu_program **program);
void wf_cpu_program_destroy(wf_cpu_program *program);

/* The room that the program needs in WF_PARTIAL_SUMS. */
int64_t wf_cpu_program_partial_bytes(const wf_cpu_program *program);

/* Each slot's element zero, and that of its imaginary array if it is split. Only the pass list's
 * slot_count are set. `parameters` holds its parameter_count. */
typedef struct wf_cpu_buffers {
    void *data[WF_MAX_SLOTS], *imag[WF_SCRATCH_A];
    const double *parameters;
} wf_cpu_buffers;

/* Any number of threads may run one program at once, each with its own scratch slots. It fails,
 * before touching any data, only if concurrent runs need more tile memory and there is none. */
wefft_status wf_cpu_program_run(const wf_cpu_program *program, const wf_cpu_buffers *buffers);

/* Writes a line or two on how one pass is run. */
void wf_cpu_program_describe(const wf_cpu_program *program, int pass, wf_writer *out);

#endif
