/* Prefetching. A block's loads and stores come in bursts, which would leave memory idle during the
 * arithmetic. So each butterfly asks for a few cache lines that a later sweep will need. */
#ifndef WF_CPU_FETCH_H
#define WF_CPU_FETCH_H

#include "cpu/program.h"

/* The op among the steps that reads the most through its `offset`, or NULL. */
const wf_step *wf_array_reader(const wf_pass *pass, const wf_step *steps, int count);

void wf_plan_fetches(const wf_phases *cut, const wf_limits *limits, wf_cpu_pass *built);

#endif
