/* What an unfused pipeline works out on the host, ahead of its runs. The caller frees the arrays,
 * which are NULL if memory ran out. */
#ifndef WEFFT_BENCH_PIPELINES_TABLES_H
#define WEFFT_BENCH_PIPELINES_TABLES_H

#include "pipelines/fixture.h"

/* `items` transforms of the pipeline's rank and precision, out of place. */
wefft_problem bench_dense_transform(const pipeline *spec, const int64_t *shape, bool is_real,
                                    wefft_direction direction, int64_t items);

/* The table and the constants of BENCH_SOLVE, for splines of order 4. */
void *bench_spline_table(const pipeline *spec);
void bench_solve_constants(const wefft_pme_step *step, double *constants);

/* Of a map that names every cell once. */
int32_t *bench_inverse_map(const pipeline_tables *tables);

/* The factors of a circular convolution over `shape`, the 1/N included. */
bool bench_kernel_spectrum(const bench_fixture *fixture, const int64_t *shape, void **spectrum,
                           message *error);

#endif
