/* The built-in pipelines as PROBLEM words, such as `pme:f32:96x96x96,sums`. */
#ifndef WEFFT_CLI_PIPELINE_H
#define WEFFT_CLI_PIPELINE_H

#include "message.h"

#include <wefft/wefft.h>

enum { PIPELINE_AXES = 3 };

typedef enum pipeline_kind {
    PIPELINE_PME,
    PIPELINE_POTENTIAL,
    PIPELINE_DENSITY,
    PIPELINE_CONVOLVE,
    PIPELINE_KINDS
} pipeline_kind;

typedef struct pipeline {
    pipeline_kind kind;
    wefft_precision precision;
    int rank;
    int64_t shape[PIPELINE_AXES]; /* below rank 3, the first lengths are 1 */
    int64_t batch;
    bool is_real; /* the input and the output */
    bool sums, in_place, padded;
} pipeline;

/* Whether the word's kind is a pipeline's, whatever follows it. */
bool is_pipeline_word(const char *word);

bool pipeline_parse(const char *word, pipeline *parsed, message *error);

static inline int64_t shape_points(const int64_t shape[PIPELINE_AXES]) {
    return shape[0] * shape[1] * shape[2];
}

#endif
