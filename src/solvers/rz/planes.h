/* The real planes in the workspace, which lie between the Hankel products and the z transform: what
 * each side puts into them and takes from them. */
#ifndef WF_SOLVERS_RZ_PLANES_H
#define WF_SOLVERS_RZ_PLANES_H

#include "products/products.h"
#include "solvers/rz/task.h"

/* The slots of the products: the workspace's planes, and then the fields of one group. */
enum { WF_PLANES_SLOT = WF_FIRST_PLANE_SLOT, WF_FIRST_FIELD_SLOT };

/* The planes follow each other, with rows that start on whole sectors of memory. */
static inline int64_t wf_plane_pitch(const wefft_rz_grid *grid) {
    return wf_round_up(grid->nr, 8);
}

static inline int64_t wf_plane_scalars(const wefft_rz_grid *grid) {
    return grid->nz * wf_plane_pitch(grid);
}

int64_t wf_plane_count(const wf_rz_task *task);

/* The real and imaginary parts of one mode of one spectrum, as the z transform sees them. Each goes
 * with a plane and a factor. If the two planes are one, only the real part counts. */
typedef struct wf_weave {
    int32_t planes[2];
    double factors[2];
} wf_weave;

wf_weave wf_weave_of(const wf_rz_task *task, int field, int mode);

/* Writes the 2 modes - 1 products of a field, in the group that starts with `first_field`. */
void wf_list_field_products(const wf_rz_task *task, int first_field, int field,
                            wf_product *products);

#endif
