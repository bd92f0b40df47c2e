/* What the command line needs from the benchmark. */
#ifndef WEFFT_BENCH_BENCH_H
#define WEFFT_BENCH_BENCH_H

/* Runs `wefft bench`; argv[0] is "bench". Returns the exit status. */
int bench_command(int argc, char **argv);

/* The PROBLEM words of a suite such as "gpu", "cpu/prime" or "gpu/random", followed by NULL; NULL
 * if there is no such suite. The list is valid until the next call. */
const char *const *bench_suite(const char *name);

#endif
