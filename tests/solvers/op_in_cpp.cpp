/* The public headers as C++, and an op's loops from a C++ compiler, run on two points. */
#include <wefft/convolution.h>
#include <wefft/op.h>
#include <wefft/pme.h>
#include <wefft/rz.h>

/* clang-format off */
WEFFT_DEFINE_CODE(shift, 1, 1, 1,
    const real2 pair = load_pair(array[0], offset);
    re += pair.x * parameter[0];
    im += pair.y * (real)index[0];
    sum[0] += re;)
/* clang-format on */

int main() {
    float re[] = {1, 2}, im[] = {3, 4}, sums[] = {0, 0}, pairs[] = {10, 20, 30, 40};
    const int shape[WEFFT_MAX_RANK] = {2};
    const int64_t settings[WEFFT_MAX_SETTINGS] = {};
    const double parameters[WEFFT_MAX_PARAMETERS] = {0.5};
    void *const arrays[WEFFT_MAX_ARRAYS] = {pairs};
    wefft_span span = {};
    span.rows = 1;
    span.count = span.pitch = 2;
    span.re = re;
    span.im = im;
    span.sums = sums;
    span.offset_per_point = span.index_per_point[0] = 1;
    span.shape = shape;
    span.settings = settings;
    span.parameters = parameters;
    span.arrays = arrays;
    shift.loops[0][WEFFT_F32](&span);
    return re[0] == 6 && re[1] == 17 && im[0] == 3 && im[1] == 44 && sums[1] == 17 ? 0 : 1;
}
