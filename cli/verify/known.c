/* Builds the variants and outer factors that known.h describes. */
#include "known.h"

#include "layout.h"
#include "min_max.h"
#include "random.h"
#include "reference_r2r.h"
#include "scalar.h"

#include <stdlib.h>

/* More terms make the output more like that of fully random input, and each check slower. */
enum { MAX_TERMS = 4 };

/* All the transformed axes if they fit. Otherwise the longest, and those that fit beside it. */
static void choose_core_axes(const wefft_problem *problem, int64_t max_elements, bool *in_core) {
    int longest = 0;
    int64_t size = 0;
    for (int axis = 0; axis < problem->rank; axis++) {
        if (!is_batch_axis(problem, axis) && problem->shape[axis] >= size) {
            longest = axis;
            size = problem->shape[axis];
        }
    }
    in_core[longest] = true;
    int64_t room =
        transform_size(problem) <= max_elements ? max_elements : max_elements / MAX_TERMS;
    for (int axis = 0; axis < problem->rank; axis++) {
        if (!is_batch_axis(problem, axis) && !in_core[axis] &&
            size * problem->shape[axis] <= room) {
            in_core[axis] = true;
            size *= problem->shape[axis];
        }
    }
}

/* The halved axis keeps its full length, so that input and output share these steps. */
static void set_steps(known_data *known, const wefft_problem *problem, const bool *in_core) {
    array_layout input = layout_of(problem, SIDE_INPUT);
    known->sizes = (place){1, 1, 1};
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        if (is_batch_axis(problem, axis)) {
            if (input.strides[axis] == 0)
                continue; /* every index reads the same item */
            known->steps[axis].item = known->sizes.item;
            known->sizes.item *= problem->shape[axis];
        } else if (in_core[axis]) {
            known->steps[axis].core = known->sizes.core;
            known->sizes.core *= problem->shape[axis];
        } else {
            known->steps[axis].outer = known->sizes.outer;
            known->sizes.outer *= problem->shape[axis];
        }
    }
}

static void count_variants(known_data *known, known_limits limits) {
    int64_t terms = known->sizes.outer > 1 ? MAX_TERMS : 1;
    int64_t wanted = max64(max64(known->sizes.item, limits.min_items), terms);
    /* An odd cycle cannot fall in step with the blocks in which a kernel takes the items. */
    int64_t affordable = limits.max_elements / known->sizes.core | 1;
    known->variants = min64(wanted, affordable);
    known->terms = (int)min64(terms, known->variants);
}

/* A c2r transform is the real part of a complex one in which each bin also stands for its mirror
 * image. Bins that are their own images count once, and those beyond n/2 are not input. */
static void weigh_half_spectrum(wide *data, int64_t elements, int64_t length, int64_t step) {
    for (int64_t i = 0; i < elements; i++) {
        int64_t bin = i / step % length;
        if (2 * bin > length)
            data[i] = (wide){0, 0};
        else if (bin > 0 && 2 * bin < length)
            data[i] = wide_add(data[i], data[i]);
    }
}

/* Transforms consecutive arrays over the core axes, or over the outer ones. */
static bool transform_factor(const known_data *known, const wefft_problem *problem, bool is_core,
                             wide *data, int64_t elements) {
    int sign = problem->direction;
    if (sign == WEFFT_DEFAULT_DIRECTION)
        sign = problem->kind == WEFFT_C2R ? WEFFT_BACKWARD : WEFFT_FORWARD;
    for (int axis = 0; axis < problem->rank; axis++) {
        int64_t step = is_core ? known->steps[axis].core : known->steps[axis].outer;
        int64_t length = problem->shape[axis];
        if (step == 0)
            continue;
        if (problem->kind == WEFFT_C2R && axis == halved_axis(problem))
            weigh_half_spectrum(data, elements, length, step);
        int64_t before = elements / length / step;
        bool done = problem->kind == WEFFT_R2R
                        ? reference_r2r(data, before, length, step, problem->r2r_kinds[axis])
                        : reference_transform(data, before, length, step, sign);
        if (!done)
            return false;
    }
    return true;
}

static bool make_core(known_data *known, const wefft_problem *problem, random_stream *random) {
    wefft_precision precision = known->precision;
    int64_t elements = known->variants * known->sizes.core;
    known->core_inputs = calloc(2 * (size_t)elements, (size_t)scalar_bytes(precision));
    known->core_outputs = calloc((size_t)elements, sizeof(wide));
    if (known->core_inputs == NULL || known->core_outputs == NULL)
        return false;
    bool is_complex = layout_of(problem, SIDE_INPUT).is_complex;
    for (int64_t i = 0; i < elements; i++) {
        scalar_store(precision, known->core_inputs, 2 * i, random_signed(random));
        if (is_complex)
            scalar_store(precision, known->core_inputs, 2 * i + 1, random_signed(random));
        known->core_outputs[i] = (wide){scalar_load(precision, known->core_inputs, 2 * i),
                                        scalar_load(precision, known->core_inputs, 2 * i + 1)};
    }
    return transform_factor(known, problem, true, known->core_outputs, elements);
}

static bool make_outer(known_data *known, const wefft_problem *problem, random_stream *random) {
    int64_t size = known->sizes.outer;
    known->choices = calloc((size_t)size, sizeof(known_choice));
    known->outer_outputs = calloc((size_t)(known->terms * size), sizeof(wide));
    if (known->choices == NULL || known->outer_outputs == NULL)
        return false;
    double scale = problem->scale != 0 ? problem->scale : 1;
    for (int64_t i = 0; i < size; i++) {
        known_choice *choice = &known->choices[i];
        choice->term = (uint8_t)random_between(random, 0, known->terms - 1);
        choice->negated = random_one_in(random, 2);
        known->outer_outputs[choice->term * size + i].re = choice->negated ? -scale : scale;
    }
    return transform_factor(known, problem, false, known->outer_outputs, known->terms * size);
}

bool known_init(known_data *known, const wefft_problem *problem, known_limits limits,
                uint64_t seed) {
    *known = (known_data){.precision = problem->precision};
    bool in_core[WEFFT_MAX_RANK] = {false};
    choose_core_axes(problem, limits.max_elements, in_core);
    set_steps(known, problem, in_core);
    count_variants(known, limits);
    random_stream random = {.seed = seed};
    return make_core(known, problem, &random) && make_outer(known, problem, &random);
}

void known_free(known_data *known) {
    free(known->core_inputs);
    free(known->core_outputs);
    free(known->choices);
    free(known->outer_outputs);
}

known_item known_item_of(const known_data *known, int data_set, int64_t item) {
    /* A new data set takes unused variants while there are any, and then rotates them. */
    int64_t shift = known->variants > known->sizes.item ? known->sizes.item : 1;
    int cycle_parity = __builtin_parityll((unsigned long long)(item / known->variants));
    return (known_item){.variant = (item + data_set * shift) % known->variants,
                        .negated = cycle_parity != data_set % 2};
}

static int64_t core_index(const known_data *known, known_item item, int term, int64_t core) {
    int64_t variant = item.variant + term;
    return (variant < known->variants ? variant : variant - known->variants) * known->sizes.core +
           core;
}

/* Copies scalars, flipping their sign bits if asked. Filling a large input spends its time here. */
static void copy_signed(void *to, int64_t to_stride, const void *from, int64_t from_stride,
                        int64_t count, int bytes, bool negated) {
    uint64_t sign = (uint64_t)negated << (8 * bytes - 1);
    for (int64_t i = 0; i < count; i++)
        scalar_put_bits(to, i * to_stride, bytes, scalar_bits(from, i * from_stride, bytes) ^ sign);
}

void known_write_input(const known_data *known, int data_set, place first, place step,
                       int64_t count, int part, void *to, int64_t stride) {
    int bytes = scalar_bytes(known->precision);
    /* Along a core axis, all the elements come from one variant. */
    int64_t together = step.core != 0 ? count : 1;
    for (int64_t i = 0; i < count; i += together) {
        place at = place_moved(first, step, i);
        known_item item = known_item_of(known, data_set, at.item);
        known_choice choice = known->choices[at.outer];
        int64_t from = 2 * core_index(known, item, choice.term, at.core) + part;
        copy_signed((char *)to + i * stride * bytes, stride,
                    (const char *)known->core_inputs + from * bytes, 2 * step.core, together, bytes,
                    item.negated != choice.negated);
    }
}

wide known_output(const known_data *known, known_item item, place at) {
    wide sum = {0, 0};
    for (int term = 0; term < known->terms; term++) {
        wide outer = known->outer_outputs[term * known->sizes.outer + at.outer];
        wide core = known->core_outputs[core_index(known, item, term, at.core)];
        sum = wide_add(sum, wide_multiply(outer, core));
    }
    return item.negated ? (wide){-sum.re, -sum.im} : sum;
}
