/* The instruction set in use. */
#ifndef WF_CPU_ISA_H
#define WF_CPU_ISA_H

#include "cpu/sweep.h"

/* The kernels of the set in use, then those of each narrower one that is available, which waste
 * fewer lanes on short lines. NULL follows the last. */
typedef struct wf_kernel_sets {
    const wf_kernels *widest_first[4];
    bool wide_ops; /* ops run their loops for AVX2 and FMA */
} wf_kernel_sets;

/* Fails only on a bad WEFFT_CPU_ISA, or if the machine has none of the sets that were built. */
wefft_status wf_cpu_kernels(wefft_precision precision, wf_kernel_sets *sets);

#endif
