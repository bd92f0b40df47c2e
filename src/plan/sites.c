/* Writes the steps of ops, and tells them where the points of their pass lie in the problem. */
#include "plan/sites.h"

#include <string.h>

/* The place of the ops at one end, or -1: the way out runs those at the turn. */
static int place_at(const wf_job *job, wf_end end) {
    if (end == WF_FAR_END && job->problem.round_trip)
        return job->mirrored ? -1 : WEFFT_AT_SPECTRUM;
    return (end == WF_NEAR_END) != job->mirrored ? WEFFT_AT_LOAD : WEFFT_AT_STORE;
}

void wf_write_end_steps(const wf_job *job, wf_end end, wf_pass *pass) {
    const wf_problem *problem = &job->problem;
    int place = place_at(job, end);
    bool scales = place == WEFFT_AT_STORE && problem->scale != 1;
    if (scales && !job->mirrored)
        wf_append_step(pass, WF_SCALE, -1, 0, 0);
    for (int i = 0; i < problem->op_count; i++) {
        int op = problem->first_op + (job->mirrored ? problem->op_count - 1 - i : i);
        if ((int)job->ops[op].place != place)
            continue;
        wf_append_step(pass, WF_OP, -1, 0, 0)->table = op;
        pass->has_site[place] = true;
    }
    if (scales && job->mirrored)
        wf_append_step(pass, WF_SCALE, -1, 0, 0);
}

static void write_site(const wf_job *job, const wf_positions *positions, wf_end end,
                       const wf_fold *fold, wf_op_site *site) {
    const wf_problem *problem = &job->problem;
    site->rank = job->given_rank;
    site->folded = site->half_axis = -1;
    site->half_length = 0;
    site->real = (end == WF_NEAR_END ? problem->in_format : problem->out_format) == WF_REAL;
    memset(site->indices, 0, (size_t)site->rank * sizeof *site->indices);
    for (int number = 0; number < site->rank; number++)
        site->extents[number] = 1;
    for (int i = 0; i < problem->rank; i++) {
        const wf_problem_axis *axis = &problem->axes[i];
        bool is_near = end == WF_NEAR_END;
        site->indices[axis->number] = is_near ? positions[i].before : positions[i].after;
        site->extents[axis->number] = is_near ? wf_input_length(axis) : wf_output_length(axis);
        if (!is_near && positions[i].folded) {
            site->folded = axis->number;
            site->extents[axis->number] = axis->length;
            site->half_axis = fold->half_axis;
            site->half_length = fold->half_length;
        }
    }
}

/* An index that nothing reads would only keep loop axes from merging. */
static void write_offsets(const wf_job *job, const wf_positions *positions, int place,
                          wf_pass *pass) {
    wf_op_site *site = &pass->sites[place];
    uint32_t read = 0;
    for (wf_step *step = pass->steps; step < pass->steps + pass->step_count; step++) {
        if (step->kind != WF_OP || (int)wf_op_of(pass, step)->place != place)
            continue;
        const wf_op *op = wf_op_of(pass, step);
        read |= op->axes;
        for (int number = 0; number < site->rank; number++)
            if (number != site->folded)
                wf_index_add(&step->index, &site->indices[number], op->strides[number]);
    }
    for (int i = 0; i < job->problem.rank; i++) {
        int number = job->problem.axes[i].number;
        if (!positions[i].in_leg && !(read >> number & 1))
            site->indices[number] = (wf_index){{0}};
    }
}

void wf_write_sites(const wf_job *job, const wf_positions *positions, wf_pass *pass) {
    for (wf_end end = WF_NEAR_END; end <= WF_FAR_END; end++) {
        int place = place_at(job, end);
        if (place < 0 || !pass->has_site[place])
            continue;
        write_site(job, positions, end, &pass->destination.fold, &pass->sites[place]);
        write_offsets(job, positions, place, pass);
    }
}
