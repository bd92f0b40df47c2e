/* Plans for a GPU from plain limits, with no device and no compiler. Any failure fails the test. */
#ifndef TESTS_GPU_PLANNING_H
#define TESTS_GPU_PLANNING_H

#include "gpu/launch.h"
#include "plan/planner.h"

/* From a word as `wefft explain` takes it. */
wefft_problem problem_from(const char *word);

/* An H100's limits for this problem, lowered by `overrides` as by WEFFT_LIMITS. */
wf_limits h100_limits(const wefft_problem *problem, const char *overrides);

/* The caller frees the results. */
wf_pass_list plan_passes(const wefft_problem *problem, const wf_limits *limits, wf_pass_cost *cost);
wf_launch_list plan_launches(const wefft_problem *problem, const wf_limits *limits,
                             const wf_dialect *dialect);

/* Takes the route with the fewest passes, chained if they can be, whatever the model thinks of it.
 */
wf_launch_list plan_fewest_launches(const wefft_problem *problem, const wf_limits *limits,
                                    const wf_dialect *dialect);

#endif
