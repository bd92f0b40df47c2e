/* Turns a problem into passes. A pure function: it calls no device and times nothing. */
#ifndef WF_PLAN_PLANNER_H
#define WF_PLAN_PLANNER_H

#include "plan/limits.h"
#include "plan/pass.h"

/* An engine's estimate of a pass's time, in any unit, or INFINITY if it cannot run the pass. The
 * planner takes the cheapest route, and asks some hundreds of times. It offers only tiles that
 * fit tile_bytes * cluster, with slots that are not final. A pass with a single DFT no longer than
 * max_prime must be accepted, or some lengths have no route. */
typedef double wf_pass_cost(const wf_pass *pass, const wf_limits *limits);

/* On success the caller frees the list with wf_pass_list_free. */
wefft_status wf_plan_recipe(const wf_recipe *recipe, const wf_limits *limits, wf_pass_cost *cost,
                            wf_pass_list *list);

/* Only what needs no search: the list without its passes, tables and scratch. */
wefft_status wf_outline_recipe(const wf_recipe *recipe, wf_pass_list *list);

/* As wf_plan_recipe, for one problem without ops. */
wefft_status wf_plan_passes(const wf_problem *problem, const wf_limits *limits, wf_pass_cost *cost,
                            wf_pass_list *list);

#endif
