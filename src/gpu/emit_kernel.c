/* Writes a kernel's skeleton: the prelude, the arguments, and each phase's loop over its items. */
#include "base/integer.h"
#include "gpu/emit.h"

/* A thread takes several items at a time, up to this many bytes of points, so that their loads are
 * in flight together. More hides more latency, and takes more registers and longer to compile. */
enum { BATCHED_BYTES = 128 };

static const char BFLOAT_CONVERSIONS[] =
    "FUNCTION float widen(ushort bits) {\n"
    "    return BITS_FLOAT((unsigned)bits << 16);\n"
    "}\n"
    "FUNCTION ushort narrow(float value) {\n"
    "    const unsigned bits = FLOAT_BITS(value);\n"
    "    return value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;\n"
    "}\n";

static void write_prelude(const wf_schedule *kernel, const wf_dialect *dialect, wf_writer *out) {
    const wf_pass *pass = &kernel->pass;
    bool fp64 = pass->precision == WEFFT_F64;
    wf_write(out, "%s%s", dialect->prelude, fp64 ? dialect->fp64 : "");
    wf_line(out, "#define DOUBLE_PRECISION %d", fp64);
    wf_line(out, "#define REAL(literal) literal%s", fp64 ? "" : "##f");
    wf_line(out, "typedef %s real;", fp64 ? "double" : "float");
    wf_line(out, "typedef %s real2;", fp64 ? "double2" : "float2");
    wf_open(out, "FUNCTION real2 pair(real x, real y)");
    wf_line(out, "real2 value;");
    wf_line(out, "value.x = x, value.y = y;");
    wf_line(out, "return value;");
    wf_close(out);
    if (pass->source.storage == WEFFT_F16 || pass->destination.storage == WEFFT_F16)
        wf_write(out, "%s", dialect->half);
    if (pass->source.storage == WEFFT_BF16 || pass->destination.storage == WEFFT_BF16)
        wf_write(out, "%s", BFLOAT_CONVERSIONS);
    if (kernel->cluster > 1)
        wf_write(out, "%s", dialect->clusters);
}

static void open_function(const wf_schedule *kernel, const char *name, wf_writer *out) {
    static const char *const buffers[] = {"input",     "output",     "scratch_a",
                                          "scratch_b", "input_imag", "output_imag"};
    wf_line(out, "KERNEL(%d, %d) %s(", kernel->threads, kernel->resident, name);
    for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++)
        wf_line(out, "    GLOBAL char *%s, wide %s_offset,", buffers[i], buffers[i]);
    wf_open(out, "    GLOBAL const real2 *RESTRICT tables, wide count, real scale)");
    if (kernel->local_points)
        wf_line(out, "DECLARE_TILE(%d);", kernel->local_points);
    /* The remainder changes nothing, but tells the compiler the range. */
    wf_line(out, "const unsigned thread = THREAD %% %d;", kernel->threads);
    wf_line(out, "const unsigned group = BLOCK / %d, rank = BLOCK %% %d;", kernel->cluster,
            kernel->cluster);
}

/* A block does `items` of a phase in rounds of `turns` per thread. */
typedef struct item_loop {
    int items, turns, rounds;
} item_loop;

static item_loop plan_items(const wf_emitter *emitter) {
    const wf_schedule *kernel = emitter->kernel;
    item_loop loop = {.items = emitter->phase->items};
    if (emitter->phase->remote)
        loop.items = (int)wf_ceil_div(loop.items, kernel->cluster);
    int item_bytes =
        emitter->element_count * wf_element_bytes(WF_INTERLEAVED, kernel->pass.precision);
    int64_t per_thread = wf_ceil_div(loop.items, kernel->threads);
    int64_t batched_bytes =
        emitter->phase == kernel->phases ? 3 * BATCHED_BYTES / 2 : BATCHED_BYTES;
    loop.rounds = (int)wf_ceil_div(per_thread, wf_max(1, batched_bytes / item_bytes));
    loop.turns = (int)wf_ceil_div(per_thread, loop.rounds);
    return loop;
}

static void open_turns(wf_emitter *emitter, const item_loop *loop) {
    const wf_schedule *kernel = emitter->kernel;
    wf_writer *out = emitter->out;
    wf_line(out, "#pragma unroll");
    wf_open(out, "for (int turn = 0; turn < %d; turn++)", loop->turns);
    wf_line(out, "const unsigned local_item = (round * %d + turn) * %d + thread;", loop->turns,
            kernel->threads);
    wf_line(out, "const unsigned item = local_item + rank * %d;",
            emitter->phase->remote ? loop->items : 0);
    wf_write(out, "const bool is_work = local_item < %d", loop->items);
    if (emitter->phase->remote)
        wf_write(out, " && item < %d", emitter->phase->items);
    wf_line(out, ";");
    wf_open_item(emitter);
}

static void close_turns(wf_emitter *emitter) {
    wf_close(emitter->out);
    wf_close(emitter->out);
}

static void write_load_turns(wf_emitter *emitter, const item_loop *loop, bool by_pairs) {
    open_turns(emitter, loop);
    wf_emit_global_loads(emitter, by_pairs);
    close_turns(emitter);
}

static void write_loads(wf_emitter *emitter, const item_loop *loop) {
    const wf_view *source = &emitter->kernel->pass.source;
    wf_declare_loaded(emitter, loop->turns);
    if (!wf_may_be_misaligned(source)) {
        write_load_turns(emitter, loop, source->format == WF_INTERLEAVED);
        return;
    }
    wf_open(emitter->out, "if (from_is_aligned)");
    write_load_turns(emitter, loop, true);
    wf_else(emitter->out);
    write_load_turns(emitter, loop, false);
    wf_close(emitter->out);
}

static void write_phase(wf_emitter *emitter, int number) {
    const wf_schedule *kernel = emitter->kernel;
    const wf_phase *phase = &kernel->phases[number];
    wf_start_phase(emitter, phase);
    item_loop loop = plan_items(emitter);
    wf_line(emitter->out, "#pragma unroll 1");
    wf_open(emitter->out, "for (int round = 0; round < %d; round++)", loop.rounds);
    if (number == 0)
        write_loads(emitter, &loop);

    open_turns(emitter, &loop);
    if (number == 0)
        wf_take_loaded(emitter);
    else
        wf_emit_local_loads(emitter);
    for (int i = phase->first_step; i < phase->end_step; i++)
        wf_emit_step(emitter, &kernel->pass.steps[i]);
    if (number == kernel->phase_count - 1)
        wf_emit_global_stores(emitter);
    else
        wf_emit_local_stores(emitter);
    close_turns(emitter);
    wf_close(emitter->out);
    wf_graph_free(&emitter->graph);
}

void wf_emit_kernel(const wf_schedule *kernel, const char *name, const wf_dialect *dialect,
                    wf_constants *constants, wf_writer *out) {
    wf_emitter emitter = {.out = out, .constants = constants, .kernel = kernel};
    write_prelude(kernel, dialect, out);
    open_function(kernel, name, out);
    wf_emit_pointers(&emitter);

    /* A block's memory may be reached only after it has started and before it has ended. */
    if (kernel->phases[0].remote)
        wf_line(out, "CLUSTER_MEETING();");
    for (int i = 0; i < kernel->phase_count; i++) {
        if (i > 0)
            wf_line(out, kernel->phases[i - 1].remote || kernel->phases[i].remote
                             ? "CLUSTER_BARRIER();"
                             : "BARRIER();");
        write_phase(&emitter, i);
    }
    if (kernel->phases[kernel->phase_count - 1].remote)
        wf_line(out, "CLUSTER_MEETING();");
    wf_close(out);
}
