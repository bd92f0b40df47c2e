/* The entry points for allocation. */
#include "interface.h"
#include "workspaces.h"

#include <stdlib.h>

static real *allocate_array(size_t count, size_t element_bytes) {
    return count > SIZE_MAX / element_bytes ? NULL : allocate_aligned(count * element_bytes);
}

ENTRY(void *, malloc, size_t bytes) {
    return allocate_aligned(bytes);
}

ENTRY(real *, alloc_real, size_t count) {
    return allocate_array(count, sizeof(real));
}

ENTRY(real *, alloc_complex, size_t count) {
    return allocate_array(count, 2 * sizeof(real));
}

ENTRY(void, free, void *memory) {
    free(memory);
}

/* Any plan runs on any array, but programs also use this to check their own vector code. */
ENTRY(int, alignment_of, const real *address) {
    return (int)((uintptr_t)address % 16);
}
