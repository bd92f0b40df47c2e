/* The race's data on the host, and the check of a contender's spectra against it. */
#ifndef WEFFT_BENCH_RZ_CHECK_H
#define WEFFT_BENCH_RZ_CHECK_H

#include "rz.h"

#include <wefft/rz.h>

/* Start with the grid and zeros. */
typedef struct bench_rz_data {
    wefft_rz_grid grid;
    double *numbers;  /* random; the planes are overlapping runs of them */
    double *matrices; /* forward ones, [wefft_rz_component][mode][k][j] */
} bench_rz_data;

bool bench_rz_data_fill(bench_rz_data *data, message *error);
void bench_rz_data_free(bench_rz_data *data);

/* Three vectors, and then two scalars. */
wefft_rz_component bench_rz_component(int field);

const double *bench_rz_plane(const bench_rz_data *data, int field, int plane);
const double *bench_rz_matrix(const bench_rz_data *data, wefft_rz_component component, int mode);

/* Compares a few bins of every field and mode in site->out with direct sums. */
bool bench_rz_check(const bench_site *site, const bench_rz_data *data, bool all_scalar,
                    message *error);

#endif
