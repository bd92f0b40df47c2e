/* Spreads every contender's planning over the cores. */
#include "planning.h"

#include "parallel.h"
#include "progress.h"

enum { ENTRIES_PER_HEAT = 2 + BENCH_MAX_PEERS };

typedef struct planning {
    const bench_site *site;
    bench_row *rows;
    int64_t row_count, entry_count;
} planning;

static bench_entry *entry_of(bench_heat *heat, int64_t index) {
    if (index < 2)
        return index == 0 ? &heat->wefft : &heat->primer;
    return &heat->peers[index - 2];
}

/* All first heats come before any second one, so that a kernel that both use is compiled once. */
static bench_entry *nth_entry(const planning *work, int64_t n) {
    int64_t heat = n / ENTRIES_PER_HEAT;
    bench_row *row = &work->rows[heat % work->row_count];
    return entry_of(&row->heats[heat / work->row_count], n % ENTRIES_PER_HEAT);
}

static void plan_entry(void *data, int64_t n) {
    const planning *work = data;
    const bench_backend *backend = work->site->backend;
    bench_entry *entry = nth_entry(work, n);
    if (entry->outcome != BENCH_RACING || !entry->peer->plan)
        return;
    progress_show("planning", n, work->entry_count);
    double start = seconds_now();
    entry->planned = (!backend->enter_thread || backend->enter_thread(&entry->reason)) &&
                     entry->peer->plan(work->site, &entry->problem, &entry->plan, &entry->reason);
    entry->plan_seconds = seconds_now() - start;
    if (!entry->planned)
        entry->outcome = BENCH_SKIPPED;
}

static void prepare_fixture(void *data, int64_t n) {
    const planning *work = data;
    bench_row *row = &work->rows[n];
    bench_heat *heat = &row->heats[BENCH_AS_GIVEN];
    message cause;
    if (!heat->wefft.problem.fixture ||
        bench_fixture_prepare(&row->fixture, work->site->device, &cause))
        return;
    for (int i = 0; i < ENTRIES_PER_HEAT; i++) {
        bench_entry *entry = entry_of(heat, i);
        if (entry->outcome == BENCH_RACING && entry->peer->plan) {
            entry->outcome = BENCH_SKIPPED;
            entry->reason = cause;
        }
    }
}

bool bench_plan_rows(bench_arena *arena, bench_row *rows, int count, int jobs, message *error) {
    planning work = {&arena->site, rows, count, (int64_t)count * BENCH_HEATS * ENTRIES_PER_HEAT};
    parallel_for(jobs, count, prepare_fixture, &work);
    parallel_for(jobs, work.entry_count, plan_entry, &work);
    progress_clear();
    int64_t workspace_bytes = 0;
    for (int64_t n = 0; n < work.entry_count; n++) {
        const bench_entry *entry = nth_entry(&work, n);
        if (entry->planned && entry->plan.workspace_bytes > workspace_bytes)
            workspace_bytes = entry->plan.workspace_bytes;
    }
    return bench_arena_reserve_workspace(arena, workspace_bytes, error);
}

void bench_destroy_plans(bench_row *row) {
    for (int heat = 0; heat < BENCH_HEATS; heat++) {
        for (int i = 0; i < ENTRIES_PER_HEAT; i++) {
            bench_entry *entry = entry_of(&row->heats[heat], i);
            if (entry->planned && entry->peer->destroy)
                entry->peer->destroy(entry->plan.state);
            entry->planned = false;
        }
    }
    bench_fixture_release(&row->fixture);
}
