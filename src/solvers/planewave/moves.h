/* The ops that move values between a stage and an array, through one of a packing's tables. */
#ifndef WF_SOLVERS_PLANEWAVE_MOVES_H
#define WF_SOLVERS_PLANEWAVE_MOVES_H

#include "api/request.h"

/* The table's entries count from element index[0] * band_stride + index[1] * plane_stride. */
typedef struct wf_tabled_array {
    wf_slot slot;
    int64_t band_stride, plane_stride;
    wf_slot table;
    int64_t table_strides[WEFFT_MAX_RANK]; /* by the stage's axes */
    bool conjugates;                       /* some entries may be negative */
} wf_tabled_array;

typedef enum wf_move {
    WF_GATHER,            /* at the load: the entry's element, or 0 */
    WF_GATHER_ADD,        /* at the load: adds that to the value */
    WF_ADD_OLD,           /* at the store: adds the element that a scatter is about to replace */
    WF_SCATTER,           /* at the store; the table has no conjugates */
    WF_SCATTER_CONJUGATES /* at the store; the table has only conjugates */
} wf_move;

/* Appends an op to the last stage. */
wefft_status wf_add_move(wf_request *request, wf_move move, const wf_tabled_array *array);

#endif
