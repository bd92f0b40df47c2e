/* A GPU plan as the cache holds it. */
#ifndef WF_API_PACKED_PLAN_H
#define WF_API_PACKED_PLAN_H

#include "api/plan.h"

/* Of a plan that was built from this choice and these launches. The caller frees the data. */
wf_bytes wf_pack_plan(const wefft_plan *plan, const wf_choice *choice,
                      const wf_launch_list *launches);

/* All pointers but `launches.launches`, which the caller frees, lead into the packed bytes. */
typedef struct wf_unpacked_plan {
    wf_choice choice;
    bool has_launches; /* not with large tables: the launches are then made again from the choice */
    int pass_count;
    int64_t traffic;
    const char *pass_text;
    wf_launch_list launches;
} wf_unpacked_plan;

/* `limits` are those in the key, and `outline` is the recipe's. False for bytes that make no such
 * plan, or if memory ran out. */
bool wf_unpack_plan(wf_slice packed, const wf_limits *limits, const wf_pass_list *outline,
                    wf_unpacked_plan *plan);

#endif
