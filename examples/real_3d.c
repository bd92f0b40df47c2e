/* A real 3-D transform, written once for every back end. It prints its error and its speed.
 *
 *     real_3d [auto | cpu | cuda | opencl]
 */
#include "common.h"

#include <complex.h>
#include <math.h>

static const int64_t shape[3] = {60, 84, 100};

/* The input is a product of powers, r^j on each axis. The transform of each is a geometric sum, so
 * every bin of the result is known. */
static const double ratios[3] = {0.9, -0.95, 0.92};

static void fill_input(float *input) {
    for (int x = 0; x < shape[0]; x++)
        for (int y = 0; y < shape[1]; y++)
            for (int z = 0; z < shape[2]; z++)
                *input++ = (float)(pow(ratios[0], x) * pow(ratios[1], y) * pow(ratios[2], z));
}

/* The sum over j of (r exp(-2 pi i k/n))^j. */
static double complex geometric_sum(int axis, int k) {
    double n = (double)shape[axis];
    return (1 - pow(ratios[axis], n)) / (1 - ratios[axis] * cexp(-2 * PI * I * k / n));
}

static double relative_error(const float *output) {
    double error_squares = 0;
    double exact_squares = 0;
    for (int x = 0; x < shape[0]; x++) {
        for (int y = 0; y < shape[1]; y++) {
            double complex row = geometric_sum(0, x) * geometric_sum(1, y);
            for (int z = 0; z <= shape[2] / 2; z++, output += 2) {
                double complex exact = row * geometric_sum(2, z);
                error_squares += pow(cabs(output[0] + I * output[1] - exact), 2);
                exact_squares += pow(cabs(exact), 2);
            }
        }
    }
    return sqrt(error_squares / exact_squares);
}

/* On a GPU wefft_execute only enqueues, so the clock is read after a wait. */
static double seconds_per_run(wefft_device *device, const wefft_plan *plan,
                              const wefft_args *args) {
    for (int runs = 1;; runs *= 2) {
        double start = seconds_now();
        for (int run = 0; run < runs; run++)
            require(wefft_execute(plan, args));
        require(wefft_wait(device, NULL));
        double elapsed = seconds_now() - start;
        if (elapsed > 0.1)
            return elapsed / runs;
    }
}

int main(int argc, char **argv) {
    wefft_device *device = NULL;
    require(wefft_device_open(argc > 1 ? argv[1] : "auto", &device));

    wefft_problem problem = {WEFFT_PROBLEM_INIT, .kind = WEFFT_R2C, .precision = WEFFT_F32,
                             .rank = 3, .shape = {shape[0], shape[1], shape[2]}};
    wefft_plan *plan = NULL;
    require(wefft_plan_create(device, &problem, &plan));

    /* n reals along the last axis give n/2+1 complex values. */
    int64_t points = shape[0] * shape[1] * shape[2];
    int64_t in_bytes = points * (int64_t)sizeof(float);
    int64_t out_bytes = shape[0] * shape[1] * (shape[2] / 2 + 1) * 2 * (int64_t)sizeof(float);
    float *input = zeros(in_bytes, 1);
    float *output = zeros(out_bytes, 1);
    fill_input(input);

    wefft_args args = {WEFFT_ARGS_INIT};
    require(wefft_alloc(device, in_bytes, &args.in));
    require(wefft_alloc(device, out_bytes, &args.out));
    require(wefft_upload(device, args.in, input, in_bytes));
    require(wefft_execute(plan, &args));
    require(wefft_download(device, output, args.out, out_bytes));

    double error = relative_error(output);
    double bound = 1.5 * 0x1p-24 * sqrt(log2((double)points));
    double seconds = seconds_per_run(device, plan, &args);
    printf("wefft %s on %s (%s)\n", wefft_version(), wefft_device_name(device),
           wefft_device_description(device));
    printf("transform  r2c:f32:%dx%dx%d in %d passes\n", (int)shape[0], (int)shape[1],
           (int)shape[2], wefft_plan_passes(plan));
    printf("error      %.2e, relative L2; the bound is %.2e\n", error, bound);
    printf("speed      %.1f us, %.1f GFLOP/s counting 2.5 N log2 N\n", 1e6 * seconds,
           2.5e-9 * (double)points * log2((double)points) / seconds);

    wefft_free(device, args.in);
    wefft_free(device, args.out);
    wefft_plan_destroy(plan);
    wefft_device_close(device);
    free(input);
    free(output);
    return error <= bound ? EXIT_SUCCESS : EXIT_FAILURE;
}
