/* Makes random samples, and checks results against the long-double reference. */
#include "api/sample.h"

#include "verify/reference.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAN_BYTE = 0xFF };

void give_up(const char *condition, const char *file, int line) {
    fflush(stdout);
    fprintf(stderr, "%s:%d: failed: %s\nlatest message: %s\n", file, line, condition,
            wefft_last_error());
    exit(EXIT_FAILURE);
}

void *allocate(int64_t count, size_t size) {
    void *memory = calloc((size_t)count, size);
    REQUIRE(memory);
    return memory;
}

wefft_device *open_or_skip(const char *name) {
    wefft_device *device = NULL;
    wefft_status status = wefft_device_open(name, &device);
    if (status == WEFFT_ERROR_NO_DEVICE) {
        printf("skipped: %s\n", wefft_last_error());
        exit(EXIT_SKIPPED);
    }
    REQUIRE_OK(status);
    printf("on %s: %s\n", wefft_device_name(device), wefft_device_description(device));
    return device;
}

wefft_plan *plan_with_limits(wefft_device *device, const wefft_problem *problem,
                             const char *limits) {
    wefft_plan *plan = NULL;
    REQUIRE(setenv("WEFFT_LIMITS", limits ? limits : "", 1) == 0);
    REQUIRE_OK(wefft_plan_create(device, problem, &plan));
    REQUIRE(unsetenv("WEFFT_LIMITS") == 0);
    return plan;
}

static float next_random(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return ldexpf((float)(*state >> 40), -24) - 0.5F;
}

sample sample_create(int64_t length, int64_t batch, uint32_t flags) {
    int64_t points = length * batch;
    sample data = {.problem = {WEFFT_PROBLEM_INIT, .flags = flags, .rank = 2, .batch_axes = 1,
                               .shape = {batch, length}},
                   .scalars = 2 * points,
                   .bytes = 2 * points * (int64_t)sizeof(float),
                   .input = allocate(2 * points, sizeof(float)),
                   .expected = allocate(2 * points, sizeof(double))};
    wide *values = allocate(points, sizeof *values);
    uint64_t state = (uint64_t)length;
    for (int64_t i = 0; i < points; i++) {
        values[i].re = data.input[2 * i] = next_random(&state);
        values[i].im = data.input[2 * i + 1] = next_random(&state);
    }
    REQUIRE(reference_transform(values, batch, length, 1, WEFFT_FORWARD));
    for (int64_t i = 0; i < points; i++) {
        data.expected[2 * i] = (double)values[i].re;
        data.expected[2 * i + 1] = (double)values[i].im;
    }
    free(values);
    return data;
}

void sample_destroy(sample *data) {
    free(data->input);
    free(data->expected);
}

void fill_with_nan(wefft_device *device, wefft_buffer buffer, int64_t bytes) {
    void *host = allocate(bytes + 1, 1);
    memset(host, NAN_BYTE, (size_t)bytes);
    REQUIRE_OK(wefft_upload(device, buffer, host, bytes));
    free(host);
}

static void *fetch(wefft_device *device, wefft_buffer buffer, int64_t bytes) {
    void *host = allocate(bytes + 1, 1);
    REQUIRE_OK(wefft_download(device, host, buffer, bytes));
    return host;
}

bool is_all_nan(wefft_device *device, wefft_buffer buffer, int64_t bytes) {
    unsigned char *host = fetch(device, buffer, bytes);
    bool all = true;
    for (int64_t i = 0; i < bytes; i++)
        all &= host[i] == NAN_BYTE;
    free(host);
    return all;
}

static wefft_buffer allocate_at(wefft_device *device, int64_t bytes, int64_t offset) {
    wefft_buffer buffer;
    REQUIRE_OK(wefft_alloc(device, offset + bytes, &buffer));
    buffer.offset = offset;
    return buffer;
}

static bool is_in_place(const trial *run) {
    return run->data->problem.flags & WEFFT_IN_PLACE;
}

/* A power of two, so that one reference serves every variant exactly. */
static float factor_of(const trial *run) {
    return ldexpf(1, run->variant);
}

trial trial_create(wefft_device *device, const sample *data, int variant, int64_t offset) {
    trial run = {
        data, device, variant, {WEFFT_ARGS_INIT, .in = allocate_at(device, data->bytes, offset)}};
    run.args.out = is_in_place(&run) ? run.args.in : allocate_at(device, data->bytes, offset);
    trial_load(&run);
    return run;
}

void trial_destroy(trial *run) {
    wefft_free(run->device, run->args.in);
    wefft_free(run->device, run->args.workspace);
    if (!is_in_place(run))
        wefft_free(run->device, run->args.out);
}

void trial_load(const trial *run) {
    float *input = allocate(run->data->scalars, sizeof *input);
    float factor = factor_of(run);
    for (int64_t i = 0; i < run->data->scalars; i++)
        input[i] = factor * run->data->input[i];
    REQUIRE_OK(wefft_upload(run->device, run->args.in, input, run->data->bytes));
    free(input);
    if (!is_in_place(run))
        fill_with_nan(run->device, run->args.out, run->data->bytes);
}

void trial_add_workspace(trial *run, const wefft_plan *plan, int64_t offset) {
    run->args.workspace_bytes = wefft_plan_workspace_bytes(plan);
    run->args.workspace = allocate_at(run->device, run->args.workspace_bytes, offset);
    fill_with_nan(run->device, run->args.workspace, run->args.workspace_bytes);
}

static bool input_is_kept(const trial *run) {
    float *input = fetch(run->device, run->args.in, run->data->bytes);
    float factor = factor_of(run);
    bool kept = true;
    for (int64_t i = 0; i < run->data->scalars; i++)
        kept &= input[i] == factor * run->data->input[i];
    free(input);
    return kept;
}

static double accuracy_bound(int64_t length) {
    double constant = largest_prime_factor(length) <= 13 ? 1.5 : 3;
    return constant * (FLT_EPSILON / 2) * sqrt(fmax(1, log2((double)length)));
}

bool trial_is_right(const trial *run) {
    float *output = fetch(run->device, run->args.out, run->data->bytes);
    double factor = factor_of(run);
    double error = 0;
    double norm = 0;
    for (int64_t i = 0; i < run->data->scalars; i++) {
        double expected = factor * run->data->expected[i];
        error += (output[i] - expected) * (output[i] - expected);
        norm += expected * expected;
    }
    free(output);
    double relative = sqrt(error / norm);
    double bound = accuracy_bound(run->data->problem.shape[1]);
    bool accurate = relative <= bound;
    if (!accurate)
        fprintf(stderr, "the error is %g, and the bound %g\n", relative, bound);
    return accurate && (is_in_place(run) || input_is_kept(run));
}

bool trial_is_untouched(const trial *run) {
    return input_is_kept(run) &&
           (is_in_place(run) || is_all_nan(run->device, run->args.out, run->data->bytes));
}
