/* A basis: a map, and the packings and device tables that its plans have needed so far. */
#ifndef WF_SOLVERS_PLANEWAVE_BASIS_H
#define WF_SOLVERS_PLANEWAVE_BASIS_H

#include "api/constant.h"
#include "solvers/planewave/packing.h"

#include <pthread.h>

typedef struct wf_shared_packing {
    struct wf_shared_packing *next;
    wf_packing packing;
    wf_constant *tables[WF_LOOKUP_COUNT];
    /* If the key is real: c(G) and conj c(-G) are one term for all G. -1 until it is asked. */
    int hermitian;
} wf_shared_packing;

/* The part of a basis that planning changes. */
typedef struct wf_packings {
    pthread_mutex_t lock; /* also for what is added to a packing */
    wf_shared_packing *first;
} wf_packings;

struct wefft_planewave_basis {
    wefft_device *device;
    wf_map map;
    wf_packings *packings;
};

/* Each of these works its answer out once. It lives as long as the basis. */
wefft_status wf_basis_packing(const wefft_planewave_basis *basis, wf_packing_key key,
                              wf_shared_packing **shared);
wefft_status wf_basis_table(const wefft_planewave_basis *basis, wf_shared_packing *shared,
                            wf_lookup kind, wf_constant **table);
wefft_status wf_basis_is_hermitian(const wefft_planewave_basis *basis, wf_shared_packing *shared,
                                   bool *hermitian);

#endif
