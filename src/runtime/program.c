/* Compiles a launch list's kernels side by side, and turns its launches into commands. */
#include "runtime/program.h"

#include "base/error.h"
#include "base/integer.h"
#include "base/threads.h"
#include "runtime/kernel_cache.h"

#include <stdlib.h>
#include <string.h>

/* What a launch needs besides its command. */
typedef struct stage {
    wf_cached *kernel;
    wf_cached *tables; /* NULL if the command has none, or its own */
    char *description;
    int last_pass;
} stage;

struct wf_gpu_program {
    wf_gpu *gpu;
    int count, sum_commands;
    stage *stages;
    wf_command *commands;
};

typedef struct compilation {
    wf_gpu_program *program;
    const wf_launch *launches;
} compilation;

static wefft_status compile_if_missing(void *data, int number) {
    const compilation *work = data;
    wf_cached **kernel = &work->program->stages[number].kernel;
    return *kernel ? WEFFT_OK
                   : wf_kernel_acquire(work->program->gpu, &work->launches[number], kernel);
}

/* Starting threads would take longer than finding kernels that are cached. */
static wefft_status acquire_kernels(wf_gpu_program *program, const wf_launch *launches) {
    bool complete = true;
    for (int i = 0; i < program->count; i++) {
        WF_TRY(wf_kernel_find(program->gpu, &launches[i], &program->stages[i].kernel));
        complete &= program->stages[i].kernel != NULL;
    }
    return complete ? WEFFT_OK
                    : wf_run_side_by_side(program->count, compile_if_missing,
                                          &(compilation){program, launches});
}

static wefft_status check_shape(const wf_gpu *gpu, const wf_launch *launch, const wf_kernel *kernel,
                                wf_fit *fit) {
    int64_t max_blocks = gpu->max_blocks;
    if (gpu->max_grid_threads && launch->threads > 0)
        max_blocks = wf_min(max_blocks, gpu->max_grid_threads / launch->threads);
    if (launch->blocks > max_blocks)
        return WF_UNSUPPORTED("%s needs %lld blocks, and %s launches at most %lld", launch->name,
                              (long long)launch->blocks, gpu->name, (long long)max_blocks);
    *fit = kernel->fit;
    if (*fit != WF_FITS)
        return WF_UNSUPPORTED("%s cannot run %s with %d threads in clusters of %d", gpu->name,
                              launch->name, launch->threads, launch->cluster);
    return WEFFT_OK;
}

static wf_command command_for(const wf_launch *launch, wf_kernel *kernel, wefft_precision precision,
                              double scale) {
    return (wf_command){.kernel = kernel,
                        .blocks = launch->blocks,
                        .count = launch->count,
                        .cleared_bytes = launch->cleared_bytes,
                        .threads = launch->threads,
                        .cluster = launch->cluster,
                        .early = launch->early,
                        .local_bytes = launch->local_bytes,
                        .slot_count = launch->slot_count,
                        .parameter_count = launch->parameter_count,
                        .scale = wf_real_from(scale, precision),
                        .real_bytes = (size_t)wf_scalar_bytes(precision)};
}

static wefft_status copy_from_launch(wf_gpu *gpu, const wf_launch *launch, stage *current,
                                     wf_command *command) {
    current->last_pass = launch->first_pass + launch->pass_count - 1;
    current->description = strdup(launch->description ? launch->description : "");
    if (!current->description)
        return WF_OUT_OF_HOST_MEMORY();
    if (!launch->tables || launch->table_bytes == 0 || gpu->absent)
        return WEFFT_OK;
    if (launch->table_bytes > WF_MOST_SHARED_TABLE_BYTES)
        return gpu->driver->alloc(gpu, launch->table_bytes, launch->tables, &command->tables);
    WF_TRY(wf_tables_acquire(gpu, launch, &current->tables));
    command->tables = current->tables->value;
    return WEFFT_OK;
}

static wefft_status build(wf_gpu_program *program, const wf_launch_list *list,
                          wefft_precision precision, double scale, wf_fit *fit) {
    if (list->count == 0)
        return WEFFT_OK;
    program->stages = calloc((size_t)list->count, sizeof *program->stages);
    program->commands = calloc((size_t)list->count, sizeof *program->commands);
    if (!program->stages || !program->commands)
        return WF_OUT_OF_HOST_MEMORY();
    program->count = list->count;
    program->sum_commands = list->sum_launches;
    WF_TRY(acquire_kernels(program, list->launches));
    for (int i = 0; i < program->count; i++) {
        const wf_launch *launch = &list->launches[i];
        wf_kernel *kernel = program->stages[i].kernel->value;
        WF_TRY(check_shape(program->gpu, launch, kernel, fit));
        program->commands[i] = command_for(launch, kernel, precision, scale);
        WF_TRY(copy_from_launch(program->gpu, launch, &program->stages[i], &program->commands[i]));
    }
    return WEFFT_OK;
}

wefft_status wf_gpu_program_create(wf_gpu *gpu, const wf_launch_list *launches,
                                   wefft_precision precision, double scale,
                                   wf_gpu_program **program, wf_fit *fit) {
    *fit = WF_FITS;
    wf_gpu_program *created = calloc(1, sizeof *created);
    if (!created)
        return WF_OUT_OF_HOST_MEMORY();
    created->gpu = gpu;
    wefft_status status = build(created, launches, precision, scale, fit);
    if (status == WEFFT_OK)
        *program = created;
    else
        wf_gpu_program_destroy(created);
    return status;
}

bool wf_gpu_program_spills(const wf_gpu_program *program) {
    enum { HARMLESS_STACK_BYTES = 48, ALL_REGISTERS = 248 };
    for (int i = 0; i < program->count; i++) {
        const wf_kernel *kernel = program->commands[i].kernel;
        if (kernel->stack_bytes > HARMLESS_STACK_BYTES && kernel->registers < ALL_REGISTERS)
            return true;
    }
    return false;
}

void wf_gpu_program_destroy(wf_gpu_program *program) {
    if (!program)
        return;
    wf_gpu *gpu = program->gpu;
    for (int i = 0; i < program->count; i++) {
        if (program->commands[i].tables && !program->stages[i].tables)
            gpu->driver->free(gpu, program->commands[i].tables);
        wf_cache_release(gpu, program->stages[i].tables);
        wf_cache_release(gpu, program->stages[i].kernel);
        free(program->stages[i].description);
    }
    free(program->stages);
    free(program->commands);
    free(program);
}

wefft_status wf_gpu_program_run(const wf_gpu_program *program, const wf_run *run) {
    int count = program->count;
    if (program->sum_commands && !run->data[WF_SUMS].handle)
        count -= program->sum_commands;
    return program->gpu->driver->enqueue(program->gpu, program->commands, count, run);
}

wefft_status wf_gpu_program_run_passes(const wf_gpu_program *program, int first, int last,
                                       const wf_run *run) {
    int begin = 0, end = program->count - program->sum_commands;
    while (begin < end && program->stages[begin].last_pass < first)
        begin++;
    while (begin < end && program->stages[end - 1].last_pass > last)
        end--;
    return program->gpu->driver->enqueue(program->gpu, program->commands + begin, end - begin, run);
}

/* One line at a time, so that each is indented. */
static void write_lines(wf_writer *out, const char *text) {
    while (*text) {
        size_t length = strcspn(text, "\n");
        wf_line(out, "%.*s", (int)length, text);
        text += length + (text[length] == '\n');
    }
}

void wf_gpu_program_describe(const wf_gpu_program *program, int pass, wf_writer *out) {
    for (int i = 0; i < program->count; i++) {
        if (program->stages[i].last_pass != pass)
            continue;
        write_lines(out, program->stages[i].description);
        const wf_kernel *kernel = program->commands[i].kernel;
        if (kernel->registers > 0)
            wf_line(out, "each thread has %d registers and %d bytes of stack", kernel->registers,
                    kernel->stack_bytes);
    }
}

void wf_gpu_program_write_source(const wf_gpu_program *program, wf_writer *out) {
    for (int i = 0; i < program->count; i++)
        wf_write(out, "\n%s", wf_kernel_source(program->stages[i].kernel));
}
