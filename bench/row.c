/* Sorts a problem's contenders into heats. */
#include "row.h"

#include "peers/peers.h"
#include "problem.h"

static void enter(bench_entry *entry, const bench_peer *peer, bench_problem problem) {
    entry->peer = peer;
    entry->problem = problem;
    entry->outcome = BENCH_RACING;
}

void bench_row_init(bench_row *row, const bench_item *item, const bench_problem *problem,
                    const bench_roster *roster) {
    row->item = *item;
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
