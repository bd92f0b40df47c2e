/* Adds stages, ops and slots to a request. */
#include "api/request.h"

#include "base/error.h"
#include "base/integer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* For pricing code of which nothing is known. */
enum { CHARACTERS_PER_INSTRUCTION = 12 };

void wf_request_free(wf_request *request) {
    for (int i = 0; i < request->recipe.op_count; i++)
        free((void *)request->recipe.ops[i].code.name); /* the text lies behind it */
    for (int i = 0; i < request->binding_count; i++)
        wf_constant_release(request->bindings[i].constant);
    request->recipe.op_count = request->binding_count = 0;
}

wf_problem *wf_add_stage(wf_request *request, const wf_problem *stage) {
    wf_recipe *recipe = &request->recipe;
    wf_problem *added = &recipe->stages[recipe->stage_count++];
    *added = *stage;
    added->first_op = recipe->op_count;
    added->op_count = 0;
    for (int axis = 0; axis < added->rank; axis++)
        added->axes[axis].number = axis;
    return added;
}

static wefft_status copy_strings(const char *preamble, wefft_code *code) {
    size_t name_bytes = strlen(code->name) + 1;
    size_t text_bytes = strlen(preamble) + strlen(code->text) + sizeof "\n";
    char *strings = malloc(name_bytes + text_bytes);
    if (!strings)
        return WF_OUT_OF_HOST_MEMORY();
    memcpy(strings, code->name, name_bytes);
    (void)snprintf(strings + name_bytes, text_bytes, "%s%s%s", preamble, *preamble ? "\n" : "",
                   code->text);
    code->name = strings;
    code->text = strings + name_bytes;
    return WEFFT_OK;
}

wefft_status wf_add_op(wf_request *request, const wefft_code *code, const char *preamble,
                       wefft_op_place place, wf_op **op) {
    wf_recipe *recipe = &request->recipe;
    wf_problem *stage = &recipe->stages[recipe->stage_count - 1];
    wf_op *added = *op = &recipe->ops[recipe->op_count];
    *added = (wf_op){
        .code = *code,
        .place = place,
        .axes = UINT32_MAX,
        .work = (int)wf_min((int64_t)strlen(code->text) / CHARACTERS_PER_INSTRUCTION, INT16_MAX)};
    if (recipe->op_count > 0) {
        added->first_parameter = added[-1].first_parameter + added[-1].code.parameters;
        added->first_sum = added[-1].first_sum + added[-1].code.sums;
    }
    for (int axis = 0; axis < stage->rank; axis++)
        added->shape[axis] = (int)wf_min(stage->axes[axis].length, INT32_MAX);
    WF_TRY(copy_strings(preamble ? preamble : "", &added->code));
    recipe->op_count++;
    stage->op_count++;
    return WEFFT_OK;
}

static wf_slot bind(wf_request *request, wf_binding binding) {
    request->bindings[request->binding_count] = binding;
    return (wf_slot)(WF_FIRST_ARRAY + request->binding_count++);
}

wf_slot wf_bind_argument(wf_request *request, wf_span span) {
    return bind(request, (wf_binding){.kind = WF_BIND_ARGUMENT, .span = span});
}

wf_slot wf_bind_output_imag(wf_request *request) {
    return bind(request, (wf_binding){.kind = WF_BIND_OUTPUT_IMAG});
}

wf_slot wf_bind_workspace(wf_request *request, int64_t bytes) {
    return bind(request, (wf_binding){.kind = WF_BIND_WORKSPACE, .span.end = bytes});
}

wf_slot wf_bind_constant(wf_request *request, wf_constant *constant) {
    wf_slot slot = bind(
        request, (wf_binding){.kind = WF_BIND_CONSTANT, .constant = wf_constant_hold(constant)});
    request->recipe.constant_slots |= UINT64_C(1) << slot;
    return slot;
}

wefft_status wf_bind_table(wf_request *request, wefft_device *device, const void *contents,
                           int64_t bytes, wf_slot *slot) {
    wf_constant *constant = NULL;
    WF_TRY(wf_constant_create(device, contents, bytes, &constant));
    *slot = wf_bind_constant(request, constant);
    wf_constant_release(constant);
    return WEFFT_OK;
}
