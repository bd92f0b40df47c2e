/* Runs a program: shares each pass's units among the workers, and loops over their blocks. */
#include "base/error.h"
#include "base/integer.h"
#include "cpu/program.h"

#include <fenv.h>
#include <string.h>

/* More shares even out the workers' speeds, and fewer keep each on longer runs of memory. */
enum { SHARES_PER_WORKER = 4 };

typedef struct worker {
    const wf_cpu_program *program;
    const wf_cpu_buffers *buffers;
    const double *parameters;
    char *memory;
    double *sums; /* of the group that it is working on, or NULL */
} worker;

static char *start_of(const worker *self, int memory) {
    if (memory >= WF_TILE_A)
        return self->memory + self->program->tile_offsets[memory - WF_TILE_A];
    return self->buffers->data[memory];
}

static void move_block(wf_block *block, const wf_loop *loop, int64_t steps) {
    block->position[loop->axis] += steps * loop->step;
    block->places[WF_AHEAD] += steps * loop->ahead_bytes;
    for (int side = 0; side < 2; side++) {
        block->places[side] += steps * loop->bytes[side];
        if (block->imag[side])
            block->imag[side] += steps * loop->bytes[side];
    }
}

static void find_block(const worker *self, const wf_nest *nest, int64_t number, wf_block *block) {
    for (int side = 0; side < 2; side++) {
        int memory = nest->memories[side];
        block->places[side] = start_of(self, memory);
        block->imag[side] = memory < WF_SCRATCH_A ? self->buffers->imag[memory] : NULL;
    }
    for (int i = 0; i < WF_BUFFER_COUNT; i++)
        block->places[WF_BUFFER_A + i] = self->memory + self->program->buffer_offsets[i];
    block->places[WF_SPANS] = self->memory + self->program->span_offsets[0];
    block->imag[WF_SPANS] = self->memory + self->program->span_offsets[1];
    block->places[WF_AHEAD] = start_of(self, nest->ahead_memory);
    block->arrays = self->buffers->data;
    block->parameters = self->parameters;
    block->sums = self->sums;
    /* Includes the two axes that stand in for a missing point axis or line axis. */
    for (int axis = 0; axis < nest->axis_count + 2; axis++)
        block->position[axis] = 0;
    for (int i = 0; number > 0 && i < nest->loop_count; i++) {
        move_block(block, &nest->loops[i], number % nest->loops[i].count);
        number /= nest->loops[i].count;
    }
}

static bool is_last_step(const wf_block *block, const wf_loop *loop) {
    return block->position[loop->axis] == (loop->count - 1) * loop->step;
}

static void run_blocks(const worker *self, const wf_nest *nest, int64_t first, int64_t count) {
    wf_block block;
    find_block(self, nest, first, &block);
    if (nest->fetches_next_unit) {
        wf_block next;
        find_block(self, nest, first + nest->unit_blocks, &next);
        block.places[WF_AHEAD] = next.places[WF_AHEAD];
    }
    for (;;) {
        const wf_loop *loop = nest->loops;
        const wf_chain *chain = is_last_step(&block, loop) ? &nest->last_chain : &nest->chain;
        for (const wf_sweep *sweep = chain->sweeps; sweep < chain->sweeps + chain->count; sweep++)
            sweep->kernel(sweep, &block);
        if (--count == 0)
            return;
        for (; is_last_step(&block, loop); loop++)
            move_block(&block, loop, 1 - loop->count);
        move_block(&block, loop, 1);
    }
}

static void run_units(const worker *self, const wf_cpu_pass *pass, int64_t first, int64_t end) {
    if (pass->nest_count == 1) {
        run_blocks(self, pass->nests, first, end - first);
        return;
    }
    for (int64_t tile = first; tile < end; tile++)
        for (const wf_nest *nest = pass->nests; nest < pass->nests + pass->nest_count; nest++)
            run_blocks(self, nest, tile * nest->unit_blocks, nest->unit_blocks);
}

static bool adds_sums(const worker *self, const wf_cpu_pass *pass) {
    return pass->group_units > 0 && self->buffers->data[WF_SUMS];
}

/* `first` is the start of a group. */
static void run_share(const worker *self, const wf_cpu_pass *pass, int64_t first, int64_t end) {
    if (!adds_sums(self, pass)) {
        run_units(self, pass, first, end);
        return;
    }
    wf_partial_sums *partials = self->buffers->data[WF_PARTIAL_SUMS];
    worker adding = *self;
    for (; first < end; first += pass->group_units) {
        wf_partial_sums sums = {0};
        adding.sums = sums;
        run_units(&adding, pass, first, wf_min(first + pass->group_units, end));
        memcpy(partials[first / pass->group_units], sums, sizeof sums);
    }
}

typedef struct team {
    worker first;
    const wf_cpu_pass *pass;
    int64_t share_units;
    atomic_int_fast64_t next_unit;
    fenv_t environment; /* the caller's rounding and flushing, or bits would depend on the thread */
} team;

static void work_in_team(void *data, int index) {
    team *all = data;
    worker self = all->first;
    self.memory += index * self.program->worker_bytes;
    fenv_t own;
    fegetenv(&own);
    fesetenv(&all->environment);
    for (;;) {
        int64_t first = atomic_fetch_add(&all->next_unit, all->share_units);
        if (first >= all->pass->units)
            break;
        run_share(&self, all->pass, first, wf_min(first + all->share_units, all->pass->units));
    }
    fesetenv(&own);
}

static void run_in_team(const worker *first, const wf_cpu_pass *pass) {
    int64_t share_units = wf_ceil_div(pass->units, (int64_t)pass->workers * SHARES_PER_WORKER);
    team all = {.first = *first,
                .pass = pass,
                .share_units = wf_round_up(share_units, wf_max(pass->group_units, 1))};
    fegetenv(&all.environment);
    first->program->parallel_for(first->program->user_data, pass->workers, work_in_team, &all);
}

static void run_pass(const worker *first, const wf_cpu_pass *pass) {
    if (pass->workers == 1)
        run_share(first, pass, 0, pass->units);
    else
        run_in_team(first, pass);
}

static void run_passes_with_sums(const worker *first) {
    const wf_cpu_program *program = first->program;
    wf_partial_sums *partials = first->buffers->data[WF_PARTIAL_SUMS], totals = {0};
    for (const wf_cpu_pass *pass = program->passes; pass < program->passes + program->pass_count;
         pass++) {
        run_pass(first, pass);
        for (int64_t group = 0; group < wf_group_count(pass); group++)
            for (int i = 0; i < program->sum_count; i++)
                totals[i] += partials[group][i];
    }
    for (int i = 0; i < program->sum_count; i++) {
        if (program->precision == WEFFT_F64)
            ((double *)first->buffers->data[WF_SUMS])[i] = totals[i];
        else
            ((float *)first->buffers->data[WF_SUMS])[i] = (float)totals[i];
    }
}

static void run_passes(const wf_cpu_program *program, const wf_cpu_buffers *buffers, char *memory) {
    worker first = {.program = program, .buffers = buffers};
    first.memory = memory;
    double parameters[2 * WEFFT_MAX_PARAMETERS];
    if (program->has_ops) {
        for (int i = 0; i < 2 * WEFFT_MAX_PARAMETERS; i++)
            parameters[i] = i < program->parameter_count ? buffers->parameters[i] : 0;
        first.parameters = parameters;
    }
    if (program->sum_count > 0 && buffers->data[WF_SUMS]) {
        run_passes_with_sums(&first);
        return;
    }
    for (int i = 0; i < program->pass_count; i++)
        run_pass(&first, &program->passes[i]);
}

wefft_status wf_cpu_program_run(const wf_cpu_program *program, const wf_cpu_buffers *buffers) {
    if (!atomic_flag_test_and_set_explicit(program->memory_taken, memory_order_acquire)) {
        run_passes(program, buffers, program->memory);
        atomic_flag_clear_explicit(program->memory_taken, memory_order_release);
        return WEFFT_OK;
    }
    wf_arena arena = {0};
    char *memory = wf_arena_take(&arena, program->workers, (size_t)program->worker_bytes);
    if (!memory)
        return WF_OUT_OF_HOST_MEMORY();
    run_passes(program, buffers, memory);
    wf_arena_free(&arena);
    return WEFFT_OK;
}
