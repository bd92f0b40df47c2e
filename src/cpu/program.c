/* Builds a program: each pass's phases, loops and chains, and the memory for its workers. */
#include "cpu/program.h"

#include "base/error.h"
#include "base/integer.h"
#include "cpu/fetch.h"
#include "cpu/isa.h"
#include "cpu/pool.h"
#include "cpu/spans.h"
#include "plan/tables.h"

#include <inttypes.h>
#include <stdlib.h>

/* The least work for which a worker is woken, in cycles: several times what waking it takes. */
static const double WORKER_CYCLES = 100e3;

static void append_loop(wf_nest *nest, const wf_phase *phase, int axis, int64_t count,
                        int64_t step) {
    wf_loop *loop = &nest->loops[nest->loop_count++];
    *loop = (wf_loop){.axis = axis, .count = count, .step = step};
    const wf_view *views[2] = {&phase->source, &phase->destination};
    for (int side = 0; side < 2; side++)
        loop->bytes[side] = views[side]->by_ops
                                ? 0
                                : step * views[side]->offset.weight[axis] *
                                      wf_element_bytes(views[side]->format, views[side]->storage);
}

/* Tiles that read the same part of an op's array follow each other, so it stays in the cache. */
static int64_t pass_stride(const wf_phases *cut, int axis) {
    const wf_pass *pass = cut->pass;
    const wf_step *reader = wf_array_reader(pass, pass->steps, pass->step_count);
    if (cut->count > 1 && reader && reader->index.weight[axis] == 0)
        return 0;
    return wf_min(wf_view_stride(&pass->source, axis), wf_view_stride(&pass->destination, axis));
}

/* Appends loops over the tile axes or over the others, smallest stride first, and returns the
 * product of their counts. */
static int64_t append_loops(wf_nest *nest, const wf_phases *cut, const wf_phase *phase,
                            bool in_tile) {
    const wf_pass *pass = cut->pass;
    int order[WF_MAX_AXES];
    int count = 0;
    for (int axis = 0; axis < pass->axis_count; axis++) {
        if (phase->extents[axis] == 1 || axis == nest->arrangement.line_axis ||
            wf_is_tile_axis(pass, axis) != in_tile)
            continue;
        int place = count++;
        for (; place > 0 && pass_stride(cut, order[place - 1]) > pass_stride(cut, axis); place--)
            order[place] = order[place - 1];
        order[place] = axis;
    }
    int64_t product = 1;
    for (int i = 0; i < count; i++) {
        append_loop(nest, phase, order[i], phase->extents[order[i]], 1);
        product *= phase->extents[order[i]];
    }
    return product;
}

/* Returns the number of units. */
static int64_t build_nest(wf_workshop *shop, const wf_phases *cut, const wf_phase *phase,
                          wf_nest *nest) {
    const wf_pass *pass = cut->pass;
    *nest = (wf_nest){.arrangement = wf_arrange(cut, phase, shop->limits, &shop->kernel_sets),
                      .memories = {phase->source_memory, phase->destination_memory},
                      .ahead_memory = WF_TILE_A,
                      .axis_count = pass->axis_count};
    const wf_arrangement *arranged = &nest->arrangement;
    int64_t lines = phase->extents[arranged->line_axis], step = arranged->block_lines;
    /* Lines too few to fill a vector join the last block, where they overlap their neighbours. */
    int64_t least = arranged->width ? 1 : arranged->kernels->lanes;
    int64_t blocks = wf_max((lines - least) / step, 0) + 1;
    int64_t last_lines = lines - (blocks - 1) * step;
    nest->chain = nest->last_chain = wf_build_chain(shop, pass, phase, arranged, last_lines);
    if (blocks > 1 && last_lines != step)
        nest->chain = wf_build_chain(shop, pass, phase, arranged, step);

    append_loop(nest, phase, arranged->line_axis, blocks, step);
    int64_t inner = blocks * append_loops(nest, cut, phase, true);
    int64_t outer = append_loops(nest, cut, phase, false);
    nest->unit_blocks = cut->count > 1 ? inner : 1;
    return cut->count > 1 ? outer : inner * outer;
}

static bool has_sums(const wf_pass *pass) {
    for (const wf_step *step = pass->steps; step < pass->steps + pass->step_count; step++)
        if (step->kind == WF_OP && wf_op_of(pass, step)->code.sums > 0)
            return true;
    return false;
}

static wefft_status build_pass(wf_workshop *shop, const wf_pass *pass, int threads,
                               wf_cpu_pass *built, int64_t tile_bytes[2]) {
    wf_phases cut;
    if (!wf_cut_phases(pass, &cut))
        return WF_UNSUPPORTED("the CPU engine cannot run a pass of this form");
    *built = (wf_cpu_pass){.nests = wf_arena_take(shop->arena, cut.count, sizeof(wf_nest)),
                           .nest_count = cut.count};
    if (!built->nests)
        return WF_OUT_OF_HOST_MEMORY();
    for (int i = 0; i < cut.count; i++)
        built->units = build_nest(shop, &cut, &cut.phases[i], &built->nests[i]);
    if (shop->arena->failed)
        return WF_OUT_OF_HOST_MEMORY();
    if (has_sums(pass))
        built->group_units = wf_ceil_div(built->units, WF_MAX_GROUPS);
    wf_plan_fetches(&cut, shop->limits, built);
    double useful = wf_cpu_pass_cost(pass, shop->limits) / WORKER_CYCLES;
    built->workers = (int)wf_max(wf_min(useful < threads ? (int)useful : threads, built->units), 1);
    for (int i = 0; i < 2; i++)
        tile_bytes[i] = wf_max(tile_bytes[i], cut.tile_bytes[i]);
    return WEFFT_OK;
}

static wefft_status fill_tables(wf_workshop *shop) {
    const wf_pass_list *list = shop->list;
    size_t entry_bytes = (size_t)wf_element_bytes(WF_INTERLEAVED, list->precision);
    shop->tables = wf_arena_take(shop->arena, list->table_count, sizeof *shop->tables);
    for (int i = 0; i < list->table_count; i++) {
        void *entries = wf_arena_take(shop->arena, list->tables[i].length, entry_bytes);
        if (!entries)
            return WF_OUT_OF_HOST_MEMORY();
        WF_TRY(wf_fill_table(&list->tables[i], list->precision, entries));
        shop->tables[i] = entries;
    }
    return WEFFT_OK;
}

static wefft_status reserve_memory(wf_cpu_program *program, const wf_workshop *shop,
                                   const int64_t tile_bytes[2]) {
    for (int i = 0; i < WF_BUFFER_COUNT; i++) {
        program->buffer_offsets[i] = program->worker_bytes;
        program->worker_bytes += shop->buffer_bytes[i];
    }
    for (int i = 0; i < 2; i++) {
        program->tile_offsets[i] = program->worker_bytes;
        program->worker_bytes += tile_bytes[i];
    }
    int64_t plane_bytes = (wf_ceil_div(shop->span_plane_bytes, WF_CACHE_LINE) | 1) * WF_CACHE_LINE;
    for (int i = 0; i < 2; i++)
        program->span_offsets[i] = program->worker_bytes + i * plane_bytes;
    program->worker_bytes += WF_SPAN_PLANES * plane_bytes;
    /* Processors fetch cache lines in pairs, and workers must not share one. */
    program->worker_bytes += WF_CACHE_LINE;
    program->memory =
        wf_arena_take(&program->arena, program->workers, (size_t)program->worker_bytes);
    program->memory_taken = wf_arena_take(&program->arena, 1, WF_CACHE_LINE);
    if (program->arena.failed)
        return WF_OUT_OF_HOST_MEMORY();
    atomic_flag_clear(program->memory_taken);
    return WEFFT_OK;
}

static wefft_status build_program(wf_cpu_program *program, const wf_pass_list *list,
                                  const wf_limits *limits, int threads) {
    wf_workshop shop = {.list = list, .limits = limits, .arena = &program->arena};
    WF_TRY(wf_cpu_kernels(list->precision, &shop.kernel_sets));
    WF_TRY(fill_tables(&shop));
    program->passes = wf_arena_take(shop.arena, list->pass_count, sizeof(wf_cpu_pass));
    if (!program->passes)
        return WF_OUT_OF_HOST_MEMORY();
    int64_t tile_bytes[2] = {0, 0};
    for (int i = 0; i < list->pass_count; i++) {
        WF_TRY(build_pass(&shop, &list->passes[i], threads, &program->passes[i], tile_bytes));
        program->workers = (int)wf_max(program->workers, program->passes[i].workers);
    }
    return reserve_memory(program, &shop, tile_bytes);
}

wefft_status wf_cpu_program_create(const wf_pass_list *list, const wf_limits *limits,
                                   const wefft_cpu_options *options, wf_cpu_program **program) {
    wf_cpu_program *built = *program = malloc(sizeof *built);
    if (!built)
        return WF_OUT_OF_HOST_MEMORY();
    *built = (wf_cpu_program){.isa_name = wf_cpu_isa_name(),
                              .pass_count = list->pass_count,
                              .has_ops = list->op_count > 0,
                              .parameter_count = list->parameter_count,
                              .sum_count = list->sum_count,
                              .precision = list->precision,
                              .parallel_for =
                                  options->parallel_for ? options->parallel_for : wf_pool_for,
                              .user_data = options->user_data};
    wefft_status status = build_program(built, list, limits, options->threads);
    if (status != WEFFT_OK) {
        wf_cpu_program_destroy(built);
        *program = NULL;
    }
    return status;
}

void wf_cpu_program_destroy(wf_cpu_program *program) {
    if (program)
        wf_arena_free(&program->arena);
    free(program);
}

int64_t wf_cpu_program_partial_bytes(const wf_cpu_program *program) {
    int64_t groups = 0;
    for (int i = 0; i < program->pass_count; i++)
        groups = wf_max(groups, wf_group_count(&program->passes[i]));
    return groups * (int64_t)sizeof(wf_partial_sums);
}

static void describe_nest(const wf_nest *nest, wf_writer *out) {
    const wf_arrangement *arranged = &nest->arrangement;
    wf_write(out, "%d ", arranged->kernels->lanes);
    if (arranged->width)
        wf_write(out, "lanes inside lines, %" PRId64 " wide", arranged->width);
    else
        wf_write(out, "lanes across lines");
    wf_write(out, ", %" PRId64 " to a block:", arranged->block_lines);
    for (int i = 0; i < nest->chain.count; i++) {
        const wf_sweep *sweep = &nest->chain.sweeps[i];
        wf_write(out, "%s %s", i == 0 ? "" : ",", sweep->name);
        if (sweep->radix)
            wf_write(out, " %d", sweep->radix);
    }
    wf_write(out, "\n");
}

void wf_cpu_program_describe(const wf_cpu_program *program, int pass, wf_writer *out) {
    const wf_cpu_pass *built = &program->passes[pass];
    wf_line(out, "%s on %d thread%s", program->isa_name, built->workers,
            built->workers == 1 ? "" : "s");
    for (int i = 0; i < built->nest_count; i++)
        describe_nest(&built->nests[i], out);
}
