/* Works out how long and how well aligned a kernel's accesses to memory are. */
#include "base/integer.h"
#include "gpu/shape.h"

/* A run as it grows digit by digit, until something ends it. */
typedef struct growing_run {
    int64_t bytes;
    int64_t cut_every; /* it is also cut at every multiple of this, unless that is 0 */
    bool ended;
} growing_run;

static void grow(growing_run *run, int64_t factor, bool ends) {
    if (!run->ended)
        run->bytes *= factor;
    run->ended |= ends;
}

/* Lines are numbered across the loop axes, so a block's lines may straddle the end of one. */
static void grow_by_lines(growing_run *run, int64_t *lines, int64_t extent, bool is_slowest) {
    if (run->ended)
        return;
    if (*lines % extent == 0 && !is_slowest) {
        run->bytes *= extent;
        *lines /= extent;
        return;
    }
    run->cut_every = is_slowest ? 0 : run->bytes * extent;
    grow(run, *lines, true);
}

static int64_t lowest_bit(int64_t bytes) {
    return bytes & -bytes;
}

static wf_run_length cut(wf_run_length run, int64_t whole, int64_t every) {
    if (every == 0 || every % whole == 0)
        return run;
    double cuts = 1 / run.bytes + 1 / (double)every - (whole % every == 0 ? 1 / (double)whole : 0);
    return (wf_run_length){1 / cuts, wf_min(run.alignment, lowest_bit(every))};
}

static wf_run_length finish(const wf_side *side, const growing_run *run) {
    wf_run_length whole = {(double)run->bytes, wf_min(side->alignment, lowest_bit(run->bytes))};
    return cut(whole, run->bytes, run->cut_every);
}

static bool is_held(const wf_rounds *rounds, int phase, int dft_axis, int digit) {
    for (int i = 0; i < rounds->count; i++)
        if (rounds->rounds[i].phase == phase && rounds->rounds[i].dft_axis == dft_axis &&
            rounds->rounds[i].digit == digit)
            return true;
    return false;
}

wf_runs wf_measure_runs(const wf_profile *profile, const wf_shape *shape, const wf_rounds *rounds,
                        int which) {
    const wf_side *side = &profile->sides[which];
    int phase = shape->staged[which] ? -1 : which == WF_LOADING ? 0 : rounds->phase_count - 1;
    bool is_dealt = shape->cluster > 1 && !rounds->phases[phase].remote;
    const wf_round *dealt = &rounds->rounds[shape->cluster_round];
    growing_run tile = {.bytes = side->element_bytes}, block = tile, warp = tile;
    int64_t lines[3] = {shape->lines, shape->lines, shape->lines};
    for (int i = 0; i < side->link_count; i++) {
        int axis = side->links[i].dft_axis;
        int64_t rest = side->links[i].extent;
        if (axis < 0) {
            grow_by_lines(&tile, &lines[0], rest, axis == WF_SLOWEST_LINES_LINK);
            grow_by_lines(&block, &lines[1], rest, axis == WF_SLOWEST_LINES_LINK);
            grow_by_lines(&warp, &lines[2], rest, axis == WF_SLOWEST_LINES_LINK);
        } else {
            grow(&tile, rest, false);
        }
        /* One DFT makes the first radix the lowest digit, and a second undoes that. */
        for (int place = 0; axis >= 0 && place < shape->radices[axis].count; place++) {
            const wf_radices *radices = &shape->radices[axis];
            int digit = which == WF_STORING && profile->axes[axis].dfts % 2 == 1
                            ? place
                            : radices->count - 1 - place;
            int64_t extent =
                place + 1 < radices->count ? wf_min(rest, radices->radix[digit]) : rest;
            rest = wf_ceil_div(rest, extent);
            bool ends = is_dealt && dealt->dft_axis == axis && dealt->digit == digit;
            extent = ends ? wf_ceil_div(extent, shape->cluster) : extent;
            grow(&block, extent, ends);
            bool held = is_held(rounds, phase, axis, digit);
            grow(&warp, held ? 1 : extent, ends || held);
        }
        warp.ended |= side->folded; /* the gaps are filled from the other end of the line */
    }
    return (wf_runs){
        .tile = finish(side, &tile),
        .block = finish(side, &block),
        .warp = cut(finish(side, &warp), warp.bytes, (int64_t)WF_WARP * side->element_bytes)};
}
