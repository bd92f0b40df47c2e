/* Places a kernel and transforms it. That is done on the CPU for every device, since a GPU would
 * spend longer compiling for this one run, and a named target cannot run at all. */
#include "solvers/kernel_spectrum.h"

#include "api/device.h"
#include "base/error.h"
#include "base/integer.h"
#include "plan/problem.h"

#include <stdlib.h>
#include <string.h>

/* A strided pass reads short pieces of many rows, so each row starts a cache line. Rows shorter
 * than LEAST_PADDED_ROW values would grow by too much. */
enum { ROW_ALIGNMENT = 64, LEAST_PADDED_ROW = 16 };

/* Strides count scalars. */
typedef struct copy {
    const wefft_convolution_problem *problem;
    const wf_placement *placements;
    int64_t from_strides[WEFFT_MAX_RANK], to_strides[WEFFT_MAX_RANK];
    void *placed;
} copy;

static bool is_transformed(const wefft_convolution_problem *problem, int axis) {
    return !(problem->batch_axes >> axis & 1);
}

static void copy_scalar(const copy *job, int64_t from, int64_t to, bool negate) {
    if (job->problem->precision == WEFFT_F64) {
        double value = ((const double *)job->problem->kernel)[from];
        ((double *)job->placed)[to] = negate ? -value : value;
    } else {
        float value = ((const float *)job->problem->kernel)[from];
        ((float *)job->placed)[to] = negate ? -value : value;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the rank */
static void place_taps(const copy *job, int axis, int64_t from, int64_t to) {
    const wefft_convolution_problem *problem = job->problem;
    if (axis == problem->rank) {
        copy_scalar(job, from, to, false);
        if (problem->is_complex)
            copy_scalar(job, from + 1, to + 1, problem->correlate);
        return;
    }
    const wf_placement *place = &job->placements[axis];
    bool reversed = problem->correlate && is_transformed(problem, axis);
    for (int64_t lag = place->least_lag; lag <= place->most_lag; lag++) {
        int64_t tap = place->first + lag;
        if (reversed)
            tap = problem->kernel_shape[axis] - 1 - tap;
        place_taps(job, axis + 1, from + tap * job->from_strides[axis],
                   to + (lag < 0 ? lag + place->length : lag) * job->to_strides[axis]);
    }
}

/* Returns the placed kernel in dense C order, or NULL if memory ran out. */
static void *place_kernel(const wefft_convolution_problem *problem,
                          const wf_placement *placements) {
    int parts = problem->is_complex ? 2 : 1;
    copy job = {.problem = problem, .placements = placements};
    int64_t scalars = parts;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        job.from_strides[axis] = parts * problem->kernel_strides[axis];
        job.to_strides[axis] = scalars;
        scalars *= placements[axis].length;
    }
    job.placed = calloc((size_t)scalars, wf_scalar_bytes(wf_arithmetic(problem->precision)));
    if (job.placed)
        place_taps(&job, 0, 0, 0);
    return job.placed;
}

/* The transform of the placed kernel. `bytes` receives the size of its output. */
static wefft_problem transform_of(const wefft_convolution_problem *problem,
                                  const wf_placement *placements, int64_t *bytes) {
    wefft_problem transform = {WEFFT_PROBLEM_INIT,
                               .kind = problem->is_complex ? WEFFT_C2C : WEFFT_R2C,
                               .precision = wf_arithmetic(problem->precision),
                               .flags = WEFFT_OVERWRITE_INPUT,
                               .rank = problem->rank,
                               .batch_axes = problem->batch_axes};
    int value_bytes = 2 * wf_scalar_bytes(transform.precision);
    bool halve = !problem->is_complex;
    int64_t points = 1;
    int64_t values = 1;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        int64_t extent = transform.shape[axis] = placements[axis].length;
        if (is_transformed(problem, axis)) {
            points *= extent;
            extent = halve ? extent / 2 + 1 : extent;
            halve = false;
        }
        transform.out_strides[axis] = extent > 1 ? values : 0;
        if (values == 1 && extent >= LEAST_PADDED_ROW)
            extent = wf_round_up(extent, ROW_ALIGNMENT / value_bytes);
        values *= extent;
    }
    transform.scale = 1 / (double)points;
    *bytes = values * value_bytes;
    return transform;
}

static wefft_status run_on_cpu(wefft_device *device, const wefft_problem *transform, void *in,
                               void *out) {
    wefft_plan *plan = NULL;
    WF_TRY(wefft_plan_create(wf_device_or_default(device)->gpu ? NULL : device, transform, &plan));
    wefft_status status = wefft_execute(
        plan, &(wefft_args){WEFFT_ARGS_INIT, .in = {.handle = in}, .out = {.handle = out}});
    wefft_plan_destroy(plan);
    return status;
}

wefft_status wf_bind_kernel_spectrum(wefft_device *device, const wefft_convolution_problem *problem,
                                     const wf_placement *placements, int64_t *strides,
                                     wf_request *request, wf_slot *slot) {
    int64_t bytes = 0;
    wefft_problem transform = transform_of(problem, placements, &bytes);
    memcpy(strides, transform.out_strides, sizeof transform.out_strides);
    void *contents = NULL;
    WF_TRY(wf_constant_draft(device, bytes, "the kernel's spectrum", &contents));
    void *placed = place_kernel(problem, placements);
    wefft_status status =
        placed ? run_on_cpu(device, &transform, placed, contents) : WF_OUT_OF_HOST_MEMORY();
    free(placed);
    if (status == WEFFT_OK)
        status = wf_bind_table(request, device, contents, bytes, slot);
    free(contents);
    return status;
}
