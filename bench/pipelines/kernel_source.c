/* One skeleton serves every formula. Neighbouring threads take neighbouring points, and a thread
 * issues all its loads before its first store. */
#include "pipelines/kernel_source.h"

#include <stdio.h>

static const struct {
    const char *type, *statements;
} formulas[BENCH_FORMULAS] = {
#define FORMULA(name, type, ...) [name] = {#type, #__VA_ARGS__},
#include "pipelines/formulas.h"
};

static const char before_formula[] =
    "typedef struct { real values[CONSTANTS]; } constant_block;\n"
    "static __device__ __forceinline__ result compute(\n"
    "    unsigned index, const void *from, const void *__restrict__ table,\n"
    "    const int *__restrict__ map, const real *constant, real *sum, int *destination) {\n"
    "    const unsigned points = nx * ny * nz, in_item = index % points;\n"
    "    const int item = index / points, point = in_item;\n"
    "    const int x = in_item / nz / ny, y = in_item / nz % ny, z = in_item % nz;\n"
    "    const real *reals = (const real *)from, *real_table = (const real *)table;\n"
    "    const pair *pairs = (const pair *)from, *pair_table = (const pair *)table;\n"
    "    int place = index;\n"
    "    result value;\n";

static const char after_formula[] = "\n"
                                    "    *destination = place;\n"
                                    "    return value;\n"
                                    "}\n";

/* The last block to finish hands over the totals and clears them, which saves a launch. */
static const char reduction[] =
    "__device__ double totals[SUMS];\n"
    "__device__ unsigned finished_blocks;\n"
    "static __device__ __forceinline__ void reduce(const real *sum, real *sums) {\n"
    "    __shared__ real of_warp[SUMS][THREADS / 32];\n"
    "    __shared__ int is_last;\n"
    "    const unsigned thread = threadIdx.x;\n"
    "#pragma unroll\n"
    "    for (int s = 0; s < SUMS; s++) {\n"
    "        real part = sum[s];\n"
    "#pragma unroll\n"
    "        for (int step = 16; step > 0; step /= 2)\n"
    "            part += __shfl_xor_sync(0xffffffffu, part, step);\n"
    "        if (thread % 32 == 0) of_warp[s][thread / 32] = part;\n"
    "    }\n"
    "    __syncthreads();\n"
    "    if (thread < SUMS) {\n"
    "        real of_block = 0;\n"
    "        for (int warp = 0; warp < THREADS / 32; warp++) of_block += of_warp[thread][warp];\n"
    "        atomicAdd(&totals[thread], (double)of_block);\n"
    "        __threadfence();\n"
    "    }\n"
    "    __syncthreads();\n"
    "    if (thread == 0) is_last = atomicInc(&finished_blocks, BLOCKS - 1) == BLOCKS - 1;\n"
    "    __syncthreads();\n"
    "    if (is_last && thread < SUMS) {\n"
    "        __threadfence();\n"
    "        volatile double *total = &totals[thread];\n"
    "        sums[thread] = (real)*total;\n"
    "        *total = 0;\n"
    "    }\n"
    "}\n";

static const char kernel[] =
    "#ifdef __cplusplus\n"
    "extern \"C\"\n"
    "#endif\n"
    "__global__ void __launch_bounds__(THREADS) helper(\n"
    "    result *to, const void *from, const void *__restrict__ table,\n"
    "    const int *__restrict__ map, real *sums, const constant_block constants) {\n"
    "    const unsigned start = blockIdx.x / GROUPS * (THREADS * PER_THREAD);\n"
    "    const unsigned first = blockIdx.x % GROUPS * GROUP_POINTS + start + threadIdx.x;\n"
    "    real sum[SUMS] = {0};\n"
    "    result values[PER_THREAD];\n"
    "    int places[PER_THREAD];\n"
    "    if (start + THREADS * PER_THREAD <= GROUP_POINTS) {\n"
    "#pragma unroll\n"
    "        for (int k = 0; k < PER_THREAD; k++)\n"
    "            values[k] = compute(first + k * THREADS, from, table, map, constants.values,\n"
    "                                sum, &places[k]);\n"
    "#pragma unroll\n"
    "        for (int k = 0; k < PER_THREAD; k++) to[places[k]] = values[k];\n"
    "    } else {\n"
    "        for (unsigned i = 0; start + threadIdx.x + i < GROUP_POINTS; i += THREADS) {\n"
    "            values[0] = compute(first + i, from, table, map, constants.values, sum, places);\n"
    "            to[places[0]] = values[0];\n"
    "        }\n"
    "    }\n"
    "    if (with_sums) reduce(sum, sums);\n"
    "}\n";

/* More points keep more loads in flight and share a reduction, but must not leave the device
 * short of threads. */
static int points_per_thread(const bench_helper *helper, int resident_threads) {
    int64_t all_points = (int64_t)helper->items * bench_helper_points(helper);
    int most = helper->sums ? 8 : 4;
    int count = 1;
    while (count < most && all_points >= (int64_t)count * resident_threads)
        count *= 2;
    return count;
}

/* Blocks go round the items if these share a large table, so that it is fetched from memory once.
 */
static int count_groups(const bench_helper *helper, int resident_threads) {
    return helper->table && bench_helper_points(helper) >= resident_threads ? helper->items : 1;
}

void bench_write_kernel(const bench_helper *helper, int resident_threads,
                        bench_kernel_source *source) {
    int per_thread = points_per_thread(helper, resident_threads);
    int groups = count_groups(helper, resident_threads);
    int group_points = helper->items / groups * bench_helper_points(helper);
    int blocks = groups * ((group_points - 1) / (per_thread * BENCH_KERNEL_THREADS) + 1);
    source->blocks = (unsigned)blocks;

    bool is_double = helper->precision == WEFFT_F64;
    for (int i = 0; i < BENCH_CONSTANTS; i++) {
        if (is_double)
            source->constants.f64[i] = helper->constants[i];
        else
            source->constants.f32[i] = (float)helper->constants[i];
    }
    const char *real = is_double ? "double" : "float";
    const int *shape = helper->shape, *other = helper->other_shape;
    snprintf(source->text, sizeof source->text,
             "typedef %s real;\ntypedef %s2 pair;\ntypedef %s result;\n"
             "enum { nx = %d, ny = %d, nz = %d, ox = %d, oy = %d, oz = %d, with_sums = %d };\n"
             "enum { THREADS = %d, PER_THREAD = %d, BLOCKS = %d, GROUPS = %d, GROUP_POINTS = %d,\n"
             "       CONSTANTS = %d, SUMS = %d };\n%s%s%s%s%s",
             real, real, formulas[helper->formula].type, shape[0], shape[1], shape[2], other[0],
             other[1], other[2], helper->sums != NULL, BENCH_KERNEL_THREADS, per_thread, blocks,
             groups, group_points, BENCH_CONSTANTS, BENCH_SUMS, before_formula,
             formulas[helper->formula].statements, after_formula, reduction, kernel);
}
