/* Products through a GPU's BLAS: one batched call for all the terms that agree in their pitches and
 * their sign. A small kernel writes the calls' lists of pointers into the workspace on each run. A
 * graph replays that, where it would replay a copy from host memory that is long gone. */
#include "base/error.h"
#include "products/route.h"

#include <stdio.h>
#include <stdlib.h>

enum { LISTING_THREADS = 64 };

/* What the kernel turns into a pointer. */
typedef struct place {
    int64_t slot, start;
} place;

static const char BODY[] =
    "    const wide entry = (wide)BLOCK * THREADS + THREAD;\n"
    "    if (entry >= count) return;\n"
    "    const int slot = (int)table[2 * entry];\n"
    "    GLOBAL wide *const pointers = (GLOBAL wide *)((GLOBAL char *)SLOT(WORKSPACE) + LISTS);\n"
    "    pointers[entry] = (wide)(SLOT(slot) + table[2 * entry + 1]);\n";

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

static wefft_status build_listing_kernel(wf_products *products) {
    const wf_product_list *list = &products->list;
    place *places = calloc((size_t)list->count, sizeof(place[2][WF_BLAS_OPERANDS]));
    if (!places)
        return WF_OUT_OF_HOST_MEMORY();
    int64_t count = 0;
    for (int i = 0; i < products->call_count; i++) {
        list_places(list, &products->calls[i], places + count);
        count += (int64_t)WF_BLAS_OPERANDS * products->calls[i].count;
    }
    products->workspace_bytes = WF_BLAS_SCRATCH_BYTES + count * (int64_t)sizeof(void *);
    (void)snprintf(products->route, sizeof products->route, "%s, %lld products in %d calls",
                   wf_blas_name(products->blas), (long long)(count / WF_BLAS_OPERANDS),
                   products->call_count);

    char definitions[96];
    (void)snprintf(definitions, sizeof definitions,
                   "#define THREADS %d\n#define WORKSPACE %d\n#define LISTS %d\n", LISTING_THREADS,
                   WF_PRODUCT_WORKSPACE_SLOT, WF_BLAS_SCRATCH_BYTES);
    wf_launch launch = {.name = "wefft_list_operands",
                        .blocks = wf_ceil_div(count, LISTING_THREADS),
                        .threads = LISTING_THREADS,
                        .count = count,
                        .tables = places,
                        .table_bytes = count * (int64_t)sizeof *places};
    wf_fit fit = WF_FITS;
    wefft_status status = wf_build_product_kernel(products, launch, 1, definitions, BODY, &fit);
    free(places);
    return status;
}

static wefft_status run_calls(const wf_products *products, const wf_run *run) {
    WF_TRY(wf_gpu_program_run(products->program, run));
    wefft_buffer workspace = run->data[WF_PRODUCT_WORKSPACE_SLOT];
    return wf_blas_run(products->blas, products->calls, products->call_count,
                       (char *)workspace.handle + workspace.offset, run->queue);
}

wefft_status wf_use_device_blas(wf_products *products) {
    WF_TRY(wf_blas_open(products->device->gpu, &products->blas));
    products->calls = calloc((size_t)products->list.count, sizeof(wf_blas_call[2]));
    if (!products->calls)
        return WF_OUT_OF_HOST_MEMORY();
    products->run = run_calls;
    find_calls(products);
    WF_TRY(build_listing_kernel(products));
    return wf_blas_rehearse(products->blas, products->calls, products->call_count);
}
