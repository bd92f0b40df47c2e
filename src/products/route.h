/* The ways to run a list of products. */
#ifndef WF_PRODUCTS_ROUTE_H
#define WF_PRODUCTS_ROUTE_H

#include "gpu/drivers/blas.h"
#include "gpu/drivers/openblas.h"
#include "products/products.h"
#include "runtime/program.h"

/* A route fills what it needs. All of it is released for the route, after a failure too. */
struct wf_products {
    wefft_device *device;
    wf_product_list list;
    wefft_status (*run)(const wf_products *products, const wf_run *run);
    char route[96]; /* for people */
    int64_t workspace_bytes;

    wf_gpu_program *program;
    wf_blas *blas;
    wf_blas_call *calls;
    int call_count;

    wf_host_blas host_blas;
    int workers;
};

/* Its factor is 0 if the product has no such term. */
static inline wf_blas_call wf_call_for_term(const wf_product_list *list, const wf_product *product,
                                            int term) {
    return (wf_blas_call){.precision = list->precision,
                          .rows = list->rows,
                          .size = list->size,
                          .matrix_pitch = (int)wf_matrix_pitch(list->size),
                          .input_pitch = (int)product->inputs[term].pitch,
                          .output_pitch = (int)product->output.pitch,
                          .factor = term ? (int)product->sign : 1,
                          .adds = term};
}

/* Each prepares a route. Those through a BLAS give WEFFT_ERROR_NO_DEVICE if there is none to use.
 */
wefft_status wf_use_tiled_kernel(wf_products *products);
wefft_status wf_use_device_blas(wf_products *products);
wefft_status wf_use_host_loop(wf_products *products);
wefft_status wf_use_host_blas(wf_products *products);

/* kernel_frame.c: makes the program from one launch, of which the name, the shape and the tables
 * are set. The body follows `definitions`. It sees `table`, as wides; `count`; SLOT(number), a
 * pointer to reals; the types `plane` and `product`; and EACH(i, count), an unrolled loop. */
wefft_status wf_build_product_kernel(wf_products *products, wf_launch launch, int resident,
                                     const char *definitions, const char *body, wf_fit *fit);

#endif
