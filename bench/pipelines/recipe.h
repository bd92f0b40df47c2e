/* Each pipeline as the separate transforms and helpers that a careful user would run. */
#ifndef WEFFT_BENCH_PIPELINES_RECIPE_H
#define WEFFT_BENCH_PIPELINES_RECIPE_H

#include "pipelines/fixture.h"
#include "pipelines/helper.h"

enum { BENCH_MAX_STAGES = 6, BENCH_MAX_RECIPE_BUFFERS = 4 };

typedef enum bench_stage_kind { BENCH_TRANSFORM, BENCH_HELPER, BENCH_CLEAR } bench_stage_kind;

typedef struct bench_stage {
    bench_stage_kind kind;
    void *to, *from;         /* on the device */
    bench_problem transform; /* of BENCH_TRANSFORM */
    bench_helper helper;     /* of BENCH_HELPER */
    int64_t bytes;           /* of BENCH_CLEAR */
} bench_stage;

typedef struct bench_recipe {
    int stage_count, buffer_count;
    bench_stage stages[BENCH_MAX_STAGES];
    wefft_buffer buffers[BENCH_MAX_RECIPE_BUFFERS];

    /* The stages run once for each of this many equal parts of the input and the output. If there
     * are several, only helpers touch those two. */
    int64_t parts;

    /* To be cleared once, after planning. */
    void *zeros;
    int64_t zero_bytes;
} bench_recipe;

/* Allocates the scratch arrays and uploads the tables. `recipe` starts as zeros, and is freed even
 * if this fails. */
bool bench_recipe_create(const bench_site *site, const bench_fixture *fixture, bench_recipe *recipe,
                         message *error);
void bench_recipe_free(wefft_device *device, bench_recipe *recipe);

#endif
