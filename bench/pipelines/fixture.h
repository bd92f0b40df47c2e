/* What all the contenders in a pipeline's row share. */
#ifndef WEFFT_BENCH_PIPELINES_FIXTURE_H
#define WEFFT_BENCH_PIPELINES_FIXTURE_H

#include "pipeline_plans.h"
#include "sample.h"

#include <wefft/pme.h>

typedef struct bench_fixture {
    pipeline spec;
    wefft_device *device; /* NULL until it is prepared */
    pipeline_tables tables;
    wefft_pme_step step; /* its cell is lower triangular */
    wefft_buffer potential;

    /* A result beside the output: PME's sums or a density's list. */
    wefft_buffer by_product;
    int64_t by_product_scalars;
} bench_fixture;

/* The problem of a pipeline's word. Its transform only stands for the layout of the arrays. */
bool bench_pipeline_parse(const char *word, bench_problem *problem, message *error);

/* Makes the rest from `spec`. The fixture is released even if this fails. */
bool bench_fixture_prepare(bench_fixture *fixture, wefft_device *device, message *error);
void bench_fixture_release(bench_fixture *fixture);

/* Allocates `buffer` and fills it from `contents`, which is NULL if the host's memory ran out. */
bool bench_upload_new(wefft_device *device, const void *contents, int64_t bytes,
                      wefft_buffer *buffer, message *error);

static inline bool bench_has_by_product(const bench_problem *problem) {
    return problem->fixture && problem->fixture->by_product_scalars > 0;
}

/* Enqueues a copy of the input over the by-product's start, so that none is left from earlier. */
bool bench_spoil_by_product(const bench_site *site, const bench_problem *problem, message *error);

bool bench_sample_by_product(const bench_site *site, const bench_problem *problem,
                             bench_sample *sample, message *error);

#endif
