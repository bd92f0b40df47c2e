/* Cuts an array into slabs or pencils, and chooses among the ways to do so. */
#include "mpi/grid.h"

#include "base/integer.h"

#include <math.h>
#include <string.h>

/* A message costs as much as this many more elements in a box. More gives squarer pencils. */
enum { ELEMENTS_PER_MESSAGE = 256 };

/* Cutting the last axis makes the runs in every message short. */
static const double PRICE_OF_SHORT_RUNS = 1.1;

/* A proposed slab may be this much larger than a pencil. */
static const double SLAB_ALLOWANCE = 1.25;

wefft_box wm_grid_box(const wm_domain *domain, wm_grid grid, int part) {
    const wefft_box empty = {{0}, {0}};
    wefft_box box = empty;
    memcpy(box.count, domain->shape, (size_t)domain->rank * sizeof *box.count);
    const int pieces[2] = {part / grid.cuts[1], part % grid.cuts[1]};
    for (int i = 0; i < 2; i++) {
        int axis = grid.axes[i];
        if (axis < 0 && pieces[i] > 0)
            return empty;
        if (axis < 0)
            continue;
        int64_t least = domain->shape[axis] / grid.cuts[i];
        int64_t longer = domain->shape[axis] % grid.cuts[i];
        box.start[axis] = pieces[i] * least + wf_min(pieces[i], longer);
        box.count[axis] = least + (pieces[i] < longer);
    }
    return wm_volume(domain->rank, &box) > 0 ? box : empty;
}

int64_t wm_largest_volume(const wm_domain *domain, wm_grid grid) {
    wefft_box first = wm_grid_box(domain, grid, 0);
    return wm_volume(domain->rank, &first);
}

typedef struct search {
    const wm_domain *domain;
    const wefft_box *neighbours[2];
    wm_grid best;
    double least_price;
} search;

/* The messages of the largest box, less the mean of what the parts keep for themselves. */
static double price_of_exchange(const wm_domain *domain, wm_grid grid, const wefft_box *other) {
    wefft_box first = wm_grid_box(domain, grid, 0);
    double price = 0;
    for (int part = 0; part < domain->parts; part++) {
        wefft_box own = wm_grid_box(domain, grid, part);
        price -= 0.5 * (double)wm_shared_volume(domain->rank, &own, &other[part]) / domain->parts;
        if (wm_shared_volume(domain->rank, &first, &other[part]) > 0)
            price += ELEMENTS_PER_MESSAGE;
    }
    return price;
}

static void consider(search *state, wm_grid grid) {
    const wm_domain *domain = state->domain;
    double price = (double)wm_largest_volume(domain, grid);
    if (grid.axes[0] == domain->rank - 1 || grid.axes[1] == domain->rank - 1)
        price *= PRICE_OF_SHORT_RUNS;
    for (int i = 0; i < 2; i++)
        price += state->neighbours[i] ? price_of_exchange(domain, grid, state->neighbours[i])
                                      : (double)ELEMENTS_PER_MESSAGE * grid.cuts[i];
    if (price < state->least_price) {
        state->least_price = price;
        state->best = grid;
    }
}

static void consider_pencils(search *state, int first, int second) {
    int parts = state->domain->parts;
    for (int cuts = parts / 2; cuts > 1; cuts--)
        if (parts % cuts == 0)
            consider(state, (wm_grid){{first, second}, {cuts, parts / cuts}});
}

static wm_grid find_grid(search state, uint32_t whole_axes, bool pencils_too) {
    const wm_domain *domain = state.domain;
    state.best = (wm_grid){{-1, -1}, {domain->parts, 1}};
    state.least_price = INFINITY;
    for (int first = 0; first < domain->rank; first++) {
        if (wm_has_axis(whole_axes, first))
            continue;
        consider(&state, (wm_grid){{first, -1}, {domain->parts, 1}});
        for (int second = 0; pencils_too && second < domain->rank; second++)
            if (second != first && !wm_has_axis(whole_axes, second))
                consider_pencils(&state, first, second);
    }
    return state.best;
}

wm_grid wm_choose_grid(const wm_domain *domain, uint32_t whole_axes, const wefft_box *before,
                       const wefft_box *after) {
    return find_grid((search){.domain = domain, .neighbours = {before, after}}, whole_axes, true);
}

wm_grid wm_propose_grid(const wm_domain *domain, uint32_t whole_axes) {
    wm_grid slabs = find_grid((search){.domain = domain}, whole_axes, false);
    wm_grid any = find_grid((search){.domain = domain}, whole_axes, true);
    double allowed = SLAB_ALLOWANCE * (double)wm_largest_volume(domain, any);
    return (double)wm_largest_volume(domain, slabs) <= allowed ? slabs : any;
}
