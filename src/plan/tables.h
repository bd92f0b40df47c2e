/* Computes the tables that a pass list names. */
#ifndef WF_PLAN_TABLES_H
#define WF_PLAN_TABLES_H

#include "plan/pass.h"

/* Writes table->length interleaved complex values in F32 or F64. */
wefft_status wf_fill_table(const wf_table *table, wefft_precision precision, void *entries);

#endif
