/* The library's own GPU kernel: all products in one launch, each block making one tile of one
 * output. The sum runs in slabs, which pass through local memory while the next one is on its way.
 */
#include "base/error.h"
#include "products/route.h"

#include <stdio.h>

typedef struct tiling {
    int rows, columns, slab;         /* of a block */
    int thread_rows, thread_columns; /* of the sums that a thread keeps */
    int resident; /* blocks on a processor, which leaves each thread enough registers for f64 */
} tiling;

/* Larger tiles load less for each operation, and smaller ones give more blocks. */
static const tiling TILINGS[] = {{128, 64, 8, 8, 4, 1},
                                 {64, 64, 16, 4, 4, 2},
                                 {32, 32, 32, 4, 2, 3},
                                 {16, 16, 16, 2, 2, 4},
                                 {8, 8, 4, 2, 2, 4}};
enum { TILING_COUNT = sizeof TILINGS / sizeof *TILINGS, SMALLEST_EFFICIENT_TILING = 2 };
enum { BLOCKS_PER_PROCESSOR = 2 };

static const char DEFINITIONS[] = "#define ACROSS (COLUMNS / THREAD_COLUMNS)\n"
                                  "#define DOWN (ROWS / THREAD_ROWS)\n"
                                  "#define THREADS (ACROSS * DOWN)\n"
                                  "#define INPUT_LOADS (ROWS * SLAB / THREADS)\n"
                                  "#define MATRIX_LOADS (COLUMNS * SLAB / THREADS)\n"
                                  "#define SLABS ((SIZE + SLAB - 1) / SLAB)\n"
                                  "#define COLUMN_TILES ((SIZE + COLUMNS - 1) / COLUMNS)\n"
                                  "#define STAGED_PITCH (SLAB + 2)\n";

/* The table is the list itself.
 * Loads beyond a plane's edge take its last row or column instead. Such rows are never stored, and
 * such columns meet the zeros around the matrix. */
static const char BODY[] =
    "    LOCAL real *const staged_matrix = (LOCAL real *)tile;\n"
    "    LOCAL real *const staged_input = staged_matrix + SLAB * COLUMNS;\n"
    "    const int rows = (int)count, row_tiles = (rows + ROWS - 1) / ROWS;\n"
    "    const int first_column = BLOCK % COLUMN_TILES * COLUMNS;\n"
    "    const int first_row = BLOCK / COLUMN_TILES % row_tiles * ROWS;\n"
    "    GLOBAL const product *const job =\n"
    "        (GLOBAL const product *)table + BLOCK / COLUMN_TILES / row_tiles;\n"
    "    const int thread = THREAD, across = thread % ACROSS, down = thread / ACROSS;\n"
    "    const real sign = (real)(int)job->sign;\n"
    "    const bool merges = ANY_MERGE && sign != 0 && job->matrices[0] == job->matrices[1];\n"
    "    const int terms = sign != 0 && !merges ? 2 : 1;\n"
    "    const int other_slot = (int)job->inputs[1].slot, other_pitch = "
    "(int)job->inputs[1].pitch;\n"
    "    GLOBAL const real *const other = SLOT(other_slot) + job->inputs[1].start;\n"
    "    real sums[THREAD_ROWS][THREAD_COLUMNS];\n"
    "    EACH(i, THREAD_ROWS) EACH(j, THREAD_COLUMNS) sums[i][j] = 0;\n"
    "\n"
    "    for (int term = 0; term < terms; term++) {\n"
    "        const int slot = (int)job->inputs[term].slot, pitch = (int)job->inputs[term].pitch;\n"
    "        GLOBAL const real *const input = SLOT(slot) + job->inputs[term].start;\n"
    "        GLOBAL const real *const matrix = SLOT(MATRIX_SLOT) + job->matrices[term] * PITCH * "
    "PITCH\n"
    "            + thread / COLUMNS * PITCH + first_column + thread % COLUMNS;\n"
    "        const real weight = term ? sign : 1;\n"
    "        real x[INPUT_LOADS], y[INPUT_LOADS], m[MATRIX_LOADS];\n"
    "        EACH(i, INPUT_LOADS) y[i] = 0;\n"
    "        for (int slab = -1; slab < SLABS; slab++) {\n"
    "            if (slab >= 0) {\n"
    "                BARRIER();\n"
    "                EACH(i, MATRIX_LOADS) staged_matrix[thread + i * THREADS] = m[i];\n"
    "                EACH(i, INPUT_LOADS)\n"
    "                    staged_input[(thread / SLAB + i * (THREADS / SLAB)) * STAGED_PITCH\n"
    "                        + thread % SLAB] = ANY_MERGE ? weight * x[i] + sign * y[i] : weight * "
    "x[i];\n"
    "                BARRIER();\n"
    "            }\n"
    "            if (slab + 1 < SLABS) {\n"
    "                const int start = (slab + 1) * SLAB, column = min(start + thread % SLAB, SIZE "
    "- 1);\n"
    "                EACH(i, MATRIX_LOADS) m[i] = matrix[(start + i * (THREADS / COLUMNS)) * "
    "PITCH];\n"
    "                EACH(i, INPUT_LOADS) {\n"
    "                    const int row = min(first_row + thread / SLAB + i * (THREADS / SLAB), "
    "rows - 1);\n"
    "                    x[i] = input[(wide)row * pitch + column];\n"
    "                    if (merges) y[i] = other[(wide)row * other_pitch + column];\n"
    "                }\n"
    "            }\n"
    "            if (slab >= 0) EACH(k, SLAB) EACH(i, THREAD_ROWS) EACH(j, THREAD_COLUMNS)\n"
    "                sums[i][j] += staged_input[(down + i * DOWN) * STAGED_PITCH + k]\n"
    "                    * staged_matrix[k * COLUMNS + across + j * ACROSS];\n"
    "        }\n"
    "    }\n"
    "\n"
    "    const int slot = (int)job->output.slot, pitch = (int)job->output.pitch;\n"
    "    GLOBAL real *const output = SLOT(slot) + job->output.start;\n"
    "    EACH(i, THREAD_ROWS) EACH(j, THREAD_COLUMNS) {\n"
    "        const int row = first_row + down + i * DOWN, column = first_column + across + j * "
    "ACROSS;\n"
    "        if (row < rows && column < SIZE) output[(wide)row * pitch + column] = sums[i][j];\n"
    "    }\n";

static wf_launch launch_for(const wf_product_list *list, const tiling *tile) {
    int staged = tile->slab * tile->columns + tile->rows * (tile->slab + 2);
    return (wf_launch){.name = "wefft_products",
                       .blocks = list->count * wf_ceil_div(list->rows, tile->rows) *
                                 wf_ceil_div(list->size, tile->columns),
                       .threads =
                           tile->rows / tile->thread_rows * (tile->columns / tile->thread_columns),
                       .local_bytes = staged * wf_scalar_bytes(list->precision),
                       .count = list->rows,
                       .tables = list->products,
                       .table_bytes = list->count * (int64_t)sizeof *list->products};
}

static bool suits(const wf_product_list *list, int number, const wf_limits *limits) {
    const tiling *tile = &TILINGS[number];
    wf_launch launch = launch_for(list, tile);
    if (launch.threads > limits->threads || launch.local_bytes > limits->tile_bytes)
        return false;
    int64_t covered = wf_round_up(list->rows, tile->rows) * wf_round_up(list->size, tile->columns);
    bool wastes_little = 4 * covered <= 5 * (int64_t)list->rows * list->size;
    bool fills_device = launch.blocks >= (int64_t)BLOCKS_PER_PROCESSOR * limits->processors;
    return number >= SMALLEST_EFFICIENT_TILING || (wastes_little && fills_device);
}

static wefft_status build(wf_products *products, const tiling *tile, const wf_limits *limits,
                          wf_fit *fit) {
    const wf_product_list *list = &products->list;
    bool any_merge = false;
    for (int i = 0; i < list->count; i++)
        any_merge |= wf_shares_matrix(&list->products[i]);
    char definitions[sizeof DEFINITIONS + 512];
    (void)snprintf(definitions, sizeof definitions,
                   "#define SIZE %d\n#define PITCH %d\n#define ROWS %d\n#define COLUMNS %d\n"
                   "#define SLAB %d\n#define THREAD_ROWS %d\n#define THREAD_COLUMNS %d\n"
                   "#define ANY_MERGE %d\n#define MATRIX_SLOT %d\n%s",
                   list->size, (int)wf_matrix_pitch(list->size), tile->rows, tile->columns,
                   tile->slab, tile->thread_rows, tile->thread_columns, any_merge, WF_MATRIX_SLOT,
                   DEFINITIONS);
    wf_launch launch = launch_for(list, tile);
    launch.early = limits->early_launch;
    (void)snprintf(products->route, sizeof products->route,
                   "own kernel, %lld tiles of %d x %d, %d threads each", (long long)launch.blocks,
                   tile->rows, tile->columns, launch.threads);
    int resident = (int)wf_max(tile->resident, list->precision == WEFFT_F32 ? 2 : 1);
    return wf_build_product_kernel(products, launch, resident, definitions, BODY, fit);
}

static wefft_status run_kernel(const wf_products *products, const wf_run *run) {
    return wf_gpu_program_run(products->program, run);
}

wefft_status wf_use_tiled_kernel(wf_products *products) {
    wf_limits limits;
    WF_TRY(wf_device_limits(products->device, products->list.precision, &limits));
    products->run = run_kernel;
    for (int number = 0;; number++) {
        bool is_last = number == TILING_COUNT - 1;
        if (!is_last && !suits(&products->list, number, &limits))
            continue;
        wf_fit fit = WF_FITS;
        wefft_status status = build(products, &TILINGS[number], &limits, &fit);
        if (fit == WF_FITS || is_last)
            return status;
    }
}
