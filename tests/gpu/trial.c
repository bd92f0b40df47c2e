/* Lays a problem's arrays out in guarded memory, runs its launches, and checks what they leave. */
#include "gpu/trial.h"

#include "api/check.h"
#include "base/integer.h"
#include "gpu/guarded.h"
#include "gpu/simulator.h"
#include "layout.h"
#include "scalar.h"
#include "verify/accuracy.h"

#include <math.h>
#include <stdlib.h>

/* An array's memory. The imaginary part is used only if the array is split. */
typedef struct arena {
    guarded parts[2];
    int64_t origin; /* of element zero, in scalars */
} arena;

typedef struct array {
    array_layout layout;
    arena *memory;
    int64_t scalars;
} array;

typedef struct run {
    const trial *setup;
    wefft_problem problem; /* the part that is run */
    random_stream *random;
    arena arenas[2];
    array in, out;
    guarded scratch[WF_SLOT_COUNT];
} run;

typedef struct scalar_place {
    guarded *buffer;
    int64_t index;
} scalar_place;

/* Scalars are numbered as in a dense, interleaved array. */
static scalar_place locate(const array *side, int64_t scalar) {
    const array_layout *layout = &side->layout;
    int64_t element = layout->is_complex ? scalar / 2 : scalar;
    int64_t part = layout->is_complex ? scalar % 2 : 0, index = side->memory->origin;
    for (int axis = layout->rank - 1; axis >= 0; element /= layout->shape[axis--])
        index += element % layout->shape[axis] * layout->strides[axis];
    if (layout->is_split)
        return (scalar_place){&side->memory->parts[part], index};
    return (scalar_place){&side->memory->parts[0], index + part};
}

static arena reserve_arena(const array_layout *a, const array_layout *b, random_stream *random) {
    arena memory = {.origin = -wf_min(a->lowest, b->lowest)};
    int64_t span = memory.origin + wf_max(a->lowest + a->span, b->lowest + b->span);
    for (int part = 0; part < 2; part++) {
        int slack = random_one_in(random, 2) ? a->scalar_bytes : 0;
        memory.parts[part] =
            guarded_reserve(span * a->scalar_bytes, slack, random_one_in(random, 2));
    }
    return memory;
}

static array open_array(array_layout layout, arena *memory) {
    array side = {layout, memory, layout.elements * (layout.is_complex ? 2 : 1)};
    for (int64_t i = 0; i < side.scalars; i++) {
        scalar_place at = locate(&side, i);
        guarded_open(at.buffer, at.index * layout.scalar_bytes, layout.scalar_bytes);
    }
    return side;
}

static void create_memory(run *state) {
    array_layout in = layout_of(&state->problem, SIDE_INPUT);
    array_layout out = layout_of(&state->problem, SIDE_OUTPUT);
    bool in_place = state->problem.flags & WEFFT_IN_PLACE;
    state->arenas[0] = reserve_arena(&in, in_place ? &out : &in, state->random);
    if (!in_place)
        state->arenas[1] = reserve_arena(&out, &out, state->random);
    state->in = open_array(in, &state->arenas[0]);
    state->out = open_array(out, &state->arenas[in_place ? 0 : 1]);
    for (int slot = WF_SCRATCH_A; slot < WF_SLOT_COUNT; slot++)
        state->scratch[slot] = guarded_create(state->setup->launches->scratch_bytes[slot],
                                              random_one_in(state->random, 2));
}

static void free_memory(run *state) {
    for (int i = 0; i < 2; i++) {
        guarded_free(&state->arenas[i].parts[0]);
        guarded_free(&state->arenas[i].parts[1]);
    }
    for (int slot = WF_SCRATCH_A; slot < WF_SLOT_COUNT; slot++)
        guarded_free(&state->scratch[slot]);
}

static void fill_input(const run *state) {
    for (int64_t i = 0; i < state->in.scalars; i++) {
        scalar_place at = locate(&state->in, i);
        scalar_store(state->problem.precision, at.buffer->start, at.index,
                     random_signed(state->random));
    }
}

static double read_scalar(const run *state, const array *side, int64_t scalar) {
    scalar_place at = locate(side, scalar);
    return scalar_load(state->problem.precision, at.buffer->start, at.index);
}

/* The caller frees the result. */
static double *expected_output(const run *state) {
    double *input = test_calloc((size_t)state->in.scalars, sizeof *input);
    double *output = test_calloc((size_t)state->out.scalars, sizeof *output);
    for (int64_t i = 0; i < state->in.scalars; i++)
        input[i] = read_scalar(state, &state->in, i);
    wefft_problem dense = state->problem;
    dense.precision = WEFFT_F64;
    dense.flags = 0;
    memset(dense.in_strides, 0, sizeof dense.in_strides);
    memset(dense.out_strides, 0, sizeof dense.out_strides);
    wefft_plan *plan = NULL;
    assert_ok(wefft_plan_create(NULL, &dense, &plan));
    assert_ok(wefft_execute(plan, &(wefft_args){WEFFT_ARGS_INIT, .in = {input}, .out = {output}}));
    wefft_plan_destroy(plan);
    test_free(input);
    return output;
}

static void bind_array(const run *state, const array *side, int real_buffer, int imag_buffer,
                       kernel_arguments *arguments) {
    int64_t origin = side->memory->origin - state->setup->first_item * side->layout.strides[0];
    for (int part = 0; part < (side->layout.is_split ? 2 : 1); part++) {
        int buffer = part == 0 ? real_buffer : imag_buffer;
        arguments->buffers[buffer] = side->memory->parts[part].start;
        arguments->offsets[buffer] = origin * side->layout.scalar_bytes;
    }
}

static const char *run_launch(const run *state, const wf_launch *launch,
                              const host_kernel *kernel) {
    guarded tables = guarded_create(launch->table_bytes, random_one_in(state->random, 2));
    if (launch->tables)
        memcpy(tables.start, launch->tables, (size_t)launch->table_bytes);
    guarded_set_writable(&tables, false);
    memset(state->scratch[WF_SCRATCH_B].start, 0, (size_t)launch->cleared_bytes);

    kernel_arguments arguments = {.tables = tables.start,
                                  .count = launch->count,
                                  .scale = state->problem.scale == 0 ? 1 : state->problem.scale};
    bind_array(state, &state->in, WF_INPUT, INPUT_IMAG, &arguments);
    bind_array(state, &state->out, WF_OUTPUT, OUTPUT_IMAG, &arguments);
    for (int slot = WF_SCRATCH_A; slot < WF_SLOT_COUNT; slot++)
        arguments.buffers[slot] = state->scratch[slot].start;
    const char *fault =
        simulate_launch(launch, kernel, &arguments, state->setup->first_block, state->random);
    guarded_free(&tables);
    return fault;
}

static void set_input_writable(const run *state, bool writable) {
    guarded_set_writable(&state->in.memory->parts[0], writable);
    guarded_set_writable(&state->in.memory->parts[1], writable);
}

/* Holds each scalar to the bound on one element's error. The bound on their mean needs more data
 * than these problems have, and is left to `wefft verify`. */
static bool output_is_right(const run *state, const double *expected) {
    error_sums sums = {.elements = state->out.layout.elements};
    for (int64_t i = 0; i < state->out.scalars; i++) {
        double error = fabs(read_scalar(state, &state->out, i) - expected[i]);
        if (isnan(error))
            return false;
        sums.error_squares += error * error;
        sums.exact_squares += expected[i] * expected[i];
        sums.largest_error = fmaxl(sums.largest_error, error);
    }
    return error_ratios_of(&sums, accuracy_bound(&state->problem, 1)).largest <= 1;
}

static void poison_elements(const array *side) {
    int bytes = side->layout.scalar_bytes;
    for (int64_t i = 0; i < side->scalars; i++) {
        scalar_place at = locate(side, i);
        memset(at.buffer->start + at.index * bytes, POISON, (size_t)bytes);
    }
}

static bool gaps_are_untouched(const run *state) {
    poison_elements(&state->in);
    poison_elements(&state->out);
    for (int i = 0; i < 2; i++)
        if (!guarded_is_poisoned(&state->arenas[i].parts[0]) ||
            !guarded_is_poisoned(&state->arenas[i].parts[1]))
            return false;
    return true;
}

static const char *run_once(const trial *setup, const host_kernel *kernels, random_stream *random) {
    run state = {.setup = setup, .problem = setup->problem, .random = random};
    state.problem.shape[0] -= setup->first_item;
    create_memory(&state);
    fill_input(&state);
    double *expected = expected_output(&state);

    set_input_writable(&state, state.problem.flags & (WEFFT_IN_PLACE | WEFFT_OVERWRITE_INPUT));
    const char *fault = NULL;
    for (int i = 0; i < setup->launches->count && !fault; i++)
        fault = run_launch(&state, &setup->launches->launches[i], &kernels[i]);
    set_input_writable(&state, true);

    if (!fault && !output_is_right(&state, expected))
        fault = "the result is wrong";
    if (!fault && !gaps_are_untouched(&state))
        fault = "memory between the elements was written";
    test_free(expected);
    free_memory(&state);
    return fault;
}

static int lines_in_a_block(const wf_launch *launch) {
    const char *words = strstr(launch->description, "; ");
    assert_non_null(words);
    return (int)strtol(words + strlen("; "), NULL, 10);
}

void keep_end_of_batch(trial *setup) {
    const wf_launch *launch = setup->launches->launches;
    assert_int_equal(setup->launches->count, 1);
    assert_int_equal(launch->count, setup->problem.shape[0]);
    int64_t clusters = launch->blocks / launch->cluster;
    assert_in_range(clusters, 2, INT32_MAX / launch->cluster);
    setup->first_block = (clusters - 2) * launch->cluster;
    setup->first_item = (clusters - 2) * lines_in_a_block(launch);
}

const char *run_trial(const trial *setup, random_stream *random) {
    int count = setup->launches->count;
    host_kernel *kernels = test_calloc((size_t)count, sizeof *kernels);
    for (int i = 0; i < count; i++)
        kernels[i] = host_kernel_compile(&setup->launches->launches[i]);
    const char *fault = NULL;
    for (int i = 0; i < setup->runs && !fault; i++)
        fault = run_once(setup, kernels, random);
    for (int i = 0; i < count; i++)
        host_kernel_free(&kernels[i]);
    test_free(kernels);
    return fault;
}
