/* Places and computes a kernel's tables. */
#include "gpu/constants.h"

#include "base/error.h"
#include "base/integer.h"
#include "plan/tables.h"

#include <stdlib.h>
#include <string.h>

/* In entries: a run then starts on a cache line. */
enum { RUN_ALIGNMENT = 16 };

int64_t wf_reserve_constants(wf_constants *constants, wf_constant_run run) {
    for (int i = 0; i < constants->count; i++) {
        const wf_constant_run *old = &constants->runs[i];
        if (old->order == run.order && old->step == run.step && old->less_one == run.less_one &&
            old->count >= run.count)
            return old->start;
    }
    if (constants->count == constants->capacity) {
        int capacity = 2 * constants->capacity + 16;
        wf_constant_run *runs = realloc(constants->runs, (size_t)capacity * sizeof *runs);
        if (!runs) {
            constants->failed = true;
            return 0;
        }
        constants->runs = runs;
        constants->capacity = capacity;
    }
    run.start = constants->entries;
    constants->entries += wf_round_up(run.count, RUN_ALIGNMENT);
    constants->runs[constants->count++] = run;
    return run.start;
}

static wefft_status fill_roots(const wf_constant_run *run, wefft_precision precision,
                               void *entries) {
    /* A root near 1 keeps its digits, once 1 is taken away, only if it is computed directly. */
    bool direct = run->less_one || run->count <= 4 * run->order / run->count;
    wf_root_source roots = {0};
    if (!direct && !wf_root_source_init(&roots, run->order))
        return WF_OUT_OF_HOST_MEMORY();
    for (int64_t i = 0; i < run->count; i++) {
        int64_t exponent = wf_multiply_mod(i, run->step, run->order);
        wf_root root =
            direct ? wf_root_of_unity(exponent, run->order) : wf_root_source_get(&roots, exponent);
        root.re -= run->less_one;
        wf_store_entry(entries, precision, i, root);
    }
    wf_root_source_free(&roots);
    return WEFFT_OK;
}

static wefft_status copy_table(const wf_constant_run *run, const wf_pass_list *list,
                               void *entries) {
    const wf_table *table = &list->tables[run->step];
    size_t entry_bytes = (size_t)wf_element_bytes(WF_INTERLEAVED, list->precision);
    void *whole = malloc((size_t)table->length * entry_bytes);
    if (!whole)
        return WF_OUT_OF_HOST_MEMORY();
    wefft_status status = wf_fill_table(table, list->precision, whole);
    if (status == WEFFT_OK)
        memcpy(entries, whole, (size_t)wf_min(run->count, table->length) * entry_bytes);
    free(whole);
    return status;
}

wefft_status wf_fill_constants(const wf_constants *constants, const wf_pass_list *list,
                               void **entries, int64_t *bytes) {
    int entry_bytes = wf_element_bytes(WF_INTERLEAVED, list->precision);
    *bytes = constants->entries * entry_bytes;
    *entries = NULL;
    if (*bytes == 0 && !constants->failed)
        return WEFFT_OK;
    *entries = constants->failed ? NULL : calloc(1, (size_t)*bytes);
    if (!*entries)
        return WF_OUT_OF_HOST_MEMORY();
    for (int i = 0; i < constants->count; i++) {
        const wf_constant_run *run = &constants->runs[i];
        char *start = (char *)*entries + run->start * entry_bytes;
        WF_TRY(run->order ? fill_roots(run, list->precision, start) : copy_table(run, list, start));
    }
    return WEFFT_OK;
}
