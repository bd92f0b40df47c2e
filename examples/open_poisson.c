/* Poisson's equation with open boundaries: the potential of a charge in a box, with no periodic
 * images. It is a convolution with 1/r, which the plan pads without ever storing the zeros.
 *
 *     open_poisson [auto | cpu | cuda | opencl]
 */
#include "common.h"

#include <math.h>
#include <wefft/convolution.h>

/* Lengths are in cells. The kernel reaches from any point of the box to any other. */
enum { SIDE = 64, REACH = 2 * SIDE - 1 };

/* Of a Gaussian with unit charge. */
static const double WIDTH = 5;
static const double CENTRE[3] = {30.3, 33.6, 31.2};

static double distance(int64_t index, int64_t side, const double from[3]) {
    const int64_t point[3] = {index / (side * side), index / side % side, index % side};
    double squares = 0;
    for (int axis = 0; axis < 3; axis++)
        squares += pow((double)point[axis] - from[axis], 2);
    return sqrt(squares);
}

/* At r = 0 the cubic lattice's constant makes the sum accurate to fourth order. */
static wefft_plan *plan_solver(wefft_device *device) {
    int64_t taps = (int64_t)REACH * REACH * REACH;
    float *green = zeros(taps, sizeof(float));
    for (int64_t i = 0; i < taps; i++) {
        double r = distance(i, REACH, (double[]){SIDE - 1, SIDE - 1, SIDE - 1});
        green[i] = (float)(r > 0 ? 1 / r : 2.837297479480620);
    }
    wefft_convolution_problem problem = {WEFFT_CONVOLUTION_PROBLEM_INIT,
                                         .mode = WEFFT_CONVOLUTION_SAME,
                                         .rank = 3,
                                         .shape = {SIDE, SIDE, SIDE},
                                         .kernel = green,
                                         .kernel_shape = {REACH, REACH, REACH},
                                         .flags = WEFFT_IN_PLACE};
    wefft_plan *plan = NULL;
    require(wefft_convolution_plan_create(device, &problem, &plan));
    free(green);
    return plan;
}

int main(int argc, char **argv) {
    wefft_device *device = NULL;
    require(wefft_device_open(argc > 1 ? argv[1] : "auto", &device));
    wefft_plan *plan = plan_solver(device);

    int64_t points = (int64_t)SIDE * SIDE * SIDE;
    int64_t bytes = points * (int64_t)sizeof(float);
    float *grid = zeros(points, sizeof(float));
    for (int64_t i = 0; i < points; i++)
        grid[i] = (float)(exp(-pow(distance(i, SIDE, CENTRE) / WIDTH, 2) / 2) /
                          pow(2 * PI * WIDTH * WIDTH, 1.5));
    wefft_args args = {WEFFT_ARGS_INIT, .in = device_copy(device, grid, bytes)};
    require(wefft_execute(plan, &args));
    require(wefft_download(device, grid, args.in, bytes));

    double error_squares = 0;
    double exact_squares = 0;
    for (int64_t i = 0; i < points; i++) {
        double r = distance(i, SIDE, CENTRE);
        double exact = erf(r / (sqrt(2) * WIDTH)) / r;
        error_squares += pow(grid[i] - exact, 2);
        exact_squares += exact * exact;
    }
    double error = sqrt(error_squares / exact_squares);
    printf("a box of %d^3 on %s, in %d passes\n", SIDE, wefft_device_name(device),
           wefft_plan_passes(plan));
    printf("error %.1e, relative L2, against the potential of the Gaussian\n", error);

    wefft_free(device, args.in);
    wefft_plan_destroy(plan);
    wefft_device_close(device);
    free(grid);
    return error < 2e-5 ? EXIT_SUCCESS : EXIT_FAILURE;
}
