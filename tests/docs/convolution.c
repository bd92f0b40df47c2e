/* An impulse leaves a copy of the kernel around itself. */
#include "context.h"

#include <wefft/convolution.h>

int main(void) {
    enum { images = 2 };
    static float in[images][1080][1920], out[images][1080][1920], taps[31][31];
    wefft_buffer sharp = buffer_of(in), blurred = buffer_of(out);
    wefft_device *device = NULL;
    wefft_plan *plan;
    in[1][500][600] = 1;
    taps[15 + 2][15 - 3] = 7;
#include "block1.c"
    expect_near(out[1][500 + 2][600 - 3], 7, 1e-5);
    wefft_plan_destroy(plan);
}
