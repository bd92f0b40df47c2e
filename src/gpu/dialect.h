/* The source text that differs between GPU languages. */
#ifndef WF_GPU_DIALECT_H
#define WF_GPU_DIALECT_H

#include "gpu/launch.h"

struct wf_dialect {
    /* Defines the type `wide`, a 64-bit integer, and these macros:
     *   KERNEL(threads, resident)   what goes before the kernel's name
     *   FUNCTION                    what goes before a helper's type
     *   GLOBAL, LOCAL, RESTRICT     pointer qualifiers
     *   DECLARE_TILE(points)        declares `real2 tile[]` in local memory
     *   THREAD, BLOCK, BARRIER()
     *   FLOAT_BITS(x), BITS_FLOAT(x)
     *   FORGET(x)                   may hide an unsigned variable's value from the optimiser
     *   LOAD_ONCE(place), STORE_ONCE(place, value)   accesses that the cache need not keep
     *   LOAD_ROW(place)             a load that has the cache fetch all of its 128 bytes
     * DOUBLE_PRECISION and the types `real` and `real2` are defined after it. */
    const char *prelude;
    const char *fp64; /* what using doubles takes */
    const char *half; /* defines widen() and narrow() for IEEE binary16 held in a ushort */

    /* The rest is needed only where the limits allow it. */

    /* Defines CLUSTER_BARRIER(); CLUSTER_MEETING(), a barrier that orders no memory; and
     * remote_load(place, block, offset) and remote_store(place, block, offset, value), which reach
     * place[offset] in the tile of another block of the cluster. */
    const char *clusters;
    /* Defines count_done(counter), which publishes the block's stores and adds 1;
     * await_count(counter, wanted); and LOAD_FRESH(place), for what other blocks have stored. */
    const char *chains;
    /* Defines PREFETCH(pointer, bytes), for the 128 bytes that hold that address, if there are any.
     */
    const char *prefetch;
    /* A statement that waits for the previous kernel to end. */
    const char *early_launch;
};

#endif
