/* The kernels that are not printed, as the files of one target know them. */
#ifndef WF_CPU_KERNELS_KERNELS_H
#define WF_CPU_KERNELS_KERNELS_H

#include "cpu/kernels/vector.h"
#include "cpu/sweep.h"

wf_sweep_kernel WF_FOR_TARGET(wf_load), WF_FOR_TARGET(wf_store), WF_FOR_TARGET(wf_turn);
wf_sweep_kernel WF_FOR_TARGET(wf_twiddle), WF_FOR_TARGET(wf_multiply);
wf_sweep_kernel WF_FOR_TARGET(wf_multiply_real), WF_FOR_TARGET(wf_mirror), WF_FOR_TARGET(wf_scale);
wf_sweep_kernel WF_FOR_TARGET(wf_permute), WF_FOR_TARGET(wf_sum), WF_FOR_TARGET(wf_permute_back);

/* A wf_index as a function of a place in a sheet. Only those of views' offsets can decrease. */
typedef struct ramp {
    int64_t start, per_line, per_point, per_row, per_lane;
} ramp;

/* Counted from the block's first element. */
WF_INLINE ramp relative_ramp(const wf_index *index, const wf_sheet *sheet) {
    return (ramp){.per_line = index->weight[sheet->line_axis],
                  .per_point = index->weight[sheet->point_axis],
                  .per_row = index->weight[sheet->point_axis] * sheet->row_points,
                  .per_lane = index->weight[sheet->lane_axis]};
}

WF_INLINE ramp ramp_of(const wf_index *index, const wf_sheet *sheet, const wf_block *block) {
    ramp result = relative_ramp(index, sheet);
    for (int axis = 0; axis < sheet->axis_count; axis++)
        result.start += index->weight[axis] * block->position[axis];
    return result;
}

WF_INLINE int64_t ramp_at(const ramp *index, wf_column column, int64_t row, int64_t lane) {
    return index->start + column.line * index->per_line + column.point * index->per_point +
           row * index->per_row + lane * index->per_lane;
}

#endif
