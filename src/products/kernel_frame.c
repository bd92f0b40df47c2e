/* Puts a kernel's body behind the arguments that wf_launch prescribes, and compiles it. */
#include "base/error.h"
#include "gpu/dialect.h"
#include "products/route.h"

#include <stdlib.h>

_Static_assert(sizeof(wf_product) == 12 * sizeof(int64_t), "the kernels read this layout");
static const char COMMON[] =
    "typedef struct { wide slot, start, pitch; } plane;\n"
    "typedef struct { plane output, inputs[2]; wide matrices[2], sign; } product;\n"
    "#define EACH(i, count) _Pragma(\"unroll\") for (int i = 0; i < (count); i++)\n";

static void write_types(wefft_precision precision, const wf_dialect *dialect, wf_writer *out) {
    bool fp64 = precision == WEFFT_F64;
    wf_write(out, "%s%s", dialect->prelude, fp64 ? dialect->fp64 : "");
    wf_line(out, "typedef %s real;", fp64 ? "double" : "float");
    wf_line(out, "typedef %s real2;", fp64 ? "double2" : "float2");
}

/* An array of the arguments would go to the stack, so a chain of choices finds a slot. */
static void write_slot_lookup(int slot_count, wf_writer *out) {
    wf_line(out, "#define SLOT(number) ((GLOBAL real *)( \\");
    for (int slot = slot_count - 1; slot > 0; slot--)
        wf_line(out, "    (number) == %d ? slot_%d + offset_%d : \\", slot, slot, slot);
    wf_line(out, "    slot_0 + offset_0))");
}

static void open_kernel(const wf_launch *launch, int resident, const wf_dialect *dialect,
                        wf_writer *out) {
    wf_line(out, "KERNEL(%d, %d) %s(", launch->threads, resident, launch->name);
    for (int slot = 0; slot < launch->slot_count; slot++)
        wf_line(out, "    GLOBAL char *slot_%d, wide offset_%d,", slot, slot);
    wf_line(out, "    GLOBAL char *in_imag, wide in_imag_offset,");
    wf_line(out, "    GLOBAL char *out_imag, wide out_imag_offset,");
    wf_line(out, "    GLOBAL const wide *RESTRICT table, wide count, real scale) {");
    if (launch->local_bytes)
        wf_line(out, "    DECLARE_TILE(%d / sizeof(real2));", launch->local_bytes);
    if (launch->early)
        wf_line(out, "    %s", dialect->early_launch);
}

wefft_status wf_build_product_kernel(wf_products *products, wf_launch launch, int resident,
                                     const char *definitions, const char *body, wf_fit *fit) {
    wf_gpu *gpu = products->device->gpu;
    wefft_precision precision = products->list.precision;
    launch.slot_count = products->list.slot_count;
    launch.cluster = 1;

    wf_writer out = {0};
    write_types(precision, gpu->driver->dialect, &out);
    write_slot_lookup(launch.slot_count, &out);
    wf_write(&out, "%s%s", COMMON, definitions);
    open_kernel(&launch, resident, gpu->driver->dialect, &out);
    wf_write(&out, "%s}\n", body);
    launch.source = out.text;

    wf_launch_list list = {.count = 1, .launches = &launch};
    wefft_status status =
        out.failed ? WF_OUT_OF_HOST_MEMORY()
                   : wf_gpu_program_create(gpu, &list, precision, 1, &products->program, fit);
    free(out.text);
    return status;
}
