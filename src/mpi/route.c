/* Finds the stages: the caller's boxes transform what they hold whole, and grids do the rest. */
#include "mpi/route.h"

#include "base/error.h"
#include "mpi/grid.h"

#include <stdlib.h>
#include <string.h>

/* To save an exchange, a grid's largest box may be this much larger than it need be. */
static const double IMBALANCE_FOR_AN_EXCHANGE = 1.5;

uint32_t wm_transformed_axes(const wefft_problem *problem) {
    return ((1U << problem->rank) - 1) & ~problem->batch_axes;
}

bool wm_is_round_trip(wefft_kind kind) {
    return kind == WEFFT_C2C2C || kind == WEFFT_R2C2R;
}

static bool is_real(wefft_kind kind, wm_side side) {
    return kind == WEFFT_R2C2R || kind == (side == WM_BEFORE ? WEFFT_R2C : WEFFT_C2R);
}

static int last_axis(uint32_t axes) {
    return 31 - __builtin_clz(axes);
}

static int halved_axis(const wefft_problem *problem) {
    bool has_reals = is_real(problem->kind, WM_BEFORE) || is_real(problem->kind, WM_AFTER);
    return has_reals ? last_axis(wm_transformed_axes(problem)) : -1;
}

static wm_domain domain_of(const wefft_problem *problem, bool real, int parts) {
    wm_domain domain = {.rank = problem->rank, .parts = parts};
    memcpy(domain.shape, problem->shape, (size_t)problem->rank * sizeof *domain.shape);
    int halved = halved_axis(problem);
    if (halved >= 0 && !real)
        domain.shape[halved] = domain.shape[halved] / 2 + 1;
    return domain;
}

wm_domain wm_domain_of(const wefft_problem *problem, wm_side side, int parts) {
    return domain_of(problem, is_real(problem->kind, side), parts);
}

/* The way from one tiling towards the spectrum, on which the halved axis comes first. */
typedef struct leg {
    const wefft_box *from, *to; /* with no `to`, it ends where its last axis is done */
    uint32_t axes;
    bool stops_short; /* nothing is to be transformed at `to` */
    int count;
    wm_stage stages[WM_MAX_STAGES];
} leg;

static uint32_t halved_bit(const wm_route *route) {
    return route->halved < 0 ? 0 : 1U << route->halved;
}

static void add_stage(const wm_route *route, leg *way, const wefft_box *tiling, uint32_t axes) {
    bool real_in = way->count > 0 ? way->stages[way->count - 1].real_out : route->halved >= 0;
    way->stages[way->count++] = (wm_stage){.tiling = tiling,
                                           .axes = axes,
                                           .real_in = real_in,
                                           .real_out = real_in && !(axes & halved_bit(route))};
}

/* As many of the axes as one grid can leave whole, fastest first. */
static uint32_t choose_group(const wm_domain *domain, uint32_t axes) {
    wm_grid finest = wm_propose_grid(domain, 1U << last_axis(axes));
    double allowed = IMBALANCE_FOR_AN_EXCHANGE * (double)wm_largest_volume(domain, finest);
    while ((double)wm_largest_volume(domain, wm_propose_grid(domain, axes)) > allowed)
        axes &= axes - 1;
    return axes;
}

static wefft_status add_grid_stages(wm_route *route, leg *way, uint32_t axes) {
    const wm_domain *domain = &route->complex;
    while (axes) {
        uint32_t group = choose_group(domain, axes);
        axes &= ~group;
        wm_grid grid = wm_choose_grid(domain, group, way->stages[way->count - 1].tiling,
                                      axes ? NULL : way->to);
        wefft_box *tiling = malloc((size_t)domain->parts * sizeof *tiling);
        if (!tiling)
            return WF_OUT_OF_HOST_MEMORY();
        route->grids[route->grid_count++] = tiling;
        for (int part = 0; part < domain->parts; part++)
            tiling[part] = wm_grid_box(domain, grid, part);
        add_stage(route, way, tiling, group);
    }
    return WEFFT_OK;
}

static bool is_already_there(const wm_route *route, const leg *way) {
    const wm_stage *last = &way->stages[way->count - 1];
    if (way->stops_short && last->axes)
        return false;
    if (last->real_in == last->real_out)
        return (!last->real_out || !way->axes) &&
               wm_same_tiling(&route->real, last->tiling, way->to);
    for (int part = 0; part < route->real.parts; part++) {
        wefft_box box = last->tiling[part];
        if (box.count[route->halved] > 0)
            box.count[route->halved] = route->complex.shape[route->halved];
        if (memcmp(&box, &way->to[part], sizeof box) != 0)
            return false;
    }
    return true;
}

static wefft_status find_leg(wm_route *route, leg *way) {
    uint32_t halved = halved_bit(route) & way->axes;
    uint32_t first = wm_whole_axes(&route->real, way->from) & way->axes;
    if (halved & ~first)
        first = 0;
    add_stage(route, way, way->from, first);
    uint32_t rest = way->axes & ~first, last = 0;
    if (way->to && !way->stops_short)
        last = wm_whole_axes(&route->complex, way->to) & rest;
    if (last != rest)
        last &= ~halved;
    WF_TRY(add_grid_stages(route, way, rest & ~last));
    if (!way->to)
        return WEFFT_OK;
    if (!(last & halved) && is_already_there(route, way))
        way->stages[way->count - 1].axes |= last;
    else
        add_stage(route, way, way->to, last);
    return WEFFT_OK;
}

static void append_forwards(wm_route *route, const leg *way) {
    for (int i = 0; i < way->count; i++)
        route->stages[route->stage_count++] = way->stages[i];
}

static void append_backwards(wm_route *route, const leg *way) {
    for (int i = way->count - 1; i >= 0; i--) {
        wm_stage *stage = &route->stages[route->stage_count++];
        *stage = way->stages[i];
        stage->real_in = way->stages[i].real_out;
        stage->real_out = way->stages[i].real_in;
        stage->returning = route->turn >= 0;
    }
}

static wefft_status add_way_back(wm_route *route, uint32_t axes, const wefft_box *out) {
    route->turn = route->stage_count - 1;
    wm_stage *turn = &route->stages[route->turn];
    turn->turns = true;
    turn->real_out = turn->real_in;
    leg back = {.from = out, .to = turn->tiling, .axes = axes & ~turn->axes, .stops_short = true};
    WF_TRY(find_leg(route, &back));
    back.count--; /* its end is the turn itself */
    append_backwards(route, &back);
    return WEFFT_OK;
}

wefft_status wm_find_route(const wefft_problem *problem, int parts, const wefft_box *in,
                           const wefft_box *out, wm_route *route) {
    *route = (wm_route){.real = domain_of(problem, true, parts),
                        .complex = domain_of(problem, false, parts),
                        .halved = halved_axis(problem),
                        .scalar_bytes = problem->precision == WEFFT_F64 ? 8 : 4,
                        .turn = -1};
    bool reversed = problem->kind == WEFFT_C2R, round_trip = wm_is_round_trip(problem->kind);
    leg way = {.from = reversed ? out : in, .axes = wm_transformed_axes(problem)};
    if (!round_trip)
        way.to = reversed ? in : out;
    WF_TRY(find_leg(route, &way));
    (reversed ? append_backwards : append_forwards)(route, &way);
    return round_trip ? add_way_back(route, way.axes, out) : WEFFT_OK;
}

void wm_free_route(wm_route *route) {
    while (route->grid_count > 0)
        free(route->grids[--route->grid_count]);
}

static bool holds_reals(const wm_stage *stage, wm_side side) {
    return side == WM_BEFORE ? stage->real_in : stage->real_out;
}

static wefft_box box_of(const wm_route *route, const wm_stage *stage, bool real, int part) {
    wefft_box box = stage->tiling[part];
    if ((stage->axes & halved_bit(route)) && box.count[route->halved] > 0)
        box.count[route->halved] = (real ? &route->real : &route->complex)->shape[route->halved];
    return box;
}

wefft_box wm_stage_box(const wm_route *route, int stage, wm_side side, int part) {
    return box_of(route, &route->stages[stage], holds_reals(&route->stages[stage], side), part);
}

int wm_stage_element_bytes(const wm_route *route, int stage, wm_side side) {
    return route->scalar_bytes * (holds_reals(&route->stages[stage], side) ? 1 : 2);
}

wefft_box wm_spectrum_box(const wm_route *route, int part) {
    return box_of(route, &route->stages[route->turn], false, part);
}
