/* Settles windows and folds for one element: while writing, where the range of the thread's part
 * allows it, and otherwise in the kernel. */
#include "gpu/emit.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The end of the text, ready for one more term. */
static size_t extend(wf_condition *condition) {
    size_t used = strlen(condition->text);
    return used + (size_t)snprintf(condition->text + used, sizeof condition->text - used, "%s",
                                   used ? " && " : "");
}

void wf_require_below(wf_condition *condition, const wf_thread_index *part, int64_t bound) {
    condition->never |= part->low >= bound;
    if (part->high < bound)
        return;
    size_t used = extend(condition);
    (void)snprintf(condition->text + used, sizeof condition->text - used, "%s < %" PRId64,
                   part->name, bound);
}

void wf_require_in_windows(const wf_emitter *emitter, const wf_view *view,
                           const wf_thread_index *parts, int element, wf_condition *condition) {
    for (int i = 0; i < view->window_count; i++)
        wf_require_below(condition, &parts[i],
                         view->windows[i].length -
                             wf_element_index(emitter, &view->windows[i].index, element));
}

wf_thread_fold wf_declare_fold(wf_emitter *emitter, const wf_fold *fold, int64_t headroom) {
    wf_thread_fold part = {.fold = fold};
    part.index = wf_declare_index(emitter, &fold->index, headroom);
    part.half_index.weight[fold->half_axis] = 1;
    part.half = wf_declare_index(emitter, &part.half_index, 0);
    return part;
}

/* The value of the thread's part of the index from which the element is in the upper half. */
static int64_t first_upper(const wf_emitter *emitter, const wf_thread_fold *part, int element) {
    return part->fold->length / 2 + 1 - wf_element_index(emitter, &part->fold->index, element);
}

void wf_print_folded(const wf_emitter *emitter, const wf_thread_fold *part, int element,
                     const char *start, int64_t element_start, int64_t stride, char text[192]) {
    const wf_thread_index *index = &part->index;
    int64_t k = wf_element_index(emitter, &part->fold->index, element);
    int64_t turn = first_upper(emitter, part, element);
    char lower[72], upper[72];
    (void)snprintf(lower, sizeof lower, "%s + %s * %" PRId64 " + %" PRId64, start, index->name,
                   stride, element_start + stride * k);
    (void)snprintf(upper, sizeof upper, "%s - %s * %" PRId64 " + %" PRId64, start, index->name,
                   stride, element_start + stride * (part->fold->length - k));
    if (index->high < turn || index->low >= turn)
        (void)snprintf(text, 192, "%s", index->high < turn ? lower : upper);
    else
        (void)snprintf(text, 192, "(%s < %" PRId64 " ? %s : %s)", index->name, turn, lower, upper);
}

void wf_require_stored(const wf_emitter *emitter, const wf_thread_fold *part, int element,
                       wf_condition *condition) {
    int64_t turn = first_upper(emitter, part, element), half_length = part->fold->half_length;
    if (part->index.high < turn)
        return;
    if (part->half.high == 0) {
        int64_t half = wf_element_index(emitter, &part->half_index, element);
        if (half == 0 || 2 * half == half_length)
            wf_require_below(condition, &part->index, turn);
        return;
    }
    size_t used = extend(condition);
    (void)snprintf(condition->text + used, sizeof condition->text - used,
                   "(%s < %" PRId64 " || (%s != 0 && 2 * %s != %" PRId64 "))", part->index.name,
                   turn, part->half.name, part->half.name, half_length);
}
