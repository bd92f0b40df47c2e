/* Writes the adding up of the ops' sums, always in the same order, so that each run gives the same
 * bits. */
#include "base/integer.h"
#include "gpu/emit.h"

#include <inttypes.h>

void wf_declare_totals(int count, wf_writer *out) {
    wf_line(out, "real total[%d] = {0};", count);
}

/* Adds each of the threads' totals up as a tree, as many at a time as local memory holds, and puts
 * the results at `results`. */
static void write_block_sums(const wf_launch *launch, wefft_precision precision, int count,
                             wf_writer *out) {
    int threads = launch->threads, widest = 1;
    int together = launch->local_bytes / (threads * wf_scalar_bytes(precision));
    while (2 * widest < threads)
        widest *= 2;
    wf_line(out, "LOCAL real *const share = (LOCAL real *)tile + THREAD;");
    for (int first = 0; first < count; first += together) {
        int group = (int)wf_min(together, count - first);
        wf_line(out, "BARRIER();");
        for (int i = 0; i < group; i++)
            wf_line(out, "share[%d] = total[%d];", i * threads, first + i);
        wf_open(out, "for (unsigned width = %d; width > 0; width /= 2)", widest);
        wf_line(out, "BARRIER();");
        wf_open(out, "if (THREAD < width && THREAD + width < %d)", threads);
        for (int i = 0; i < group; i++)
            wf_line(out, "share[%d] += share[%d + width];", i * threads, i * threads);
        wf_close(out);
        wf_close(out);
        for (int i = 0; i < group; i++)
            wf_line(out, "if (THREAD == 0) results[%d] = share[%d];", first + i, i * threads);
    }
}

static void declare_partials(const wf_launch *launch, wf_writer *out) {
    wf_line(out,
            "GLOBAL real *const partials = (GLOBAL real *)(partial_sums + partial_sums_offset) + "
            "%" PRId64 ";",
            launch->first_partial);
}

void wf_emit_partial_sums(const wf_launch *launch, wefft_precision precision, wf_writer *out) {
    wf_open(out, "if (sums)");
    declare_partials(launch, out);
    wf_line(out, "GLOBAL real *const results = partials + (wide)BLOCK * %d;", launch->sums.count);
    write_block_sums(launch, precision, launch->sums.count, out);
    wf_close(out);
}

/* `count` is the number of blocks that left partial sums. */
void wf_emit_final_sums(const wf_launch *launch, wefft_precision precision, wf_writer *out) {
    declare_partials(launch, out);
    wf_declare_totals(1, out);
    wf_line(out, "for (wide block = THREAD; block < count; block += %d)", launch->threads);
    wf_line(out, "    total[0] += partials[block * %d + BLOCK];", launch->sums.count);
    wf_line(out, "GLOBAL real *const results = (GLOBAL real *)(sums + sums_offset) + %d + BLOCK;",
            launch->sums.first);
    write_block_sums(launch, precision, 1, out);
}
