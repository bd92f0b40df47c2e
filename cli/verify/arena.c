/* Lays out, fills and inspects the buffers of a check, one window at a time. */
#include "arena.h"

#include "min_max.h"
#include "scalar.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    GUARD_SCALARS = 256, /* on either side of an array; also its alignment */
    MAX_SHIFT = 3,
    WINDOW_BYTES = 4 << 20, /* hides the cost of a copy call, and still stays in the cache */
    /* A buffer above this size is sampled. Each is a trade of coverage against time. */
    WHOLE_BYTES = 32 << 20,
    SAMPLE_BYTES = 256 << 10,
    SAMPLES = 48
};

static const char *const buffer_names[BUFFER_ROLES] = {"in", "in_imag", "out", "out_imag",
                                                       "workspace"};

static bool succeeded(arena *memory, wefft_status status, message *error) {
    memory->out_of_memory = status == WEFFT_ERROR_OUT_OF_MEMORY;
    return status == WEFFT_OK || FAIL(error, "%s", wefft_last_error());
}

/* ---- Placement ---- */

static void add_array(arena *memory, content what, const array_layout *layout, const place *steps,
                      buffer_role first_buffer) {
    for (int part = 0; part < (layout->is_complex ? 2 : 1); part++) {
        buffer_role role = first_buffer + (layout->is_split ? part : 0);
        memory->occupants[memory->occupant_count++] = (occupant){
            .content = what,
            .part = part,
            .buffer = role,
            .offset = layout->is_split ? 0 : part,
            .walk = walk_of(layout, steps),
        };
        guarded_buffer *buffer = &memory->buffers[role];
        buffer->lowest = min64(buffer->lowest, layout->lowest);
        buffer->end = max64(buffer->end, layout->lowest + layout->span);
        buffer->origin = ((GUARD_SCALARS - 1 - buffer->lowest) / GUARD_SCALARS + 1) * GUARD_SCALARS;
        buffer->length = buffer->origin + buffer->end + MAX_SHIFT + GUARD_SCALARS;
    }
}

static void add_workspace(arena *memory) {
    int64_t scalars = (memory->workspace_bytes + memory->scalar_bytes - 1) / memory->scalar_bytes;
    array_layout layout = {.rank = 1, .shape = {scalars}, .strides = {1}, .span = scalars};
    add_array(memory, CONTENT_SCRATCH, &layout, &(place){0, 0, 0}, BUFFER_WORKSPACE);
}

static bool allocate(arena *memory, message *error) {
    int64_t window_bytes = 1;
    for (int role = 0; role < BUFFER_ROLES; role++) {
        guarded_buffer *buffer = &memory->buffers[role];
        int64_t bytes = buffer->length * memory->scalar_bytes;
        if (bytes > 0 &&
            !succeeded(memory, wefft_alloc(memory->device, bytes, &buffer->memory), error))
            return false;
        window_bytes = max64(window_bytes, min64(bytes, WINDOW_BYTES));
    }
    memory->expected = malloc((size_t)window_bytes);
    memory->actual = malloc((size_t)window_bytes);
    memory->out_of_memory = memory->expected == NULL || memory->actual == NULL;
    return !memory->out_of_memory || FAIL(error, "out of host memory");
}

bool arena_init(arena *memory, wefft_device *device, const wefft_problem *problem,
                const known_data *known, int64_t workspace_bytes, message *error) {
    *memory = (arena){
        .device = device,
        .known = known,
        .scalar_bytes = scalar_bytes(problem->precision),
        .input_is_kept = (problem->flags & (WEFFT_IN_PLACE | WEFFT_OVERWRITE_INPUT)) == 0,
        .workspace_bytes = workspace_bytes,
    };
    array_layout input = layout_of(problem, SIDE_INPUT);
    array_layout output = layout_of(problem, SIDE_OUTPUT);
    add_array(memory, CONTENT_INPUT, &input, known->steps, BUFFER_IN);
    add_array(memory, CONTENT_OUTPUT, &output, known->steps,
              problem->flags & WEFFT_IN_PLACE ? BUFFER_IN : BUFFER_OUT);
    if (workspace_bytes > 0)
        add_workspace(memory);
    if (input.elements > 0 && !walk_is_nested(&memory->occupants[0].walk))
        return FAIL(error, "cannot be checked: its input axes interleave or overlap");
    return allocate(memory, error);
}

void arena_free(arena *memory) {
    for (int role = 0; role < BUFFER_ROLES; role++)
        if (memory->buffers[role].memory.handle != NULL)
            wefft_free(memory->device, memory->buffers[role].memory);
    free(memory->expected);
    free(memory->actual);
}

void arena_shift(arena *memory, random_stream *random) {
    for (int role = 0; role < BUFFER_WORKSPACE; role++)
        memory->buffers[role].shift = random != NULL ? random_between(random, 0, MAX_SHIFT) : 0;
}

static int64_t element_zero(const arena *memory, buffer_role role) {
    return memory->buffers[role].origin + memory->buffers[role].shift;
}

static wefft_buffer address_of(const arena *memory, buffer_role role, int64_t position) {
    wefft_buffer address = memory->buffers[role].memory;
    address.offset += position * memory->scalar_bytes;
    return address;
}

wefft_args arena_args(const arena *memory, bool with_workspace) {
    wefft_args args = {WEFFT_ARGS_INIT};
    for (int i = 0; i < memory->occupant_count; i++) {
        const occupant *array = &memory->occupants[i];
        wefft_buffer address =
            address_of(memory, array->buffer, element_zero(memory, array->buffer));
        if (array->content == CONTENT_INPUT && array->offset == 0) {
            *(array->part == 0 ? &args.in : &args.in_imag) = address;
        } else if (array->content == CONTENT_OUTPUT && array->offset == 0) {
            *(array->part == 0 ? &args.out : &args.out_imag) = address;
        } else if (array->content == CONTENT_SCRATCH && with_workspace) {
            args.workspace = address;
            args.workspace_bytes = memory->workspace_bytes;
        }
    }
    return args;
}

/* ---- Windows ---- */

typedef struct window {
    arena *memory;
    buffer_role role;
    int64_t start, length;
    int data_set;
    const occupant *array; /* the one being walked */
    output_visitor *visit;
    void *visit_data;
} window;

/* Moves to the window with this index, or returns false if there is none. */
static bool select_window(window *view, int64_t index, bool may_sample) {
    int bytes = view->memory->scalar_bytes;
    int64_t total = view->memory->buffers[view->role].length;
    if (!may_sample || total * bytes <= WHOLE_BYTES) {
        view->start = index * (WINDOW_BYTES / bytes);
        view->length = min64(WINDOW_BYTES / bytes, total - view->start);
        return view->length > 0;
    }
    /* One in each equal share, at a random place lest it fall in step with the array's axes. */
    int64_t share = total / SAMPLES;
    view->length = SAMPLE_BYTES / bytes;
    view->start = index * share;
    if (index == SAMPLES - 1)
        view->start = total - view->length;
    else if (index > 0)
        view->start += (int64_t)(hash_mix(0, (uint64_t)index) % (uint64_t)(share - view->length));
    return index < SAMPLES;
}

static void walk_content(window *view, content what, run_visitor *visit) {
    const arena *memory = view->memory;
    for (int i = 0; i < memory->occupant_count; i++) {
        view->array = &memory->occupants[i];
        if (view->array->buffer == view->role && view->array->content == what)
            walk_window(&view->array->walk,
                        element_zero(memory, view->role) + view->array->offset - view->start,
                        view->length, visit, view);
    }
}

static void write_input_run(void *data, const element_run *run) {
    const window *view = data;
    const arena *memory = view->memory;
    known_write_input(memory->known, view->data_set, run->first, run->step, run->count,
                      view->array->part,
                      (char *)memory->expected + run->position * memory->scalar_bytes, run->stride);
}

/* Repeated, these 16 bits are a quiet NaN in every precision. They differ between buffers, so a
 * gap that is copied from the input to the output still shows. */
static uint16_t guard_bits(buffer_role role) {
    return (uint16_t)(0xFFF8 + role);
}

/* Puts into `expected` what the window holds before the transform. */
static void paint(window *view) {
    uint16_t *words = view->memory->expected;
    uint16_t guard = guard_bits(view->role);
    int64_t count = view->length * view->memory->scalar_bytes / 2;
    for (int64_t i = 0; i < count; i++)
        words[i] = guard;
    walk_content(view, CONTENT_INPUT, write_input_run);
}

bool arena_fill(arena *memory, int data_set, bool input_is_current, message *error) {
    for (buffer_role role = BUFFER_IN; role < BUFFER_ROLES; role++) {
        bool holds_input = role < BUFFER_OUT;
        if (holds_input && input_is_current)
            continue;
        window view = {.memory = memory, .role = role, .data_set = data_set};
        for (int64_t index = 0; select_window(&view, index, !holds_input); index++) {
            paint(&view);
            wefft_status status =
                wefft_upload(memory->device, address_of(memory, role, view.start), memory->expected,
                             view.length * memory->scalar_bytes);
            if (!succeeded(memory, status, error))
                return false;
        }
    }
    return true;
}

/* Accepts whatever these scalars now hold. */
static void allow_change(void *data, const element_run *run) {
    const arena *memory = ((const window *)data)->memory;
    int bytes = memory->scalar_bytes;
    for (int64_t i = 0, at = run->position; i < run->count; i++, at += run->stride)
        scalar_put_bits(memory->expected, at, bytes, scalar_bits(memory->actual, at, bytes));
}

static void visit_output_run(void *data, const element_run *run) {
    const window *view = data;
    view->visit(view->visit_data, view->memory->actual, run, view->array->part);
    allow_change(data, run);
}

static bool check_unchanged(const window *view, message *error) {
    const arena *memory = view->memory;
    int bytes = memory->scalar_bytes;
    if (memcmp(memory->expected, memory->actual, (size_t)(view->length * bytes)) == 0)
        return true;
    int64_t at = 0;
    while (scalar_bits(memory->expected, at, bytes) == scalar_bits(memory->actual, at, bytes))
        at++;
    bool was_guard = isnan(scalar_load(memory->known->precision, memory->expected, at));
    return FAIL(error, "%s: scalar %" PRId64 " of `%s` became %g",
                was_guard ? "a guard was overwritten" : "the input was changed",
                view->start + at - element_zero(memory, view->role), buffer_names[view->role],
                scalar_load(memory->known->precision, memory->actual, at));
}

static bool inspect_window(window *view, message *error) {
    arena *memory = view->memory;
    wefft_status status =
        wefft_download(memory->device, memory->actual, address_of(memory, view->role, view->start),
                       view->length * memory->scalar_bytes);
    if (!succeeded(memory, status, error))
        return false;
    paint(view);
    walk_content(view, CONTENT_OUTPUT, visit_output_run);
    walk_content(view, CONTENT_SCRATCH, allow_change);
    if (!memory->input_is_kept)
        walk_content(view, CONTENT_INPUT, allow_change);
    return check_unchanged(view, error);
}

bool arena_inspect(arena *memory, int data_set, output_visitor *visit, void *data, message *error) {
    window view = {.memory = memory, .data_set = data_set, .visit = visit, .visit_data = data};
    for (view.role = BUFFER_IN; view.role < BUFFER_ROLES; view.role++)
        for (int64_t index = 0; select_window(&view, index, true); index++)
            if (!inspect_window(&view, error))
                return false;
    return true;
}
