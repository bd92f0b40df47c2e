/* Reads a draft's traits from its schedules, and looks for drafts that have them. */
#include "gpu/traits.h"

#include "layout.h"
#include "plan/testing.h"

#define TRAIT_NAME(name) #name,

static const char *trait_name(int which) {
    static const char *const names[] = {TRAITS(TRAIT_NAME)};
    return names[which];
}

static int count_steps(const wf_pass *pass, wf_step_kind kind, int axis) {
    int count = 0;
    for (int i = 0; i < pass->step_count; i++)
        count += pass->steps[i].kind == kind && pass->steps[i].axis == axis;
    return count;
}

static void note_phases(const wf_schedule *kernel, const wf_shape *shape, bool *has) {
    has[STAGED_LOAD] |= shape->staged[WF_LOADING];
    has[STAGED_STORE] |= shape->staged[WF_STORING];
    has[STAGED_REAL_LOAD] |= shape->staged[WF_LOADING] && wf_paired_digit(&kernel->pass, 0) >= 0;
    has[STAGED_REAL_STORE] |=
        shape->staged[WF_STORING] && wf_paired_digit(&kernel->pass, kernel->pass.step_count) >= 0;
    int last = kernel->phase_count - 1;
    for (int i = 0; i <= last; i++) {
        const wf_phase *phase = &kernel->phases[i];
        has[MERGED_PHASE] |= phase->held.count > 1;
        has[CLUSTER_IN_FIRST_PHASE] |= phase->remote && i == 0;
        has[CLUSTER_IN_MIDDLE_PHASE] |= phase->remote && i > 0 && i < last;
        has[CLUSTER_IN_LAST_PHASE] |= phase->remote && i == last;
        has[CLUSTER_IN_MERGED_PHASE] |= phase->remote && phase->held.count > 1;
    }
}

static void note_cluster(const draft *plan, const wf_schedule *kernel, bool *has) {
    const wf_pass *pass = &kernel->pass;
    int digit = kernel->cluster_digit;
    bool is_resized = count_steps(pass, WF_RESIZE, digit) > 0;
    has[CLUSTER_ON_R2C_DIGIT] |= count_steps(pass, WF_DFT_FROM_REAL, digit) > 0;
    has[CLUSTER_ON_C2R_DIGIT] |= count_steps(pass, WF_DFT_TO_REAL, digit) > 0;
    has[CLUSTER_ON_BLUESTEIN_DIGIT] |= count_steps(pass, WF_DFT, digit) == 2 && !is_resized;
    has[CLUSTER_ON_RESIZED_DIGIT] |= is_resized;
    has[CLUSTER_WITH_RAGGED_SHARES] |= !is_resized && count_steps(pass, WF_DFT, digit) > 0 &&
                                       pass->extents[digit] % kernel->cluster != 0;
    has[CLUSTER_WITH_SEVERAL_LINES] |= kernel->lines > 1;
    has[CLUSTER_OF_16] |= kernel->cluster == 16;
    has[CLUSTER_IN_PLACE] |= plan->passes.in_place && plan->passes.pass_count == 1;
}

static bool has_negative_stride(const wf_pass *pass, const wf_view *view) {
    for (int axis = 0; axis < pass->axis_count; axis++)
        if (view->offset.weight[axis] < 0)
            return true;
    return false;
}

static bool has_gaps(const wefft_problem *problem, array_side side) {
    array_layout layout = layout_of(problem, side);
    return layout.span > layout.elements * (layout.is_complex && !layout.is_split ? 2 : 1);
}

/* The pass in which a convolution over several passes turns for home. */
static bool is_turning_pass(const wf_pass_list *list, const wf_pass *pass) {
    for (const wf_step *step = pass->steps; step < pass->steps + pass->step_count; step++)
        if (step->kind == WF_MULTIPLY && list->tables[step->table].piece_count > 1)
            return true;
    return false;
}

static void note_chained_view(const wf_pass *pass, const wf_view *view, bool *has) {
    has[CHAIN_OF_HALVES] |= view->storage != pass->precision;
    has[CHAIN_OF_SPLIT_ARRAYS] |= view->format == WF_SPLIT;
    has[CHAIN_WITH_NEGATIVE_STRIDE] |= has_negative_stride(pass, view);
}

static void note_chain(const draft *plan, const wf_chain *chain, bool *has) {
    const wf_pass *first = &chain->passes[0].pass, *last = &chain->passes[chain->count - 1].pass;
    bool in_place = plan->passes.in_place && plan->launch_count == 1;
    has[CHAIN_AFTER_A_CHAIN] |= has[CHAIN_OF_2] || has[CHAIN_OF_3] || has[CHAIN_OF_4];
    has[CHAIN_OF_2] |= chain->count == 2;
    has[CHAIN_OF_3] |= chain->count == 3;
    has[CHAIN_OF_4] |= chain->count == 4;
    has[CHAIN_IN_PLACE] |= in_place && plan->problem.kind == WEFFT_C2C;
    has[CHAIN_OF_REAL_IN_PLACE] |= in_place && plan->problem.kind != WEFFT_C2C;
    has[CHAIN_OF_R2C] |= first->source.format == WF_REAL;
    has[CHAIN_OF_C2R] |= last->destination.format == WF_REAL;
    has[CHAIN_WITH_RAGGED_CHUNK] |= chain->chunks > 1 && chain->items % chain->chunk_items != 0;
    has[CHAIN_WITH_SLICED_CHUNKS] |= chain->chunk_periods > 1;
    has[CHAIN_WITH_PADDING] |=
        first->destination.slot == WF_OUTPUT && has_gaps(&plan->problem, SIDE_OUTPUT);
    note_chained_view(first, &first->source, has);
    note_chained_view(last, &last->destination, has);
    for (int i = 1; i + 1 < chain->count; i++)
        has[CHAIN_OF_LONG_BLUESTEIN] |= is_turning_pass(&plan->passes, &chain->passes[i].pass);
}

traits traits_of(const draft *plan) {
    traits found = {{false}};
    for (int i = 0; i < plan->launch_count; i++) {
        const draft_launch *launch = &plan->launches[i];
        const wf_chain *chain = &launch->chain;
        for (int pass = 0; pass < chain->count; pass++)
            note_phases(&chain->passes[pass], &launch->shapes[pass].shape, found.has);
        if (chain->passes[0].cluster > 1)
            note_cluster(plan, &chain->passes[0], found.has);
        if (chain->count > 1)
            note_chain(plan, chain, found.has);
    }
    return found;
}

/* The first trait that is still wanted, of those in `among` unless that is NULL; or -1. */
static int wanted_trait(const int seen[TRAIT_COUNT], int times, const traits *among) {
    for (int i = 0; i < TRAIT_COUNT; i++)
        if (seen[i] < times && (!among || among->has[i]))
            return i;
    return -1;
}

void cover_traits(int times, void (*check)(const draft *plan, void *data), void *data) {
    int seen[TRAIT_COUNT] = {0};
    for (int64_t seed = 1; seed <= MOST_DRAFTS && wanted_trait(seen, times, NULL) >= 0; seed++) {
        draft plan = draw_draft(seed);
        traits found = traits_of(&plan);
        if (wanted_trait(seen, times, &found) >= 0) {
            check(&plan, data);
            for (int i = 0; i < TRAIT_COUNT; i++)
                seen[i] += found.has[i];
        }
        draft_free(&plan);
    }
    int missing = wanted_trait(seen, times, NULL);
    if (missing >= 0)
        fail_msg("only %d drafts have %s", seen[missing], trait_name(missing));
}
