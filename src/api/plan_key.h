/* The key under which a GPU plan is cached. */
#ifndef WF_API_PLAN_KEY_H
#define WF_API_PLAN_KEY_H

#include "gpu/drivers/driver.h"

/* All that decides a plan's launches, and nothing that differs between processes. The caller frees
 * the data. */
wf_bytes wf_plan_key(const wf_gpu *gpu, const wf_recipe *recipe, const wf_limits *limits,
                     bool measured);

#endif
