/* A request: all that a plan is made from. The public problem becomes one, and so do the solvers'
 * problems, which add stages, ops and arrays of their own with the functions here. */
#ifndef WF_API_REQUEST_H
#define WF_API_REQUEST_H

#include "api/constant.h"
#include "api/layout.h"
#include "base/float_mode.h"

/* What fills an array's slot at execution. */
typedef enum wf_binding_kind {
    WF_BIND_ARGUMENT,    /* the next of args.arrays */
    WF_BIND_OUTPUT_IMAG, /* args.out_imag */
    WF_BIND_WORKSPACE,   /* `span.end` bytes of it, aligned */
    WF_BIND_CONSTANT
} wf_binding_kind;

typedef struct wf_binding {
    wf_binding_kind kind;
    wf_span span; /* in bytes; of an argument, what is known to be reached, for checking */
    wf_constant *constant;
} wf_binding;

enum { WF_MAX_BINDINGS = WF_MAX_SLOTS - WF_FIRST_ARRAY };

/* Start from {0}. Whoever starts one frees it with wf_request_free, whatever happens. */
typedef struct wf_request {
    /* The caller's two arrays. */
    wf_format in_format, out_format;
    wefft_precision storage;
    wf_span in_span, out_span; /* in bytes */
    bool empty;                /* a batch axis has length 0 */
    bool caller_workspace, measured;
    const void *solver; /* any address by which a solver knows its own plans, or NULL */

    wf_recipe recipe;
    int binding_count;
    wf_binding bindings[WF_MAX_BINDINGS]; /* of the slots from WF_FIRST_ARRAY on */
} wf_request;

void wf_request_free(wf_request *request);

/* Appends a copy of the stage, with no ops, and numbers its axes in order. Its scale must be set, 1
 * for none. The limits in problem.h leave room for the library's own recipes. */
wf_problem *wf_add_stage(wf_request *request, const wf_problem *stage);

/* Appends an op to the last stage, and gives it the next parameters and sums. It reads every index,
 * has zero strides, and is priced by the length of its text: the caller says what it knows better,
 * and sets its arrays. The text is copied, after `preamble`, which is for GPUs and may be NULL. */
wefft_status wf_add_op(wf_request *request, const wefft_code *code, const char *preamble,
                       wefft_op_place place, wf_op **op);

/* Each returns a new slot. A constant is held until the request is freed. */
wf_slot wf_bind_argument(wf_request *request, wf_span span);
wf_slot wf_bind_output_imag(wf_request *request);
wf_slot wf_bind_workspace(wf_request *request, int64_t bytes);
wf_slot wf_bind_constant(wf_request *request, wf_constant *constant);

/* Binds a new constant, with a copy of `contents`. */
wefft_status wf_bind_table(wf_request *request, wefft_device *device, const void *contents,
                           int64_t bytes, wf_slot *slot);

/* ops.c: these append to the last stage. A multiplication's kind is one of the three that take one
 * array, and its strides, by the axes' numbers, are taken as they are. */
wefft_status wf_add_multiply(wf_request *request, wefft_op_place place, wefft_op_kind kind,
                             wf_slot array, const int64_t *strides);
/* Checks the caller's ops, which the next function relies on. */
wefft_status wf_check_given_ops(const wefft_problem *given, const wf_problem *problem);
/* Those of the caller's ops that run at `place`, with new arguments for their arrays. */
wefft_status wf_add_given_ops(wf_request *request, const wefft_problem *given,
                              wefft_op_place place);
/* Adds the output's own elements to the result. The stage must store to the output itself. */
wefft_status wf_add_accumulation(wf_request *request);

/* A request while it is written and planned, all in the default floating-point mode. */
typedef struct wf_planning {
    wf_request request;
    fenv_t callers_mode;
} wf_planning;

static inline wf_planning wf_start_planning(void) {
    return (wf_planning){.callers_mode = wf_use_default_float_mode()};
}

/* plan.c: plans the request if writing it went well, as `written` tells. In any case it frees the
 * request and restores the caller's mode. A NULL device is the CPU. */
wefft_status wf_finish_planning(wefft_device *device, wefft_status written, wf_planning *planning,
                                wefft_plan **plan);

#endif
