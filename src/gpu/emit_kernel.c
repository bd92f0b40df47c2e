/* Writes a kernel's frame: the prelude, the arguments, and which lines of which pass a block takes.
 */
#include "gpu/emit.h"

#include <inttypes.h>

static const char COMMON_PRELUDE[] = "#define LOAD(place) (place)\n"
                                     "#define STORE(place, value) ((place) = (value))\n"
                                     "FUNCTION real2 pair(real x, real y) {\n"
                                     "    real2 value;\n"
                                     "    value.x = x, value.y = y;\n"
                                     "    return value;\n"
                                     "}\n";

static const char BFLOAT_CONVERSIONS[] =
    "FUNCTION float widen(ushort bits) {\n"
    "    return BITS_FLOAT((unsigned)bits << 16);\n"
    "}\n"
    "FUNCTION ushort narrow(float value) {\n"
    "    const unsigned bits = FLOAT_BITS(value);\n"
    "    return value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;\n"
    "}\n";

static void write_types(wefft_precision precision, const wf_dialect *dialect, wf_writer *out) {
    bool fp64 = precision == WEFFT_F64;
    wf_write(out, "%s%s", dialect->prelude, fp64 ? dialect->fp64 : "");
    wf_line(out, "#define DOUBLE_PRECISION %d", fp64);
    wf_line(out, "#define REAL(literal) literal%s", fp64 ? "" : "##f");
    wf_line(out, "typedef %s real;", fp64 ? "double" : "float");
    wf_line(out, "typedef %s real2;", fp64 ? "double2" : "float2");
    wf_write(out, "%s", COMMON_PRELUDE);
}

static void write_prelude(const wf_chain *chain, const wf_dialect *dialect, wf_writer *out) {
    const wf_pass *first = &chain->passes[0].pass, *last = &chain->passes[chain->count - 1].pass;
    write_types(first->precision, dialect, out);
    if (first->source.storage == WEFFT_F16 || last->destination.storage == WEFFT_F16)
        wf_write(out, "%s", dialect->half);
    if (first->source.storage == WEFFT_BF16 || last->destination.storage == WEFFT_BF16)
        wf_write(out, "%s", BFLOAT_CONVERSIONS);
    if (chain->passes[0].cluster > 1)
        wf_write(out, "%s", dialect->clusters);
    if (chain->passes[0].lines_ahead > 0)
        wf_write(out, "%s", dialect->prefetch);
    if (chain->count > 1)
        wf_write(out, "%s", dialect->chains);
    wf_emit_op_functions(chain, out);
}

/* Loads from a constant may then go ahead of an op's stores. */
static void write_buffer_argument(const char *name, bool is_constant, wf_writer *out) {
    wf_line(out, "    GLOBAL char *%s%s, wide %s_offset,", is_constant ? "RESTRICT " : "", name,
            name);
}

static void open_kernel(const wf_launch *launch, int resident, const wf_dialect *dialect,
                        wf_writer *out) {
    wf_line(out, "KERNEL(%d, %d) %s(", launch->threads, resident, launch->name);
    for (int slot = 0; slot < launch->slot_count; slot++)
        write_buffer_argument(wf_name_slot(slot).text, launch->constant_slots >> slot & 1, out);
    write_buffer_argument("input_imag", false, out);
    write_buffer_argument("output_imag", false, out);
    for (int i = 0; i < launch->parameter_count; i++)
        wf_line(out, "    real parameter_%d,", i);
    wf_open(out, "    GLOBAL const real2 *RESTRICT tables, wide count, real scale)");
    if (launch->local_bytes)
        wf_line(out, "DECLARE_TILE(%d / sizeof(real2));", launch->local_bytes);
    if (launch->early)
        wf_line(out, "%s", dialect->early_launch);
}

static const char *line_type(const wf_schedule *kernel) {
    return wf_lines_fit_int(kernel) ? "unsigned" : "wide";
}

/* `count` is the number of lines. */
static void write_lone_pass(const wf_schedule *kernel, wf_constants *constants, wf_writer *out) {
    const char *type = line_type(kernel);
    if (kernel->cluster > 1)
        wf_line(out, "const unsigned rank = BLOCK %% %d;", kernel->cluster);
    wf_line(out, "const %s first_line = (%s)(BLOCK / %d) * %d, end_line = count;", type, type,
            kernel->cluster, kernel->lines);
    wf_emit_pass(kernel, constants, out);
}

/* `count` is the number of items. `seat` is the block's place in its period. */
static void write_chained_pass(const wf_chain *chain, int number, int first_seat,
                               wf_constants *constants, wf_writer *out) {
    const wf_schedule *kernel = &chain->passes[number];
    const wf_chain_link *link = &chain->links[number];
    const char *type = line_type(kernel);
    int64_t chunk_lines = link->item_lines * chain->chunk_items;
    wf_line(out, "const int slice = period - %d;", number * chain->lag);
    wf_line(out, "const int chunk = slice / %d, block = slice %% %d * %d + seat - %d;",
            chain->chunk_periods, chain->chunk_periods, link->seats, first_seat);
    wf_line(out, "if (slice < 0 || (wide)chunk * %d >= count || block >= %d) return;",
            chain->chunk_items, link->chunk_blocks);
    wf_line(out, "const %s chunk_line = (%s)chunk * %" PRId64 ", all_lines = count * %" PRId64 ";",
            type, type, chunk_lines, link->item_lines);
    wf_line(out, "const %s first_line = chunk_line + block * %d;", type, kernel->lines);
    wf_line(out, "const %s end_line = min(all_lines, chunk_line + %" PRId64 ");", type,
            chunk_lines);
    if (kernel->follows) {
        wf_line(out, "if (THREAD == 0) await_count(counters + chunk * %d + %d, %d);",
                chain->count - 1, number - 1, link[-1].chunk_blocks);
        wf_line(out, "BARRIER();");
    }
    wf_emit_pass(kernel, constants, out);
    if (kernel->leads) {
        wf_line(out, "BARRIER();");
        wf_line(out, "if (THREAD == 0) count_done(counters + chunk * %d + %d);", chain->count - 1,
                number);
    }
}

static void write_chain(const wf_chain *chain, wf_constants *constants, wf_writer *out) {
    wf_line(out,
            "GLOBAL unsigned *const counters = (GLOBAL unsigned *)(scratch_b + scratch_b_offset);");
    wf_line(out, "const int period = BLOCK / %d, seat = BLOCK %% %d;", chain->seats, chain->seats);
    for (int i = 0, first_seat = 0; i < chain->count; first_seat += chain->links[i++].seats) {
        wf_open(out, "if (seat < %d)", first_seat + chain->links[i].seats);
        write_chained_pass(chain, i, first_seat, constants, out);
        wf_line(out, "return;");
        wf_close(out);
    }
}

void wf_emit_kernel(const wf_chain *chain, const wf_launch *launch, const wf_dialect *dialect,
                    wf_constants *constants, wf_writer *out) {
    write_prelude(chain, dialect, out);
    open_kernel(launch, chain->passes[0].resident, dialect, out);
    if (launch->sums.count)
        wf_declare_totals(launch->sums.count, out);
    if (chain->count == 1)
        write_lone_pass(chain->passes, constants, out);
    else
        write_chain(chain, constants, out);
    if (launch->sums.count)
        wf_emit_partial_sums(launch, chain->passes[0].pass.precision, out);
    wf_close(out);
}

void wf_emit_sum_kernel(const wf_launch *launch, wefft_precision precision,
                        const wf_dialect *dialect, wf_writer *out) {
    write_types(precision, dialect, out);
    open_kernel(launch, 1, dialect, out);
    wf_emit_final_sums(launch, precision, out);
    wf_close(out);
}
