/* Compiles the blocked loop for each precision and width of vectors, and picks one. */
#include "products/host_loop.h"

#include "base/integer.h"
#include "base/vectors.h"

#include <string.h>

/* Twelve vectors of sums leave just enough of sixteen registers for the operands. A slab of the
 * input, which lies on the stack, is 48 KiB. */
enum { TILE_ROWS = 6, TILE_VECTORS = 2, SLAB_BYTES = 512 };

#define JOINED(name, suffix) name##_##suffix
#define WITH_SUFFIX(name, suffix) JOINED(name, suffix)

#define ATTRIBUTES
#define VECTOR_BYTES 16
#define REAL float
#define NAMED(name) WITH_SUFFIX(name, f32)
#include "products/host_loop.inc"
#define REAL double
#define NAMED(name) WITH_SUFFIX(name, f64)
#include "products/host_loop.inc"
#undef ATTRIBUTES
#undef VECTOR_BYTES

#define ATTRIBUTES WF_WIDE_VECTORS
#define VECTOR_BYTES WF_WIDE_VECTOR_BYTES
#define REAL float
#define NAMED(name) WITH_SUFFIX(name, wide_f32)
#include "products/host_loop.inc"
#define REAL double
#define NAMED(name) WITH_SUFFIX(name, wide_f64)
#include "products/host_loop.inc"

void wf_host_loop_multiply(const wf_host_product *product, const void *other, int64_t other_pitch,
                           int other_factor) {
    static void (*const loops[2][2])(const wf_host_product *, const void *, int64_t, int) = {
        {multiply_f32, multiply_f64}, {multiply_wide_f32, multiply_wide_f64}};
    loops[WF_HAS_WIDE_VECTORS()][product->shape.precision == WEFFT_F64](product, other, other_pitch,
                                                                        other_factor);
}
