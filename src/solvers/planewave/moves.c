/* The gather and scatter ops. Their settings are: 0 and 1, the strides of a band and of a plane;
 * 2, whether entries may be negative; 3, whether a gather adds. */
#include "solvers/planewave/moves.h"

#include "base/error.h"

#include <string.h>

/* clang-format off */

/* With no branch, a GPU thread has all its loads in flight at once. An absent entry loads the first
 * element and then drops it, which a product with 0 would not do to a NaN. The sign is a product,
 * since a host compiler makes a choice of it into a branch that cannot be predicted. */
WEFFT_DEFINE_CODE(gather, 2, 0, 0,
    const int entry = integers[1][offset];
    const int magnitude = setting[2] && entry < 0 ? -entry : entry;
    const int element = (magnitude > 1 ? magnitude : 1) - 1;
    const real2 value = load_pair(array[0], index[0] * setting[0] + index[1] * setting[1] + element);
    const real signed_y = setting[2] ? value.y * (real)(entry >> 31 | 1) : value.y;
    const real x = entry != 0 ? value.x : 0;
    const real y = entry != 0 ? signed_y : 0;
    re = setting[3] ? re + x : x;
    im = setting[3] ? im + y : y;)

/* Apart from the scatter, so that no load waits behind a store. It cannot load the first element in
 * place of an absent one, since another point writes that. */
WEFFT_DEFINE_CODE(add_old, 2, 0, 0,
    const int entry = integers[1][offset];
    real2 old = {0, 0};
    if (entry > 0)
        old = load_pair(array[0], index[0] * setting[0] + index[1] * setting[1] + (entry - 1));
    re += old.x;
    im += old.y;)

WEFFT_DEFINE_CODE(scatter, 2, 0, 0,
    const int entry = integers[1][offset];
    if (entry > 0)
        store_pair(array[0], index[0] * setting[0] + index[1] * setting[1] + (entry - 1), re, im);)

WEFFT_DEFINE_CODE(scatter_conjugates, 2, 0, 0,
    const int entry = integers[1][offset];
    if (entry < 0)
        store_pair(array[0], index[0] * setting[0] + index[1] * setting[1] - (entry + 1), re, -im);)

/* clang-format on */

static const struct {
    const wefft_code *code;
    wefft_op_place place;
    int work;
} moves[] = {[WF_GATHER] = {&gather, WEFFT_AT_LOAD, 8},
             [WF_GATHER_ADD] = {&gather, WEFFT_AT_LOAD, 10},
             [WF_ADD_OLD] = {&add_old, WEFFT_AT_STORE, 6},
             [WF_SCATTER] = {&scatter, WEFFT_AT_STORE, 4},
             [WF_SCATTER_CONJUGATES] = {&scatter_conjugates, WEFFT_AT_STORE, 4}};

wefft_status wf_add_move(wf_request *request, wf_move move, const wf_tabled_array *array) {
    wf_op *op = NULL;
    WF_TRY(wf_add_op(request, moves[move].code, NULL, moves[move].place, &op));
    op->arrays[0] = array->slot;
    op->arrays[1] = array->table;
    memcpy(op->strides, array->table_strides, sizeof op->strides);
    op->settings[0] = array->band_stride;
    op->settings[1] = array->plane_stride;
    op->settings[2] = array->conjugates;
    op->settings[3] = move == WF_GATHER_ADD;
    op->axes = (array->band_stride ? 1U : 0) | (array->plane_stride ? 2U : 0);
    op->aligned_pairs = array->slot >= WF_FIRST_ARRAY;
    op->work = moves[move].work;
    op->offset_bytes = sizeof(int32_t);
    op->offset_array = 1;
    return WEFFT_OK;
}
