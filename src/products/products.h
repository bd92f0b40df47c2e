/* Many products of planes with square matrices, as one piece of work on any device. */
#ifndef WF_PRODUCTS_PRODUCTS_H
#define WF_PRODUCTS_PRODUCTS_H

#include "api/device.h"
#include "base/integer.h"
#include "base/writer.h"

/* A run's slots. The workspace is aligned to 256 bytes. The planes' arrays need scalar alignment.
 */
enum { WF_MATRIX_SLOT, WF_PRODUCT_WORKSPACE_SLOT, WF_FIRST_PLANE_SLOT };

/* Matrices lie one after another, each padded with zeros to this many rows and columns, so that no
 * tile meets an edge in them. */
static inline int64_t wf_matrix_pitch(int64_t size) {
    return wf_round_up(size, 64);
}

/* Element (i, j) is scalar start + i * pitch + j of the slot. The pitch is from `size` to 2^31-1.
 */
typedef struct wf_plane {
    int64_t slot, start, pitch;
} wf_plane;

/* output = input[0] matrix[0] + sign * input[1] matrix[1]. With a sign of 0 there is one term. */
typedef struct wf_product {
    wf_plane output, inputs[2];
    int64_t matrices[2], sign;
} wf_product;

/* Then the two planes can be added first, and multiplied once. */
static inline bool wf_shares_matrix(const wf_product *product) {
    return product->sign != 0 && product->matrices[0] == product->matrices[1];
}

/* The products are independent: no output overlaps any other plane. */
typedef struct wf_product_list {
    wefft_precision precision;
    int rows, size; /* of a plane, whose rows have `size` values */
    int slot_count, count;
    wf_product *products;
} wf_product_list;

typedef struct wf_products wf_products;

/* Takes the platform's BLAS or the library's own code, by the number of operations or as
 * WEFFT_PRODUCTS says. The list is copied, and the device must outlive the result. */
wefft_status wf_products_create(wefft_device *device, const wf_product_list *list,
                                wf_products **products);

/* Work may be in flight. NULL is ignored. */
void wf_products_destroy(wf_products *products);

int64_t wf_products_workspace_bytes(const wf_products *products);

/* On a GPU it only enqueues. A fence does not cover the calls of a BLAS. */
wefft_status wf_products_run(const wf_products *products, const wf_run *run);

void wf_products_describe(const wf_products *products, wefft_detail detail, wf_writer *out);

#endif
