/* Writes a pass's phases: the barriers between them, and each one's loop over its items. */
#include "base/integer.h"
#include "gpu/emit.h"

/* A thread takes several items at a time, up to this many bytes of points, so that their loads are
 * in flight together. More hides more latency, and takes more registers and longer to compile. */
enum { BATCHED_BYTES = 128, MOST_TURNS = 12 };

/* A block does `items` of a phase in rounds of `turns` per thread. */
typedef struct item_loop {
    int items, turns, rounds;
} item_loop;

/* A large butterfly leaves room for few threads, but a copy before it can keep as many loads in
 * flight as the butterfly has registers for. Small ones need theirs for addresses. */
static int64_t largest_radix(const wf_pass *pass) {
    const int64_t least_large = 20;
    int64_t largest = 0;
    for (int i = 0; i < pass->step_count; i++)
        if (wf_is_dft(pass->steps[i].kind) && wf_extent_after(&pass->steps[i]) >= least_large)
            largest = wf_max(largest, wf_extent_after(&pass->steps[i]));
    return largest;
}

static item_loop plan_items(const wf_emitter *emitter) {
    const wf_schedule *kernel = emitter->kernel;
    item_loop loop = {.items = emitter->phase->items};
    if (emitter->phase->remote)
        loop.items = (int)wf_ceil_div(loop.items, kernel->cluster);
    int item_bytes =
        emitter->element_count * wf_element_bytes(WF_INTERLEAVED, kernel->pass.precision);
    int64_t per_thread = wf_ceil_div(loop.items, kernel->threads);
    int64_t batched_bytes = emitter->phase == kernel->phases ? WF_LOADED_BYTES : BATCHED_BYTES;
    int64_t most_turns = wf_max(1, wf_min(MOST_TURNS, batched_bytes / item_bytes));
    if (emitter->phase == kernel->phases && emitter->phase->held.count == 0)
        most_turns = wf_max(most_turns, largest_radix(&kernel->pass));
    loop.rounds = (int)wf_ceil_div(per_thread, most_turns);
    loop.turns = (int)wf_ceil_div(per_thread, loop.rounds);
    return loop;
}

/* A loop of one trip is written as a plain block, which compiles faster. */
static void open_loop(wf_writer *out, const char *counter, int trips, bool unrolled) {
    if (trips == 1) {
        wf_open(out, "/* one %s */", counter);
        wf_line(out, "const int %s = 0;", counter);
        return;
    }
    wf_line(out, "#pragma unroll%s", unrolled ? "" : " 1");
    wf_open(out, "for (int %s = 0; %s < %d; %s++)", counter, counter, trips, counter);
}

static void open_turns(wf_emitter *emitter, const item_loop *loop) {
    const wf_schedule *kernel = emitter->kernel;
    wf_writer *out = emitter->out;
    open_loop(out, "turn", loop->turns, true);
    wf_line(out, "const unsigned local_item = (round * %d + turn) * %d + thread;", loop->turns,
            kernel->threads);
    if (emitter->phase->remote)
        wf_line(out, "const unsigned item = rank * %d + local_item;", loop->items);
    else
        wf_line(out, "const unsigned item = local_item;");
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

/* With one turn the loads stand inside it. With more, they have turns of their own before it. */
static void write_loads_by(wf_emitter *emitter, const item_loop *loop, bool by_pairs) {
    if (loop->turns > 1)
        open_turns(emitter, loop);
    wf_emit_global_loads(emitter, by_pairs);
    if (loop->turns > 1)
        close_turns(emitter);
}

static void write_loads(wf_emitter *emitter, const item_loop *loop) {
    const wf_view *source = &emitter->kernel->pass.source;
    if (source->by_ops)
        return;
    /* A register that a round might not write would count as in use all through the loop. */
    wf_declare_loaded(emitter, loop->turns, loop->turns > 1 && loop->rounds > 1);
    if (!wf_may_be_misaligned(source)) {
        write_loads_by(emitter, loop, source->format == WF_INTERLEAVED);
        return;
    }
    wf_open(emitter->out, "if (from_is_aligned)");
    write_loads_by(emitter, loop, true);
    wf_else(emitter->out);
    write_loads_by(emitter, loop, false);
    wf_close(emitter->out);
}

static void write_phase(wf_emitter *emitter, int number) {
    const wf_schedule *kernel = emitter->kernel;
    const wf_phase *phase = &kernel->phases[number];
    wf_start_phase(emitter, phase);
    item_loop loop = plan_items(emitter);
    open_loop(emitter->out, "round", loop.rounds, false);
    /* Otherwise the compiler keeps table entries in registers from one round or phase to the next,
     * and spills. The remainder then tells it the range again. */
    wf_line(emitter->out, "unsigned any_thread = THREAD;");
    wf_line(emitter->out, "FORGET(any_thread);");
    wf_line(emitter->out, "const unsigned thread = any_thread %% %d;", kernel->threads);
    if (number == 0 && loop.turns > 1)
        write_loads(emitter, &loop);
    open_turns(emitter, &loop);
    if (number == 0 && loop.turns == 1)
        write_loads(emitter, &loop);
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

static bool adds_to_sums(const wf_pass *pass, const wf_phase *phase) {
    for (int i = phase->first_step; i < phase->end_step; i++)
        if (pass->steps[i].kind == WF_OP && wf_op_of(pass, &pass->steps[i])->code.sums > 0)
            return true;
    return false;
}

/* With a copy of its own, a run that wants no sums does none of their arithmetic. */
static void write_phase_and_sums(wf_emitter *emitter, int number) {
    if (!adds_to_sums(&emitter->kernel->pass, &emitter->kernel->phases[number])) {
        write_phase(emitter, number);
        return;
    }
    wf_open(emitter->out, "if (sums)");
    emitter->summing = true;
    write_phase(emitter, number);
    wf_else(emitter->out);
    emitter->summing = false;
    write_phase(emitter, number);
    wf_close(emitter->out);
}

void wf_emit_pass(const wf_schedule *kernel, wf_constants *constants, wf_writer *out) {
    wf_emitter emitter = {.out = out, .constants = constants, .kernel = kernel};
    wf_emit_pointers(&emitter);

    /* A block's memory may be reached only after it has started and before it has ended. */
    if (kernel->phases[0].remote)
        wf_line(out, "CLUSTER_MEETING();");
    for (int i = 0; i < kernel->phase_count; i++) {
        if (i > 0)
            wf_line(out, kernel->phases[i - 1].remote || kernel->phases[i].remote
                             ? "CLUSTER_BARRIER();"
                             : "BARRIER();");
        if (i == 1 && kernel->lines_ahead > 0)
            wf_emit_prefetch(kernel, out);
        write_phase_and_sums(&emitter, i);
    }
    if (kernel->phases[kernel->phase_count - 1].remote)
        wf_line(out, "CLUSTER_MEETING();");
}
