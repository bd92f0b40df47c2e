/* A peer module for tests: a direct DFT of dense f64 lines, with the fault that the environment
 * variable TEST_PEER_FAULT names. */
#include "peer.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool has_fault(const char *name) {
    const char *fault = getenv("TEST_PEER_FAULT");
    return fault && strcmp(fault, name) == 0;
}

static bool make_plan(const bench_site *site, const bench_problem *problem, bench_plan *plan,
                      message *error) {
    (void)site, (void)problem, (void)plan;
    return !has_fault("no-plan") || FAIL(error, "a \"refusal\" on request");
}

static void transform_line(const double complex *in, double complex *out, int64_t length) {
    double turn = -2 * acos(-1) / (double)length;
    for (int64_t k = 0; k < length; k++) {
        out[k] = 0;
        for (int64_t j = 0; j < length; j++)
            out[k] += in[j] * cexp(I * turn * (double)(j * k % length));
    }
}

static bool run(const bench_site *site, const bench_problem *problem, void *state, message *error) {
    (void)state;
    if (has_fault("no-run"))
        return FAIL(error, "a failure on request");
    if (has_fault("idle"))
        return true;
    const double complex *in = site->in.handle;
    double complex *out = site->out.handle;
    int64_t length = problem->axes[0].length;
    int64_t total = length * problem->batch.length;
    for (int64_t start = 0; start < total; start += length)
        transform_line(in + start, out + start, length);
    if (has_fault("last-element"))
        out[total - 1] += 1e-6;
    if (has_fault("nan"))
        out[0] = NAN;
    return true;
}

const bench_peer wefft_bench_module = {.name = "direct", .plan = make_plan, .run = run};
