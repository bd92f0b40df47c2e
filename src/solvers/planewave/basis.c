/* Makes and destroys a basis, and keeps what its plans share. */
#include "solvers/planewave/basis.h"

#include "api/device.h"
#include "base/error.h"

#include <stdlib.h>

wefft_status wefft_planewave_basis_create(wefft_device *device, const wefft_planewave_map *map,
                                          wefft_planewave_basis **basis) {
    if (!basis)
        return WF_INVALID("basis is NULL");
    *basis = NULL;
    wefft_planewave_basis *made = calloc(1, sizeof *made);
    wf_packings *packings = calloc(1, sizeof *packings);
    if (!made || !packings) {
        free(made);
        free(packings);
        return WF_OUT_OF_HOST_MEMORY();
    }
    pthread_mutex_init(&packings->lock, NULL);
    made->packings = packings;
    made->device = wf_device_hold(wf_device_or_default(device));
    wefft_status status = wf_map_read(map, &made->map);
    if (status == WEFFT_OK)
        *basis = made;
    else
        wefft_planewave_basis_destroy(made);
    return status;
}

static void destroy_shared(wf_shared_packing *shared) {
    for (int kind = 0; kind < WF_LOOKUP_COUNT; kind++)
        wf_constant_release(shared->tables[kind]);
    wf_packing_free(&shared->packing);
    free(shared);
}

void wefft_planewave_basis_destroy(wefft_planewave_basis *basis) {
    if (!basis)
        return;
    while (basis->packings->first) {
        wf_shared_packing *shared = basis->packings->first;
        basis->packings->first = shared->next;
        destroy_shared(shared);
    }
    wf_map_free(&basis->map);
    wefft_device_close(basis->device);
    pthread_mutex_destroy(&basis->packings->lock);
    free(basis->packings);
    free(basis);
}

static bool same_key(wf_packing_key a, wf_packing_key b) {
    return a.transformed == b.transformed && a.real == b.real && a.with_mirror == b.with_mirror &&
           a.cropped == b.cropped;
}

static wefft_status find_or_pack(const wefft_planewave_basis *basis, wf_packing_key key,
                                 wf_shared_packing **shared) {
    for (*shared = basis->packings->first; *shared; *shared = (*shared)->next)
        if (same_key((*shared)->packing.key, key))
            return WEFFT_OK;
    wf_shared_packing *made = malloc(sizeof *made);
    if (!made)
        return WF_OUT_OF_HOST_MEMORY();
    *made = (wf_shared_packing){.next = basis->packings->first, .hermitian = -1};
    wefft_status status = wf_pack(&basis->map, key, &made->packing);
    if (status == WEFFT_OK)
        *shared = basis->packings->first = made;
    else
        destroy_shared(made);
    return status;
}

wefft_status wf_basis_packing(const wefft_planewave_basis *basis, wf_packing_key key,
                              wf_shared_packing **shared) {
    pthread_mutex_lock(&basis->packings->lock);
    wefft_status status = find_or_pack(basis, key, shared);
    pthread_mutex_unlock(&basis->packings->lock);
    return status;
}

static wefft_status upload_table(const wefft_planewave_basis *basis, wf_shared_packing *shared,
                                 wf_lookup kind) {
    int32_t *entries = wf_make_lookup(&basis->map, &shared->packing, kind);
    if (!entries)
        return WF_OUT_OF_HOST_MEMORY();
    int64_t bytes =
        wf_lookup_length(&basis->map, &shared->packing, kind) * (int64_t)sizeof *entries;
    wf_constant *table = NULL;
    wefft_status status = wf_constant_create(basis->device, entries, bytes, &table);
    free(entries);
    if (status == WEFFT_OK)
        shared->tables[kind] = table;
    return status;
}

wefft_status wf_basis_table(const wefft_planewave_basis *basis, wf_shared_packing *shared,
                            wf_lookup kind, wf_constant **table) {
    /* Only a mirror makes these two differ. */
    if (kind == WF_GATHERED && !shared->packing.key.with_mirror)
        kind = WF_SCATTERED;
    pthread_mutex_lock(&basis->packings->lock);
    wefft_status status = shared->tables[kind] ? WEFFT_OK : upload_table(basis, shared, kind);
    *table = shared->tables[kind];
    pthread_mutex_unlock(&basis->packings->lock);
    return status;
}

/* The two terms can differ in conjugation alone only where G is -G, and there c2r ignores the
 * imaginary part. */
static wefft_status compare_terms(const wf_map *map, wf_shared_packing *shared) {
    int32_t *terms = wf_make_lookup(map, &shared->packing, WF_SCATTERED);
    int32_t *opposites = wf_make_lookup(map, &shared->packing, WF_SCATTERED_OPPOSITE);
    if (terms && opposites) {
        int64_t length = wf_lookup_length(map, &shared->packing, WF_SCATTERED), place = 0;
        while (place < length && abs(terms[place]) == abs(opposites[place]))
            place++;
        shared->hermitian = place == length;
    }
    free(terms);
    free(opposites);
    return shared->hermitian < 0 ? WF_OUT_OF_HOST_MEMORY() : WEFFT_OK;
}

wefft_status wf_basis_is_hermitian(const wefft_planewave_basis *basis, wf_shared_packing *shared,
                                   bool *hermitian) {
    pthread_mutex_lock(&basis->packings->lock);
    wefft_status status = shared->hermitian < 0 ? compare_terms(&basis->map, shared) : WEFFT_OK;
    *hermitian = shared->hermitian == 1;
    pthread_mutex_unlock(&basis->packings->lock);
    return status;
}
