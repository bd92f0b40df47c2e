/* Turns a pipeline into wefft's plans. */
#ifndef WEFFT_CLI_PIPELINE_PLANS_H
#define WEFFT_CLI_PIPELINE_PLANS_H

#include "pipeline.h"

/* What planning needs beyond the word. It lies in host memory, and is the same on every run. */
typedef struct pipeline_tables {
    int32_t *map; /* of plane waves */
    int64_t map_length;
    void *kernel; /* of a convolution: dense, and of the input's type */
    int64_t kernel_shape[PIPELINE_AXES];
} pipeline_tables;

/* They are freed even if this fails. */
bool pipeline_tables_create(const pipeline *spec, pipeline_tables *tables, message *error);
void pipeline_tables_free(pipeline_tables *tables);

/* The length of a plane-wave pipeline's list. */
int64_t pipeline_list_length(const pipeline *spec);

/* The factor that a plane-wave pipeline's gather applies. */
double pipeline_gather_scale(const pipeline *spec);

/* `count` arbitrary numbers in [-1, 1], which the caller frees. NULL if memory ran out. */
void *pipeline_noise(wefft_precision precision, int64_t count);

enum { PIPELINE_MAX_PLANS = 2 };

/* In the order in which they run: a density has two, to the list and back. */
typedef struct pipeline_plans {
    int count;
    wefft_plan *plans[PIPELINE_MAX_PLANS];
} pipeline_plans;

/* The plans allocate no workspace, and do not need the tables afterwards. They are destroyed even
 * if this fails. */
bool pipeline_plans_create(wefft_device *device, const pipeline *spec,
                           const pipeline_tables *tables, pipeline_plans *made, message *error);
void pipeline_plans_destroy(pipeline_plans *made);

#endif
