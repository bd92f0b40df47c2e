/* From passes to launches: choose a shape, schedule, emit, and fill the tables. */
#include "gpu/generate.h"

#include "base/error.h"
#include "base/integer.h"
#include "gpu/emit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The model does not see every rounding, so a shape may fail to fit; then the next is tried. */
enum { SHAPES_TO_TRY = 8 };

void wf_gpu_complete_limits(wefft_precision precision, wf_limits *limits) {
    /* A butterfly must fit in a thread's 255 registers. A prime p costs about p instructions a
     * point, which up to here is less than a convolution. */
    limits->max_prime = precision == WEFFT_F64 ? 47 : 61;
    limits->max_radix = 32;
    limits->max_real_length = 64;
}

/* A name that reads well in a profiler, such as wefft_f32_r16_16_8. */
static void name_kernel(const wf_pass *pass, wf_launch *launch) {
    size_t room = sizeof launch->name;
    size_t used = (size_t)snprintf(launch->name, room, "wefft_%s",
                                   pass->precision == WEFFT_F64 ? "f64" : "f32");
    for (int i = 0; i < pass->step_count && used < room; i++) {
        const wf_step *step = &pass->steps[i];
        if (wf_is_dft(step->kind))
            used += (size_t)snprintf(launch->name + used, room - used, "_%s%" PRId64,
                                     step->kind == WF_DFT ? "" : "r", step->length);
    }
}

static void describe_kernel(const wf_schedule *kernel, int local_bytes, wf_writer *out) {
    wf_write(out, "phases:");
    for (int i = 0; i < kernel->phase_count; i++) {
        const wf_phase *phase = &kernel->phases[i];
        const char *separator = " ";
        for (int step = phase->first_step; step < phase->end_step; step++) {
            if (wf_is_dft(kernel->pass.steps[step].kind)) {
                wf_write(out, "%s%" PRId64, separator, kernel->pass.steps[step].length);
                separator = "+";
            }
        }
        wf_write(out, "%s%s", phase->held.count ? "" : " copy", phase->remote ? "*" : "");
    }
    wf_write(out, "; %d lines, %d threads, %d bytes of local memory", kernel->lines,
             kernel->threads, local_bytes);
    if (kernel->cluster > 1)
        wf_write(out, "; * spans a cluster of %d", kernel->cluster);
    wf_write(out, "\n");
}

static wefft_status write_launch(const wf_schedule *kernel, const wf_pass_list *list,
                                 const wf_dialect *dialect, wf_launch *launch) {
    launch->count = wf_tile_count(&kernel->pass);
    launch->blocks = wf_ceil_div(launch->count, kernel->lines) * kernel->cluster;
    launch->threads = kernel->threads;
    launch->cluster = kernel->cluster;
    launch->local_bytes = kernel->local_points * wf_element_bytes(WF_INTERLEAVED, list->precision);
    name_kernel(&kernel->pass, launch);

    wf_writer source = {0}, description = {0};
    wf_constants constants = {0};
    wf_emit_kernel(kernel, launch->name, dialect, &constants, &source);
    describe_kernel(kernel, launch->local_bytes, &description);
    launch->source = source.text;
    launch->description = description.text;
    wefft_status status =
        source.failed || description.failed
            ? WF_OUT_OF_HOST_MEMORY()
            : wf_fill_constants(&constants, list, &launch->tables, &launch->table_bytes);
    free(constants.runs);
    return status;
}

wefft_status wf_generate_launch(const wf_pass_list *list, int pass, const wf_candidate *candidate,
                                const wf_limits *limits, const wf_dialect *dialect,
                                wf_launch *launch) {
    *launch = (wf_launch){.first_pass = pass, .pass_count = 1};
    wf_schedule *kernel = malloc(sizeof *kernel);
    if (!kernel)
        return WF_OUT_OF_HOST_MEMORY();
    wf_profile profile;
    wf_profile_pass(&list->passes[pass], &profile);
    wefft_status status = WEFFT_ERROR_UNSUPPORTED;
    if (wf_schedule_kernel(&list->passes[pass], &profile, candidate, limits, kernel))
        status = write_launch(kernel, list, dialect, launch);
    free(kernel);
    return status;
}

static wefft_status generate_best(const wf_pass_list *list, int pass, const wf_limits *limits,
                                  const wf_dialect *dialect, wf_launch *launch) {
    wf_profile profile;
    wf_profile_pass(&list->passes[pass], &profile);
    wf_candidate candidates[SHAPES_TO_TRY];
    int count = wf_choose_shapes(&profile, limits, candidates, SHAPES_TO_TRY);
    for (int i = 0; i < count; i++) {
        wefft_status status =
            wf_generate_launch(list, pass, &candidates[i], limits, dialect, launch);
        if (status != WEFFT_ERROR_UNSUPPORTED)
            return status;
    }
    return WF_FAIL(WEFFT_ERROR_UNSUPPORTED,
                   "pass %d has no kernel within %d threads and %" PRId64 " bytes of local memory",
                   pass + 1, limits->threads, limits->tile_bytes);
}

wefft_status wf_gpu_generate(const wf_pass_list *list, const wf_limits *limits,
                             const wf_dialect *dialect, wf_launch_list *launches) {
    *launches =
        (wf_launch_list){.launches = calloc((size_t)list->pass_count + 1, sizeof(wf_launch))};
    if (!launches->launches)
        return WF_OUT_OF_HOST_MEMORY();
    memcpy(launches->scratch_bytes, list->scratch_bytes, sizeof list->scratch_bytes);
    for (int pass = 0; pass < list->pass_count; pass++)
        WF_TRY(generate_best(list, pass, limits, dialect, &launches->launches[launches->count++]));
    return WEFFT_OK;
}

void wf_launch_list_free(wf_launch_list *launches) {
    for (int i = 0; i < launches->count; i++) {
        free(launches->launches[i].source);
        free(launches->launches[i].description);
        free(launches->launches[i].tables);
    }
    free(launches->launches);
    *launches = (wf_launch_list){0};
}
