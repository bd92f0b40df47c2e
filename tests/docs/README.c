/* The spectrum of an impulse is flat. */
#include "context.h"

int main(void) {
    static float grid[60][84][100], spectrum[60][84][51][2];
    wefft_device *device = NULL;
    grid[0][0][0] = 1;
#include "block1.c"
    expect_near(spectrum[59][83][50][0], 1, 1e-6);
}
