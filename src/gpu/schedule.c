/* Applies a shape to a pass: splits its axes, cuts its steps into phases, and deals each phase's
 * work out to the threads. */
#include "gpu/schedule.h"
#include "base/integer.h"
#include "plan/split.h"

void wf_sort_digits(wf_digit_list *list, const int64_t keys[WF_MAX_DIGITS]) {
    for (int i = 1; i < list->count; i++) {
        int digit = list->digits[i], place = i;
        for (; place > 0 && keys[list->digits[place - 1]] > keys[digit]; place--)
            list->digits[place] = list->digits[place - 1];
        list->digits[place] = digit;
    }
}

void wf_sort_by_view(const wf_schedule *kernel, const wf_view *view, wf_digit_list *list) {
    int64_t strides[WF_MAX_DIGITS] = {0};
    for (int axis = 0; axis < kernel->pass.axis_count; axis++)
        strides[axis] = wf_stride_bytes(view, axis);
    strides[WF_LINE_DIGIT] = kernel->loop_count ? strides[kernel->loop_axes[0]] : INT64_MAX;
    wf_sort_digits(list, strides);
}

int wf_paired_digit(const wf_pass *pass, int step) {
    for (int i = 0; i < pass->step_count; i++)
        if (pass->steps[i].kind == (i < step ? WF_DFT_TO_REAL : WF_DFT_FROM_REAL))
            return pass->steps[i].axis;
    return -1;
}

static bool split_axes(const wf_pass *pass, const wf_profile *profile, const wf_shape *shape,
                       wf_pass *split) {
    *split = *pass;
    for (int i = 0; i < profile->axis_count; i++) {
        const wf_radices *radices = &shape->radices[i];
        if (radices->count == 1)
            continue;
        wf_pass whole = *split;
        if (!wf_split_axis(&whole, profile->axes[i].axis, radices->radix, radices->count, split))
            return false;
    }
    return true;
}

static bool is_only(const wf_index *index, int axis) {
    for (int i = 0; i < WF_MAX_AXES; i++)
        if ((index->weight[i] != 0) != (i == axis))
            return false;
    return true;
}

/* Whether a step between two butterflies is cheaper with the later one's digit in registers. */
static bool goes_with_next(const wf_step *step, int previous, int next) {
    if (step->kind == WF_MULTIPLY)
        return step->index.weight[next] != 0 && step->index.weight[previous] == 0;
    if (step->kind == WF_TWIDDLE)
        return !is_only(&step->index, previous) && !is_only(&step->other, previous) &&
               (is_only(&step->index, next) || is_only(&step->other, next));
    return step->axis == next;
}

static wf_phase *open_phase(wf_schedule *kernel, int first_step) {
    if (kernel->phase_count > 0)
        kernel->phases[kernel->phase_count - 1].end_step = first_step;
    wf_phase *phase = &kernel->phases[kernel->phase_count++];
    *phase = (wf_phase){.first_step = first_step, .end_step = kernel->pass.step_count};
    return phase;
}

/* The ops at either end go with the copy there, which reaches their arrays in order. */
static int first_step_after_ops(const wf_pass *pass) {
    int step = 0;
    while (step < pass->step_count && pass->steps[step].kind == WF_OP)
        step++;
    return step;
}

static int first_of_last_ops(const wf_pass *pass) {
    int step = pass->step_count;
    while (step > 0 && pass->steps[step - 1].kind == WF_OP)
        step--;
    return step;
}

static void cut_phases(wf_schedule *kernel, const wf_shape *shape, const wf_rounds *rounds) {
    const wf_pass *pass = &kernel->pass;
    kernel->phase_count = 0;
    if (shape->staged[WF_LOADING])
        open_phase(kernel, 0);
    wf_phase *phase =
        open_phase(kernel, shape->staged[WF_LOADING] ? first_step_after_ops(pass) : 0);
    int round = 0, previous = 0;
    for (int i = 0; i < pass->step_count; i++) {
        if (!wf_is_dft(pass->steps[i].kind))
            continue;
        int digit = pass->steps[i].axis;
        if (round > 0 && rounds->rounds[round].phase != rounds->rounds[round - 1].phase) {
            int cut = previous + 1;
            while (!goes_with_next(&pass->steps[cut], pass->steps[previous].axis, digit))
                cut++;
            phase = open_phase(kernel, cut);
        }
        if (!wf_has_digit(&phase->held, digit))
            phase->held.digits[phase->held.count++] = digit;
        if (shape->cluster > 1 && round == shape->cluster_round) {
            kernel->cluster_digit = digit;
            kernel->cluster_share = (int)wf_ceil_div(rounds->rounds[round].points, shape->cluster);
        }
        round++;
        previous = i;
    }
    if (shape->staged[WF_STORING])
        open_phase(kernel, first_of_last_ops(pass));
}

static void spread_phase(const wf_schedule *kernel, wf_phase *phase) {
    const wf_pass *pass = &kernel->pass;
    int64_t extents[WF_MAX_AXES];
    wf_extents_at(pass, phase->first_step, extents);
    phase->remote = wf_has_digit(&phase->held, kernel->cluster_digit);
    phase->items = phase->extents[WF_LINE_DIGIT] = kernel->lines;
    phase->spread.digits[phase->spread.count++] = WF_LINE_DIGIT;
    for (int digit = 0; digit < pass->axis_count; digit++) {
        if (!wf_is_tile_axis(pass, digit) || wf_has_digit(&phase->held, digit))
            continue;
        phase->spread.digits[phase->spread.count++] = digit;
        phase->extents[digit] =
            digit == kernel->cluster_digit ? kernel->cluster_share : (int)extents[digit];
        phase->items *= phase->extents[digit];
    }
    /* Neighbouring threads then touch neighbouring memory. */
    bool stores = phase != kernel->phases && phase == &kernel->phases[kernel->phase_count - 1];
    wf_sort_by_view(kernel, stores ? &pass->destination : &pass->source, &phase->spread);
}

/* Nearer, the data arrives late; further, it is pushed out of the cache before its turn. */
static int64_t lines_ahead(const wf_profile *profile, const wf_shape *shape,
                           const wf_limits *limits) {
    const wf_side *source = &profile->sides[WF_LOADING];
    int64_t bytes = limits->cache_bytes / 6;
    return wf_round_up(wf_max(1, bytes / (source->tile_points * source->element_bytes)),
                       shape->lines);
}

/* Data that nearly fits is better left in the cache for its next reader. Kernels whose threads
 * each load a line of their own run slower with streamed results. */
static bool should_stream(const wf_profile *profile, const wf_shape *shape, const wf_rounds *rounds,
                          const wf_limits *limits) {
    return wf_footprint_bytes(profile) > 0.75 * (double)limits->cache_bytes &&
           wf_measure_runs(profile, shape, rounds, WF_LOADING).warp.bytes >
               profile->sides[WF_LOADING].element_bytes;
}

bool wf_schedule_kernel(const wf_pass *pass, const wf_candidate *candidate, const wf_limits *limits,
                        wf_schedule *kernel) {
    const wf_shape *shape = &candidate->shape;
    wf_profile profile;
    wf_profile_pass(pass, &profile);
    wf_rounds rounds;
    if (!wf_list_rounds(&profile, shape, &rounds) ||
        !split_axes(pass, &profile, shape, &kernel->pass))
        return false;
    kernel->follows = kernel->leads = false;
    for (int which = WF_LOADING; which <= WF_STORING; which++)
        kernel->whole_rows[which] =
            wf_measure_runs(&profile, shape, &rounds, which).warp.alignment >= 128;
    kernel->loads_runs = profile.sides[WF_LOADING].link_count > 0;
    kernel->lines = shape->lines;
    kernel->threads = shape->threads;
    kernel->resident = candidate->estimate.resident;
    kernel->cluster = shape->cluster;
    kernel->cluster_digit = -1;
    kernel->loop_count = wf_order_loop_axes(pass, kernel->loop_axes);
    kernel->lines_ahead = wf_prefetches(&profile, shape, kernel->resident, limits)
                              ? lines_ahead(&profile, shape, limits)
                              : 0;
    kernel->streams = kernel->lines_ahead > 0 && should_stream(&profile, shape, &rounds, limits);
    cut_phases(kernel, shape, &rounds);
    for (int i = 0; i < kernel->phase_count; i++)
        spread_phase(kernel, &kernel->phases[i]);

    int64_t share = limits->processor_bytes / kernel->resident - WF_RESERVED_LOCAL_BYTES;
    int64_t room = kernel->resident == 1 ? limits->tile_bytes : wf_min(limits->tile_bytes, share);
    wf_lay_out_tile(kernel, (int)(room / profile.value_bytes));
    return (int64_t)kernel->local_points * profile.value_bytes <= limits->tile_bytes;
}
