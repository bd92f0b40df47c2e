/* Searches the factorisations of a length. The costs are fitted to the codelets' times on AVX2. */
#include "cpu/radices.h"

#include "base/integer.h"
#include "cpu/sweep.h"

#include <math.h>

/* A stage's load, twiddle and store. */
static const double STAGE_COST = 2.5;

/* For each value of a butterfly beyond the eight that the registers hold. */
static const double SPILL_COST = 0.11;

/* For a butterfly whose values lie in one set of the cache and outnumber the set's ways. */
static const double ALIASING_COST = 1.8;
enum { CACHE_WAYS = 8 };

/* The same for every factorisation. */
static double arithmetic_cost(int64_t length) {
    static const struct {
        uint32_t prime;
        double cost;
    } primes[] = {{2, 0.75}, {3, 1.5}, {5, 2.6}, {7, 4.4}, {11, 7.5}, {13, 9}};
    double cost = 0;
    uint32_t rest = (uint32_t)length;
    for (size_t i = 0; i < sizeof primes / sizeof *primes && rest > 1; i++)
        for (; rest % primes[i].prime == 0; rest /= primes[i].prime)
            cost += primes[i].cost;
    return cost;
}

static double stage_cost(int radix) {
    /* A small butterfly has too little arithmetic to hide its loop behind. */
    return STAGE_COST + SPILL_COST * (radix > 8 ? radix - 8 : 0) + 0.5 / radix;
}

static bool is_radix(int64_t radix, const wf_limits *limits) {
    return wf_has_codelets(radix) &&
           (radix <= limits->max_radix || wf_smallest_factor(radix) == radix);
}

static void swap_radices(wf_radices *order, int i, int j) {
    int radix = order->radices[i];
    order->radices[i] = order->radices[j];
    order->radices[j] = radix;
}

/* Starts from descending order, which spares the largest radix its twiddles. */
static wf_radices put_in_order(wf_radices order, wf_stage_needs needs) {
    int last = order.count - 1;
    for (int i = 1; needs.first_aliases && i < order.count - needs.last_aliases; i++)
        if (order.radices[0] > CACHE_WAYS && order.radices[i] <= CACHE_WAYS)
            swap_radices(&order, 0, i);
    /* With an even radix last, the imaginary part at length/2 comes out as exactly zero. */
    for (int i = last - 1; needs.real && i >= 0; i--)
        if (order.radices[last] % 2 == 1 && order.radices[i] % 2 == 0)
            swap_radices(&order, i, last);
    return order;
}

/* In the buffer, a stage's values lie as many cells apart as the earlier radices' product. */
static double aliasing_cost(const wf_radices *order, wf_stage_needs needs,
                            const wf_limits *limits) {
    double cost = 0;
    int64_t stride = 2 * (int64_t)limits->lanes;
    for (int i = 0; i < order->count; stride *= order->radices[i++]) {
        bool in_buffer = !needs.real && i > 0 && stride % WF_WAY_BYTES == 0;
        bool in_memory =
            (i == 0 && needs.first_aliases) || (i == order->count - 1 && needs.last_aliases);
        if (order->radices[i] > CACHE_WAYS && (in_buffer || in_memory))
            cost += ALIASING_COST;
    }
    return cost;
}

typedef struct search {
    const wf_limits *limits;
    wf_stage_needs needs;
    wf_radices trial, best;
} search;

/* Extends the trial with radices no larger than `largest`. */
static void extend(search *state, int64_t rest, int largest) {
    wf_radices *trial = &state->trial;
    if (rest == 1) {
        wf_radices ordered = put_in_order(*trial, state->needs);
        ordered.cost += aliasing_cost(&ordered, state->needs, state->limits);
        if (ordered.cost < state->best.cost)
            state->best = ordered;
        return;
    }
    double cost = trial->cost;
    for (int radix = (int)wf_min(largest, rest); radix >= 2; radix--) {
        trial->cost = cost + stage_cost(radix);
        double least = trial->cost + (rest > radix ? STAGE_COST : 0);
        if (least >= state->best.cost || rest % radix != 0 || !is_radix(radix, state->limits))
            continue;
        trial->radices[trial->count++] = radix;
        extend(state, rest / radix, radix);
        trial->count--;
    }
}

wf_radices wf_choose_radices(int64_t length, wf_stage_needs needs, const wf_limits *limits) {
    search state = {.limits = limits, .needs = needs, .best.cost = INFINITY};
    /* One stage is kept even if it aliases, since only then can it be fused with a turn. */
    if (is_radix(length, limits)) {
        state.trial = (wf_radices){1, {(int)length}, stage_cost((int)length)};
        extend(&state, 1, 0);
    } else {
        extend(&state, length, WF_CPU_MAX_RADIX);
    }
    state.best.cost += arithmetic_cost(length);
    return state.best;
}

wf_radices wf_estimate_radices(int64_t length, const wf_limits *limits) {
    /* Factors pack well into radices of 16 only if they are twos. */
    int usual = (int)wf_max(wf_min(length & (length - 1) ? 13 : 16, limits->max_radix), 2);
    wf_radices estimate = {.count = 1};
    for (int64_t reach = usual; reach < length && !is_radix(length, limits); reach *= usual)
        estimate.count++;
    estimate.cost = arithmetic_cost(length) + estimate.count * stage_cost(usual);
    return estimate;
}
