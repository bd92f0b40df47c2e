/* Computes the tables that a pass list names. */
#ifndef WF_PLAN_TABLES_H
#define WF_PLAN_TABLES_H

#include "base/roots.h"
#include "plan/pass.h"

/* Writes table->length interleaved complex values in F32 or F64. */
wefft_status wf_fill_table(const wf_table *table, wefft_precision precision, void *entries);

/* The bytes of all the list's tables, and the most that filling one of them takes besides. */
typedef struct wf_table_needs {
    int64_t bytes, working_bytes;
} wf_table_needs;

wf_table_needs wf_needs_of_tables(const wf_pass_list *list);

/* Writes Rader's table likewise: with m = prime - 1, the forward DFT over q < m of
 * exp(sign 2 pi i powers[q]/prime)/m. The powers are those of a primitive root. */
wefft_status wf_fill_rader_spectrum(int64_t prime, int sign, const int32_t *powers,
                                    wefft_precision precision, void *entries);

/* Rounds a value into place `entry` of such a table. */
static inline void wf_store_entry(void *entries, wefft_precision precision, int64_t entry,
                                  wf_root value) {
    if (precision == WEFFT_F64) {
        ((double *)entries)[2 * entry] = (double)value.re;
        ((double *)entries)[2 * entry + 1] = (double)value.im;
    } else {
        ((float *)entries)[2 * entry] = (float)value.re;
        ((float *)entries)[2 * entry + 1] = (float)value.im;
    }
}

#endif
