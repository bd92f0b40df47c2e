/* Describes a piece's bytes, and copies them. */
#include "mpi/region.h"

#include "base/integer.h"

#include <string.h>

wm_region wm_region_of(int rank, const wm_array *array, const wefft_box *piece, const int *order) {
    wm_region region = {.run_bytes = array->element_bytes};
    for (int i = rank - 1; i >= 0; i--) {
        int64_t count = piece->count[order[i]];
        int64_t step = array->strides[order[i]] * array->element_bytes;
        if (count == 1)
            continue;
        if (region.depth == 0 && step == region.run_bytes) {
            region.run_bytes *= count;
        } else {
            region.counts[region.depth] = count;
            region.steps[region.depth++] = step;
        }
    }
    return region;
}

typedef struct cursor {
    const wm_region *region;
    int64_t indices[WEFFT_MAX_RANK];
    int64_t run, done; /* the offset of the current run, and how much of it is behind */
} cursor;

/* Returns false at the region's end. */
static bool advance(cursor *at, int64_t bytes) {
    const wm_region *region = at->region;
    at->done += bytes;
    if (at->done < region->run_bytes)
        return true;
    at->done = 0;
    for (int level = 0; level < region->depth; level++) {
        at->run += region->steps[level];
        if (++at->indices[level] < region->counts[level])
            return true;
        at->run -= region->counts[level] * region->steps[level];
        at->indices[level] = 0;
    }
    return false;
}

void wm_copy_region(char *to, const wm_region *landing, const char *from, const wm_region *source) {
    /* Both runs span the piece's last few axes, so one divides the other. */
    int64_t bytes = wf_min(landing->run_bytes, source->run_bytes);
    cursor writer = {.region = landing}, reader = {.region = source};
    do
        memcpy(to + writer.run + writer.done, from + reader.run + reader.done, (size_t)bytes);
    while (advance(&writer, bytes) && advance(&reader, bytes));
}
