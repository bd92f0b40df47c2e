/* The cost model. Its unit is the cycle, and most of its figures are for one cell. */
#include "cpu/arrange.h"

#include "base/integer.h"
#include "cpu/cpu.h"

#include "cpu/sweep.h"

#include <math.h>

static const double POINTWISE_COST = 2.5;  /* also a move of adjacent lanes */
static const double TWIDDLE_COST = 9;      /* the twiddle step, which computes its roots */
static const double TURN_COST = 4;         /* a move that transposes */
static const double FUSED_TURN_COST = 2.5; /* what a transposition adds to a codelet */
static const double FOLD_COST = 9;         /* a move that checks each cell */
static const double ELEMENT_COST = 2.5; /* for each lane of a move that goes element by element */
static const double SWEEP_COST = 5;     /* a typical sweep, to count them from their work */
static const double CALL_COST = 80;     /* starting a chain or a nest, once and not for each cell */

/* For each value of a WF_CONVOLVE butterfly beyond those that the registers hold. */
static const double CONVOLVE_SPILL_COST = 0.5;

/* For each point that one of Rader's permutations moves by itself. */
static const double PERMUTE_COST = 1.2;

/* For each instruction of an op at one point, some of which run in vectors. */
static const double OP_WORK_COST = 0.15;

/* What each level beyond the first cache adds for a byte that a sweep reads and writes. */
static const double SECOND_LEVEL_COST = 0.01, THIRD_LEVEL_COST = 0.03, MAIN_MEMORY_COST = 0.2;

/* What a byte costs more in short runs, which need more pages and defeat the prefetchers. */
static const double STRIDE_COST = 0.04;

typedef struct model {
    const wf_phases *cut;
    const wf_phase *phase;
    const wf_limits *limits;
    int64_t lanes, cell_bytes;
    int64_t dft_length; /* that the stages work on */
    bool rader, convolves, has_dear_calls;
} model;

static model model_of(const wf_phases *cut, const wf_phase *phase, const wf_limits *limits) {
    bool convolves = false, has_ops = false;
    for (int i = 0; i < phase->step_count; i++) {
        convolves |= wf_starts_convolution(cut->pass, phase, i);
        has_ops |= phase->steps[i].kind == WF_OP;
    }
    bool rader = wf_needs_rader(phase);
    return (model){.rader = rader,
                   .dft_length = phase->length - rader,
                   .convolves = convolves || rader,
                   .has_dear_calls = has_ops && !convolves,
                   .cut = cut,
                   .phase = phase,
                   .limits = limits,
                   .lanes = limits->lanes / wf_scalar_bytes(cut->pass->precision),
                   .cell_bytes = 2 * (int64_t)limits->lanes};
}

/* The share of a working set that misses a cache: none at half the cache's size, all at twice. */
static double missing_share(double bytes, int64_t cache_bytes) {
    double share = (bytes / (double)cache_bytes - 0.5) / 1.5;
    if (share < 0)
        return 0;
    return share < 1 ? share : 1;
}

static double byte_cost(const wf_limits *limits, double working_bytes) {
    return missing_share(working_bytes, limits->processor_bytes) * SECOND_LEVEL_COST +
           missing_share(working_bytes, limits->cache_bytes) * THIRD_LEVEL_COST +
           missing_share(working_bytes, wf_third_level_bytes(limits)) * MAIN_MEMORY_COST;
}

/* ---- Blocks ---- */

/* Where rows are far apart, a block takes this much of each. Longer runs are fetched faster, and
 * make the buffers larger. */
enum { RUN_BYTES = 512 };

static bool is_strided(const wf_phase *phase) {
    return wf_view_stride(&phase->source, phase->axis) > 1 ||
           wf_view_stride(&phase->destination, phase->axis) > 1;
}

/* Whether one codelet takes adjacent points from the source to the destination, with no buffer. */
static bool is_whole_rows(const wf_phase *phase) {
    return wf_has_codelets(phase->length) && phase->kind == WF_COMPLEX_PHASE &&
           phase->dft_count == 1 && wf_is_direct(&phase->source, phase->axis, false) &&
           wf_is_direct(&phase->destination, phase->axis, false);
}

/* More lines spread the cost of the calls, and fewer leave the first-level cache to the data. */
static int64_t block_lines(const model *m, bool inside) {
    const wf_phase *phase = m->phase;
    int64_t point_bytes = m->cell_bytes / m->lanes / (phase->kind == WF_COMPLEX_PHASE ? 1 : 2);
    int64_t line_bytes = phase->length * point_bytes;
    int64_t lines = wf_max(m->limits->processor_bytes / 8 / line_bytes, 1);
    /* Ops and windows make the calls dearer. */
    if (m->has_dear_calls)
        lines = wf_max(m->limits->processor_bytes / 4 / line_bytes, 1);
    if (inside)
        return lines;
    if (is_whole_rows(phase))
        lines *= 8;
    if (is_strided(phase) && m->cut->count == 1) {
        int64_t room = m->limits->cache_bytes / 4 / line_bytes;
        lines = wf_max(lines,
                       wf_min(RUN_BYTES / point_bytes, wf_max(room, RUN_BYTES / 4 / point_bytes)));
    }
    return wf_max(lines / m->lanes, 1) * m->lanes;
}

/* ---- One line ---- */

bool wf_is_direct(const wf_view *view, int lane_axis, bool real) {
    return view->format == (real ? WF_REAL : WF_INTERLEAVED) &&
           view->offset.weight[lane_axis] == 1 && view->storage == wf_arithmetic(view->storage) &&
           !view->window_count && !view->fold.length && !view->by_ops;
}

/* The lanes that are paid for, for each that is used. */
static double lane_waste(const model *m, int64_t count) {
    return (double)((count + m->lanes - 1) & -m->lanes) / (double)count;
}

static double move_cost(const model *m, const wf_view *view, int lane_axis, int64_t lane_count) {
    bool real = view->format == WF_REAL && m->phase->kind != WF_COMPLEX_PHASE;
    bool vectors = lane_count >= m->lanes && view->storage == wf_arithmetic(view->storage);
    if (vectors && wf_is_direct(view, lane_axis, real))
        return 0;
    if (vectors && wf_view_stride(view, lane_axis) == 1)
        return view->fold.length ? FOLD_COST : POINTWISE_COST;
    if (vectors && !view->fold.length && view->offset.weight[m->phase->axis] == 1)
        return TURN_COST;
    double checks = view->fold.length ? FOLD_COST : POINTWISE_COST;
    return checks + ELEMENT_COST * (double)wf_min(lane_count, m->lanes);
}

static bool is_pointwise(const wf_step *step) {
    return step->axis < 0 && step->kind != WF_SCALE;
}

static double step_cost(const model *m, int number, int lane_axis) {
    const wf_step *step = &m->phase->steps[number];
    if (wf_needs_spans(m->cut->pass, m->phase, number, lane_axis == m->phase->axis))
        return 2 * POINTWISE_COST;
    bool multiplies = step->kind == WF_MULTIPLY || step->kind == WF_OP;
    if (step->kind == WF_TWIDDLE || (multiplies && step->index.weight[lane_axis] > 1))
        return TWIDDLE_COST;
    /* Entries that differ between lanes must be shuffled apart. */
    return multiplies && step->index.weight[lane_axis] == 1 ? TURN_COST : POINTWISE_COST;
}

static double pointwise_cost(const model *m, int lane_axis) {
    const wf_phase *phase = m->phase;
    if (phase->step_count == 0)
        return 0;
    double cost = 0;
    /* Such a step at either end stands between the codelets and memory. */
    if (is_pointwise(phase->steps) && wf_is_direct(&phase->source, lane_axis, false))
        cost += POINTWISE_COST;
    if (is_pointwise(&phase->steps[phase->step_count - 1]) &&
        wf_is_direct(&phase->destination, lane_axis, false))
        cost += POINTWISE_COST;
    for (int i = 0; i < phase->step_count; i++)
        cost += is_pointwise(&phase->steps[i]) ? step_cost(m, i, lane_axis) : 0;
    return cost;
}

/* The cycles for one line, given the lanes' axis and how many lanes lie side by side on it. */
static double line_cost(const model *m, int lane_axis, int64_t lane_count, double dft_cost) {
    const wf_phase *phase = m->phase;
    double points = (double)phase->length, moved = 1;
    if (phase->kind == WF_COMPLEX_PHASE)
        moved = (double)(phase->loaded + phase->stored) / (2 * points);
    else
        points = 0.55 * points + 1; /* each stage keeps a little more than half */
    double work = phase->dft_count * dft_cost + pointwise_cost(m, lane_axis) +
                  moved * move_cost(m, &phase->source, lane_axis, lane_count) +
                  moved * move_cost(m, &phase->destination, lane_axis, lane_count);
    double cells = points / (double)m->lanes;
    double buffer_bytes =
        is_whole_rows(phase)
            ? 0
            : cells * (double)(m->cell_bytes * block_lines(m, lane_axis == phase->axis));
    work += work / SWEEP_COST * (double)m->cell_bytes * byte_cost(m->limits, 2 * buffer_bytes);
    return cells * work * lane_waste(m, lane_count);
}

/* Whether 16 values, spread evenly over a line in this view, would share a set of the cache. */
static bool aliases(const model *m, const wf_view *view) {
    int64_t stride =
        wf_view_stride(view, m->phase->axis) * wf_element_bytes(view->format, view->storage);
    int64_t points = m->phase->length / wf_gcd(m->phase->length, 16);
    return stride % WF_WAY_BYTES * points % WF_WAY_BYTES == 0;
}

/* For a DFT that holds the line's first stage, its last, or both. */
static wf_radices radices_for(const model *m, int64_t length, bool first, bool last) {
    const wf_phase *phase = m->phase;
    bool backwards = phase->kind == WF_TO_REAL_PHASE;
    /* Only codelets visit memory in a butterfly's order. */
    bool alone = phase->dft_count == 1 && !m->rader;
    first = first && alone && !is_pointwise(phase->steps);
    last = last && alone && !is_pointwise(&phase->steps[phase->step_count - 1]);
    wf_stage_needs needs = {
        .real = phase->kind != WF_COMPLEX_PHASE,
        .first_aliases = first && aliases(m, backwards ? &phase->destination : &phase->source),
        .last_aliases = last && aliases(m, backwards ? &phase->source : &phase->destination)};
    return wf_choose_radices(length, needs, m->limits);
}

/* ---- Lanes across lines ---- */

static int no_line_axis(const model *m) {
    return m->cut->pass->axis_count + 1;
}

static bool may_number_lines(const model *m, int axis) {
    return m->phase->extents[axis] > 1 &&
           (m->cut->count == 1 || wf_is_tile_axis(m->cut->pass, axis));
}

static double across_cost(const model *m, int axis, wf_radices radices) {
    const wf_phase *phase = m->phase;
    int64_t lines = phase->extents[axis];
    double dft_cost = radices.cost;
    if (is_whole_rows(phase))
        dft_cost -= 2 * (TURN_COST - FUSED_TURN_COST);
    /* Rader: two DFTs, two permutations and a multiplication, and no codelet reaches memory. */
    if (m->rader)
        dft_cost = 2 * dft_cost + 4 * POINTWISE_COST;
    return line_cost(m, axis, lines, dft_cost) + CALL_COST / (double)lines;
}

static double best_across(const model *m, wf_radices radices, int *line_axis) {
    double least = INFINITY;
    *line_axis = no_line_axis(m);
    for (int axis = 0; axis < m->cut->pass->axis_count; axis++) {
        double cost = may_number_lines(m, axis) ? across_cost(m, axis, radices) : INFINITY;
        if (cost < least) {
            least = cost;
            *line_axis = axis;
        }
    }
    return isinf(least) ? across_cost(m, *line_axis, radices) : least;
}

/* ---- Lanes inside a line ---- */

/* Rader's permutations then work on memory itself, around the codelet that convolves. */
static bool can_permute_inside(const wf_phase *phase) {
    for (const wf_step *step = phase->steps; step < phase->steps + phase->step_count; step++)
        if (is_pointwise(step))
            return false;
    return phase->dft_count == 1 && wf_is_direct(&phase->source, phase->axis, false) &&
           wf_is_direct(&phase->destination, phase->axis, false);
}

static bool allows_width(const model *m, int64_t width) {
    return !m->rader ||
           (wf_has_codelets(width) && width >= m->lanes && m->dft_length / width >= m->lanes);
}

/* A real phase then holds a folded spectrum, which must be put in order before other steps can work
 * on it. That pays only for ops. */
static bool can_go_inside(const model *m) {
    const wf_phase *phase = m->phase;
    if (m->rader)
        return can_permute_inside(phase);
    if (phase->kind == WF_COMPLEX_PHASE)
        return phase->dft_count > 0;
    for (const wf_step *step = phase->steps; step < phase->steps + phase->step_count; step++)
        if (is_pointwise(step) && step->kind != WF_OP)
            return false;
    const wf_view *spectrum =
        phase->kind == WF_FROM_REAL_PHASE ? &phase->destination : &phase->source;
    return phase->kind == WF_REAL_ROUND_TRIP_PHASE ||
           (!spectrum->fold.length && !spectrum->window_count);
}

/* The axis along which lines lie closest together. */
static int nearest_line_axis(const model *m) {
    int nearest = no_line_axis(m);
    int64_t least = INT64_MAX;
    for (int axis = 0; axis < m->cut->pass->axis_count; axis++) {
        int64_t stride =
            wf_view_stride(&m->phase->source, axis) + wf_view_stride(&m->phase->destination, axis);
        if (may_number_lines(m, axis) && stride < least) {
            nearest = axis;
            least = stride;
        }
    }
    return nearest;
}

static bool spectrum_rests_in_spans(const wf_phase *phase) {
    if (phase->kind == WF_FROM_REAL_PHASE)
        return phase->steps[phase->step_count - 1].kind == WF_OP;
    if (phase->kind == WF_TO_REAL_PHASE)
        return phase->steps->kind == WF_OP;
    return phase->kind == WF_REAL_ROUND_TRIP_PHASE;
}

/* For a line read as rows of `width` points, given the DFTs down the columns and along the rows. */
static double inside_cost(const model *m, int64_t width, wf_radices down, wf_radices along) {
    const wf_phase *phase = m->phase;
    int64_t height = m->dft_length / width;
    int64_t turned_lanes = phase->kind == WF_COMPLEX_PHASE ? height : height / 2 + 1;
    const wf_view *far_side =
        phase->kind == WF_TO_REAL_PHASE ? &phase->source : &phase->destination;
    double turn_cost = FUSED_TURN_COST;
    bool direct = spectrum_rests_in_spans(phase) ||
                  (phase->dft_count == 1 && wf_is_direct(far_side, phase->axis, false));
    if (along.count > 1 || turned_lanes < m->lanes || !direct)
        turn_cost = TURN_COST + POINTWISE_COST + (phase->kind == WF_COMPLEX_PHASE ? 0 : FOLD_COST);
    if (along.count == 1 && turned_lanes >= m->lanes && m->convolves)
        turn_cost =
            FUSED_TURN_COST + CONVOLVE_SPILL_COST * (double)wf_max(width - wf_max(m->lanes, 8), 0);
    double dft_cost =
        down.cost * lane_waste(m, width) + (along.cost + turn_cost) * lane_waste(m, turned_lanes);
    if (m->rader)
        dft_cost =
            2 * (dft_cost + PERMUTE_COST * (double)m->lanes * lane_waste(m, width)) + TURN_COST;
    int64_t narrowest = wf_min(wf_min(width, turned_lanes), m->lanes);
    double lines = (double)m->phase->extents[nearest_line_axis(m)];
    return line_cost(m, phase->axis, narrowest, dft_cost / lane_waste(m, narrowest)) +
           CALL_COST / lines;
}

/* Replaces `best` if some width beats the cost `least`, and returns the lower cost. */
static double try_inside(const model *m, double least, wf_arrangement *best) {
    int64_t length = m->dft_length;
    for (int64_t small = 2; small * small <= length; small++) {
        for (int side = 0; side < 2 && length % small == 0; side++) {
            int64_t width = side == 0 ? small : length / small;
            if (!allows_width(m, width))
                continue;
            wf_radices down = radices_for(m, length / width, true, false);
            wf_radices along = radices_for(m, width, false, true);
            double cost = inside_cost(m, width, down, along);
            if (cost < least) {
                least = cost;
                *best = (wf_arrangement){.line_axis = nearest_line_axis(m),
                                         .width = width,
                                         .down = down,
                                         .along = along};
            }
        }
    }
    return least;
}

/* Prices only the width of one stage that wastes the fewest lanes. */
static double estimate_inside(const model *m) {
    uint32_t length = (uint32_t)m->dft_length, width = 0;
    double least = INFINITY;
    for (uint32_t radix = 2; radix <= WF_CPU_MAX_RADIX && radix < length; radix++) {
        if (length % radix != 0 || !allows_width(m, radix))
            continue;
        double waste = lane_waste(m, radix) + lane_waste(m, length / radix);
        if (waste < least) {
            least = waste;
            width = radix;
        }
    }
    if (width == 0)
        return INFINITY;
    return inside_cost(m, width, wf_estimate_radices(length / width, m->limits),
                       wf_estimate_radices(width, m->limits));
}

/* ---- Phases ---- */

static double arrange_lanes(const model *m, wf_arrangement *chosen) {
    const wf_phase *phase = m->phase;
    *chosen =
        (wf_arrangement){.down = radices_for(m, phase->dft_count ? m->dft_length : 1, true, true)};
    double cost = best_across(m, chosen->down, &chosen->line_axis);
    if (can_go_inside(m))
        cost = try_inside(m, cost, chosen);
    chosen->block_lines =
        wf_min(block_lines(m, chosen->width > 0), phase->extents[chosen->line_axis]);
    return cost;
}

/* A cell's time relative to AVX2's. Processors issue fewer 64-byte operations in a cycle, and SSE2
 * has no fused multiply-add. */
static double cell_time(int vector_bytes) {
    if (vector_bytes == 32)
        return 1;
    return vector_bytes > 32 ? 1.4 : 1.2;
}

wf_arrangement wf_arrange(const wf_phases *cut, const wf_phase *phase, const wf_limits *limits,
                          const wf_kernel_sets *sets) {
    wf_arrangement best = {0};
    double least = INFINITY;
    for (const wf_kernels *const *kernels = sets->widest_first; *kernels; kernels++) {
        wf_limits narrowed = *limits;
        narrowed.lanes = (*kernels)->vector_bytes;
        model m = model_of(cut, phase, &narrowed);
        wf_arrangement trial;
        double cost = arrange_lanes(&m, &trial) * cell_time(narrowed.lanes);
        if (cost < least) {
            least = cost;
            best = trial;
            best.kernels = *kernels;
        }
    }
    return best;
}

/* ---- Passes ---- */

enum { ENOUGH_TILES = 16 };

static double phase_cost(const model *m) {
    const wf_phase *phase = m->phase;
    double lines = 1;
    for (int axis = 0; axis < m->cut->pass->axis_count; axis++)
        lines *= (double)phase->extents[axis];
    /* The planner prunes with a copy's price as the least that a pass costs. No route is chosen for
     * its copies, so they are priced like a pass of one stage. */
    if (m->cut->pass->step_count == 0)
        return lines / (double)m->lanes * SWEEP_COST;
    int line_axis;
    double cost = best_across(m, wf_estimate_radices(m->dft_length, m->limits), &line_axis);
    if (can_go_inside(m))
        cost = fmin(cost, estimate_inside(m));
    return lines * cost;
}

/* The ops' own loops and arrays, which are the same however the lanes run. */
static double ops_cost(const wf_pass *pass, const wf_limits *limits) {
    double cost = 0;
    for (int i = 0; i < pass->step_count; i++) {
        if (pass->steps[i].kind != WF_OP)
            continue;
        const wf_op *op = wf_op_of(pass, &pass->steps[i]);
        int64_t extents[WF_MAX_AXES];
        wf_extents_at(pass, i, extents);
        double points = 1, array_bytes = op->offset_bytes;
        for (int axis = 0; axis < pass->axis_count; axis++) {
            points *= (double)extents[axis];
            array_bytes *= pass->steps[i].index.weight[axis] ? (double)extents[axis] : 1;
        }
        cost +=
            points * (op->work * OP_WORK_COST + op->offset_bytes * byte_cost(limits, array_bytes));
    }
    return cost;
}

double wf_cpu_pass_cost(const wf_pass *pass, const wf_limits *limits) {
    wf_phases cut;
    if (!wf_cut_phases(pass, &cut))
        return INFINITY;
    double traffic = (double)wf_pass_traffic(pass);
    double cost = traffic * (SECOND_LEVEL_COST + byte_cost(limits, traffic)) + CALL_COST;
    if (cut.count == 1 && is_strided(cut.phases))
        cost += traffic * STRIDE_COST;
    double tile_bytes = (double)(cut.tile_bytes[0] + cut.tile_bytes[1]);
    double between_phases = 2 * tile_bytes * byte_cost(limits, tile_bytes) + CALL_COST;
    double tiles = (double)wf_tile_count(pass);
    cost += tiles * (cut.count - 1) * between_phases;
    /* A few large tiles would leave threads idle, and gain little over a pass for each phase. */
    if (tiles < ENOUGH_TILES && tile_bytes > (double)limits->cache_bytes / 4)
        cost *= 2 * cut.count;
    for (const wf_phase *phase = cut.phases; phase < cut.phases + cut.count; phase++) {
        model m = model_of(&cut, phase, limits);
        cost += phase_cost(&m);
    }
    return cost + ops_cost(pass, limits);
}
