/* Takes any of the choices that the planner and the generator allow, so that what is tested does
 * not depend on how their model is tuned. */
#include "gpu/draft.h"

#include "api/check.h"
#include "base/integer.h"
#include "gpu/generate.h"
#include "gpu/planning.h"
#include "layout.h"
#include "verify/generate.h"
#include "verify/random.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_ELEMENTS = 6000, MOST_ITEM_ELEMENTS = 400, CANDIDATES = 128 };

/* Globals, since the planner's cost function takes no context. */
static random_stream choices;
static bool favours_small_tiles; /* and so many passes */

static int one_of(int a, int b, int c, int d) {
    const int values[] = {a, b, c, d};
    return values[random_between(&choices, 0, 3)];
}

static wf_limits draw_limits(wefft_precision precision) {
    wf_limits limits = {.fp64 = true, .cache_bytes = 1 << 16};
    wf_gpu_complete_limits(precision, &limits);
    limits.tile_bytes = one_of(256, 512, 1024, 4096);
    limits.processor_bytes = 4 * (limits.tile_bytes + WF_RESERVED_LOCAL_BYTES);
    limits.processors = one_of(1, 1, 2, 5);
    limits.threads = one_of(4, 12, 32, 64);
    limits.lanes = one_of(2, 4, 4, 32);
    limits.cluster = one_of(1, 4, 16, 16);
    limits.max_prime = one_of(5, 7, 13, precision == WEFFT_F64 ? 13 : 23);
    limits.max_radix = one_of(4, 8, 16, limits.max_radix);
    limits.max_real_length = one_of(0, 8, 16, (int)limits.max_real_length);
    limits.early_launch = random_one_in(&choices, 2);
    return limits;
}

/* `item_scalars` becomes the stride of a new first axis. */
static void prepend_stride(const array_layout *item, int64_t item_scalars, int64_t *strides) {
    int unit = item->is_complex && !item->is_split ? 2 : 1;
    strides[0] = item_scalars / unit;
    for (int axis = 0; axis < item->rank; axis++)
        strides[axis + 1] = item->strides[axis] / unit;
}

static int64_t draw_item_scalars(int64_t span) {
    int64_t padding = random_one_in(&choices, 3) ? 2 * random_between(&choices, 1, 3) : 0;
    return (wf_round_up(span, 2) + padding) * (random_one_in(&choices, 8) ? -1 : 1);
}

/* Repeats the problem along a new slowest axis, as chains need. */
static void add_batch(wefft_problem *problem, int64_t items) {
    array_layout in = layout_of(problem, SIDE_INPUT), out = layout_of(problem, SIDE_OUTPUT);
    bool in_place = problem->flags & WEFFT_IN_PLACE;
    int64_t in_scalars = draw_item_scalars(in_place ? wf_max(in.span, out.span) : in.span);
    prepend_stride(&in, in_scalars, problem->in_strides);
    prepend_stride(&out, in_place ? in_scalars : draw_item_scalars(out.span), problem->out_strides);
    memmove(problem->shape + 1, problem->shape, (size_t)problem->rank++ * sizeof *problem->shape);
    problem->shape[0] = items;
    problem->batch_axes = problem->batch_axes << 1 | 1;
}

draft draw_problem(int64_t seed) {
    choices = (random_stream){.seed = (uint64_t)seed};
    bool for_chains = random_one_in(&choices, 2);
    problem_range range = {.kinds = ~0U,
                           .precisions = ~0U,
                           .max_elements = for_chains ? MOST_ITEM_ELEMENTS : MOST_ELEMENTS};
    draft plan = {.seed = seed, .problem = random_problem(&range, 0, seed)};
    wefft_precision precision = wf_arithmetic(plan.problem.precision);
    plan.limits = draw_limits(precision);
    if (for_chains) {
        int64_t item_bytes = layout_of(&plan.problem, SIDE_OUTPUT).elements *
                             wf_element_bytes(WF_INTERLEAVED, precision);
        int64_t room = one_of(1, 1, 3, 6);
        plan.limits.chain_bytes = room * item_bytes;
        add_batch(&plan.problem, 3 * room + random_between(&choices, 1, 9));
    }
    return plan;
}

/* No pass costs less than a copy, as the planner expects. */
static double random_cost(const wf_pass *pass, const wf_limits *limits) {
    if (isinf(wf_gpu_pass_cost(pass, limits)))
        return INFINITY;
    double cost = pass->step_count == 0 ? 1 : 2 + random_signed(&choices);
    if (favours_small_tiles && pass->step_count > 0)
        cost += (double)wf_tile_points(pass);
    return pass->source.cached || pass->destination.cached ? cost / 3 : cost;
}

/* Takes the first shape that fits, from a random place in the ranking on. */
static void draw_shape(const draft *plan, draft_launch *launch, int number) {
    static wf_candidate candidates[CANDIDATES];
    const wf_pass *pass = &plan->passes.passes[launch->first_pass + number];
    const wf_limits *limits = &plan->limits;
    wf_profile profile;
    wf_profile_pass(pass, &profile);
    if (launch->pass_count == 1)
        profile.sides[WF_LOADING].cached = profile.sides[WF_STORING].cached = false;
    int count = wf_choose_shapes(&profile, limits, candidates, CANDIDATES);
    int64_t start = random_between(&choices, 0, wf_max(count - 1, 0));
    wf_candidate *shape = &launch->shapes[number];
    for (int i = 0; i < count; i++) {
        *shape = candidates[(start + i) % count];
        shape->shape.threads = launch->shapes[0].shape.threads;
        if (wf_schedule_kernel(pass, shape, limits, &launch->chain.passes[number]))
            return;
    }
    fail_msg("seed %" PRId64 ": pass %d has a cost, but no shape that fits", plan->seed,
             launch->first_pass + number + 1);
}

draft draw_draft(int64_t seed) {
    draft plan = draw_problem(seed);
    favours_small_tiles = plan.limits.chain_bytes > 0 && random_one_in(&choices, 2);
    plan.passes = plan_passes(&plan.problem, &plan.limits, random_cost);
    plan.launches = test_calloc((size_t)plan.passes.pass_count, sizeof *plan.launches);
    for (int first = 0; first < plan.passes.pass_count;) {
        draft_launch *launch = &plan.launches[plan.launch_count++];
        launch->first_pass = first;
        launch->pass_count = launch->chain.count = wf_chain_length(&plan.passes, first);
        for (int i = 0; i < launch->pass_count; i++)
            draw_shape(&plan, launch, i);
        if (launch->pass_count > 1)
            wf_lay_out_chain(&plan.limits, &launch->chain);
        first += launch->pass_count;
    }
    return plan;
}

wf_launch_list write_draft(const draft *plan, const wf_dialect *dialect) {
    wf_launch_list list = {.count = plan->launch_count,
                           .launches = calloc((size_t)plan->launch_count, sizeof(wf_launch))};
    assert_non_null(list.launches);
    memcpy(list.scratch_bytes, plan->passes.scratch_bytes, sizeof list.scratch_bytes);
    for (int i = 0; i < list.count; i++) {
        const draft_launch *launch = &plan->launches[i];
        assert_ok(wf_generate_launch(&plan->passes, launch->first_pass, launch->pass_count,
                                     launch->shapes, &plan->limits, dialect, &list.launches[i]));
        list.scratch_bytes[WF_SCRATCH_B] =
            wf_max(list.scratch_bytes[WF_SCRATCH_B], list.launches[i].cleared_bytes);
    }
    return list;
}

void draft_free(draft *plan) {
    wf_pass_list_free(&plan->passes);
    test_free(plan->launches);
}
