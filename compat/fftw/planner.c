/* Turns basic, advanced and guru layouts into guru64 axes, and checks those. */
#include "planner.h"

#include "common/log.h"
#include "wisdom.h"

static plan *refuse(const char *cause) {
    compat_log("fftw", "no plan: %s", cause);
    return NULL;
}

static bool is_valid_rank(int rank) {
    return rank >= 0 && rank <= MAX_RANK;
}

static plan *refuse_rank(void) {
    return refuse("a rank is negative or over 32");
}

plan *plan_guru64(request asked, int rank, const axis *axes, int batch_rank, const axis *batch) {
    if (!is_valid_rank(rank) || !is_valid_rank(batch_rank))
        return refuse_rank();
    if ((asked.flags & WISDOM_ONLY) && !wisdom_is_imported())
        return refuse("FFTW_WISDOM_ONLY is set, and no wisdom has been imported");
    problem whole = {.request = asked, .rank = rank, .batch_rank = batch_rank};
    whole.request.kinds = NULL;
    for (int i = 0; i < rank + batch_rank; i++) {
        whole.axes[i] = i < rank ? axes[i] : batch[i - rank];
        if (whole.axes[i].length < (i < rank ? 1 : 0))
            return refuse("a length is not positive, or a batch count is negative");
    }
    for (int i = 0; i < rank && asked.transform == R2R; i++) {
        if (asked.kinds[i] < 0 || asked.kinds[i] >= R2R_KIND_COUNT)
            return refuse("an r2r kind is unknown");
        whole.kinds[i] = asked.kinds[i];
    }
    return plan_create(&whole);
}

static void widen(int rank, const int_axis *narrow, axis *wide) {
    for (int i = 0; i < rank; i++)
        wide[i] = (axis){narrow[i].length, narrow[i].in_stride, narrow[i].out_stride};
}

plan *plan_guru(request asked, int rank, const int_axis *axes, int batch_rank,
                const int_axis *batch) {
    if (!is_valid_rank(rank) || !is_valid_rank(batch_rank))
        return refuse_rank();
    axis wide_axes[MAX_RANK], wide_batch[MAX_RANK];
    widen(rank, axes, wide_axes);
    widen(batch_rank, batch, wide_batch);
    return plan_guru64(asked, rank, wide_axes, batch_rank, wide_batch);
}

/* The last extent of an array that has no embedding. */
static ptrdiff_t row_length(const request *asked, bool is_input, ptrdiff_t length) {
    if (asked->transform == C2C || asked->transform == R2R)
        return length;
    bool is_real = is_input == (asked->transform == R2C);
    if (!is_real)
        return length / 2 + 1;
    return is_in_place(&asked->arrays) ? 2 * (length / 2 + 1) : length;
}

/* False on overflow. */
static bool find_strides(const request *asked, bool is_input, int rank, const int *lengths,
                         embedding array, ptrdiff_t *strides) {
    ptrdiff_t stride = array.stride;
    for (int i = rank - 1; i >= 0; i--) {
        strides[i] = stride;
        ptrdiff_t extent = i == rank - 1 ? row_length(asked, is_input, lengths[i]) : lengths[i];
        if (i > 0 &&
            __builtin_mul_overflow(stride, array.extents ? array.extents[i] : extent, &stride))
            return false;
    }
    return true;
}

plan *plan_advanced(request asked, int rank, const int *lengths, int count, embedding in,
                    embedding out) {
    if (!is_valid_rank(rank))
        return refuse_rank();
    ptrdiff_t in_strides[MAX_RANK], out_strides[MAX_RANK];
    if (!find_strides(&asked, true, rank, lengths, in, in_strides) ||
        !find_strides(&asked, false, rank, lengths, out, out_strides))
        return refuse("the array's size overflows");
    axis axes[MAX_RANK];
    for (int i = 0; i < rank; i++)
        axes[i] = (axis){lengths[i], in_strides[i], out_strides[i]};
    return plan_guru64(asked, rank, axes, 1, &(axis){count, in.distance, out.distance});
}

plan *plan_basic(request asked, int rank, const int *lengths) {
    embedding dense = {.stride = 1};
    return plan_advanced(asked, rank, lengths, 1, dense, dense);
}
