/* One problem's contenders, with their plans and results. */
#ifndef WEFFT_BENCH_ROW_H
#define WEFFT_BENCH_ROW_H

#include "pipelines/fixture.h"
#include "roster.h"
#include "suites.h"

typedef enum bench_outcome {
    BENCH_ABSENT, /* takes no part */
    BENCH_RACING, /* nothing has gone wrong */
    BENCH_SKIPPED,
    BENCH_DISAGREES
} bench_outcome;

typedef struct bench_entry {
    const bench_peer *peer;
    bench_problem problem;
    bench_outcome outcome;
    message reason; /* for being skipped or disagreeing */
    bool planned;
    bench_plan plan;
    double plan_seconds, seconds;
    double ratio; /* its time over wefft's in the same heat; 0 if there is none */
} bench_entry;

/* The contenders that run one form of the problem, and are compared with each other. */
typedef struct bench_heat {
    bench_entry wefft;
    bench_entry primer;                 /* an r2c that makes a valid input for a c2r */
    bench_entry peers[BENCH_MAX_PEERS]; /* in the roster's order */
} bench_heat;

/* The second heat is for peers that only run in place, when the problem is not. */
enum { BENCH_AS_GIVEN, BENCH_IN_PLACE, BENCH_HEATS };

typedef struct bench_row {
    bench_item item;
    bench_heat heats[BENCH_HEATS];

    /* Of a pipeline. */
    bench_fixture fixture;
    bench_peer unfused[BENCH_MAX_PEERS]; /* each under its library's name */
} bench_row;

/* `row` starts as zeros, and must not move afterwards. */
void bench_row_init(bench_row *row, const bench_item *item, const bench_problem *problem,
                    const bench_roster *roster);

/* The entry of the roster's peer `index`, in whichever heat it runs. */
const bench_entry *bench_row_peer(const bench_row *row, int index);

/* Whether wefft could not run, or a peer's result differed from it. */
bool bench_row_failed(const bench_row *row);

#endif
