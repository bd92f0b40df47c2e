/* Products through a GPU's BLAS: one batched call for all the terms that agree in their pitches and
 * their sign. One kernel runs first, and writes two things to the workspace:
 *
 * - The calls' lists of pointers. A graph replays that, where it would replay a copy from host
 *   memory that is long gone.
 * - The sum of any two terms that share a matrix. That moves fewer bytes than a second product
 *   would, and spares its arithmetic and its call. */
#include "base/error.h"
#include "products/route.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 256, VALUES_PER_THREAD = 8, ALIGNMENT = 256 };

/* What the kernel turns into a pointer. */
typedef struct place {
    int64_t slot, start;
} place;

/* The table is `count` places, and then a product for each sum, whose matrices mean nothing. The
 * sums that read one part of a plane run side by side, so that it is fetched once. */
static const char BODY[] =
    "    const wide entry = (wide)BLOCK * THREADS + THREAD;\n"
    "    if (entry < count) {\n"
    "        const int slot = (int)table[2 * entry];\n"
    "        GLOBAL wide *const lists = (GLOBAL wide *)((GLOBAL char *)SLOT(WORKSPACE) + LISTS);\n"
    "        lists[entry] = (wide)(SLOT(slot) + table[2 * entry + 1]);\n"
    "    }\n"
    "#if SUMS\n"
    "    const product sum = ((GLOBAL const product *)(table + 2 * count))[BLOCK % SUMS];\n"
    "    const int x_slot = (int)sum.inputs[0].slot, y_slot = (int)sum.inputs[1].slot;\n"
    "    GLOBAL const real *const x = SLOT(x_slot) + sum.inputs[0].start;\n"
    "    GLOBAL const real *const y = SLOT(y_slot) + sum.inputs[1].start;\n"
    "    GLOBAL real *const output = SLOT(WORKSPACE) + sum.output.start;\n"
    "    const INDEX first = (INDEX)(BLOCK / SUMS) * (THREADS * VALUES) + THREAD;\n"
    "    real values[VALUES];\n"
    "#define AT(cell, plane) ((wide)((cell) / SIZE) * (int)plane.pitch + (cell) % SIZE)\n"
    "    EACH(i, VALUES) {\n"
    "        const INDEX cell = first + i * THREADS < CELLS ? first + i * THREADS : CELLS - 1;\n"
    "        values[i] = x[AT(cell, sum.inputs[0])] + (int)sum.sign * y[AT(cell, sum.inputs[1])];\n"
    "    }\n"
    "    EACH(i, VALUES)\n"
    "        if (first + i * THREADS < CELLS) output[AT(first + i * THREADS, sum.output)] = "
    "values[i];\n"
    "#endif\n";

/* Gives each such product a plane in the workspace for its one term, and returns their number. The
 * plane has the pitch of the terms, unless that wastes much, and so joins their neighbours' call.
 */
static int take_out_sums(wf_products *products, wf_product *sums) {
    wf_product_list *list = &products->list;
    int count = 0, scalar_bytes = wf_scalar_bytes(list->precision);
    for (wf_product *next = list->products; next < list->products + list->count; next++) {
        if (!wf_shares_matrix(next))
            continue;
        int64_t start = wf_round_up(products->workspace_bytes, ALIGNMENT);
        int64_t pitch = wf_min(next->inputs[0].pitch, 2 * wf_matrix_pitch(list->size));
        sums[count] = *next;
        next->inputs[0] = (wf_plane){WF_PRODUCT_WORKSPACE_SLOT, start / scalar_bytes, pitch};
        next->sign = 0;
        sums[count++].output = next->inputs[0];
        products->workspace_bytes = start + list->rows * pitch * scalar_bytes;
    }
    return count;
}

static bool can_join(const wf_blas_call *a, const wf_blas_call *b) {
    return a->input_pitch == b->input_pitch && a->output_pitch == b->output_pitch &&
           a->factor == b->factor && a->adds == b->adds;
}

/* All first terms come before the second ones, which add to them. */
static void find_calls(wf_products *products) {
    const wf_product_list *list = &products->list;
    for (int term = 0; term < 2; term++) {
        for (int i = 0; i < list->count; i++) {
            wf_blas_call wanted = wf_call_for_term(list, &list->products[i], term);
            if (wanted.factor == 0)
                continue;
            int number = 0;
            while (number < products->call_count && !can_join(&products->calls[number], &wanted))
                number++;
            if (number == products->call_count)
                products->calls[products->call_count++] = wanted;
            products->calls[number].count++;
        }
    }
}

static void list_places(const wf_product_list *list, const wf_blas_call *call, place *places) {
    int64_t matrix_scalars = (int64_t)call->matrix_pitch * call->matrix_pitch;
    place *matrix = places, *input = matrix + call->count, *output = input + call->count;
    int term = call->adds;
    for (const wf_product *next = list->products; next < list->products + list->count; next++) {
        wf_blas_call own = wf_call_for_term(list, next, term);
        if (!can_join(call, &own))
            continue;
        *matrix++ = (place){WF_MATRIX_SLOT, next->matrices[term] * matrix_scalars};
        *input++ = (place){next->inputs[term].slot, next->inputs[term].start};
        *output++ = (place){next->output.slot, next->output.start};
    }
}

static wefft_status build_kernel(wf_products *products, void *table, int64_t places, int sums) {
    const wf_product_list *list = &products->list;
    int64_t cells = (int64_t)list->rows * list->size;
    char definitions[256];
    (void)snprintf(definitions, sizeof definitions,
                   "#define THREADS %d\n#define VALUES %d\n#define WORKSPACE %d\n#define LISTS %d\n"
                   "#define SUMS %d\n#define SIZE %d\n#define CELLS %lld\n#define INDEX %s\n",
                   THREADS, VALUES_PER_THREAD, WF_PRODUCT_WORKSPACE_SLOT, WF_BLAS_SCRATCH_BYTES,
                   sums, list->size, (long long)cells, cells < INT32_MAX ? "unsigned" : "wide");
    wf_launch launch = {
        .name = "wefft_prepare_products",
        .blocks = wf_max(wf_ceil_div(places, THREADS),
                         sums * wf_ceil_div(cells, (int64_t)THREADS * VALUES_PER_THREAD)),
        .threads = THREADS,
        .count = places,
        .tables = table,
        .table_bytes = places * (int64_t)sizeof(place) + sums * (int64_t)sizeof(wf_product)};
    wf_fit fit = WF_FITS;
    return wf_build_product_kernel(products, launch, 4, definitions, BODY, &fit);
}

/* `places` has room for the most that there can be, and then for a sum for each product. */
static wefft_status prepare(wf_products *products, place *places, int64_t most_places) {
    wf_product *sums = (wf_product *)(places + most_places);
    products->workspace_bytes = WF_BLAS_SCRATCH_BYTES + most_places * (int64_t)sizeof(void *);
    int sum_count = take_out_sums(products, sums);
    find_calls(products);
    int64_t count = 0;
    for (int i = 0; i < products->call_count; i++) {
        list_places(&products->list, &products->calls[i], places + count);
        count += (int64_t)WF_BLAS_OPERANDS * products->calls[i].count;
    }
    memmove(places + count, sums, (size_t)sum_count * sizeof *sums);
    (void)snprintf(products->route, sizeof products->route,
                   "%s, %d sums, %lld products in %d call%s", wf_blas_name(products->blas),
                   sum_count, (long long)(count / WF_BLAS_OPERANDS), products->call_count,
                   products->call_count == 1 ? "" : "s");
    return build_kernel(products, places, count, sum_count);
}

static wefft_status run_calls(const wf_products *products, const wf_run *run) {
    WF_TRY(wf_gpu_program_run(products->program, run));
    wefft_buffer workspace = run->data[WF_PRODUCT_WORKSPACE_SLOT];
    return wf_blas_run(products->blas, products->calls, products->call_count,
                       (char *)workspace.handle + workspace.offset, run->queue);
}

wefft_status wf_use_device_blas(wf_products *products) {
    WF_TRY(wf_blas_open(products->device->gpu, &products->blas));
    size_t count = (size_t)products->list.count;
    products->run = run_calls;
    products->calls = calloc(count, sizeof(wf_blas_call[2]));
    place *places = calloc(count, sizeof(place[2][WF_BLAS_OPERANDS]) + sizeof(wf_product));
    wefft_status status = products->calls && places
                              ? prepare(products, places, (int64_t)count * 2 * WF_BLAS_OPERANDS)
                              : WF_OUT_OF_HOST_MEMORY();
    free(places);
    WF_TRY(status);
    return wf_blas_rehearse(products->blas, products->calls, products->call_count);
}
