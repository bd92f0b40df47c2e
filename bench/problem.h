/* Turns a PROBLEM word into the explicit form that every contender is given. */
#ifndef WEFFT_BENCH_PROBLEM_H
#define WEFFT_BENCH_PROBLEM_H

#include "peer.h"

/* Refuses what the peers have no common way to express, such as split arrays or a scale. */
bool bench_problem_parse(const char *word, bench_problem *problem, message *error);

/* Spells out a problem that is known to be raceable. */
bench_problem bench_problem_from(wefft_problem given);

bench_problem bench_problem_in_place(const bench_problem *problem);

/* The r2c whose output is laid out as the input of this c2r. */
bench_problem bench_problem_mirror(const bench_problem *c2r);

#endif
