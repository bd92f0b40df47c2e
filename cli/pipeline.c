/* The grammar of the pipelines' words. */
#include "pipeline.h"

#include "problem_text.h"
#include "wave_map.h"

#include <stdio.h>
#include <string.h>

/* Far beyond any memory, and far from overflowing a count of bytes. */
static const double max_points = 0x1p44;

static const struct {
    const char *name;
    const char *options; /* as an error lists them */
    int least_rank;
    bool is_real, has_map;
} kinds[PIPELINE_KINDS] = {
    [PIPELINE_PME] = {"pme", "sums or inplace", 3, .is_real = true},
    [PIPELINE_POTENTIAL] = {"potential", "batch=N", 3, .has_map = true},
    [PIPELINE_DENSITY] = {"density", "none", 3, .is_real = true, .has_map = true},
    [PIPELINE_CONVOLVE] = {"convolve", "batch=N, real or padded", .least_rank = 1},
};

static pipeline_kind kind_of(const char *word) {
    size_t length = strcspn(word, ":");
    pipeline_kind kind = PIPELINE_PME;
    while (kind < PIPELINE_KINDS &&
           (strlen(kinds[kind].name) != length || strncmp(word, kinds[kind].name, length) != 0))
        kind++;
    return kind;
}

bool is_pipeline_word(const char *word) {
    return kind_of(word) != PIPELINE_KINDS;
}

/* Ends `text` at the separator and returns what follows, or NULL if either is missing. */
static char *cut_at(char *text, char separator) {
    char *rest = text ? strchr(text, separator) : NULL;
    if (rest)
        *rest++ = '\0';
    return rest;
}

static bool read_shape(const char *text, pipeline *parsed, message *error) {
    int64_t lengths[PIPELINE_AXES];
    int least_rank = kinds[parsed->kind].least_rank;
    parsed->rank = integer_list_parse(text, 'x', lengths, PIPELINE_AXES);
    if (parsed->rank < least_rank)
        return FAIL(error, "shape '%s': expected %s3 lengths joined by 'x'", text,
                    least_rank == 1 ? "1 to " : "");
    for (int i = 0; i < parsed->rank; i++) {
        if (lengths[i] < 1)
            return FAIL(error, "every length must be at least 1");
        parsed->shape[PIPELINE_AXES - parsed->rank + i] = lengths[i];
    }
    return true;
}

static bool read_batch(const char *value, pipeline *parsed, message *error) {
    if (parsed->batch != 0)
        return FAIL(error, "batch= is given twice");
    return (integer_list_parse(value, ',', &parsed->batch, 1) == 1 && parsed->batch > 0) ||
           FAIL(error, "batch=%s: expected a positive integer", value);
}

static bool read_option(const char *option, pipeline *parsed, message *error) {
    pipeline_kind kind = parsed->kind;
    if (strncmp(option, "batch=", strlen("batch=")) == 0 &&
        (kind == PIPELINE_POTENTIAL || kind == PIPELINE_CONVOLVE))
        return read_batch(option + strlen("batch="), parsed, error);
    const struct {
        const char *name;
        pipeline_kind kind;
        bool *flag;
    } switches[] = {
        {"sums", PIPELINE_PME, &parsed->sums},
        {"inplace", PIPELINE_PME, &parsed->in_place},
        {"real", PIPELINE_CONVOLVE, &parsed->is_real},
        {"padded", PIPELINE_CONVOLVE, &parsed->padded},
    };
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++) {
        if (switches[i].kind == kind && strcmp(option, switches[i].name) == 0) {
            *switches[i].flag = true;
            return true;
        }
    }
    return FAIL(error, "unknown option '%s': %s takes %s", option, kinds[kind].name,
                kinds[kind].options);
}

static bool check_size(const pipeline *parsed, message *error) {
    bool has_map = kinds[parsed->kind].has_map;
    double points = 1;
    for (int axis = 0; axis < PIPELINE_AXES; axis++) {
        if (has_map && parsed->shape[axis] > WAVE_MAP_MAX_LENGTH)
            return FAIL(error, "it is too large: a length is over %d", WAVE_MAP_MAX_LENGTH);
        points *= (double)parsed->shape[axis];
    }
    if (has_map && points > WAVE_MAP_MAX_POINTS)
        return FAIL(error, "it is too large: the grid has over %d points", WAVE_MAP_MAX_POINTS);
    return points * (double)parsed->batch < max_points || FAIL(error, "it is too large");
}

static bool parse_fields(char *word, pipeline *parsed, message *error) {
    char *precision = cut_at(word, ':');
    char *shape = cut_at(precision, ':');
    char *option = cut_at(shape, ',');
    *parsed = (pipeline){.kind = kind_of(word), .shape = {1, 1, 1}};
    if (parsed->kind == PIPELINE_KINDS || !shape)
        return FAIL(error, "expected pipeline:precision:shape, such as pme:f32:96x96x96");
    message ignored;
    if (!precision_parse(precision, &parsed->precision, &ignored) ||
        (parsed->precision != WEFFT_F32 && parsed->precision != WEFFT_F64))
        return FAIL(error, "precision '%s': a pipeline takes f32 or f64", precision);
    if (!read_shape(shape, parsed, error))
        return false;
    while (option) {
        char *next = cut_at(option, ',');
        if (!read_option(option, parsed, error))
            return false;
        option = next;
    }
    parsed->batch = parsed->batch > 0 ? parsed->batch : 1;
    parsed->is_real |= kinds[parsed->kind].is_real || parsed->padded;
    return check_size(parsed, error);
}

bool pipeline_parse(const char *word, pipeline *parsed, message *error) {
    problem_word copy;
    if (snprintf(copy.text, sizeof copy.text, "%s", word) >= (int)sizeof copy.text)
        return FAIL(error, "problem '%.40s...' is too long", word);
    message cause;
    return parse_fields(copy.text, parsed, &cause) ||
           FAIL(error, "problem '%s': %s", word, cause.text);
}
