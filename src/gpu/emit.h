/* What the emitters share. They write a kernel phase by phase, as the code of one thread.
 *
 * The points in a thread's registers are its elements. Any index of a point is then a sum of two
 * parts: the thread's, from the spread digits, which the kernel computes; and the element's, from
 * the held digits, which is a constant. Knowing the range of the first, the emitters settle most
 * windows and folds as they write. */
#ifndef WF_GPU_EMIT_H
#define WF_GPU_EMIT_H

#include "codegen/butterfly.h"
#include "gpu/chain.h"
#include "gpu/constants.h"
#include "gpu/dialect.h"
#include "gpu/schedule.h"

typedef struct wf_emitter {
    wf_writer *out;
    wf_constants *constants;
    const wf_schedule *kernel;
    const wf_phase *phase;
    int variables; /* numbers the variables that are not the graph's */
    bool summing;  /* this copy of the phase runs if sums are wanted */

    wf_graph graph;
    int64_t extents[WF_MAX_AXES]; /* before the step that is being written */
    int element_strides[WF_MAX_AXES], element_extents[WF_MAX_AXES]; /* of the held digits */
    int element_count;
    wf_complex values[WF_MAX_BUTTERFLY];
    bool is_zero[WF_MAX_BUTTERFLY]; /* the source's windows leave the element out in every thread */
} wf_emitter;

/* emit_index.c */

/* The thread's part of an index: a variable's name, or a zero, and the range of its values. */
typedef struct wf_thread_index {
    char name[16];
    int64_t low, high;
} wf_thread_index;

/* Writes the variable, in a type that also holds the whole index plus or minus `headroom`. */
wf_thread_index wf_declare_index(wf_emitter *emitter, const wf_index *index, int64_t headroom);

int wf_element_coordinate(const wf_emitter *emitter, int element, int digit);
int64_t wf_element_index(const wf_emitter *emitter, const wf_index *index, int element);

/* Whether the element lies within the current extents. */
bool wf_element_exists(const wf_emitter *emitter, int element);

/* A large prime's butterfly gives results k and n-k together, and storing them together frees
 * their registers. Through a fold, elements from opposite ends are stored together too. */
bool wf_results_come_in_pairs(const wf_emitter *emitter);
int wf_element_in_order(const wf_emitter *emitter, int place);

/* The first, the last, the second, and so on. */
int wf_element_from_ends(const wf_emitter *emitter, int place);

bool wf_lines_fit_int(const wf_schedule *kernel);

/* Numbers the phase's elements and sets the extents to those at its start. */
void wf_start_phase(wf_emitter *emitter, const wf_phase *phase);

/* Turns the variable `item` into coordinates, and opens a block that runs if `is_work` is true
 * and they are in range. */
void wf_open_item(wf_emitter *emitter);

/* emit_condition.c */

/* What must hold for an element to take part. An empty text is true. */
typedef struct wf_condition {
    bool never;
    char text[600];
} wf_condition;

void wf_require_below(wf_condition *condition, const wf_thread_index *part, int64_t bound);

/* `parts` are the thread's parts of the view's windows. */
void wf_require_in_windows(const wf_emitter *emitter, const wf_view *view,
                           const wf_thread_index *parts, int element, wf_condition *condition);

/* A fold's indices, for this thread. */
typedef struct wf_thread_fold {
    const wf_fold *fold;
    wf_index half_index;
    wf_thread_index index, half;
} wf_thread_fold;

wf_thread_fold wf_declare_fold(wf_emitter *emitter, const wf_fold *fold, int64_t headroom);

/* Writes `start` plus `stride` times the element's folded index, where `start` is the thread's part
 * and the element's. */
void wf_print_folded(const wf_emitter *emitter, const wf_thread_fold *part, int element,
                     const char *start, int64_t element_start, int64_t stride, char text[192]);

/* Leaves out the upper one of two conjugates that are both in the box. */
void wf_require_stored(const wf_emitter *emitter, const wf_thread_fold *part, int element,
                       wf_condition *condition);

/* emit_global.c */

/* The name of a slot's kernel argument. */
typedef struct wf_slot_name {
    char text[24];
} wf_slot_name;

wf_slot_name wf_name_slot(wf_slot slot);

static inline bool wf_may_be_misaligned(const wf_view *view) {
    return view->format == WF_INTERLEAVED && view->slot < WF_SCRATCH_A;
}

void wf_emit_pointers(wf_emitter *emitter);
/* Declares `loaded`, for a thread's elements in each of `turns` turns. */
void wf_declare_loaded(wf_emitter *emitter, int turns, bool cleared);
/* Fills loaded[turn], by pairs of scalars or one at a time. */
void wf_emit_global_loads(wf_emitter *emitter, bool by_pairs);
void wf_take_loaded(wf_emitter *emitter);
void wf_emit_global_stores(wf_emitter *emitter);

/* emit_prefetch.c */
void wf_emit_prefetch(const wf_schedule *kernel, wf_writer *out);

/* emit_local.c */
void wf_emit_local_loads(wf_emitter *emitter);
void wf_emit_local_stores(wf_emitter *emitter);

/* emit_steps.c and emit_twiddle.c */
void wf_emit_step(wf_emitter *emitter, const wf_step *step);
void wf_emit_twiddle(wf_emitter *emitter, const wf_step *step);

/* emit_op.c: the functions of a chain's ops, and their calls. */
void wf_emit_op_functions(const wf_chain *chain, wf_writer *out);
void wf_emit_op(wf_emitter *emitter, const wf_step *step);

/* emit_sums.c. Each thread adds to `total`, each block leaves its totals in WF_PARTIAL_SUMS, and a
 * last launch adds those up. */
void wf_declare_totals(int count, wf_writer *out);
void wf_emit_partial_sums(const wf_launch *launch, wefft_precision precision, wf_writer *out);
void wf_emit_final_sums(const wf_launch *launch, wefft_precision precision, wf_writer *out);

/* emit_pass.c: a block's work on the lines from `first_line` up to `end_line`. */
void wf_emit_pass(const wf_schedule *kernel, wf_constants *constants, wf_writer *out);

/* emit_kernel.c: the whole source of a launch that runs one pass, or a chain of them. */
void wf_emit_kernel(const wf_chain *chain, const wf_launch *launch, const wf_dialect *dialect,
                    wf_constants *constants, wf_writer *out);
void wf_emit_sum_kernel(const wf_launch *launch, wefft_precision precision,
                        const wf_dialect *dialect, wf_writer *out);

#endif
