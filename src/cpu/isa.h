/* The instruction set in use. */
#ifndef WF_CPU_ISA_H
#define WF_CPU_ISA_H

#include "cpu/sweep.h"

/* Fails only on a bad WEFFT_CPU_ISA, or if the machine has none of the sets that were built. */
wefft_status wf_cpu_kernels(wefft_precision precision, const wf_kernels **kernels);

#endif
