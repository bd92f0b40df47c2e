/* The op damps a cosine of three periods by exp(-9 width). */
#include "block1.c"
#include "context.h"

int main(void) {
    static float in[1000], out[1000];
    wefft_buffer x = buffer_of(in), y = buffer_of(out);
    wefft_device *device = NULL;
    wefft_plan *plan;
    double width = 0.1;
    for (int i = 0; i < 1000; i++)
        in[i] = (float)cos(2 * PI * 3 * i / 1000);
#include "block2.c"
    expect_near(out[0], exp(-9 * width), 1e-6);
    wefft_plan_destroy(plan);
}
