/* What the cylindrical transform is raced against on CUDA. Both take every field as a scalar. */
#ifndef WEFFT_BENCH_RZ_VENDOR_H
#define WEFFT_BENCH_RZ_VENDOR_H

#include "check.h"

typedef struct bench_rz_vendor bench_rz_vendor;

/* It reads the site's `in`, writes its `out`, and works in the arena's `source`. The result is
 * destroyed even after a failure. */
bool bench_rz_vendor_create(const bench_arena *arena, const bench_rz_data *data,
                            bench_rz_vendor **vendor, message *error);
void bench_rz_vendor_destroy(bench_rz_vendor *vendor);

/* For each field: a GEMM for each plane, and then for each mode a weave, an FFT and a scaling. */
bool bench_rz_run_sequence(const void *vendor, message *error);

/* Only the products of that sequence, as three GEMMs. */
bool bench_rz_run_gemms(const void *vendor, message *error);

#endif
