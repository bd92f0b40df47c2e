/* Writes the drop-ins' log, a whole line at a time so that threads and ranks do not mix. */
#include "common/log.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct line {
    char text[1024];
} line;

static bool log_is_on(void) {
    const char *value = getenv("WEFFT_LOG");
    return value && *value && strcmp(value, "0") != 0;
}

void compat_log(const char *layer, const char *format, ...) {
    if (!log_is_on())
        return;
    line message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "wefft %s: %s\n", layer, message.text);
}

__attribute__((format(printf, 2, 3))) static void append(line *to, const char *format, ...) {
    size_t length = strlen(to->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to->text + length, sizeof to->text - length, format, arguments);
    va_end(arguments);
}

/* Batch axes are in brackets. */
static void append_shape(line *to, const wefft_problem *problem) {
    for (int axis = 0; axis < problem->rank && axis < WEFFT_MAX_RANK; axis++) {
        bool is_batch = problem->batch_axes >> axis & 1;
        append(to, is_batch ? "%s[%lld]" : "%s%lld", axis > 0 ? "x" : "",
               (long long)problem->shape[axis]);
    }
}

static const char *kind_name(wefft_kind kind) {
    if (kind == WEFFT_C2C)
        return "c2c";
    if (kind == WEFFT_R2C)
        return "r2c";
    return kind == WEFFT_C2R ? "c2r" : "r2r";
}

static line describe(const wefft_problem *problem) {
    static const char *const precisions[] = {
        [WEFFT_F32] = "f32", [WEFFT_F64] = "f64", [WEFFT_F16] = "f16", [WEFFT_BF16] = "bf16"};
    line description = {""};
    append(&description, "%s %s ", kind_name(problem->kind), precisions[problem->precision]);
    append_shape(&description, problem);
    if (problem->direction != WEFFT_DEFAULT_DIRECTION)
        append(&description, problem->direction == WEFFT_FORWARD ? " forward" : " backward");
    if (problem->flags & WEFFT_IN_PLACE)
        append(&description, " in place");
    return description;
}

wefft_status compat_plan_create(const char *layer, wefft_device *device,
                                const wefft_problem *problem, wefft_plan **plan) {
    wefft_status status = wefft_plan_create(device, problem, plan);
    if (!log_is_on())
        return status;
    line description = describe(problem);
    if (status == WEFFT_OK)
        compat_log(layer, "planned %s on %s: passes %d, workspace %lld bytes", description.text,
                   wefft_device_name(device), wefft_plan_passes(*plan),
                   (long long)wefft_plan_workspace_bytes(*plan));
    else
        compat_log(layer, "cannot plan %s: %s", description.text, wefft_last_error());
    return status;
}
