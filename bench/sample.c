/* Reads windows of an output array and measures how far two readings differ. */
#include "sample.h"

#include "device.h"
#include "layout.h"
#include "scalar.h"

#include <math.h>

/* Takes whole steps along the axes, widest stride first, and sees whether an element is left. */
static bool is_element(const array_layout *layout, int64_t offset) {
    int64_t previous_stride = INT64_MAX;
    for (;;) {
        int widest = -1;
        for (int axis = 0; axis < layout->rank; axis++) {
            int64_t stride = layout->shape[axis] > 1 ? layout->strides[axis] : 0;
            if (stride > 0 && stride < previous_stride &&
                (widest < 0 || stride > layout->strides[widest]))
                widest = axis;
        }
        if (widest < 0)
            return offset < (layout->is_complex ? 2 : 1);
        previous_stride = layout->strides[widest];
        if (offset / previous_stride >= layout->shape[widest])
            return false;
        offset %= previous_stride;
    }
}

bool bench_sample_read(const bench_site *site, const bench_problem *problem, bench_sample *sample,
                       message *error) {
    array_layout layout = layout_of(&problem->wefft, SIDE_OUTPUT);
    int64_t length = layout.span < BENCH_WINDOW_SCALARS ? layout.span : BENCH_WINDOW_SCALARS;
    bool has_gaps = layout.span != layout.elements * (layout.is_complex ? 2 : 1);
    sample->count = 0;
    for (int window = 0; window < BENCH_WINDOWS; window++) {
        int64_t start = (layout.span - length) * window / (BENCH_WINDOWS - 1);
        wefft_buffer from = problem->in_place ? site->in : site->out;
        from.offset += start * layout.scalar_bytes;
        double scalars[BENCH_WINDOW_SCALARS];
        if (!library_ok(wefft_download(site->device, scalars, from, length * layout.scalar_bytes),
                        error))
            return false;
        for (int64_t i = 0; i < length; i++)
            if (!has_gaps || is_element(&layout, start + i))
                sample->values[sample->count++] = scalar_load(problem->wefft.precision, scalars, i);
    }
    return true;
}

double bench_sample_difference(const bench_sample *reference, const bench_sample *other) {
    double difference = 0;
    double norm = 0;
    for (int i = 0; i < reference->count; i++) {
        double gap = other->values[i] - reference->values[i];
        difference += gap * gap;
        norm += reference->values[i] * reference->values[i];
    }
    return sqrt(difference / norm);
}

/* This catches wrong answers, not poor rounding: a peer may compute its twiddles on the fly, or do
 * its arithmetic in half precision. */
double bench_tolerance(wefft_precision precision) {
    static const double tolerances[] = {
        [WEFFT_F32] = 1e-4, [WEFFT_F64] = 1e-11, [WEFFT_F16] = 2e-2, [WEFFT_BF16] = 1e-1};
    return tolerances[precision];
}
