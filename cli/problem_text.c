/* The grammar of PROBLEM words, in both directions. */
#include "problem_text.h"

#include "layout.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static const char *const kind_names[] = {"c2c", "r2c", "c2r", "r2r"};
static const char *const r2r_names[] = {
    [WEFFT_DCT1] = "dct1", "dct2", "dct3", "dct4", "dst1", "dst2", "dst3", "dst4"};
static const char *const precision_names[] = {"f32", "f64", "f16", "bf16"};

/* Printing takes the first match, so a name for several flags precedes the names of its parts. */
static const struct {
    const char *name;
    uint32_t flags;
} flag_options[] = {
    {"inplace", WEFFT_IN_PLACE},
    {"overwrite", WEFFT_OVERWRITE_INPUT},
    {"measure", WEFFT_MEASURE},
    {"split", WEFFT_SPLIT_INPUT | WEFFT_SPLIT_OUTPUT},
    {"split-in", WEFFT_SPLIT_INPUT},
    {"split-out", WEFFT_SPLIT_OUTPUT},
    {"caller-workspace", WEFFT_CALLER_WORKSPACE},
};

const char *kind_name(wefft_kind kind) {
    return kind_names[kind];
}

/* ---- Parsing ---- */

bool kind_parse(const char *name, wefft_kind *kind, wefft_r2r_kind *r2r_kind, message *error) {
    *kind = WEFFT_R2R;
    for (*r2r_kind = WEFFT_DST4; *r2r_kind != 0; (*r2r_kind)--)
        if (strcmp(name, r2r_names[*r2r_kind]) == 0)
            return true;
    for (int i = 0; i < COUNT(kind_names); i++) {
        if (strcmp(name, kind_names[i]) == 0) {
            *kind = (wefft_kind)i;
            return true;
        }
    }
    return FAIL(error, "unknown kind '%s': expected c2c, r2c, c2r, dct1 to dct4 or dst1 to dst4",
                name);
}

bool precision_parse(const char *name, wefft_precision *precision, message *error) {
    for (int i = 0; i < COUNT(precision_names); i++) {
        if (strcmp(name, precision_names[i]) == 0) {
            *precision = (wefft_precision)i;
            return true;
        }
    }
    return FAIL(error, "unknown precision '%s': expected f32, f64, f16 or bf16", name);
}

int integer_list_parse(const char *text, char separator, int64_t *values, int capacity) {
    for (int count = 0; count < capacity; count++) {
        if (!isdigit((unsigned char)text[text[0] == '-']))
            return -1;
        char *end = NULL;
        errno = 0;
        values[count] = strtoll(text, &end, 10);
        if (errno != 0)
            return -1;
        if (*end == '\0')
            return count + 1;
        if (*end != separator)
            return -1;
        text = end + 1;
    }
    return -1;
}

/* Ends `*rest` at the first separator and returns that field. `*rest` is NULL after the last. */
static char *next_field(char **rest, char separator) {
    char *field = *rest;
    if (field == NULL)
        return NULL;
    *rest = strchr(field, separator);
    if (*rest != NULL)
        *(*rest)++ = '\0';
    return field;
}

static bool apply_axes(const char *value, wefft_problem *problem, message *error) {
    int64_t axes[WEFFT_MAX_RANK];
    int count = 0;
    if (strcmp(value, "none") != 0)
        count = integer_list_parse(value, '+', axes, WEFFT_MAX_RANK);
    if (count < 0)
        return FAIL(error, "axes=%s: expected axis numbers such as 0+2", value);
    problem->batch_axes = (1U << problem->rank) - 1;
    for (int i = 0; i < count; i++) {
        if (axes[i] < 0 || axes[i] >= problem->rank)
            return FAIL(error, "axes=%s: the shape has axes 0 to %d", value, problem->rank - 1);
        problem->batch_axes &= ~(1U << axes[i]);
    }
    return true;
}

static bool apply_batch(const char *value, wefft_problem *problem, message *error) {
    int64_t batch = 0;
    if (integer_list_parse(value, ',', &batch, 1) < 0)
        return FAIL(error, "batch=%s: expected an integer", value);
    if (problem->rank == WEFFT_MAX_RANK)
        return FAIL(error, "more than %d axes with the batch axis", WEFFT_MAX_RANK);
    memmove(problem->shape + 1, problem->shape, (size_t)problem->rank * sizeof(int64_t));
    problem->shape[0] = batch;
    problem->batch_axes = problem->batch_axes << 1 | 1;
    problem->rank++;
    return true;
}

static bool read_strides(const char *value, int rank, int64_t *strides, message *error) {
    if (integer_list_parse(value, '/', strides, WEFFT_MAX_RANK) != rank)
        return FAIL(error, "strides '%s': expected %d joined by '/', one per axis, batch included",
                    value, rank);
    return true;
}

static bool apply_istrides(const char *value, wefft_problem *problem, message *error) {
    return read_strides(value, problem->rank, problem->in_strides, error);
}

static bool apply_ostrides(const char *value, wefft_problem *problem, message *error) {
    return read_strides(value, problem->rank, problem->out_strides, error);
}

static bool any_nonzero(const int64_t *values, int count) {
    for (int i = 0; i < count; i++)
        if (values[i] != 0)
            return true;
    return false;
}

static bool has_leading_batch(const wefft_problem *problem) {
    return problem->rank > 1 && problem->batch_axes == 1;
}

static bool is_one_dimensional(const wefft_problem *problem) {
    return problem->rank == 1 || (problem->rank == 2 && has_leading_batch(problem));
}

static bool apply_stride(const char *value, wefft_problem *problem, message *error) {
    int64_t stride = 0;
    if (integer_list_parse(value, ',', &stride, 1) < 0 || stride == 0)
        return FAIL(error, "stride=%s: expected an integer other than 0", value);
    if (!is_one_dimensional(problem))
        return FAIL(error, "stride= is for 1-D problems: use istrides= and ostrides=");
    if (any_nonzero(problem->in_strides, problem->rank) ||
        any_nonzero(problem->out_strides, problem->rank))
        return FAIL(error, "stride= cannot be combined with istrides= or ostrides=");
    problem->in_strides[0] = problem->out_strides[0] = 1;
    problem->in_strides[problem->rank - 1] = problem->out_strides[problem->rank - 1] = stride;
    return true;
}

static bool apply_scale(const char *value, wefft_problem *problem, message *error) {
    char *end = NULL;
    problem->scale = strtod(value, &end);
    if (*end != '\0' || !isfinite(problem->scale) || problem->scale == 0)
        return FAIL(error, "scale=%s: expected a finite number other than 0", value);
    return true;
}

/* Applied in this order, however they were written. */
static const struct {
    const char *name;
    bool (*apply)(const char *value, wefft_problem *problem, message *error);
} value_options[] = {
    {"axes", apply_axes},         {"batch", apply_batch},   {"istrides", apply_istrides},
    {"ostrides", apply_ostrides}, {"stride", apply_stride}, {"scale", apply_scale},
};

static bool apply_switch(const char *name, wefft_problem *problem, message *error) {
    bool backward = strcmp(name, "backward") == 0;
    if (backward || strcmp(name, "forward") == 0) {
        if (problem->direction != WEFFT_DEFAULT_DIRECTION)
            return FAIL(error, "the direction is given twice");
        problem->direction = backward ? WEFFT_BACKWARD : WEFFT_FORWARD;
        return true;
    }
    for (int i = 0; i < COUNT(flag_options); i++) {
        if (strcmp(name, flag_options[i].name) == 0) {
            problem->flags |= flag_options[i].flags;
            return true;
        }
    }
    return FAIL(error,
                "unknown option '%s': expected forward, backward, inplace, overwrite, split, "
                "split-in, split-out, caller-workspace, measure or NAME=VALUE",
                name);
}

static bool note_value(const char *name, const char *value, const char **values, message *error) {
    for (int i = 0; i < COUNT(value_options); i++) {
        if (strcmp(name, value_options[i].name) != 0)
            continue;
        if (values[i] != NULL)
            return FAIL(error, "%s= is given twice", name);
        values[i] = value;
        return true;
    }
    return FAIL(error,
                "unknown option '%s=': expected batch, axes, stride, istrides, ostrides or scale",
                name);
}

static bool parse_options(char *rest, wefft_problem *problem, message *error) {
    const char *values[COUNT(value_options)] = {NULL};
    while (rest != NULL) {
        char *value = next_field(&rest, ',');
        const char *name = next_field(&value, '=');
        bool understood = value == NULL ? apply_switch(name, problem, error)
                                        : note_value(name, value, values, error);
        if (!understood)
            return false;
    }
    for (int i = 0; i < COUNT(value_options); i++)
        if (values[i] != NULL && !value_options[i].apply(values[i], problem, error))
            return false;
    return true;
}

/* A problem's kind, or one r2r kind for all its transformed axes, or one for each. */
typedef struct kind_list {
    int count;
    wefft_r2r_kind r2r_kinds[WEFFT_MAX_RANK];
} kind_list;

static bool parse_kinds(char *rest, wefft_kind *kind, kind_list *list, message *error) {
    for (list->count = 0; rest != NULL; list->count++) {
        if (list->count == WEFFT_MAX_RANK)
            return FAIL(error, "more than %d kinds", WEFFT_MAX_RANK);
        const char *name = next_field(&rest, '+');
        wefft_r2r_kind *r2r_kind = &list->r2r_kinds[list->count];
        if (!kind_parse(name, kind, r2r_kind, error))
            return false;
        if (*r2r_kind == 0 && *kind == WEFFT_R2R)
            return FAIL(error, "unknown kind 'r2r': name a DCT or DST, such as dct2 or dct2+dst1");
        if (*r2r_kind == 0 && (list->count > 0 || rest != NULL))
            return FAIL(error, "kind '%s' cannot be joined to another with '+'", name);
    }
    return true;
}

static bool assign_kinds(const kind_list *list, wefft_problem *problem, message *error) {
    int transformed = 0;
    for (int axis = 0; axis < problem->rank; axis++) {
        if (!is_batch_axis(problem, axis)) {
            problem->r2r_kinds[axis] = list->r2r_kinds[list->count > 1 ? transformed : 0];
            transformed++;
        }
    }
    return list->count == 1 || list->count == transformed ||
           FAIL(error, "%d kinds for %d transformed axes: give one for all or one for each",
                list->count, transformed);
}

static bool parse_fields(char *rest, wefft_problem *problem, message *error) {
    kind_list kinds = {0};
    char *kind = next_field(&rest, ':');
    const char *precision = next_field(&rest, ':');
    const char *shape = next_field(&rest, ',');
    if (shape == NULL)
        return FAIL(error, "expected kind:precision:shape, such as r2c:f32:84x84x72");
    if (!parse_kinds(kind, &problem->kind, &kinds, error) ||
        !precision_parse(precision, &problem->precision, error))
        return false;
    problem->rank = integer_list_parse(shape, 'x', problem->shape, WEFFT_MAX_RANK);
    if (problem->rank < 0)
        return FAIL(error, "shape '%s': expected 1 to %d 64-bit lengths joined by 'x'", shape,
                    WEFFT_MAX_RANK);
    return parse_options(rest, problem, error) && assign_kinds(&kinds, problem, error);
}

bool problem_parse(const char *word, wefft_problem *problem, message *error) {
    problem_word copy;
    if (strlen(word) >= sizeof copy.text)
        return FAIL(error, "problem '%.40s...' is too long", word);
    memcpy(copy.text, word, strlen(word) + 1);
    *problem = (wefft_problem){WEFFT_PROBLEM_INIT};
    message cause;
    if (!parse_fields(copy.text, problem, &cause))
        return FAIL(error, "problem '%s': %s", word, cause.text);
    return true;
}

/* ---- Printing ---- */

__attribute__((format(printf, 2, 3))) static void append(problem_word *word, const char *format,
                                                         ...) {
    size_t used = strlen(word->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(word->text + used, sizeof word->text - used, format, arguments);
    va_end(arguments);
}

static void append_list(problem_word *word, const char *prefix, const char *separator,
                        const int64_t *values, int count) {
    for (int i = 0; i < count; i++)
        append(word, "%s%" PRId64, i == 0 ? prefix : separator, values[i]);
}

static void append_kinds(problem_word *word, const wefft_problem *problem) {
    const char *names[WEFFT_MAX_RANK] = {kind_name(problem->kind)};
    int count = 0;
    bool mixed = false;
    for (int axis = 0; problem->kind == WEFFT_R2R && axis < problem->rank; axis++) {
        if (!is_batch_axis(problem, axis)) {
            names[count] = r2r_names[problem->r2r_kinds[axis]];
            mixed |= names[count++] != names[0];
        }
    }
    for (int i = 0; i < (mixed ? count : 1); i++)
        append(word, "%s%s", i > 0 ? "+" : "", names[i]);
}

static void append_shape(problem_word *word, const wefft_problem *problem) {
    if (has_leading_batch(problem)) {
        append_list(word, ":", "x", problem->shape + 1, problem->rank - 1);
        append(word, ",batch=%" PRId64, problem->shape[0]);
        return;
    }
    append_list(word, ":", "x", problem->shape, problem->rank);
    int64_t axes[WEFFT_MAX_RANK];
    int count = 0;
    for (int axis = 0; axis < problem->rank; axis++)
        if ((problem->batch_axes >> axis & 1) == 0)
            axes[count++] = axis;
    if (count == 0)
        append(word, ",axes=none");
    else if (count < problem->rank)
        append_list(word, ",axes=", "+", axes, count);
}

static void append_strides(problem_word *word, const wefft_problem *problem) {
    const int64_t *in = problem->in_strides;
    const int64_t *out = problem->out_strides;
    int rank = problem->rank;
    if (is_one_dimensional(problem) && in[rank - 1] != 0 && (rank == 1 || in[0] == 1) &&
        memcmp(in, out, (size_t)rank * sizeof *in) == 0) {
        append(word, ",stride=%" PRId64, in[rank - 1]);
        return;
    }
    if (any_nonzero(in, rank))
        append_list(word, ",istrides=", "/", in, rank);
    if (any_nonzero(out, rank))
        append_list(word, ",ostrides=", "/", out, rank);
}

static void append_flags(problem_word *word, uint32_t flags) {
    for (int i = 0; i < COUNT(flag_options); i++) {
        if ((flags & flag_options[i].flags) == flag_options[i].flags) {
            append(word, ",%s", flag_options[i].name);
            flags &= ~flag_options[i].flags;
        }
    }
}

/* The shortest of the usual spellings that reads back exactly. */
static void append_scale(problem_word *word, double scale) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", scale);
    if (strtod(digits, NULL) != scale)
        snprintf(digits, sizeof digits, "%.17g", scale);
    append(word, ",scale=%s", digits);
}

problem_word problem_print(const wefft_problem *problem) {
    problem_word word = {{0}};
    append_kinds(&word, problem);
    append(&word, ":%s", precision_names[problem->precision]);
    append_shape(&word, problem);
    append_strides(&word, problem);
    if (problem->direction != WEFFT_DEFAULT_DIRECTION)
        append(&word, ",%s", problem->direction == WEFFT_FORWARD ? "forward" : "backward");
    append_flags(&word, problem->flags);
    if (problem->scale != 0)
        append_scale(&word, problem->scale);
    return word;
}
