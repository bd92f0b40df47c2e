/* Runs each heat of a row: data, the check of every peer against wefft, timing, ratios. */
#include "race.h"

#include "peers/peers.h"
#include "sample.h"
#include "timing.h"

#include <stdlib.h>

typedef struct result {
    bench_sample output, by_product;
} result;

typedef struct sample_pair {
    result wefft, peer;
} sample_pair;

/* The output starts as random data too, so that a contender cannot pass by leaving the previous
 * one's result in place. */
static bool run_once(const bench_arena *arena, bench_entry *entry, message *error) {
    const bench_site *site = &arena->site;
    const bench_problem *problem = &entry->problem;
    if (!bench_arena_restore(arena, site->in, problem, error) ||
        (!problem->in_place && !bench_arena_restore(arena, site->out, problem, error)) ||
        (bench_has_by_product(problem) && !bench_spoil_by_product(site, problem, error)))
        return false;
    if (!entry->peer->run(site, problem, entry->plan.state, &entry->reason))
        entry->outcome = BENCH_SKIPPED;
    return site->backend->wait(site, &entry->reason) ||
           FAIL(error, "after running %s: %s", entry->peer->name, entry->reason.text);
}

/* Libraries differ in what a c2r makes of an input that no real array transforms to. */
static bool prime_source(const bench_arena *arena, bench_heat *heat, message *error) {
    const bench_site *site = &arena->site;
    bench_entry *primer = &heat->primer;
    if (primer->outcome == BENCH_RACING && !run_once(arena, primer, error))
        return false;
    if (primer->outcome == BENCH_SKIPPED) {
        heat->wefft.outcome = BENCH_SKIPPED;
        message_set(&heat->wefft.reason, "making the input: %s", primer->reason.text);
    }
    if (primer->outcome != BENCH_RACING)
        return true;
    wefft_buffer spectrum = primer->problem.in_place ? site->in : site->out;
    return site->backend->copy(site, arena->source, spectrum, primer->problem.bytes, error);
}

static bool take_result(const bench_arena *arena, bench_entry *entry, result *taken,
                        message *error) {
    const bench_problem *problem = &entry->problem;
    return run_once(arena, entry, error) &&
           bench_sample_read(&arena->site, problem, &taken->output, error) &&
           (!bench_has_by_product(problem) ||
            bench_sample_by_product(&arena->site, problem, &taken->by_product, error));
}

static bool check_peer(const bench_arena *arena, bench_entry *entry, sample_pair *samples,
                       message *error) {
    if (entry->outcome != BENCH_RACING || entry->peer == &bench_copy_peer)
        return true;
    if (!take_result(arena, entry, &samples->peer, error))
        return false;
    double difference = bench_sample_difference(&samples->wefft.output, &samples->peer.output);
    if (bench_has_by_product(&entry->problem))
        difference +=
            bench_sample_difference(&samples->wefft.by_product, &samples->peer.by_product);
    double tolerance = bench_tolerance(entry->problem.wefft.precision);
    if (entry->outcome == BENCH_RACING && !(difference <= tolerance)) {
        entry->outcome = BENCH_DISAGREES;
        message_set(&entry->reason, "relative difference %.2g, over %.0e", difference, tolerance);
    }
    return true;
}

static bool check_heat(const bench_arena *arena, bench_heat *heat, message *error) {
    sample_pair *samples = malloc(sizeof *samples);
    if (!samples)
        return FAIL(error, "out of memory");
    bool ok = take_result(arena, &heat->wefft, &samples->wefft, error);
    for (int i = 0; ok && heat->wefft.outcome == BENCH_RACING && i < BENCH_MAX_PEERS; i++)
        ok = check_peer(arena, &heat->peers[i], samples, error);
    free(samples);
    return ok;
}

static bool has_racing_peer(const bench_heat *heat) {
    for (int i = 0; i < BENCH_MAX_PEERS; i++)
        if (heat->peers[i].outcome == BENCH_RACING)
            return true;
    return false;
}

static bool race_heat(bench_arena *arena, bench_heat *heat, message *error) {
    bench_entry *wefft = &heat->wefft;
    if (!has_racing_peer(heat))
        wefft->outcome = BENCH_ABSENT;
    if (wefft->outcome == BENCH_RACING &&
        !(bench_arena_randomize(arena, &wefft->problem, error) && prime_source(arena, heat, error)))
        return false;
    if (wefft->outcome == BENCH_RACING && !check_heat(arena, heat, error))
        return false;
    if (wefft->outcome == BENCH_RACING && !bench_time_heat(arena, heat, error))
        return false;
    for (int i = 0; wefft->outcome == BENCH_RACING && i < BENCH_MAX_PEERS; i++)
        if (heat->peers[i].outcome == BENCH_RACING)
            heat->peers[i].ratio = heat->peers[i].seconds / wefft->seconds;
    return true;
}

bool bench_race(bench_arena *arena, bench_row *row, message *error) {
    message cause;
    for (int heat = 0; heat < BENCH_HEATS; heat++)
        if (!race_heat(arena, &row->heats[heat], &cause))
            return FAIL(error, "%s: %s", row->item.word, cause.text);
    return true;
}
