/* Measures, intersects and checks boxes. */
#include "mpi/boxes.h"

#include "base/error.h"
#include "base/integer.h"

#include <string.h>

/* As in libwefft. */
static const int64_t MOST_ELEMENTS = INT64_C(1) << 48;

int64_t wm_volume(int rank, const wefft_box *box) {
    int64_t volume = 1;
    for (int axis = 0; axis < rank; axis++)
        volume *= box->count[axis];
    return volume;
}

static int64_t shared_count(const wefft_box *a, const wefft_box *b, int axis) {
    int64_t end = wf_min(a->start[axis] + a->count[axis], b->start[axis] + b->count[axis]);
    return wf_max(end - wf_max(a->start[axis], b->start[axis]), 0);
}

int64_t wm_shared_volume(int rank, const wefft_box *a, const wefft_box *b) {
    int64_t volume = 1;
    for (int axis = 0; axis < rank && volume > 0; axis++)
        volume *= shared_count(a, b, axis);
    return volume;
}

wefft_box wm_intersection(int rank, const wefft_box *a, const wefft_box *b) {
    wefft_box shared = {{0}, {0}};
    for (int axis = 0; axis < rank; axis++) {
        shared.start[axis] = wf_max(a->start[axis], b->start[axis]);
        shared.count[axis] = shared_count(a, b, axis);
    }
    return shared;
}

uint32_t wm_whole_axes(const wm_domain *domain, const wefft_box *tiling) {
    uint32_t whole = (1U << domain->rank) - 1;
    for (const wefft_box *box = tiling; box < tiling + domain->parts; box++)
        for (int axis = 0; axis < domain->rank; axis++)
            if (box->count[axis] != 0 && box->count[axis] != domain->shape[axis])
                whole &= ~(1U << axis);
    return whole;
}

bool wm_same_tiling(const wm_domain *domain, const wefft_box *a, const wefft_box *b) {
    return memcmp(a, b, (size_t)domain->parts * sizeof *a) == 0;
}

wefft_status wm_check_shape(const wm_domain *domain, const char *name) {
    int64_t elements = 1;
    for (int axis = 0; axis < domain->rank; axis++) {
        long long length = domain->shape[axis];
        if (length < 0)
            return WF_INVALID("%s[%d] is %lld, and cannot be negative", name, axis, length);
        if (length > MOST_ELEMENTS / elements)
            return WF_INVALID("%s overflows at axis %d: an array has at most 2^48 elements", name,
                              axis);
        elements *= wf_max(length, 1);
    }
    return WEFFT_OK;
}

wefft_status wm_read_box(const wm_domain *domain, const wefft_box *given, const char *name,
                         wefft_box *box) {
    *box = (wefft_box){{0}, {0}};
    if (!given)
        return WF_INVALID("the %s box is NULL", name);
    for (int axis = 0; axis < domain->rank; axis++)
        if (given->count[axis] == 0)
            return WEFFT_OK;
    for (int axis = 0; axis < domain->rank; axis++) {
        long long start = box->start[axis] = given->start[axis];
        long long count = box->count[axis] = given->count[axis];
        if (start < 0 || count < 0 || count > domain->shape[axis] - start)
            return WF_INVALID(
                "the %s box has %lld points from %lld on axis %d, and the array has %lld", name,
                count, start, axis, (long long)domain->shape[axis]);
    }
    return WEFFT_OK;
}

wefft_status wm_check_tiling(const wm_domain *domain, const wefft_box *boxes, int part,
                             const char *name) {
    wefft_box all = {{0}, {0}};
    memcpy(all.count, domain->shape, sizeof all.count);
    int64_t missing = wm_volume(domain->rank, &all);
    for (int other = 0; other < domain->parts; other++) {
        if (other != part && wm_shared_volume(domain->rank, &boxes[part], &boxes[other]) > 0)
            return WF_INVALID("the %s boxes of ranks %d and %d overlap", name, part, other);
        missing = wf_max(missing - wm_volume(domain->rank, &boxes[other]), 0);
    }
    if (missing > 0)
        return WF_INVALID("the %s boxes leave a hole: they are %lld points short of the array",
                          name, (long long)missing);
    return WEFFT_OK;
}
