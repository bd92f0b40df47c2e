/* Prefetching. A block's loads and stores come in bursts, which would leave memory idle during the
 * arithmetic. So each butterfly asks for a few cache lines that a later sweep will need. */
#ifndef WF_CPU_FETCH_H
#define WF_CPU_FETCH_H

#include "cpu/program.h"

void wf_plan_fetches(const wf_phases *cut, const wf_limits *limits, wf_cpu_pass *built);

#endif
