/* Makes and runs subjects through the public API. */
#include "cpu/subject.h"

#include "problem_text.h"
#include "scalar.h"

#include <stdlib.h>

subject subject_create(const char *word) {
    subject tested = {0};
    message error;
    assert_true(problem_parse(word, &tested.problem, &error));
    for (int side = SIDE_INPUT; side <= SIDE_OUTPUT; side++) {
        array_layout layout = tested.layouts[side] = layout_of(&tested.problem, (array_side)side);
        tested.bytes[side] =
            (size_t)(layout.span * layout.scalar_bytes * (layout.is_split ? 2 : 1));
    }
    tested.input = malloc(tested.bytes[SIDE_INPUT]);
    assert_non_null(tested.input);
    uint64_t state = 1;
    for (int64_t i = 0;
         i < (int64_t)tested.bytes[SIDE_INPUT] / tested.layouts[SIDE_INPUT].scalar_bytes; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        scalar_store(tested.problem.precision, tested.input, i,
                     (double)(state >> 11) * 0x1p-53 - 0.5);
    }
    return tested;
}

void subject_destroy(subject *tested) {
    free(tested->input);
}

wefft_plan *subject_plan(const subject *tested, wefft_cpu_options options) {
    wefft_device *device;
    wefft_plan *plan;
    options.size = sizeof options;
    assert_ok(wefft_device_open_cpu(&options, &device));
    assert_ok(wefft_plan_create(device, &tested->problem, &plan));
    wefft_device_close(device);
    return plan;
}

static wefft_buffer part_of(const array_layout *layout, char *lowest, int part) {
    if (part == 1 && !layout->is_split)
        return (wefft_buffer){0};
    return (wefft_buffer){lowest, (part * layout->span - layout->lowest) * layout->scalar_bytes};
}

bool subject_run_at(const subject *tested, const wefft_plan *plan, char *input, char *output) {
    const array_layout *in = &tested->layouts[SIDE_INPUT], *out = &tested->layouts[SIDE_OUTPUT];
    wefft_args args = {WEFFT_ARGS_INIT, .in = part_of(in, input, 0),
                       .in_imag = part_of(in, input, 1), .out = part_of(out, output, 0),
                       .out_imag = part_of(out, output, 1)};
    return wefft_execute(plan, &args) == WEFFT_OK;
}

char *subject_result(const subject *tested, const wefft_plan *plan) {
    char *output = calloc(tested->bytes[SIDE_OUTPUT], 1);
    if (output && subject_run_at(tested, plan, tested->input, output))
        return output;
    free(output);
    return NULL;
}

bool subject_gives(const subject *tested, const wefft_plan *plan, const char *expected) {
    char *output = subject_result(tested, plan);
    bool same = output && expected && memcmp(output, expected, tested->bytes[SIDE_OUTPUT]) == 0;
    free(output);
    return same;
}
