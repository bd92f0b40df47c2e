/* Sorts a problem's contenders into heats. */
#include "row.h"

#include "peers/peers.h"
#include "pipelines/contenders.h"
#include "problem.h"

static void enter(bench_entry *entry, const bench_peer *peer, bench_problem problem) {
    entry->peer = peer;
    entry->problem = problem;
    entry->outcome = BENCH_RACING;
}

static void enter_pipelines(bench_row *row, bench_problem problem, const bench_roster *roster) {
    bench_heat *heat = &row->heats[BENCH_AS_GIVEN];
    problem.fixture = &row->fixture;
    enter(&heat->wefft, &bench_fused_peer, problem);
    for (int i = 0; i < roster->peer_count; i++) {
        const bench_peer *library = roster->peers[i];
        problem.library = library;
        row->unfused[i] = bench_unfused_peer;
        row->unfused[i].name = library->name;
        enter(&heat->peers[i], library == &bench_copy_peer ? library : &row->unfused[i], problem);
    }
}

void bench_row_init(bench_row *row, const bench_item *item, const bench_problem *problem,
                    const bench_roster *roster) {
    row->item = *item;
    message not_a_pipeline;
    if (pipeline_parse(item->word, &row->fixture.spec, &not_a_pipeline)) {
        enter_pipelines(row, *problem, roster);
        return;
    }
    for (int i = 0; i < roster->peer_count; i++) {
        bool moves = roster->peers[i]->in_place_only && !problem->in_place;
        bench_heat *heat = &row->heats[moves ? BENCH_IN_PLACE : BENCH_AS_GIVEN];
        bench_problem form = moves ? bench_problem_in_place(problem) : *problem;
        enter(&heat->peers[i], roster->peers[i], form);
        if (form.wefft.kind == WEFFT_R2R && !roster->peers[i]->has_r2r) {
            heat->peers[i].outcome = BENCH_SKIPPED;
            message_set(&heat->peers[i].reason, "not raced on a DCT or DST");
        }
        enter(&heat->wefft, &bench_wefft_peer, form);
        if (form.wefft.kind == WEFFT_C2R)
            enter(&heat->primer, &bench_wefft_peer, bench_problem_mirror(&form));
    }
}

const bench_entry *bench_row_peer(const bench_row *row, int index) {
    const bench_entry *entry = &row->heats[BENCH_AS_GIVEN].peers[index];
    return entry->outcome != BENCH_ABSENT ? entry : &row->heats[BENCH_IN_PLACE].peers[index];
}

bool bench_row_failed(const bench_row *row) {
    for (int heat = 0; heat < BENCH_HEATS; heat++)
        if (row->heats[heat].wefft.outcome == BENCH_SKIPPED)
            return true;
    for (int i = 0; i < BENCH_MAX_PEERS; i++)
        if (bench_row_peer(row, i)->outcome == BENCH_DISAGREES)
            return true;
    return false;
}
