/* Calls the library's stages one after the other, as wefft_plan_create does. */
#include "gpu/planning.h"

#include "api/check.h"
#include "api/limit_overrides.h"
#include "api/validate.h"
#include "gpu/drivers/nvidia.h"
#include "problem_text.h"

#include <math.h>

wefft_problem problem_from(const char *word) {
    wefft_problem problem;
    message error;
    if (!problem_parse(word, &problem, &error))
        fail_msg("%s", error.text);
    return problem;
}

wf_limits h100_limits(const wefft_problem *problem, const char *overrides) {
    wf_limits limits;
    assert_true(wf_nvidia_limits(90, &limits));
    wf_gpu_complete_limits(wf_arithmetic(problem->precision), &limits);
    assert_ok(wf_shrink_limits(overrides, &limits));
    return limits;
}

static void require_planned(wefft_status status, const wefft_problem *problem) {
    if (status != WEFFT_OK)
        fail_msg("%s: %s", problem_print(problem).text, wefft_last_error());
}

wf_pass_list plan_passes(const wefft_problem *problem, const wf_limits *limits,
                         wf_pass_cost *cost) {
    wf_request request = {0};
    wf_pass_list passes;
    require_planned(wf_read_problem(NULL, problem, &request), problem);
    require_planned(wf_plan_recipe(&request.recipe, limits, cost, &passes), problem);
    return passes;
}

static wf_launch_list generate(const wefft_problem *problem, const wf_limits *limits,
                               wf_pass_cost *cost, const wf_dialect *dialect) {
    wf_pass_list passes = plan_passes(problem, limits, cost);
    wf_launch_list launches;
    wefft_status status = wf_gpu_generate(&passes, limits, dialect, &launches);
    wf_pass_list_free(&passes);
    require_planned(status, problem);
    return launches;
}

wf_launch_list plan_launches(const wefft_problem *problem, const wf_limits *limits,
                             const wf_dialect *dialect) {
    return generate(problem, limits, wf_gpu_pass_cost, dialect);
}

static double flat_cost(const wf_pass *pass, const wf_limits *limits) {
    if (isinf(wf_gpu_pass_cost(pass, limits)))
        return INFINITY;
    return pass->source.cached || pass->destination.cached ? 0.75 : 1;
}

wf_launch_list plan_fewest_launches(const wefft_problem *problem, const wf_limits *limits,
                                    const wf_dialect *dialect) {
    return generate(problem, limits, flat_cost, dialect);
}
