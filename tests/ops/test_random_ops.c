/* Runs seeded random problems with ops against their unfused definitions. It needs no cmocka, so
 * that it can run wherever there is a GPU.
 *
 *     test_random_ops DEVICE FIRST_SEED LAST_SEED MOST_POINTS */
#include "ops/case.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SKIPPED = 77, MOST_SUMS = MOST_OPS * PROBE_SUMS };

/* What fills the gaps between elements. */
static const double GUARD = 12345;

static wefft_device *device;
static bool is_double;

static void require(wefft_status status) {
    if (status == WEFFT_OK)
        return;
    printf("FAILED: %s\n", wefft_last_error());
    exit(EXIT_FAILURE);
}

static int64_t bytes_of(int64_t scalars) {
    return scalars * (is_double ? 8 : 4);
}

/* One scalar off its allocation's start if `skewed`, so that pairs are misaligned. */
static wefft_buffer upload(const double *scalars, int64_t count, bool skewed) {
    wefft_buffer buffer;
    require(wefft_alloc(device, bytes_of(count + 1), &buffer));
    buffer.offset = bytes_of(skewed);
    float *narrow = calloc((size_t)count + 1, sizeof *narrow);
    for (int64_t i = 0; i < count; i++)
        narrow[i] = (float)scalars[i];
    require(
        wefft_upload(device, buffer, is_double ? (const void *)scalars : narrow, bytes_of(count)));
    free(narrow);
    return buffer;
}

/* Frees the buffer. The caller frees the result. */
static double *download(wefft_buffer buffer, int64_t count) {
    double *scalars = calloc((size_t)count + 1, sizeof *scalars);
    float *narrow = calloc((size_t)count + 1, sizeof *narrow);
    require(wefft_download(device, is_double ? (void *)scalars : narrow, buffer, bytes_of(count)));
    for (int64_t i = 0; i < count && !is_double; i++)
        scalars[i] = narrow[i];
    free(narrow);
    wefft_free(device, buffer);
    return scalars;
}

static wefft_buffer advanced(wefft_buffer buffer, int64_t scalars) {
    buffer.offset += bytes_of(scalars);
    return buffer;
}

/* The input or the output, in memory for `2 * span` scalars. Split parts take half each. */
typedef struct array {
    const box *shape;
    bool real, split;
    double *scalars;
    wefft_buffer buffer;
} array;

static int64_t scalar_at(const array *side, int64_t element, int part) {
    int64_t offset = box_offset(side->shape, element);
    return side->real || side->split ? offset + part * side->shape->span : 2 * offset + part;
}

static double complex element_of(const array *side, const double *scalars, int64_t element) {
    return scalars[scalar_at(side, element, 0)] +
           (side->real ? 0 : I * scalars[scalar_at(side, element, 1)]);
}

static array make_array(random_stream *random, const box *shape, bool real, bool split) {
    array side = {shape, real, split, calloc(2 * (size_t)shape->span, sizeof(double)), {0}};
    for (int64_t i = 0; i < 2 * shape->span; i++)
        side.scalars[i] = GUARD;
    for (int64_t i = 0; i < shape->count; i++)
        for (int part = 0; part < (real ? 1 : 2); part++)
            side.scalars[scalar_at(&side, i, part)] = (float)random_signed(random);
    return side;
}

static void bind(const array *side, wefft_buffer *real_part, wefft_buffer *imag_part) {
    *real_part = advanced(side->buffer, scalar_at(side, 0, 0));
    if (side->split)
        *imag_part = advanced(side->buffer, scalar_at(side, 0, 1));
}

/* The bound on one element's error, over the output's RMS: ten times the sum of the transforms'
 * bounds and of a rounding for each op. The reference has as much again in double precision. */
static double error_bound(const wefft_problem *problem) {
    double points = 2;
    for (int axis = 0; axis < problem->rank; axis++)
        points *= problem->batch_axes >> axis & 1 ? 1 : (double)problem->shape[axis];
    double roundoff = is_double ? DBL_EPSILON : FLT_EPSILON / 2;
    return 10 * roundoff *
           ((problem->kind >= WEFFT_C2C2C ? 6 : 3) * sqrt(log2(points)) + problem->op_count);
}

/* A few outputs can happen to be small, but their errors follow the size of what was added up. */
static double least_rms(const op_case *given) {
    double gain = 1;
    for (int axis = 0; axis < given->problem.rank; axis++) {
        if (given->problem.batch_axes >> axis & 1)
            continue;
        double length = (double)given->problem.shape[axis];
        gain *= sqrt((double)given->in.extents[axis] *
                     (given->problem.kind >= WEFFT_C2C2C ? length : 1));
    }
    return 0.25 * gain * given->problem.scale;
}

static const char *check_output(const op_case *given, const array *out, const double complex *exact,
                                const bool *spent, double *result) {
    double squares = 0, worst = 0;
    for (int64_t i = 0; i < given->out.count; i++) {
        double complex wanted = exact[i];
        if (given->problem.flags & WEFFT_ACCUMULATE)
            wanted += element_of(out, out->scalars, i);
        double error = cabs(element_of(out, result, i) - wanted);
        worst = error > worst || isnan(error) ? error : worst;
        squares += creal(wanted * conj(wanted));
        for (int part = 0; part < (out->real ? 1 : 2); part++)
            result[scalar_at(out, i, part)] = out->scalars[scalar_at(out, i, part)];
    }
    double rms = fmax(sqrt(squares / (double)given->out.count), least_rms(given));
    if (!(worst <= error_bound(&given->problem) * rms))
        return "the result is wrong";
    for (int64_t i = 0; i < 2 * given->out.span; i++)
        if (result[i] != out->scalars[i] && !spent[i])
            return "a gap was written";
    return NULL;
}

static const char *check_sums(const op_case *given, const long double *exact,
                              const double *result) {
    double floor = least_rms(given) * least_rms(given);
    for (int i = 0; i < given->sum_count; i += PROBE_SUMS) {
        if (result[i + 1] != exact[i + 1])
            return "a sum did not count each point once";
        if (!(fabsl(result[i] - exact[i]) <= error_bound(&given->problem) * fmaxl(exact[i], floor)))
            return "a sum is wrong";
    }
    return NULL;
}

static const char *check_operands(const op_case *given, const wefft_buffer *buffers) {
    const char *fault = NULL;
    for (int i = 0; i < given->operand_count; i++) {
        const operand *exact = &given->operands[i];
        double *result = download(buffers[i], exact->count);
        for (int64_t j = 0; j < exact->count; j++)
            if (!(fabs(result[j] - exact->scalars[j]) < 0.001))
                fault = "an op did not write to each point once";
        free(result);
    }
    return fault;
}

static const char *run_case(random_stream *random, op_case *given, const wefft_plan *plan) {
    uint32_t flags = given->problem.flags;
    array in = make_array(random, &given->in, given->real_in, flags & WEFFT_SPLIT_INPUT);
    array out = make_array(random, &given->out, given->real_out, flags & WEFFT_SPLIT_OUTPUT);
    in.buffer = out.buffer = upload(in.scalars, 2 * given->in.span, random_one_in(random, 4));
    if (flags & WEFFT_IN_PLACE)
        memcpy(out.scalars, in.scalars, 2 * (size_t)given->in.span * sizeof(double));
    else
        out.buffer = upload(out.scalars, 2 * given->out.span, random_one_in(random, 4));

    wefft_buffer buffers[WEFFT_MAX_ARRAYS] = {{0}}, arrays[WEFFT_MAX_ARRAYS];
    for (int i = 0; i < given->operand_count; i++) {
        const operand *next = &given->operands[i];
        buffers[i] = upload(next->scalars, next->count, random_one_in(random, 4));
        arrays[i] = advanced(buffers[i], next->origin);
    }
    long double sums[MOST_SUMS] = {0};
    wefft_args args = {WEFFT_ARGS_INIT, .arrays = arrays, .array_count = given->operand_count,
                       .parameters = given->parameters, .parameter_count = given->parameter_count};
    if (given->sum_count && !random_one_in(random, 4))
        args.sums = upload((double[MOST_SUMS]){0}, given->sum_count, true);
    bind(&in, &args.in, &args.in_imag);
    bind(&out, &args.out, &args.out_imag);
    require(wefft_execute(plan, &args));

    double complex *input = calloc((size_t)given->in.count, sizeof *input);
    for (int64_t i = 0; i < given->in.count; i++)
        input[i] = element_of(&in, in.scalars, i);
    double complex *exact = define_result(given, input, sums);
    double *result = download(out.buffer, 2 * given->out.span);
    bool *spent = calloc(2 * (size_t)given->out.span, sizeof *spent);
    /* In place, the input's elements are no gaps, even where the output has none. */
    for (int64_t i = 0; (flags & WEFFT_IN_PLACE) && i < given->in.count; i++)
        for (int part = 0; part < (in.real ? 1 : 2); part++)
            spent[scalar_at(&in, i, part)] = true;
    const char *faults[4] = {check_output(given, &out, exact, spent, result),
                             check_operands(given, buffers)};
    if (args.sums.handle) {
        double *summed = download(args.sums, given->sum_count);
        faults[2] = check_sums(given, sums, summed);
        free(summed);
    }
    if (!(flags & WEFFT_IN_PLACE)) {
        double *kept = download(in.buffer, 2 * given->in.span);
        if (memcmp(kept, in.scalars, 2 * (size_t)given->in.span * sizeof *kept) != 0)
            faults[3] = "the input was changed";
        free(kept);
    }
    free(input), free(exact), free(result), free(spent), free(in.scalars), free(out.scalars);
    return faults[0] ? faults[0] : faults[1] ? faults[1] : faults[2] ? faults[2] : faults[3];
}

static bool check_seed(int64_t seed, int64_t most_points) {
    random_stream random = {(uint64_t)seed, 0};
    op_case given;
    make_case(&random, most_points, &given);
    is_double = given.problem.precision == WEFFT_F64;
    wefft_plan *plan = NULL;
    const char *fault = wefft_plan_create(device, &given.problem, &plan) == WEFFT_OK
                            ? run_case(&random, &given, plan)
                            : wefft_last_error();
    if (fault) {
        static char text[1 << 14];
        printf("FAILED: seed %lld: %s\n", (long long)seed, fault);
        if (plan && wefft_plan_describe(plan, WEFFT_DETAIL_PASSES, text, sizeof text))
            printf("%s", text);
    }
    wefft_plan_destroy(plan);
    free_case(&given);
    return !fault;
}

int main(int count, char **arguments) {
    if (count != 5) {
        printf("usage: %s DEVICE FIRST_SEED LAST_SEED MOST_POINTS\n", arguments[0]);
        return EXIT_FAILURE;
    }
    if (wefft_device_open(arguments[1], &device) != WEFFT_OK) {
        printf("skipped: %s\n", wefft_last_error());
        return SKIPPED;
    }
    long long first = strtoll(arguments[2], NULL, 10), last = strtoll(arguments[3], NULL, 10);
    long long passed = 0;
    for (int64_t seed = first; seed <= last; seed++)
        passed += check_seed(seed, strtoll(arguments[4], NULL, 10));
    printf("%lld of %lld passed on %s\n", passed, last - first + 1,
           wefft_device_description(device));
    wefft_device_close(device);
    return passed == last - first + 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
