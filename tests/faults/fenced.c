/* Reserves an array's whole span, and opens it page by page. */
#define _DEFAULT_SOURCE /* for anonymous mappings */
#include "fenced.h"

#include "layout.h"
#include "scalar.h"

#include <sys/mman.h>
#include <unistd.h>

static int64_t element_bytes(const strided *layout) {
    return (int64_t)scalar_bytes(layout->precision) * (layout->is_complex ? 2 : 1);
}

static char *address_of(const fenced *array, int64_t element) {
    const strided *layout = &array->layout;
    int64_t offset = 0;
    for (int axis = layout->rank - 1; axis >= 0; element /= layout->shape[axis--])
        offset += element % layout->shape[axis] * layout->strides[axis];
    return array->origin + offset * element_bytes(layout);
}

static void protect(const fenced *array, int protection) {
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    const char *latest = NULL;
    for (int64_t i = 0; i < 2 * element_count(&array->layout); i++) {
        char *byte = address_of(array, i / 2) + i % 2 * (element_bytes(&array->layout) - 1);
        char *page = byte - (uintptr_t)byte % page_bytes;
        if (page == latest)
            continue;
        latest = page;
        REQUIRE(mprotect(page, page_bytes, protection) == 0);
        if ((protection & PROT_WRITE) && page[0] == 0)
            memset(page, 0xFF, page_bytes);
    }
}

fenced fenced_create(const strided *layout, int shift, const wide *values) {
    int64_t page = sysconf(_SC_PAGESIZE), below = 0, above = element_bytes(layout);
    for (int axis = 0; axis < layout->rank; axis++) {
        int64_t reach = (layout->shape[axis] - 1) * layout->strides[axis] * element_bytes(layout);
        below -= reach < 0 ? reach : 0;
        above += reach > 0 ? reach : 0;
    }
    int64_t start = shift == AT_END_OF_PAGE ? page - (below + above) % page
                                            : (int64_t)shift * scalar_bytes(layout->precision);
    fenced array = {*layout, .bytes = (size_t)(below + above + 4 * page)};
    array.mapping =
        mmap(NULL, array.bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(array.mapping != MAP_FAILED);
    array.begin = array.mapping + page + start;
    array.origin = array.begin + below;
    array.end = array.origin + above;
    protect(&array, PROT_READ | PROT_WRITE);
    if (!values)
        return array;
    for (int64_t i = 0; i < element_count(layout); i++) {
        scalar_store(layout->precision, address_of(&array, i), 0, (double)values[i].re);
        if (layout->is_complex)
            scalar_store(layout->precision, address_of(&array, i), 1, (double)values[i].im);
    }
    protect(&array, PROT_READ);
    return array;
}

void fenced_open_gaps(const fenced *array) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE),
           first = (size_t)(array->begin - array->mapping) / page * page;
    REQUIRE(mprotect(array->mapping + first, (size_t)(array->end - array->mapping) - first,
                     PROT_READ) == 0);
}

wide *fenced_finish(fenced *array) {
    const strided *layout = &array->layout;
    wide *values = allocate(element_count(layout), sizeof *values);
    for (int64_t i = 0; i < element_count(layout); i++) {
        values[i].re = scalar_load(layout->precision, address_of(array, i), 0);
        if (layout->is_complex)
            values[i].im = scalar_load(layout->precision, address_of(array, i), 1);
    }
    REQUIRE(munmap(array->mapping, array->bytes) == 0);
    return values;
}
