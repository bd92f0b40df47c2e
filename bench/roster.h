/* Finds the peers that can race on a device. */
#ifndef WEFFT_BENCH_ROSTER_H
#define WEFFT_BENCH_ROSTER_H

#include "peer.h"

enum { BENCH_MAX_PEERS = 8, BENCH_NAME_CAPACITY = 1024 };

typedef struct bench_candidate {
    char name[BENCH_NAME_CAPACITY];
    const bench_peer *peer; /* NULL if it was not found */
    message report;         /* its version, or why it was not found */
} bench_candidate;

typedef struct bench_roster {
    int candidate_count, peer_count;
    bench_candidate candidates[BENCH_MAX_PEERS];
    const bench_peer *peers[BENCH_MAX_PEERS]; /* the copy, then those that were found */
} bench_roster;

/* `names` joins names and paths of modules with commas; NULL means all that suit the device. A
 * missing peer is no error. */
bool bench_roster_open(const bench_site *site, const char *names, bench_roster *roster,
                       message *error);

#endif
