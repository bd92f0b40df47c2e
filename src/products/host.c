/* Products on the CPU: the device's threads share out bands of rows, for a BLAS or the own loop. */
#include "api/memory.h"
#include "cpu/pool.h"
#include "products/host_loop.h"
#include "products/route.h"

#include <fenv.h>
#include <stdio.h>

/* A BLAS repacks the matrix for each call, so it gets taller bands. */
enum { BLAS_ROWS = 1024 };

/* Fewer operations than this do not pay for waking a thread. */
static const double OPERATIONS_PER_WORKER = 1e6;

typedef struct work {
    const wf_products *products;
    const wf_run *run;
    atomic_llong next_band;
    fenv_t environment; /* the caller's, so that every thread rounds alike */
} work;

static void *address(const work *all, int64_t slot, int64_t scalar) {
    return (char *)wf_host_address(all->run->data[slot]) +
           scalar * wf_scalar_bytes(all->products->list.precision);
}

static void *row_address(const work *all, const wf_plane *plane, int64_t row) {
    return address(all, plane->slot, plane->start + row * plane->pitch);
}

static void multiply_band(const work *all, const wf_product *product, int64_t first_row, int rows) {
    const wf_product_list *list = &all->products->list;
    const wf_host_blas *blas = &all->products->host_blas;
    const wf_plane *other = &product->inputs[1];
    bool merges = !blas->name && wf_shares_matrix(product);
    int64_t pitch = wf_matrix_pitch(list->size);
    for (int term = 0; term < (product->sign && !merges ? 2 : 1); term++) {
        wf_host_product band = {
            .shape = wf_call_for_term(list, product, term),
            .matrix = address(all, WF_MATRIX_SLOT, product->matrices[term] * pitch * pitch),
            .input = row_address(all, &product->inputs[term], first_row),
            .output = row_address(all, &product->output, first_row)};
        band.shape.rows = rows;
        if (blas->name)
            wf_host_blas_multiply(blas, &band);
        else
            wf_host_loop_multiply(&band, merges ? row_address(all, other, first_row) : NULL,
                                  other->pitch, (int)product->sign);
    }
}

static void take_bands(void *data, int worker) {
    (void)worker;
    work *all = data;
    const wf_product_list *list = &all->products->list;
    int64_t height = all->products->host_blas.name ? BLAS_ROWS : WF_HOST_LOOP_ROWS;
    int64_t bands = wf_ceil_div(list->rows, height);
    fenv_t own;
    fegetenv(&own);
    fesetenv(&all->environment);
    for (int64_t band; (band = atomic_fetch_add(&all->next_band, 1)) < bands * list->count;) {
        int64_t first_row = band % bands * height;
        multiply_band(all, &list->products[band / bands], first_row,
                      (int)wf_min(height, list->rows - first_row));
    }
    fesetenv(&own);
}

static wefft_status run_bands(const wf_products *products, const wf_run *run) {
    const wefft_cpu_options *cpu = &products->device->cpu;
    work all = {.products = products, .run = run};
    fegetenv(&all.environment);
    if (products->workers == 1)
        take_bands(&all, 0);
    else
        (cpu->parallel_for ? cpu->parallel_for : wf_pool_for)(cpu->user_data, products->workers,
                                                              take_bands, &all);
    return WEFFT_OK;
}

static void use_workers(wf_products *products, const char *name, int most) {
    const wf_product_list *list = &products->list;
    double operations = 2.0 * list->count * list->rows * list->size * list->size;
    double useful = 1 + operations / OPERATIONS_PER_WORKER;
    products->workers = useful < most ? (int)useful : (int)wf_max(most, 1);
    products->run = run_bands;
    (void)snprintf(products->route, sizeof products->route, "%s, called from %d thread%s", name,
                   products->workers, products->workers == 1 ? "" : "s");
}

wefft_status wf_use_host_loop(wf_products *products) {
    use_workers(products, "own loop", products->device->cpu.threads);
    return WEFFT_OK;
}

/* The BLAS's number of threads is the whole program's, and not the library's to change. */
wefft_status wf_use_host_blas(wf_products *products) {
    int threads = (int)wf_max(products->device->cpu.threads, 1);
    wf_host_blas blas;
    WF_TRY(wf_host_blas_open(&blas));
    if (blas.threads > threads)
        return WF_FAIL(WEFFT_ERROR_NO_DEVICE, "%s uses %d threads, and the device allows %d",
                       blas.name, blas.threads, threads);
    products->host_blas = blas;
    use_workers(products, blas.name, blas.is_reentrant && blas.threads == 1 ? threads : 1);
    return WEFFT_OK;
}
