/* Writes a plan out for people. */
#include "api/plan.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

int64_t wf_plan_traffic(const wefft_plan *plan) {
    if (plan->recalled.pass_text)
        return plan->recalled.traffic;
    int64_t traffic = 0;
    for (int i = 0; i < plan->passes.pass_count; i++)
        traffic += wf_pass_traffic(&plan->passes.passes[i]);
    return traffic;
}

static void write_summary(const wefft_plan *plan, wf_writer *out) {
    wf_line(out, "device: %s (%s)", wefft_device_name(plan->device),
            wefft_device_description(plan->device));
    wf_line(out, "passes: %d", wefft_plan_passes(plan));
    wf_line(out, "bytes moved: %lld", (long long)wf_plan_traffic(plan));
    wf_line(out, "workspace: %lld bytes", (long long)plan->workspace_bytes);
}

static void write_pass(const wefft_plan *plan, int pass, wf_writer *out) {
    wf_line(out, "pass %d", pass + 1);
    out->depth++;
    wf_describe_pass(out, &plan->passes.passes[pass]);
    if (plan->gpu)
        wf_gpu_program_describe(plan->gpu, pass, out);
    else
        wf_cpu_program_describe(plan->cpu, pass, out);
    out->depth--;
}

void wf_describe_passes(const wefft_plan *plan, wf_writer *out) {
    if (plan->recalled.pass_text)
        wf_write(out, "%s", plan->recalled.pass_text);
    else
        for (int pass = 0; pass < plan->passes.pass_count; pass++)
            write_pass(plan, pass, out);
}

static void write_plan(const wefft_plan *plan, wefft_detail detail, wf_writer *out) {
    write_summary(plan, out);
    if (plan->surround)
        plan->surround->describe(plan, detail, out);
    wf_describe_passes(plan, out);
    if (detail != WEFFT_DETAIL_SOURCE)
        return;
    if (plan->gpu)
        wf_gpu_program_write_source(plan->gpu, out);
    else
        wf_line(out, "source: none, since the CPU's kernels are part of the library");
}

size_t wefft_plan_describe(const wefft_plan *plan, wefft_detail detail, char *text,
                           size_t capacity) {
    wf_writer out = {0};
    if (plan)
        write_plan(plan, detail, &out);
    size_t length = out.failed ? 0 : out.length;
    if (length == 0)
        wf_set_error("%s", plan ? "out of host memory" : "plan is NULL");
    if (text && capacity > 0) {
        size_t copied = length < capacity ? length : capacity - 1;
        if (copied > 0)
            memcpy(text, out.text, copied);
        text[copied] = '\0';
    }
    free(out.text);
    return length;
}
