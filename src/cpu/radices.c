/* Searches the factorisations of a length. The costs are fitted to the codelets' times on AVX2. */
#include "cpu/radices.h"

#include "base/integer.h"
#include "cpu/sweep.h"

#include <math.h>

/* A stage's load, twiddle and store. */
static const double STAGE_COST = 2.5;

/* For each value of a butterfly beyond the eight that the registers hold. */
static const double SPILL_COST = 0.11;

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

/* Extends `trial` with radices no larger than `largest`. */
static void search(const wf_limits *limits, wf_radices *trial, int64_t rest, int largest,
                   wf_radices *best) {
    if (rest == 1) {
        *best = *trial;
        return;
    }
    double cost = trial->cost;
    for (int radix = (int)wf_min(largest, rest); radix >= 2; radix--) {
        trial->cost = cost + stage_cost(radix);
        double least = trial->cost + (rest > radix ? STAGE_COST : 0);
        if (least >= best->cost || rest % radix != 0 || !is_radix(radix, limits))
            continue;
        trial->radices[trial->count++] = radix;
        search(limits, trial, rest / radix, radix, best);
        trial->count--;
    }
}

wf_radices wf_choose_radices(int64_t length, bool real, const wf_limits *limits) {
    wf_radices best = {.cost = INFINITY};
    search(limits, &(wf_radices){0}, length, WF_CPU_MAX_RADIX, &best);
    best.cost += arithmetic_cost(length);

    /* With an even radix last, the imaginary part at length/2 comes out as exactly zero. */
    for (int i = best.count - 2; real && i >= 0; i--) {
        int last = best.radices[best.count - 1];
        if (last % 2 == 1 && best.radices[i] % 2 == 0) {
            best.radices[best.count - 1] = best.radices[i];
            best.radices[i] = last;
        }
    }
    return best;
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
