/* Computes a complex or real DFT, or a cosine or sine transform of rank 1, as one wefft plan. */
#include "common/log.h"
#include "engine.h"

static const wefft_r2r_kind r2r_kinds[R2R_KIND_COUNT] = {
    [REDFT00] = WEFFT_DCT1, [REDFT10] = WEFFT_DCT2, [REDFT01] = WEFFT_DCT3, [REDFT11] = WEFFT_DCT4,
    [RODFT00] = WEFFT_DST1, [RODFT10] = WEFFT_DST2, [RODFT01] = WEFFT_DST3, [RODFT11] = WEFFT_DST4};

static bool add_axis(wefft_problem *to, axis added, bool is_batch) {
    if (to->rank == WEFFT_MAX_RANK)
        return false;
    to->shape[to->rank] = added.length;
    to->in_strides[to->rank] = added.in_stride;
    to->out_strides[to->rank] = added.out_stride;
    to->batch_axes |= (uint32_t)is_batch << to->rank;
    to->rank++;
    return true;
}

static bool all_zero(const int64_t *strides) {
    for (int i = 0; i < WEFFT_MAX_RANK; i++)
        if (strides[i] != 0)
            return false;
    return true;
}

/* Axes of length 1 are left out, except the last transformed one, which may be the halved axis. */
static bool add_axes(wefft_problem *to, const problem *whole) {
    const axis unit = {1, 1, 1};
    const axis *batch = whole->axes + whole->rank;
    for (int i = 0; i < whole->batch_rank; i++)
        if (batch[i].length != 1 && !add_axis(to, batch[i], true))
            return false;
    for (int i = 0; i < whole->rank - 1; i++)
        if (whole->axes[i].length != 1 && !add_axis(to, whole->axes[i], false))
            return false;
    if (!add_axis(to, whole->rank > 0 ? whole->axes[whole->rank - 1] : unit, false))
        return false;
    /* To FFTW strides of zero repeat one element, whereas wefft would take them as a default. */
    if (all_zero(to->in_strides) || all_zero(to->out_strides))
        return add_axis(to, unit, true);
    return true;
}

static uint32_t flags_for(const request *asked, bool in_place) {
    uint32_t flags = WEFFT_CALLER_WORKSPACE;
    bool expendable = asked->transform == C2R || (asked->flags & DESTROY_INPUT);
    if (in_place)
        flags |= WEFFT_IN_PLACE;
    else if (expendable && !(asked->flags & PRESERVE_INPUT))
        flags |= WEFFT_OVERWRITE_INPUT;
    if (asked->split && asked->transform != R2C)
        flags |= WEFFT_SPLIT_INPUT;
    if (asked->split && asked->transform != C2R)
        flags |= WEFFT_SPLIT_OUTPUT;
    return flags;
}

static void *create(const problem *whole, bool in_place, wefft_device *device,
                    size_t *workspace_bytes) {
    static const wefft_kind kinds[] = {
        [C2C] = WEFFT_C2C, [R2C] = WEFFT_R2C, [C2R] = WEFFT_C2R, [R2R] = WEFFT_R2R};
    const request *asked = &whole->request;
    wefft_problem dft = {WEFFT_PROBLEM_INIT, .kind = kinds[asked->transform],
                         .precision = PRECISION,
                         .direction = asked->backward ? WEFFT_BACKWARD : WEFFT_DEFAULT_DIRECTION,
                         .flags = flags_for(asked, in_place)};
    if (!add_axes(&dft, whole)) {
        compat_log("fftw", "no plan: there are more than %d axes", WEFFT_MAX_RANK);
        return NULL;
    }
    for (int i = 0; i < dft.rank && asked->transform == R2R; i++)
        dft.r2r_kinds[i] = r2r_kinds[whole->kinds[0]];
    wefft_plan *made = NULL;
    compat_plan_create("fftw", device, &dft, &made);
    *workspace_bytes = (size_t)wefft_plan_workspace_bytes(made);
    return made;
}

static wefft_status run(const void *state, const arrays *data, void *workspace,
                        size_t workspace_bytes) {
    /* Every field is named: clearing the struct first would cost as much as a tiny transform. */
    return wefft_execute(state,
                         &(wefft_args){WEFFT_ARGS_INIT, .in = {data->in, 0}, .out = {data->out, 0},
                                       .in_imag = {data->in_imag, 0},
                                       .out_imag = {data->out_imag, 0}, .workspace = {workspace, 0},
                                       .workspace_bytes = (int64_t)workspace_bytes, .queue = NULL,
                                       .wait_count = 0, .wait_events = NULL, .done_event = NULL});
}

static void destroy(void *state) {
    wefft_plan_destroy(state);
}

const engine dft_engine = {create, run, destroy};
