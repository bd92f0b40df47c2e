/* Turns SciPy's rules for axes, types, lengths and norms into one wefft_problem, and runs it. */
#include "fftn.h"

#include "device.h"
#include "layout.h"
#include "min_max.h"
#include "progress.h"
#include "scalar.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct recipe {
    wefft_kind kind;
    wefft_precision precision;
    bool transformed[NPY_MAX_RANK];
    int last_axis;
    int64_t last_length;      /* the real one, in a real transform */
    int axes[WEFFT_MAX_RANK]; /* of the problem, once it is stated */
} recipe;

/* ---- SciPy's rules ---- */

static bool choose_axes(const fftn_options *options, int rank, recipe *steps, message *error) {
    int count = options->axis_count > 0 ? options->axis_count : rank;
    if (count == 0)
        return FAIL(error, "a real transform needs an axis, and the array has none");
    for (int i = 0; i < count; i++) {
        int64_t axis = options->axis_count > 0 ? options->axes[i] : i;
        if (axis < -rank || axis >= rank)
            return FAIL(error, "--axes: axis %" PRId64 " is out of range for an array of %d axes",
                        axis, rank);
        steps->last_axis = (int)(axis < 0 ? axis + rank : axis);
        if (steps->transformed[steps->last_axis])
            return FAIL(error, "--axes: axis %d is named twice", steps->last_axis);
        steps->transformed[steps->last_axis] = true;
    }
    return true;
}

static bool choose_length(const fftn_options *options, const npy_array *array, recipe *steps,
                          message *error) {
    for (int axis = 0; axis < array->rank; axis++) {
        bool resized = axis == steps->last_axis && options->length > 0;
        if (steps->transformed[axis] && array->shape[axis] == 0 && !resized)
            return FAIL(error, "axis %d has length 0, and cannot be transformed", axis);
    }
    steps->last_length = array->shape[steps->last_axis];
    if (options->length > 0)
        steps->last_length = options->length;
    else if (steps->kind == WEFFT_C2R && steps->last_length > 1 &&
             __builtin_mul_overflow(steps->last_length - 1, 2, &steps->last_length))
        return FAIL(error, "oversized: the output's length overflows 64 bits");
    return true;
}

static bool choose_recipe(const fftn_options *options, const npy_array *array, recipe *steps,
                          message *error) {
    npy_type type = array->type;
    bool is_single = (type.kind == 'f' && type.bytes <= 4) || (type.kind == 'c' && type.bytes == 8);
    *steps = (recipe){.precision = is_single ? WEFFT_F32 : WEFFT_F64};
    if (options->real)
        steps->kind = options->inverse ? WEFFT_C2R : WEFFT_R2C;
    if (steps->kind == WEFFT_R2C && type.kind == 'c')
        return FAIL(error, "--real without --inverse needs a real array, and this one is complex");
    return choose_axes(options, array->rank, steps, error) &&
           choose_length(options, array, steps, error);
}

static double scale_for(const fftn_options *options, double size) {
    if (options->norm == NORM_ORTHO)
        return 1 / sqrt(size);
    return options->norm == (options->inverse ? NORM_BACKWARD : NORM_FORWARD) ? 1 / size : 1;
}

/* ---- Arrays ---- */

/* The type and shape that the transform reads or writes, without data. */
static npy_array array_for(const recipe *steps, const npy_array *source, array_side side) {
    bool is_complex = steps->kind != (side == SIDE_INPUT ? WEFFT_R2C : WEFFT_C2R);
    bool is_halved = is_complex && steps->kind != WEFFT_C2C;
    int bytes = scalar_bytes(steps->precision);
    npy_array array = {.rank = source->rank};
    memcpy(array.shape, source->shape, sizeof array.shape);
    array.type = is_complex ? (npy_type){'c', 2 * bytes} : (npy_type){'f', bytes};
    array.fortran_order = side == SIDE_INPUT && source->fortran_order;
    array.shape[steps->last_axis] = is_halved ? steps->last_length / 2 + 1 : steps->last_length;
    return array;
}

/* `to` is zeroed, and differs in shape on the last axis only. */
static void copy_resized(const recipe *steps, const npy_array *from, npy_array *to) {
    int axis = steps->last_axis;
    int parts = to->type.kind == 'c' ? 2 : 1;
    int64_t from_block = from->shape[axis] * npy_stride(from, axis);
    int64_t to_block = to->shape[axis] * npy_stride(to, axis);
    int64_t kept = min64(from_block, to_block);
    int64_t blocks = kept > 0 ? npy_bytes(to) / to->type.bytes / to_block : 0;
    for (int64_t block = 0; block < blocks; block++)
        for (int64_t i = 0; i < kept; i++)
            for (int part = 0; part < parts; part++)
                scalar_store(steps->precision, to->data, (block * to_block + i) * parts + part,
                             npy_load(from, block * from_block + i, part));
}

static bool convert_input(const recipe *steps, npy_array *array, message *error) {
    npy_array input = array_for(steps, array, SIDE_INPUT);
    if (input.type.kind == array->type.kind && input.type.bytes == array->type.bytes &&
        input.shape[steps->last_axis] == array->shape[steps->last_axis])
        return true;
    progress_show("converting", 0, 0);
    if (!npy_allocate(&input, error))
        return false;
    copy_resized(steps, array, &input);
    npy_free(array);
    *array = input;
    return true;
}

/* ---- The transform ---- */

static bool add_axis(wefft_problem *problem, recipe *steps, const npy_array *input,
                     const npy_array *output, int axis, message *error) {
    if (problem->rank == WEFFT_MAX_RANK)
        return FAIL(error, "unsupported: more than %d axes are longer than 1", WEFFT_MAX_RANK);
    int slot = problem->rank++;
    steps->axes[slot] = axis;
    problem->shape[slot] = axis == steps->last_axis ? steps->last_length : input->shape[axis];
    problem->in_strides[slot] = npy_stride(input, axis);
    problem->out_strides[slot] = npy_stride(output, axis);
    problem->batch_axes |= steps->transformed[axis] ? 0 : 1U << slot;
    return true;
}

/* The halved axis goes last wherever it lies in memory. Axes of length 1 are left out. */
static bool state_problem(const fftn_options *options, recipe *steps, const npy_array *input,
                          const npy_array *output, wefft_problem *problem, message *error) {
    *problem = (wefft_problem){WEFFT_PROBLEM_INIT, .kind = steps->kind,
                               .precision = steps->precision, .flags = WEFFT_OVERWRITE_INPUT,
                               .direction = options->inverse ? WEFFT_BACKWARD : WEFFT_FORWARD};
    for (int axis = 0; axis < input->rank; axis++)
        if (axis != steps->last_axis && input->shape[axis] != 1 &&
            !add_axis(problem, steps, input, output, axis, error))
            return false;
    if (!add_axis(problem, steps, input, output, steps->last_axis, error))
        return false;
    problem->scale = scale_for(options, (double)transform_size(problem));
    return true;
}

bool fftn_describe(const fftn_options *options, const npy_array *array, fftn_outline *outline,
                   message *error) {
    if (array->rank == 0)
        return FAIL(error, "the array has no axis");
    recipe steps;
    if (!choose_recipe(options, array, &steps, error))
        return false;
    npy_array input = array_for(&steps, array, SIDE_INPUT);
    outline->output = array_for(&steps, array, SIDE_OUTPUT);
    if (npy_bytes(&input) < 0 || npy_bytes(&outline->output) < 0)
        return FAIL(error, "oversized: the array's size overflows 64 bits");
    wefft_problem *problem = &outline->problem;
    if (!state_problem(options, &steps, &input, &outline->output, problem, error))
        return false;
    memset(problem->in_strides, 0, sizeof problem->in_strides);
    memset(problem->out_strides, 0, sizeof problem->out_strides);
    memcpy(outline->axes, steps.axes, sizeof steps.axes);
    return true;
}

static bool execute_through_copies(wefft_device *device, const wefft_plan *plan,
                                   const npy_array *input, npy_array *output, message *error) {
    wefft_args args = {WEFFT_ARGS_INIT};
    bool ok = library_ok(wefft_alloc(device, npy_bytes(input), &args.in), error) &&
              library_ok(wefft_alloc(device, npy_bytes(output), &args.out), error) &&
              library_ok(wefft_upload(device, args.in, input->data, npy_bytes(input)), error) &&
              library_ok(wefft_execute(plan, &args), error) &&
              library_ok(wefft_download(device, output->data, args.out, npy_bytes(output)), error);
    wefft_free(device, args.in);
    wefft_free(device, args.out);
    return ok;
}

static bool execute(wefft_device *device, const wefft_problem *problem, const npy_array *input,
                    npy_array *output, message *error) {
    progress_show("planning", 0, 0);
    wefft_plan *plan = NULL;
    if (!library_ok(wefft_plan_create(device, problem, &plan), error))
        return false;
    progress_show("transforming", 0, 0);
    wefft_args on_host = {WEFFT_ARGS_INIT, .in = {input->data, 0}, .out = {output->data, 0}};
    bool ok = device_is_cpu(device) ? library_ok(wefft_execute(plan, &on_host), error)
                                    : execute_through_copies(device, plan, input, output, error);
    wefft_plan_destroy(plan);
    return ok;
}

bool fftn(wefft_device *device, const fftn_options *options, npy_array *array, message *error) {
    if (array->rank == 0 && !options->real && options->axis_count == 0)
        return options->length == 0 ||
               FAIL(error, "--length needs an axis, and the array has none");
    recipe steps;
    if (!choose_recipe(options, array, &steps, error) || !convert_input(&steps, array, error))
        return false;
    npy_array output = array_for(&steps, array, SIDE_OUTPUT);
    wefft_problem problem;
    bool ok = npy_allocate(&output, error) &&
              (npy_bytes(&output) == 0 ||
               (state_problem(options, &steps, array, &output, &problem, error) &&
                execute(device, &problem, array, &output, error)));
    npy_free(array);
    *array = output;
    return ok;
}
