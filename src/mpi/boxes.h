/* The algebra of boxes. `rank` counts axes here, as in wefft_problem, and a process is a `part`. */
#ifndef WF_MPI_BOXES_H
#define WF_MPI_BOXES_H

#include <stdbool.h>
#include <wefft/box.h>

/* An array's shape, and the number of parts that share it. A tiling is a box for each part. */
typedef struct wm_domain {
    int rank, parts;
    int64_t shape[WEFFT_MAX_RANK];
} wm_domain;

static inline bool wm_has_axis(uint32_t axes, int axis) {
    return axes >> axis & 1;
}

int64_t wm_volume(int rank, const wefft_box *box);
int64_t wm_shared_volume(int rank, const wefft_box *a, const wefft_box *b);
wefft_box wm_intersection(int rank, const wefft_box *a, const wefft_box *b);

/* The axes that no box of a tiling cuts. */
uint32_t wm_whole_axes(const wm_domain *domain, const wefft_box *tiling);
bool wm_same_tiling(const wm_domain *domain, const wefft_box *a, const wefft_box *b);

/* Checks the lengths, each against 0 and all against overflow. */
wefft_status wm_check_shape(const wm_domain *domain, const char *name);

/* Checks that a caller's box lies in the array. Every empty one becomes all zeros. */
wefft_status wm_read_box(const wm_domain *domain, const wefft_box *given, const char *name,
                         wefft_box *box);

/* One part's share of the check that boxes are a tiling: it is one if no part finds a fault. */
wefft_status wm_check_tiling(const wm_domain *domain, const wefft_box *boxes, int part,
                             const char *name);

#endif
