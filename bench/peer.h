/* The interface behind which every contender runs: wefft, the other libraries and a plain copy. */
#ifndef WEFFT_BENCH_PEER_H
#define WEFFT_BENCH_PEER_H

#include "message.h"

#include <stdbool.h>
#include <wefft/wefft.h>

/* Strides are never negative, and count that array's elements: complex values or reals. */
typedef struct bench_axis {
    int64_t length, in_stride, out_stride;
} bench_axis;

/* A problem with every default spelled out. */
typedef struct bench_problem {
    wefft_problem wefft;
    int rank;
    bench_axis axes[WEFFT_MAX_TRANSFORMED_AXES]; /* the transformed ones, slowest first */
    bench_axis batch;                            /* of length 1 if there is none */
    bool forward, in_place;
    bool dense;            /* C order, batch first, in-place reals padded */
    bool overwrites_input; /* so a repeat sees other data */
    int64_t bytes;         /* of the larger array */

    /* In a pipeline's row, where the fields above only describe the arrays. Other peers never see
     * these: they get the pipeline's transforms one by one. */
    const struct bench_fixture *fixture;
    const struct bench_peer *library; /* whose transforms the unfused pipeline runs */
} bench_problem;

/* Where the race takes place. */
typedef struct bench_site {
    wefft_device *device;
    const struct bench_backend *backend;
    int threads; /* on the CPU */
    int cuda_device;
    void *opencl_context, *opencl_device;
    void *queue; /* the CUDA stream or OpenCL queue that all work goes to */

    /* Fixed before planning, which may write to them. In place, only `in` is used. */
    wefft_buffer in, out;

    /* Shared by all plans, and only there once they are made. */
    wefft_buffer workspace;
    int64_t workspace_bytes;
} bench_site;

typedef struct bench_plan {
    void *state;
    int64_t workspace_bytes;
    int passes; /* 0 if unknown */
} bench_plan;

/* Only `run` is required. On a GPU `plan` is called from many threads at once, and `run` may only
 * enqueue. */
typedef struct bench_peer {
    const char *name;
    bool in_place_only;
    bool only_on_request; /* it races only if --peers names it */
    /* On success `report` holds the version and the settings; otherwise the cause. */
    bool (*open)(const bench_site *site, message *report);
    bool (*plan)(const bench_site *site, const bench_problem *problem, bench_plan *plan,
                 message *error);
    bool (*run)(const bench_site *site, const bench_problem *problem, void *state, message *error);
    void (*destroy)(void *state);
    bool has_r2r; /* otherwise it sits out a DCT or DST */
} bench_peer;

/* The one name that a loadable module exports. */
WEFFT_API extern const bench_peer wefft_bench_module;

static inline void *bench_output(const bench_site *site, const bench_problem *problem) {
    return problem->in_place ? site->in.handle : site->out.handle;
}

static inline bool bench_is_half(const bench_problem *problem) {
    return problem->wefft.precision == WEFFT_F16 || problem->wefft.precision == WEFFT_BF16;
}

#endif
