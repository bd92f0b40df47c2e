/* Puts a problem in the canonical form that the search takes. */
#include "base/integer.h"
#include "plan/route.h"

#define SWAP(type, a, b)                                                                           \
    do {                                                                                           \
        type swapped = (a);                                                                        \
        (a) = (b);                                                                                 \
        (b) = swapped;                                                                             \
    } while (0)

static void mirror(wf_problem *problem) {
    SWAP(wf_format, problem->in_format, problem->out_format);
    SWAP(wf_slot, problem->in_slot, problem->out_slot);
    SWAP(bool, problem->loaded_by_ops, problem->stored_by_ops);
    for (wf_problem_axis *axis = problem->axes; axis < problem->axes + problem->rank; axis++) {
        SWAP(int64_t, axis->in_stride, axis->out_stride);
        SWAP(int64_t, axis->in_padding, axis->out_padding);
    }
}

static bool leaves_a_spectrum(const wf_problem *problem) {
    bool leaves = problem->out_format == WF_REAL && problem->in_format != WF_REAL;
    for (const wf_problem_axis *axis = problem->axes; axis < problem->axes + problem->rank; axis++)
        leaves |= axis->out_padding > 0 || (axis->spectrum_rows > 1 && problem->sign > 0);
    return leaves && !problem->round_trip;
}

/* The halved axis must be first. Then small strides, so that a pass takes neighbouring axes. Where
 * ops load a spectrum, its strides decide, since they say which order suits those ops. */
static bool goes_before(const wf_problem_axis *a, const wf_problem_axis *b, bool by_spectrum) {
    if (a->transformed != b->transformed)
        return a->transformed;
    if (a->halved != b->halved)
        return a->halved;
    return by_spectrum ? wf_abs(a->out_stride) < wf_abs(b->out_stride)
                       : wf_abs(a->in_stride) < wf_abs(b->in_stride);
}

static void sort_axes(wf_problem *problem, bool by_spectrum) {
    wf_problem_axis *axes = problem->axes;
    int kept = 0;
    for (int i = 0; i < problem->rank; i++) {
        wf_problem_axis axis = axes[i];
        if (axis.length == 1)
            continue;
        int place = kept++;
        for (; place > 0 && goes_before(&axis, &axes[place - 1], by_spectrum); place--)
            axes[place] = axes[place - 1];
        axes[place] = axis;
    }
    problem->rank = kept;
}

static void split_into_rows(wf_problem *problem) {
    for (int i = problem->rank - 1; i >= 0; i--) {
        wf_problem_axis *rows = &problem->axes[i], *columns = rows + 1;
        if (rows->spectrum_rows <= 1 || rows->spectrum_rows == rows->length) {
            rows->spectrum_rows = 0;
            continue;
        }
        for (int later = problem->rank++; later > i; later--)
            problem->axes[later] = problem->axes[later - 1];
        columns->length /= columns->spectrum_rows;
        rows->length = columns->spectrum_rows;
        rows->spectrum_rows = 0;
        rows->in_stride *= columns->length;
        rows->out_stride *= columns->length;
    }
}

void wf_make_jobs(const wf_problem *problem, const wf_op *ops, const wf_limits *limits, wf_job *job,
                  wf_job *home) {
    *job = (wf_job){.problem = *problem,
                    .given_rank = problem->rank,
                    .mirrored = leaves_a_spectrum(problem),
                    .limits = limits,
                    .ops = ops};
    if (problem->out_slot == WF_INPUT)
        job->problem.out_slot = WF_OUTPUT;
    if (job->mirrored)
        mirror(&job->problem);
    sort_axes(&job->problem, job->mirrored && problem->loaded_by_ops);
    split_into_rows(&job->problem);
    for (int i = 0; i < job->problem.rank; i++)
        job->transformed_count += job->problem.axes[i].transformed;
    if (!problem->round_trip)
        return;

    *home = *job;
    home->mirrored = true;
    home->problem.sign = -problem->sign;
    mirror(&home->problem);
    job->problem.out_format = home->problem.out_format = WF_INTERLEAVED;
    job->home = home;
}
