/* Random shapes, layouts and values, and runs on them between guards. */
#include "solvers/harness.h"

#include "scalar.h"

#include <math.h>
#include <stdlib.h>

enum { MARGIN = 16, NAN_BYTE = 0xFF };

int64_t element_count(const strided *array) {
    int64_t count = 1;
    for (int axis = 0; axis < array->rank; axis++)
        count *= array->shape[axis];
    return count;
}

void choose_shape(random_stream *random, int64_t most_points, strided *array) {
    double room = pow((double)most_points, 1 - pow(random_signed(random), 4));
    int first = (int)random_between(random, 0, array->rank - 1);
    for (int i = 0; i < array->rank; i++) {
        int left = array->rank - i;
        double share = left == 1 ? 1 : (1 + 0.99 * pow(random_signed(random), 3)) / left;
        int64_t length = random_one_in(random, 20) ? 1 : llround(pow(room, share));
        int64_t largest_factor = random_one_in(random, 4) ? length : 13;
        while (largest_prime_factor(length) > largest_factor)
            length--;
        array->shape[(first + i) % array->rank] = length;
        room = fmax(1, room / (double)length);
    }
}

void make_dense(strided *array) {
    int64_t stride = 1;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        array->strides[axis] = stride;
        stride *= array->shape[axis];
    }
}

bool choose_strides(random_stream *random, strided *array) {
    make_dense(array);
    if (random_one_in(random, 3))
        return true;
    bool only_padded = random_one_in(random, 2);
    int order[WEFFT_MAX_RANK] = {0};
    for (int i = 0; i < array->rank; i++) {
        int other = only_padded ? i : (int)random_between(random, 0, i);
        order[i] = order[other];
        order[other] = i;
    }
    int64_t stride = only_padded ? 1 : random_between(random, 1, 2);
    for (int i = array->rank - 1; i >= 0; i--) {
        array->strides[order[i]] = !only_padded && random_one_in(random, 4) ? -stride : stride;
        stride *= array->shape[order[i]] + random_between(random, 0, 3);
    }
    return false;
}

static double random_scalar(random_stream *random, wefft_precision precision) {
    double place = 0;
    scalar_store(precision, &place, 0, random_signed(random));
    return scalar_load(precision, &place, 0);
}

wide *random_values(random_stream *random, const strided *array) {
    wide *values = allocate(element_count(array), sizeof(wide));
    for (int64_t i = 0; i < element_count(array); i++) {
        values[i].re = random_scalar(random, array->precision);
        values[i].im = array->is_complex ? random_scalar(random, array->precision) : 0;
    }
    return values;
}

void transform_values(wide *values, const strided *array, uint32_t batch_axes, int sign) {
    int64_t before = 1;
    for (int axis = 0; axis < array->rank; before *= array->shape[axis++]) {
        int64_t after = element_count(array) / (before * array->shape[axis]);
        if (!(batch_axes >> axis & 1))
            REQUIRE(reference_transform(values, before, array->shape[axis], after, sign));
    }
}

/* ---- Images ---- */

static int scalars_per_stride(const strided *array) {
    return array->is_complex && !array->is_split ? 2 : 1;
}

static int64_t position_of(const image *place, const strided *array, int64_t element, int part) {
    int64_t offset = 0;
    for (int axis = array->rank - 1; axis >= 0; element /= array->shape[axis--])
        offset += element % array->shape[axis] * array->strides[axis];
    offset *= scalars_per_stride(array);
    if (part == 1 && array->is_split)
        return place->imag_origin + offset;
    return place->origin + offset + part;
}

static void widen_reach(const strided *array, int64_t *down, int64_t *up) {
    int64_t reach[2] = {0, 1};
    for (int axis = 0; axis < array->rank; axis++)
        reach[array->strides[axis] > 0] += (array->shape[axis] - 1) * llabs(array->strides[axis]);
    *down = (int64_t)fmax((double)*down, (double)(reach[0] * scalars_per_stride(array)));
    *up = (int64_t)fmax((double)*up, (double)(reach[1] * scalars_per_stride(array)));
}

image image_create(const strided *array, const strided *other, const wide *values) {
    static const int BYTES[] = {
        [WEFFT_F32] = 4, [WEFFT_F64] = 8, [WEFFT_F16] = 2, [WEFFT_BF16] = 2};
    int64_t down = 0;
    int64_t up = 0;
    widen_reach(array, &down, &up);
    widen_reach(other ? other : array, &down, &up);
    /* Some arrays are aligned for pairs, and some only for scalars. */
    int64_t margin = MARGIN + (element_count(array) % 3 == 1);
    int64_t part = 2 * margin + down + up;
    image made = {.origin = margin + down,
                  .imag_origin = margin + down + part,
                  .scalar_bytes = BYTES[array->precision]};
    made.bytes = (array->is_split ? 2 : 1) * part * made.scalar_bytes;
    made.memory = memset(allocate(made.bytes, 1), NAN_BYTE, (size_t)made.bytes);
    for (int64_t i = 0; values && i < element_count(array); i++)
        for (int imag = 0; imag <= array->is_complex; imag++)
            scalar_store(array->precision, made.memory, position_of(&made, array, i, imag),
                         (double)(imag ? values[i].im : values[i].re));
    return made;
}

static wide *read_values(const image *from, const strided *array) {
    wide *values = allocate(element_count(array), sizeof(wide));
    for (int64_t i = 0; i < element_count(array); i++)
        for (int imag = 0; imag <= array->is_complex; imag++)
            *(imag ? &values[i].im : &values[i].re) =
                scalar_load(array->precision, from->memory, position_of(from, array, i, imag));
    return values;
}

/* ---- Runs ---- */

resident send_array(wefft_device *device, const strided *array, const strided *other,
                    const wide *values) {
    resident sent = {.before = image_create(array, other, values)};
    REQUIRE_OK(wefft_alloc(device, sent.before.bytes, &sent.real));
    REQUIRE_OK(wefft_upload(device, sent.real, sent.before.memory, sent.before.bytes));
    sent.real.offset = sent.before.origin * sent.before.scalar_bytes;
    if (array->is_split)
        sent.imag =
            (wefft_buffer){sent.real.handle, sent.before.imag_origin * sent.before.scalar_bytes};
    return sent;
}

static void fetch(wefft_device *device, resident *sent) {
    wefft_buffer whole = {.handle = sent->real.handle};
    sent->after = sent->before;
    sent->after.memory = allocate(sent->after.bytes, 1);
    REQUIRE_OK(wefft_download(device, sent->after.memory, whole, sent->after.bytes));
    wefft_free(device, whole);
}

static void excuse_changes(resident *sent, const strided *array) {
    int bytes = sent->before.scalar_bytes;
    for (int64_t i = 0; i < element_count(array); i++) {
        for (int imag = 0; imag <= array->is_complex; imag++) {
            int64_t at = position_of(&sent->before, array, i, imag) * bytes;
            memcpy(sent->before.memory + at, sent->after.memory + at, (size_t)bytes);
        }
    }
}

static void require_unchanged(resident *sent) {
    REQUIRE(memcmp(sent->before.memory, sent->after.memory, (size_t)sent->before.bytes) == 0);
    free(sent->before.memory);
    free(sent->after.memory);
}

wide *receive_array(wefft_device *device, resident *sent, const strided *array, bool is_output) {
    fetch(device, sent);
    wide *values = read_values(&sent->after, array);
    if (is_output)
        excuse_changes(sent, array);
    require_unchanged(sent);
    return values;
}

static void execute(const guarded_run *run, wefft_args *args) {
    int64_t bytes = wefft_plan_workspace_bytes(run->plan);
    wefft_buffer beyond = {.offset = bytes};
    if (run->flags & WEFFT_CALLER_WORKSPACE) {
        REQUIRE_OK(wefft_alloc(run->device, bytes + MARGIN, &args->workspace));
        fill_with_nan(run->device, args->workspace, bytes + MARGIN);
        args->workspace_bytes = bytes;
        beyond.handle = args->workspace.handle;
    }
    trap_exceptions(true);
    wefft_status status =
        run->execute ? run->execute(run->plan, args, run->data) : wefft_execute(run->plan, args);
    trap_exceptions(false);
    REQUIRE_OK(status);
    REQUIRE(!beyond.handle || is_all_nan(run->device, beyond, MARGIN));
    wefft_free(run->device, args->workspace);
}

wide *run_guarded(const guarded_run *run) {
    bool in_place = run->flags & WEFFT_IN_PLACE;
    resident in = send_array(run->device, &run->in, in_place ? &run->out : NULL, run->input);
    resident out = in_place ? in : send_array(run->device, &run->out, NULL, run->old_output);
    execute(run, &(wefft_args){WEFFT_ARGS_INIT, .in = in.real, .in_imag = in.imag, .out = out.real,
                               .out_imag = out.imag});
    fetch(run->device, &out);
    if (!in_place)
        fetch(run->device, &in);
    if (run->flags & (WEFFT_IN_PLACE | WEFFT_OVERWRITE_INPUT))
        excuse_changes(in_place ? &out : &in, &run->in);
    if (!in_place)
        require_unchanged(&in);
    wide *output = read_values(&out.after, &run->out);
    excuse_changes(&out, &run->out);
    require_unchanged(&out);
    return output;
}
