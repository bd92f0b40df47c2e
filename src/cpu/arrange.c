/* The cost model. Its unit is the cycle, and most of its figures are for one cell. */
#include "cpu/arrange.h"

#include "base/integer.h"
#include "cpu/cpu.h"
#include "cpu/sweep.h"

#include <math.h>

/* What a cell costs in a sweep, beyond the butterflies' own arithmetic. */
static const double STAGE_COST = 2.5;  /* a load, a twiddle and a store */
static const double SPILL_COST = 0.09; /* for each value of a butterfly beyond the registers' 8 */
static const double POINTWISE_COST = 2.5; /* also a move of adjacent lanes */
static const double TURN_COST = 3.5;      /* a move that transposes */
static const double CHECK_COST = 5;       /* a move through a fold */
static const double ELEMENT_COST = 4;     /* for each lane of a move that goes element by element */
static const double SWEEP_COST = 25;      /* once for the call, not for each cell */

/* Cycles for a byte that moves between the first-level cache and the level where it lies. */
static const double SECOND_LEVEL_COST = 0.02, THIRD_LEVEL_COST = 0.06;

/* ---- Radices ---- */

static double arithmetic_cost(int64_t length) {
    static const struct {
        int prime;
        double cost;
    } primes[] = {{2, 0.75}, {3, 1.5}, {5, 2.6}, {7, 4.4}, {11, 7.5}, {13, 9}};
    double cost = 0;
    for (size_t i = 0; i < sizeof primes / sizeof *primes && length > 1; i++)
        for (; length % primes[i].prime == 0; length /= primes[i].prime)
            cost += primes[i].cost;
    return cost;
}

static bool is_radix(int64_t radix, const wf_limits *limits) {
    return wf_has_codelets(radix) &&
           (radix <= limits->max_radix || wf_smallest_factor(radix) == radix);
}

static double stage_cost(int radix) {
    /* A small butterfly has too little arithmetic to hide its loop behind. */
    return STAGE_COST + SPILL_COST * fmax(radix - 8, 0) + 0.5 / radix;
}

typedef struct radix_search {
    const wf_limits *limits;
    wf_radices trial, best;
    double best_cost;
} radix_search;

static void search_radices(radix_search *search, int64_t rest, int largest, double cost) {
    if (rest == 1) {
        search->best = search->trial;
        search->best_cost = cost;
        return;
    }
    for (int radix = (int)wf_min(largest, rest); radix >= 2; radix--) {
        double least = cost + stage_cost(radix) + (rest > radix ? STAGE_COST : 0);
        if (rest % radix != 0 || least >= search->best_cost || !is_radix(radix, search->limits))
            continue;
        search->trial.radices[search->trial.count++] = radix;
        search_radices(search, rest / radix, radix, cost + stage_cost(radix));
        search->trial.count--;
    }
}

static double choose_radices(int64_t length, const wf_limits *limits, wf_radices *chosen) {
    radix_search search = {.limits = limits, .best_cost = INFINITY};
    search_radices(&search, length, WF_CPU_MAX_RADIX, 0);
    *chosen = search.best;
    return search.best_cost + arithmetic_cost(length);
}

wf_radices wf_choose_radices(int64_t length, bool real, const wf_limits *limits) {
    wf_radices chosen;
    choose_radices(length, limits, &chosen);
    /* With an even radix last, the imaginary part at length/2 comes out as exactly zero. */
    for (int i = chosen.count - 2; real && i >= 0 && chosen.radices[chosen.count - 1] % 2; i--) {
        int last = chosen.radices[chosen.count - 1];
        if (chosen.radices[i] % 2 == 0) {
            chosen.radices[chosen.count - 1] = chosen.radices[i];
            chosen.radices[i] = last;
        }
    }
    return chosen;
}

/* Close to what choose_radices returns, without the search. */
static double estimate_dft_cost(int64_t length, const wf_limits *limits) {
    int largest = (int)wf_min(limits->max_radix, WF_CPU_MAX_RADIX);
    double stages = length <= 16 ? 1 : ceil(log((double)length) / log(0.7 * largest) - 0.15);
    return arithmetic_cost(length) + stages * stage_cost(12);
}

/* ---- Lanes ---- */

typedef struct model {
    const wf_phases *cut;
    const wf_phase *phase;
    const wf_limits *limits;
    int lanes;
    int64_t cell_bytes;
} model;

static model model_of(const wf_phases *cut, const wf_phase *phase, const wf_limits *limits) {
    return (model){.cut = cut,
                   .phase = phase,
                   .limits = limits,
                   .lanes = limits->lanes / wf_scalar_bytes(cut->pass->precision),
                   .cell_bytes = 2 * (int64_t)limits->lanes};
}

bool wf_is_direct(const wf_view *view, int lane_axis, bool real) {
    return view->format == (real ? WF_REAL : WF_INTERLEAVED) &&
           view->offset.weight[lane_axis] == 1 && view->storage == wf_arithmetic(view->storage) &&
           !view->window_count && !view->fold.length;
}

/* The lanes that are paid for, for each that is used. */
static double lane_waste(const model *m, int64_t count) {
    return (double)wf_round_up(count, m->lanes) / (double)count;
}

static double move_cost(const model *m, const wf_view *view, int lane_axis, int64_t lane_count) {
    bool real = view->format == WF_REAL && m->phase->kind != WF_COMPLEX_PHASE;
    bool vectors = lane_count >= m->lanes && view->storage == wf_arithmetic(view->storage);
    if (vectors && wf_is_direct(view, lane_axis, real))
        return 0;
    if (vectors && wf_view_stride(view, lane_axis) == 1)
        return view->fold.length ? CHECK_COST : POINTWISE_COST;
    if (vectors && !view->fold.length && view->offset.weight[m->phase->axis] == 1)
        return TURN_COST;
    return CHECK_COST + ELEMENT_COST * (double)wf_min(lane_count, m->lanes);
}

static double pointwise_cost(const wf_phase *phase, int lane_axis) {
    double cost = 0;
    for (const wf_step *step = phase->steps; step < phase->steps + phase->step_count; step++) {
        if (step->kind == WF_TWIDDLE)
            cost += 3 * POINTWISE_COST;
        else if (step->kind == WF_MULTIPLY)
            cost += step->index.weight[lane_axis] > 1 ? 4 * POINTWISE_COST : POINTWISE_COST;
        else if (step->kind == WF_MIRROR)
            cost += POINTWISE_COST;
    }
    return cost;
}

/* The price of a byte in a working set of this size. It rises over the last half of each cache. */
static double cache_cost(const wf_limits *limits, double bytes) {
    double past_first = fmin(fmax(2 * bytes / (double)limits->processor_bytes - 1, 0), 1);
    double past_second = fmin(fmax(2 * bytes / (double)limits->cache_bytes - 1, 0), 1);
    return past_first * SECOND_LEVEL_COST + past_second * THIRD_LEVEL_COST;
}

/* The cycles for one line, given the lanes' axis and how many lanes lie side by side on it. */
static double line_cost(const model *m, int lane_axis, int64_t lane_count, double dft_cost) {
    const wf_phase *phase = m->phase;
    double cells = (double)phase->length / m->lanes * (phase->kind == WF_COMPLEX_PHASE ? 1 : 0.58);
    double moved =
        phase->kind == WF_COMPLEX_PHASE ? (double)phase->stored / (double)phase->length : 1;
    double work = phase->dft_count * dft_cost + pointwise_cost(phase, lane_axis) +
                  moved * move_cost(m, &phase->source, lane_axis, lane_count) +
                  moved * move_cost(m, &phase->destination, lane_axis, lane_count);
    double buffer_bytes = cells * (double)m->cell_bytes * (lane_axis == phase->axis ? 1 : m->lanes);
    double trips = work / (STAGE_COST + POINTWISE_COST);
    work += trips * (double)m->cell_bytes * cache_cost(m->limits, 2 * buffer_bytes);
    return cells * work * lane_waste(m, lane_count);
}

static bool may_number_lines(const model *m, int axis) {
    return m->phase->extents[axis] > 1 &&
           (m->cut->count == 1 || wf_is_tile_axis(m->cut->pass, axis));
}

/* The axis along which lines lie closest together. */
static int nearest_line_axis(const model *m) {
    int nearest = m->cut->pass->axis_count + 1;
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

static double best_across(const model *m, double dft_cost, int *line_axis) {
    *line_axis = m->cut->pass->axis_count + 1;
    double least = line_cost(m, *line_axis, 1, dft_cost) + 3 * SWEEP_COST;
    for (int axis = 0; axis < m->cut->pass->axis_count; axis++) {
        if (!may_number_lines(m, axis))
            continue;
        int64_t lines = m->phase->extents[axis];
        double cost = line_cost(m, axis, lines, dft_cost) + 3 * SWEEP_COST / (double)lines;
        if (cost < least) {
            least = cost;
            *line_axis = axis;
        }
    }
    return least;
}

/* Inside a line, a real phase holds a folded spectrum, on which other steps cannot work. */
static bool can_go_inside(const model *m) {
    const wf_phase *phase = m->phase;
    if (phase->dft_count == 0 || phase->length < 4 ||
        (phase->length <= WF_CPU_MAX_PRIME && wf_smallest_factor(phase->length) == phase->length))
        return false;
    if (phase->kind == WF_COMPLEX_PHASE)
        return true;
    const wf_view *spectrum =
        phase->kind == WF_FROM_REAL_PHASE ? &phase->destination : &phase->source;
    bool scales = phase->steps[phase->step_count - 1].kind == WF_SCALE;
    return phase->step_count == 1 + scales && !spectrum->fold.length && !spectrum->window_count;
}

/* The cycles for a line read as `height` rows of `width` points, given the cost of each DFT. */
static double inside_cost(const model *m, int64_t height, int64_t width, double height_cost,
                          double width_cost, bool one_stage) {
    const wf_phase *phase = m->phase;
    int64_t turned_lanes = phase->kind == WF_COMPLEX_PHASE ? height : height / 2 + 1;
    bool fused = one_stage && phase->dft_count == 1 && turned_lanes >= m->lanes;
    double turn = fused ? TURN_COST / 2 : TURN_COST + 1;
    if (!fused && phase->kind != WF_COMPLEX_PHASE)
        turn += CHECK_COST + POINTWISE_COST;
    double dft_cost =
        height_cost * lane_waste(m, width) + (width_cost + turn) * lane_waste(m, turned_lanes);
    int64_t narrowest = wf_min(wf_min(width, turned_lanes), m->lanes);
    return line_cost(m, phase->axis, narrowest, dft_cost / lane_waste(m, narrowest));
}

static double best_inside(const model *m, int64_t *best_width) {
    int64_t length = m->phase->length;
    double least = INFINITY;
    for (int64_t small = 2; small * small <= length; small++) {
        if (length % small != 0)
            continue;
        int64_t sides[2] = {small, length / small};
        wf_radices radices[2];
        double costs[2];
        for (int i = 0; i < 2; i++)
            costs[i] = choose_radices(sides[i], m->limits, &radices[i]);
        for (int i = 0; i < 2; i++) {
            double cost = inside_cost(m, sides[1 - i], sides[i], costs[1 - i], costs[i],
                                      radices[i].count == 1);
            if (cost < least) {
                least = cost;
                *best_width = sides[i];
            }
        }
    }
    return least;
}

/* ---- Blocks ---- */

/* More lines spread the cost of the calls, and fewer leave the first-level cache to the data. */
static int64_t block_lines(const model *m, const wf_arrangement *arrangement) {
    const wf_phase *phase = m->phase;
    int64_t line_bytes = phase->length * m->cell_bytes / m->lanes;
    int64_t lines = wf_max(m->limits->processor_bytes / 8 / line_bytes, 1);
    if (arrangement->width)
        return lines;
    /* Where rows are far apart, a block takes a run from each that is worth fetching. */
    enum { RUN_BYTES = 256 };
    bool strided = wf_view_stride(&phase->source, phase->axis) > 1 ||
                   wf_view_stride(&phase->destination, phase->axis) > 1;
    if (strided && m->cut->count == 1)
        lines = wf_max(lines, wf_min(RUN_BYTES * m->lanes / m->cell_bytes,
                                     m->limits->cache_bytes / 2 / line_bytes));
    return wf_max(lines / m->lanes, 1) * m->lanes;
}

wf_arrangement wf_arrange(const wf_phases *cut, const wf_phase *phase, const wf_limits *limits) {
    model m = model_of(cut, phase, limits);
    wf_radices radices;
    double dft_cost = phase->dft_count ? choose_radices(phase->length, limits, &radices) : 0;
    wf_arrangement chosen = {0};
    double across = best_across(&m, dft_cost, &chosen.line_axis);
    int64_t width = 0;
    if (can_go_inside(&m) && best_inside(&m, &width) < across)
        chosen = (wf_arrangement){.line_axis = nearest_line_axis(&m), .width = width};
    chosen.block_lines = wf_min(block_lines(&m, &chosen), phase->extents[chosen.line_axis]);
    return chosen;
}

/* ---- Passes ---- */

static double estimate_line_cost(const model *m) {
    int64_t length = m->phase->length;
    double dft_cost = m->phase->dft_count ? estimate_dft_cost(length, m->limits) : 0;
    int line_axis;
    double across = best_across(m, dft_cost, &line_axis);
    if (!can_go_inside(m))
        return across;
    int64_t side = (int64_t)sqrt((double)length);
    if (side >= m->lanes)
        side = wf_round_up(side, m->lanes) + (length % m->lanes != 0) * (4 * m->lanes - 1);
    return fmin(across, inside_cost(m, 2 * side - 1, side, dft_cost, 0, true));
}

double wf_cpu_pass_cost(const wf_pass *pass, const wf_limits *limits) {
    wf_phases cut;
    if (!wf_cut_phases(pass, &cut))
        return INFINITY;
    double tiles = (double)wf_tile_count(pass);
    double tile_bytes = (double)(cut.tile_bytes[0] + cut.tile_bytes[1]);
    double cost = (double)wf_pass_traffic(pass) * THIRD_LEVEL_COST + 10 * SWEEP_COST;
    cost += tiles * (cut.count - 1) *
            (2 * tile_bytes * cache_cost(limits, tile_bytes) + 4 * SWEEP_COST);
    for (const wf_phase *phase = cut.phases; phase < cut.phases + cut.count; phase++) {
        double lines = 1;
        for (int axis = 0; axis < pass->axis_count; axis++)
            lines *= (double)phase->extents[axis];
        model m = model_of(&cut, phase, limits);
        cost += lines * estimate_line_cost(&m);
    }
    return cost;
}
