/* An op of the user's own: the heat equation on a ring, solved between the transform and its
 * inverse. The op takes the time as a parameter and each mode's rate as an array, and sums the
 * squares of the result on the way.
 *
 *     heat_op [auto | cpu | cuda | opencl]
 */
#include "common.h"

#include <math.h>
#include <wefft/op.h>

enum { POINTS = 1000, MODES = POINTS / 2 + 1 };

/* One array, one parameter and one sum. A mode stands for its conjugate too, unless it is its own.
 */
/* clang-format off */
WEFFT_DEFINE_CODE(cool, 1, 1, 1,
    const int k = index[0];
    /* NOLINTNEXTLINE(performance-type-promotion-in-math-fn): on a GPU, exp follows its argument */
    const real factor = (real)exp(-parameter[0] * array[0][k]);
    re *= factor;
    im *= factor;
    sum[0] += (k == 0 || 2 * k == shape[0] ? 1 : 2) * (re * re + im * im) / (real)shape[0];)
/* clang-format on */

static double temperature(int point, double time) {
    double x = 2 * PI * point / POINTS;
    return 1 + exp(-4 * time) * cos(2 * x) + exp(-25 * time) * sin(5 * x);
}

int main(int argc, char **argv) {
    wefft_device *device = NULL;
    require(wefft_device_open(argc > 1 ? argv[1] : "auto", &device));

    wefft_op op = {WEFFT_OP_INIT, .place = WEFFT_AT_SPECTRUM, .code = &cool};
    wefft_problem problem = {WEFFT_PROBLEM_INIT, .kind = WEFFT_R2C2R,   .rank = 1,
                             .shape = {POINTS},  .scale = 1.0 / POINTS, .ops = &op,
                             .op_count = 1};
    wefft_plan *plan = NULL;
    require(wefft_plan_create(device, &problem, &plan));

    float ring[POINTS], rates[MODES], squares = 0;
    for (int i = 0; i < POINTS; i++)
        ring[i] = (float)temperature(i, 0);
    for (int k = 0; k < MODES; k++)
        rates[k] = (float)(k * k);
    const double time = 0.05;
    wefft_buffer array = device_copy(device, rates, sizeof rates);
    wefft_args args = {WEFFT_ARGS_INIT,     .in = device_copy(device, ring, sizeof ring),
                       .arrays = &array,    .array_count = 1,
                       .parameters = &time, .parameter_count = 1};
    require(wefft_alloc(device, sizeof ring, &args.out));
    require(wefft_alloc(device, sizeof squares, &args.sums));
    require(wefft_execute(plan, &args));
    require(wefft_download(device, ring, args.out, sizeof ring));
    require(wefft_download(device, &squares, args.sums, sizeof squares));

    double error_squares = 0;
    double exact_squares = 0;
    for (int i = 0; i < POINTS; i++) {
        error_squares += pow(ring[i] - temperature(i, time), 2);
        exact_squares += pow(temperature(i, time), 2);
    }
    double error = sqrt(error_squares / exact_squares);
    printf("on %s (%s), passes: %d\n", wefft_device_name(device), wefft_device_description(device),
           wefft_plan_passes(plan));
    printf("error %.1e, relative L2; the sum of squares is %.3f, and should be %.3f\n", error,
           squares, exact_squares);

    wefft_free(device, args.in);
    wefft_free(device, args.out);
    wefft_free(device, args.sums);
    wefft_free(device, array);
    wefft_plan_destroy(plan);
    wefft_device_close(device);
    return error < 1e-6 && fabs(squares / exact_squares - 1) < 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
}
